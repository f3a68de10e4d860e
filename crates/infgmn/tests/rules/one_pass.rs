use approx::assert_abs_diff_eq;
use infgmn::{Estimator, Infgmn, OnePass, Samples, Schema};
use ndarray::{Array2, Axis};

use crate::scatter;

fn trained() -> (Infgmn, Array2<f64>) {
    let inputs = scatter(300, 2);
    let settings = Infgmn::published().spread(0.1).novelty(0.1);
    let network = Infgmn::fit(
        Schema::numbered(2, 2),
        settings,
        inputs.view(),
        inputs.pow2().view(),
    )
    .unwrap();
    assert!(network.mixture().components().len() > 5);
    (network, inputs)
}

/// The published centroid is the conditional mean of a diagonal mixture.
#[test]
fn recall_is_the_published_formula_and_integrates_missing_inputs_out() {
    let (network, inputs) = trained();
    let mut with_gaps = inputs.clone();
    with_gaps.column_mut(0).fill(f64::NAN);
    for (rows, known) in [(inputs, &[0, 1][..]), (with_gaps, &[1])] {
        let expected = network
            .mixture()
            .predict(known, rows.select(Axis(1), known).view(), &[2, 3])
            .unwrap()
            .mean;
        assert_abs_diff_eq!(
            network.recall(rows.view()).unwrap().flatten().to_vec(),
            expected.flatten().to_vec(),
            epsilon = 1e-12
        );
    }
}

#[test]
fn learning_resumes_after_saving() {
    let (mut network, inputs) = trained();
    let mut loaded: Infgmn =
        serde_json::from_str(&serde_json::to_string(&network).unwrap()).unwrap();
    network.learn_batch(inputs.view(), inputs.view()).unwrap();
    inputs
        .rows()
        .into_iter()
        .for_each(|row| loaded.learn(row, row).unwrap());
    assert_eq!(loaded, network);
}

#[test]
fn one_pass_in_time_order_predicts_mackey_glass() {
    let mut series = vec![1.2_f64; 171];
    for step in 0..18_000 {
        let (now, delayed) = (series[step + 170], series[step]);
        series.push(now + 0.1 * (0.2 * delayed / (1.0 + delayed.powi(10)) - 0.1 * now));
    }
    let table = Array2::from_shape_fn((1500, 5), |(row, lag)| series[2000 + 10 * (row + 6 * lag)]);
    let (seen, unseen) = table.view().split_at(Axis(0), 1000);
    let ((inputs, targets), (unseen, truth)) =
        (seen.split_at(Axis(1), 4), unseen.split_at(Axis(1), 4));
    let network = OnePass::default()
        .fit(&Samples::new(inputs, targets).unwrap())
        .unwrap();
    // A straight line has 0.097.
    assert!(
        learn_core::metrics::rmse(truth, network.recall(unseen).unwrap().view()).unwrap() < 0.04
    );
}
