//! Tests of the public interface.

mod faults;
mod learning;
mod saving;

use mlp::{Mlp, Regressor};
use ndarray::Array2;
use rand::RngExt;

/// Two smooth functions of two inputs.
fn waves(rows: usize, seed: u64) -> (Array2<f64>, Array2<f64>) {
    let mut rng = learn_core::seeded_rng(seed);
    let x = Array2::from_shape_simple_fn((rows, 2), || rng.random_range(-1.0..1.0_f64));
    let y = Array2::from_shape_fn((rows, 2), |(row, output)| match output {
        0 => (2.0 * x[[row, 0]]).sin() + x[[row, 1]],
        _ => x[[row, 0]] * x[[row, 1]],
    });
    (x, y)
}

fn unseen_rmse(network: &Mlp) -> f64 {
    let (x, y) = waves(300, 99);
    learn_core::metrics::rmse(y.view(), network.predict(x.view()).unwrap().view()).unwrap()
}
