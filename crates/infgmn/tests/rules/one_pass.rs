use approx::assert_abs_diff_eq;
use infgmn::{Infgmn, Schema};
use ndarray::{Array2, s};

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
fn recall_is_the_published_formula() {
    let (network, inputs) = trained();
    let expected = network
        .mixture()
        .predict(&[0, 1], inputs.view(), &[2, 3])
        .unwrap()
        .mean;
    assert_abs_diff_eq!(
        network.recall(inputs.view()).unwrap(),
        expected,
        epsilon = 1e-12
    );
}

#[test]
fn a_missing_input_is_integrated_out() {
    let (network, mut inputs) = trained();
    inputs.column_mut(0).fill(f64::NAN);
    let expected = network
        .mixture()
        .predict(&[1], inputs.slice(s![.., 1..]), &[2, 3])
        .unwrap()
        .mean;
    assert_abs_diff_eq!(
        network.recall(inputs.view()).unwrap(),
        expected,
        epsilon = 1e-12
    );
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
