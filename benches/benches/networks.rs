//! Training and prediction in `mlp` and `rbf`, and the least squares and tables of `learn-core`.

use criterion::Criterion;
use learn_core::least_squares::{LeastSquares, Ridge, Solver};
use learn_core::table::TableReader;
use learn_core::{Regressor, Result, Samples, seeded_rng};
use ndarray::{Array2, Axis, s};
use rand::RngExt;

const ROWS: usize = 50_000;

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut rng = seeded_rng(1);
    let x = Array2::from_shape_simple_fn((ROWS, 8), || rng.random_range(-1.0..1.0_f64));
    let y = x.sum_axis(Axis(1)).sin().insert_axis(Axis(1));
    let samples = Samples::new(x.view(), y.view())?;

    let perceptron = |hidden: &[usize]| {
        mlp::Trainer::default()
            .hidden(hidden)
            .batch_size(200)
            .epochs(1)
    };
    let (small, large) = (
        perceptron(&[24]).activation(mlp::Activation::Tanh),
        perceptron(&[256, 256]),
    );
    let marquardt = small.clone().optimiser(mlp::Optimiser::LevenbergMarquardt);
    for (name, trainer) in [
        ("24", &small),
        ("256x256", &large),
        ("24 marquardt", &marquardt),
    ] {
        criterion.bench_function(&format!("mlp/epoch/{name}"), |bench| {
            bench.iter(|| trainer.fit(&samples))
        });
    }
    let gaussians = rbf::Trainer::default();
    criterion.bench_function("rbf/fit/200", |bench| {
        bench.iter(|| gaussians.fit(&samples))
    });

    let models: [(_, &dyn Regressor); 2] = [
        ("mlp", &small.fit(&samples)?),
        ("rbf", &gaussians.centres(24).fit(&samples)?),
    ];
    for (name, model) in models {
        for rows in [16, 256, ROWS] {
            let block = x.slice(s![..rows, ..]);
            criterion.bench_function(&format!("{name}/predict/24 units/{rows} rows"), |bench| {
                bench.iter(|| model.predict(block))
            });
        }
    }

    criterion.bench_function("learn-core/least squares", |bench| {
        bench.iter(|| LeastSquares::linear(&samples, Solver::Faer)?.solve(Ridge::Automatic));
    });
    let text: String = x
        .outer_iter()
        .map(|row| format!("{},{},a\n", row[0], row[1]))
        .collect();
    criterion.bench_function("learn-core/table", |bench| {
        bench.iter(|| TableReader::default().parse(&text))
    });
    criterion.final_summary();
    Ok(())
}
