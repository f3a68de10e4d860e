//! What all five learners promise alike.

use std::ops::ControlFlow;

use evac::learn_core::{Estimator, Regressor, Samples, metrics, seeded_rng, silent};
use evac::{igmm, infgmn, mlp, rbf};
use ndarray::{Array2, Axis};
use rand::RngExt;

fn table(rows: usize, seed: u64) -> (Array2<f64>, Array2<f64>) {
    let mut rng = seeded_rng(seed);
    let inputs = Array2::from_shape_simple_fn((rows, 3), || rng.random::<f64>());
    let targets = inputs.map_axis(Axis(1), |x| 3.0 + (4.0 * x[0]).sin() + x[1] * x[2]);
    (inputs, targets.insert_axis(Axis(1)))
}

fn keeps_the_promises(settings: impl Estimator) {
    let ((inputs, targets), (mut unseen, truth)) = (table(600, 1), table(600, 2));
    let score = |model: &dyn Regressor, unseen: &Array2<f64>, truth: &Array2<f64>| {
        metrics::r_squared(truth.view(), model.predict(unseen.view()).unwrap().view()).unwrap()
    };
    let mut steps = 0;
    let mut count = |_| {
        steps += 1;
        ControlFlow::Continue(())
    };
    let samples = Samples::new(inputs.view(), targets.view()).unwrap();
    let mut model = settings.fit_with_progress(&samples, &mut count).unwrap();
    let clean = score(&model, &unseen, &truth);
    assert!(steps > 0 && clean > 0.9, "{clean}");

    let (row, mut output) = (unseen.row(0).to_vec(), [0.0]);
    model.predict_row(&row, &mut output).unwrap();
    let allocations = allocation_counter::measure(|| model.predict_row(&row, &mut output).unwrap());
    assert_eq!(allocations.count_total, 0);
    assert!((output[0] - model.predict(unseen.view()).unwrap()[[0, 0]]).abs() < 1e-6);
    assert!(
        model.predict_row(&row[1..], &mut output).is_err()
            && model.predict_row(&row, &mut []).is_err()
    );

    let (raised, before) = (&truth + 0.5, score(&model, &unseen, &(&truth + 0.5)));
    settings
        .train(
            &mut model,
            &Samples::new(unseen.view(), raised.view()).unwrap(),
            &mut silent,
        )
        .unwrap();
    assert!(score(&model, &unseen, &raised) > before + 0.2);

    let (mut inputs, mut targets) = (inputs.clone(), targets.clone());
    for table in [&mut inputs, &mut unseen] {
        table.iter_mut().step_by(601).for_each(|cell| *cell = 999.0);
    }
    targets
        .iter_mut()
        .skip(7)
        .step_by(100)
        .for_each(|target| *target *= 10.0);
    let model = settings
        .fit(&Samples::new(inputs.view(), targets.view()).unwrap())
        .unwrap();
    assert!(score(&model, &unseen, &truth) > clean - 0.05);
}

#[test]
fn the_mixture() {
    keeps_the_promises(igmm::Params::default());
}

#[test]
fn the_published_network() {
    keeps_the_promises(infgmn::OnePass::default());
}

#[test]
fn tuned_rules() {
    keeps_the_promises(infgmn::Fit::default());
}

#[test]
fn the_perceptron() {
    keeps_the_promises(mlp::Trainer::default());
}

#[test]
fn the_radial_basis_network() {
    keeps_the_promises(rbf::Trainer::default().centres(40));
}
