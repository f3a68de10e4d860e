//! Tests of the public interface.

mod faults;
mod learning;
mod saving;
mod textbook;

use ndarray::{Array2, Axis, stack};
use rand::RngExt;
use rbf::{Method, Rbf, Regressor};

const METHODS: [Method; 4] = [
    Method::RandomCentres,
    Method::KMeans,
    Method::GradientDescent,
    Method::Growth { goal: 0.005 },
];

/// A hill and a ripple over two inputs.
fn landscape(rows: usize, seed: u64) -> (Array2<f64>, Array2<f64>) {
    let mut rng = learn_core::seeded_rng(seed);
    let x = Array2::from_shape_simple_fn((rows, 2), || rng.random::<f64>());
    let y = stack![
        Axis(1),
        (x.pow2().sum_axis(Axis(1)) + 0.5).recip(),
        (&x.column(0) * 5.0).cos()
    ];
    (x, y)
}

fn rmse(network: &Rbf, (x, y): &(Array2<f64>, Array2<f64>)) -> f64 {
    learn_core::metrics::rmse(y.view(), network.predict(x.view()).unwrap().view()).unwrap()
}
