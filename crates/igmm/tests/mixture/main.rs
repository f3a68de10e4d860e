//! The mixture's behaviour, through its public interface.

mod hostile;
mod inference;
mod learning;
mod saving;

use igmm::{Covariance, Params};
use ndarray::Array2;
use proptest::prelude::*;
use rand_distr::{Distribution, StandardNormal};

/// Up to 150 rows of up to five columns.
fn tables() -> impl Strategy<Value = Array2<f64>> {
    (1..150_usize, 1..6_usize).prop_flat_map(|(rows, columns)| {
        prop::collection::vec(-10.0..10.0, rows * columns)
            .prop_map(move |values| Array2::from_shape_vec((rows, columns), values).unwrap())
    })
}

fn settings() -> impl Strategy<Value = Params> {
    let shapes = prop_oneof![Just(Covariance::Full), Just(Covariance::Diagonal)];
    (shapes, 0.01..0.5, 0.0..0.3, 1..20_usize, 5..200_u64).prop_map(
        |(shape, spread, novelty, cap, age)| {
            Params::default()
                .covariance(shape)
                .spread(spread)
                .novelty(novelty)
                .max_components(cap)
                .pruning(age, 3.0)
        },
    )
}

/// Three clusters of unit variance, 10 apart along the first column, with a correlation of 0.8.
fn clusters(rows: usize) -> Array2<f64> {
    let mut rng = learn_core::seeded_rng(1);
    let mut data: Array2<f64> =
        Array2::from_shape_simple_fn((rows, 2), || StandardNormal.sample(&mut rng));
    for (index, mut row) in data.rows_mut().into_iter().enumerate() {
        row[1] = 0.8 * row[0] + 0.6 * row[1];
        row[0] += 10.0 * (index % 3) as f64;
    }
    data
}
