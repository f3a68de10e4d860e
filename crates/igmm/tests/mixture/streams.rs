//! Streams as they come: in order, in many columns, with gaps and wild cells, and changing.

use std::f64::consts::TAU;

use igmm::{Igmm, Params};
use learn_core::{metrics, shuffled};
use ndarray::{Array1, Array2, Axis, s};

use crate::{clusters, normal};

fn streamed(data: &Array2<f64>, params: Params) -> Igmm {
    let mut model = Igmm::new(data.ncols(), params).unwrap();
    model.learn_batch(data.view()).unwrap();
    model
}

fn likelihood(model: &Igmm, data: &Array2<f64>) -> f64 {
    model.log_density(data.view()).unwrap().mean().unwrap()
}

#[test]
fn the_order_of_a_stream_does_not_matter() {
    let paths: [fn(f64) -> [f64; 2]; 3] = [
        |t| [2.0 * TAU * t, (2.0 * TAU * t).sin()],
        |t| [(TAU * t).cos(), (TAU * t).sin()],
        |t| [(5.0 * t).floor(), (5.0 * t).floor() % 2.0],
    ];
    for path in paths {
        let along = |seed| {
            Array2::from_shape_fn((2000, 2), |(row, column)| path(row as f64 / 2000.0)[column])
                + normal(2000, 2, seed) * 0.05
        };
        let (ordered, unseen) = (along(1), along(2));
        let scores = [&ordered, &ordered.select(Axis(0), &shuffled(2000, 0))]
            .map(|data| likelihood(&streamed(data, Params::default()), &unseen));
        assert!((scores[0] - scores[1]).abs() < 0.15, "{scores:?}");
    }
}

#[test]
fn one_gaussian_in_many_columns_takes_one_component() {
    for columns in [2, 10, 30] {
        let model = streamed(&normal(3000, columns, 1), Params::default());
        let ideal = -0.5 * columns as f64 * (1.0 + TAU.ln());
        assert_eq!(model.components().len(), 1);
        assert!(likelihood(&model, &normal(3000, columns, 2)) > ideal - 0.02 * columns as f64);
    }
}

#[test]
fn gaps_and_wild_cells_cost_little() {
    let (clean, unseen) = (
        clusters(3000),
        clusters(6000).slice(s![3000.., ..]).to_owned(),
    );
    let (mut gappy, mut wild) = (clean.clone(), clean.clone());
    gappy
        .iter_mut()
        .step_by(5)
        .for_each(|cell| *cell = f64::NAN);
    wild.iter_mut().step_by(1201).for_each(|cell| *cell = 999.0);
    let [clean, gappy, wild] =
        [clean, gappy, wild].map(|data| likelihood(&streamed(&data, Params::default()), &unseen));
    assert!(
        gappy > clean - 0.05 && wild > clean - 0.05,
        "{clean} {gappy} {wild}"
    );
}

#[test]
fn a_gap_is_integrated_out_of_the_density() {
    let model = streamed(&clusters(900), Params::default());
    let mut line = Array2::from_elem((4001, 2), 0.7);
    line.column_mut(0)
        .assign(&Array1::linspace(-10.0, 30.0, 4001));
    let integral = model.log_density(line.view()).unwrap().exp().sum() * 0.01;
    let marginal = model
        .log_density(ndarray::array![[f64::NAN, 0.7]].view())
        .unwrap()[0]
        .exp();
    approx::assert_relative_eq!(marginal, integral, max_relative = 1e-6);
}

#[test]
fn only_forgetting_recovers_from_a_flip() {
    let line = |slope: f64, rows, seed| {
        let mut data = normal(rows, 2, seed);
        data.rows_mut()
            .into_iter()
            .for_each(|mut row| row[1] = slope * row[0] + 0.1 * row[1]);
        data
    };
    let error_after = |params| {
        let (mut model, unseen) = (streamed(&line(1.0, 6000, 1), params), line(-1.0, 500, 3));
        model.learn_batch(line(-1.0, 2000, 2).view()).unwrap();
        let predicted = model
            .predict(&[0], unseen.slice(s![.., ..1]), &[1])
            .unwrap()
            .mean;
        metrics::rmse(unseen.slice(s![.., 1..]), predicted.view()).unwrap()
    };
    assert!(error_after(Params::default().forgetting(1000)) < 0.12);
    assert!(error_after(Params::published().forgetting(300)) < 0.2);
    assert!(error_after(Params::default()) > 0.5);
}
