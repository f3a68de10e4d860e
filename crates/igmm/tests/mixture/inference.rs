use std::f64::consts::TAU;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use igmm::{Igmm, Params};
use ndarray::{Array1, Array2, Axis, array};

use crate::clusters;

fn model() -> Igmm {
    Igmm::fit(clusters(3000).view(), Params::default()).unwrap()
}

#[test]
fn densities_and_posteriors_match_the_textbook_formula() {
    let (model, rows) = (model(), clusters(21));
    let joint = Array2::from_shape_fn((21, model.components().len()), |(row, j)| {
        let (c, mean) = (
            model.components()[j].covariance(),
            model.components()[j].mean(),
        );
        let (x, y) = (rows[[row, 0]] - mean[0], rows[[row, 1]] - mean[1]);
        let det = c[[0, 0]] * c[[1, 1]] - c[[0, 1]].powi(2);
        let distance = (c[[1, 1]] * x * x - 2.0 * c[[0, 1]] * x * y + c[[0, 0]] * y * y) / det;
        model.priors()[j] * (-0.5 * distance).exp() / (TAU * det.sqrt())
    });
    let density = joint.sum_axis(Axis(1));
    assert_abs_diff_eq!(
        model.log_density(rows.view()).unwrap().flatten().to_vec(),
        density.mapv(f64::ln).flatten().to_vec(),
        epsilon = 1e-10
    );
    assert_abs_diff_eq!(
        model.posteriors(rows.view()).unwrap().flatten().to_vec(),
        (joint / density.insert_axis(Axis(1))).flatten().to_vec(),
        epsilon = 1e-10
    );
}

#[test]
fn a_prediction_has_the_moments_of_the_density_along_its_line() {
    let model = model();
    let xs = Array1::linspace(-15.0, 35.0, 5000);
    let line = Array2::from_shape_fn(
        (xs.len(), 2),
        |(i, column)| if column == 0 { xs[i] } else { 0.7 },
    );
    let density = model.log_density(line.view()).unwrap().mapv(f64::exp);
    let mean = density.dot(&xs) / density.sum();
    let variance = density.dot(&(xs - mean).pow2()) / density.sum();

    let filled = model
        .impute(array![[f64::NAN, 0.7], [1.0, 2.0]].view())
        .unwrap();
    assert_relative_eq!(
        filled.mean.flatten().to_vec(),
        vec![mean, 0.7, 1.0, 2.0],
        max_relative = 1e-8
    );
    assert_relative_eq!(
        filled.variance.flatten().to_vec(),
        vec![variance, 0.0, 0.0, 0.0],
        max_relative = 1e-8
    );
}

#[test]
fn samples_have_the_moments_of_the_mixture() {
    let model = model();
    let samples = model.sample(40_000, 7).unwrap();
    let whole = model.impute(array![[f64::NAN, f64::NAN]].view()).unwrap();
    assert_abs_diff_eq!(
        samples.mean_axis(Axis(0)).unwrap().flatten().to_vec(),
        whole.mean.row(0).flatten().to_vec(),
        epsilon = 0.15
    );
    assert_relative_eq!(
        samples.var_axis(Axis(0), 0.0).flatten().to_vec(),
        whole.variance.row(0).flatten().to_vec(),
        max_relative = 0.03
    );
    assert_eq!(samples, model.sample(40_000, 7).unwrap());
}

#[test]
fn scores_do_not_depend_on_threads_or_layout() {
    let (model, rows) = (model(), clusters(5001));
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let by_column = rows.t().as_standard_layout().into_owned();
    assert_eq!(
        model.log_density(rows.view()),
        one_thread.install(|| model.log_density(by_column.t()))
    );
}
