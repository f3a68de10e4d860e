//! The mixture and the fuzzy learner.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use criterion::{Criterion, criterion_group, criterion_main};
use igmm::{Igmm, Params};
use infgmn::{Fit, Regressor};
use ndarray::{Array2, Axis};
use rand::RngExt;

fn uniform(rows: usize, columns: usize) -> Array2<f64> {
    let mut rng = learn_core::seeded_rng(0);
    Array2::from_shape_simple_fn((rows, columns), || rng.random())
}

fn mixture(criterion: &mut Criterion) {
    let mut data = uniform(10_000, 8);
    data.indexed_iter_mut()
        .for_each(|((row, column), x)| *x += 3.0 * (row >> (column % 4) & 1) as f64);
    let learn = || Igmm::fit(data.view(), Params::default().max_components(16)).unwrap();
    criterion.bench_function("igmm/learn 10,000 x 8", |b| b.iter(learn));
    let model = learn();
    criterion.bench_function("igmm/score 10,000 x 8", |b| {
        b.iter(|| model.log_density(data.view()))
    });
}

fn rules(criterion: &mut Criterion) {
    let inputs = uniform(10_000, 4);
    let targets = (&inputs * 5.0).sin().sum_axis(Axis(1)).insert_axis(Axis(1));
    let fit = || {
        Fit::at_most(16)
            .attempts(1)
            .regression(inputs.view(), targets.view())
            .unwrap()
    };
    let mut group = criterion.benchmark_group("infgmn");
    group
        .sample_size(10)
        .bench_function("fit 10,000 x 4", |b| b.iter(fit));
    let base = fit();
    group.bench_function("recall 10,000 x 4", |b| {
        b.iter(|| base.recall(inputs.view()))
    });
    let (row, mut output) = (inputs.row(0).to_vec(), [0.0]);
    group.bench_function(format!("one row, {} rules", base.rules().len()), |b| {
        b.iter(|| base.predict_row(std::hint::black_box(&row), &mut output))
    });
}

criterion_group!(benches, mixture, rules);
criterion_main!(benches);
