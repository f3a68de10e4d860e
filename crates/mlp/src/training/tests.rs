//! The derivatives against finite differences.

use approx::assert_abs_diff_eq;
use learn_core::{Samples, one_hot, seeded_rng};
use ndarray::{Array1, Array2};
use proptest::prelude::*;
use rand::RngExt;

use super::{Marquardt, Objective};
use crate::{Activation, Mlp, Regressor, Task, Trainer};

const STEP: f64 = 1e-6;
const ROWS: [usize; 7] = [0, 1, 2, 3, 4, 5, 6];

/// A network with random parameters and weighted samples. If `fitted`, the targets are the
/// network's own outputs, where the Gauss-Newton matrix is the exact second derivative.
fn problem(trainer: &Trainer, seed: u64, fitted: bool) -> (Mlp, Objective) {
    let mut rng = seeded_rng(seed);
    let inputs = Array2::from_shape_simple_fn((ROWS.len(), 2), || rng.random_range(-1.0..1.0));
    let weights = Array1::from_shape_simple_fn(ROWS.len(), || rng.random_range(0.5..1.5));
    let mut targets = one_hot(&ROWS.map(|row| row % 3), 3).unwrap();
    let mut network = trainer
        .untrained(&Samples::new(inputs.view(), targets.view()).unwrap())
        .unwrap();
    network.parameters.fill_with(|| rng.random_range(-1.0..1.0));
    if fitted {
        targets = network.predict(inputs.view()).unwrap();
    }
    let samples = Samples::new(inputs.view(), targets.view())
        .unwrap()
        .weighted(weights.view())
        .unwrap();
    let objective = Objective::new(&network, &samples, 0.1).unwrap();
    (network, objective)
}

fn slope(parameters: &[f64], index: usize, function: impl Fn(&[f64]) -> f64) -> f64 {
    let at = |shift: f64| {
        let mut moved = parameters.to_vec();
        moved[index] += shift;
        function(&moved)
    };
    (at(STEP) - at(-STEP)) / (2.0 * STEP)
}

fn trainers() -> impl Strategy<Value = Trainer> {
    use Activation::{Linear, Logistic, Relu, Tanh};
    let activations = prop::sample::select(vec![Tanh, Logistic, Relu, Linear]);
    let tasks = prop::sample::select(vec![Task::Regression, Task::Classification]);
    (prop::collection::vec(1..4_usize, 0..4), activations, tasks).prop_map(
        |(hidden, activation, task)| {
            Trainer::default()
                .hidden(&hidden)
                .activation(activation)
                .task(task)
        },
    )
}

proptest! {
    // A fixed seed, since a random step can straddle the kink of a ReLU.
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_gradient_is_the_slope_of_the_loss(trainer in trainers(), seed: u64) {
        let (Mlp { parameters, .. }, objective) = problem(&trainer, seed, false);
        let gradient = Marquardt::new(&objective, &ROWS).unwrap().quadratic(&parameters).gradient;
        for (index, &exact) in gradient.iter().enumerate() {
            let estimate = slope(&parameters, index, |at| objective.loss(at, &ROWS) + objective.penalty(at));
            assert_abs_diff_eq!(exact, estimate, epsilon = 1e-6);
        }
    }

    #[test]
    fn the_curvature_is_the_slope_of_the_gradient(trainer in trainers(), seed: u64) {
        let (Mlp { parameters, .. }, objective) = problem(&trainer, seed, true);
        let method = Marquardt::new(&objective, &ROWS).unwrap();
        let curvature = method.quadratic(&parameters).curvature;
        for row in 0..parameters.len() {
            for column in 0..=row {
                let estimate = slope(&parameters, column, |at| method.quadratic(at).gradient[row]);
                assert_abs_diff_eq!(curvature[(row, column)], estimate, epsilon = 1e-5);
            }
        }
    }
}
