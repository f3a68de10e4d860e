//! The mixture's behaviour, through its public interface.

mod hostile;
mod inference;
mod learning;
mod saving;
mod streams;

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
    let keeping = (
        prop_oneof![Just(0), 1..200_usize],
        prop::option::of(10..200_u64),
    );
    (
        shapes,
        0.01..0.5,
        0.0..0.3,
        1..20_usize,
        5..200_u64,
        keeping,
    )
        .prop_map(|(shape, spread, novelty, cap, age, (memory, window))| {
            window
                .into_iter()
                .fold(Params::default(), Params::forgetting)
                .memory(memory)
                .covariance(shape)
                .spread(spread)
                .novelty(novelty)
                .max_components(cap)
                .pruning(age, 3.0)
        })
}

/// Three clusters of unit variance, 10 apart along the first column, with a correlation of 0.8.
fn clusters(rows: usize) -> Array2<f64> {
    let mut data = normal(rows, 2, 1);
    for (index, mut row) in data.rows_mut().into_iter().enumerate() {
        row[1] = 0.8 * row[0] + 0.6 * row[1];
        row[0] += 10.0 * (index % 3) as f64;
    }
    data
}

fn normal(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut rng = learn_core::seeded_rng(seed);
    Array2::from_shape_simple_fn((rows, columns), || StandardNormal.sample(&mut rng))
}
