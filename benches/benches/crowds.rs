//! The simulator: the vector exponential, a step under each kind of law, set-up, and a whole run.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, Throughput};
use evac_scenario::sfm_core::Tabulated;
use evac_scenario::{Override, Scenario};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

const COLUMNS: &str = include_str!("columns.toml");
const ENDLESS_HALL: &str = "
floor = { wkt = 'POLYGON ((0 0, 100 0, 100 100, 0 100, 0 0))', periodic = 'x' }
groups = [{ count = 10000, radius = 0.25, direction = [1, 0], desired_speed.uniform = [1.0, 1.6] }]
run.max_time = 1e6";

fn exponential(criterion: &mut Criterion) {
    let mut values: Vec<[f32; 16]> = (0..256u16)
        .map(|row| [f32::from(row) / -100.0; 16])
        .collect();
    criterion
        .benchmark_group("simd-math")
        .throughput(Throughput::Elements(4096))
        .bench_function("exp", |bencher| {
            bencher.iter(|| {
                dispatch!(Level::new(), simd => for row in black_box(&mut values) {
                    *row = *simd_math::exp_f32(-f32x16::load_array(simd, *row));
                });
            });
        });
}

fn steps(criterion: &mut Criterion) -> Result<(), evac_scenario::Error> {
    let under =
        |preset| Scenario::from_toml(ENDLESS_HALL, &[Override::new("model.preset", preset)]);
    let helbing = under("helbing2000")?;
    let tabulated = helbing.with_model(
        Arc::new(Tabulated::new(helbing.law().pairs().unwrap())?),
        "tabulated",
    );
    let mut group = criterion.benchmark_group("step");
    for (name, scenario) in [
        ("helbing2000", helbing),
        ("tabulated", tabulated),
        ("design", under("design")?),
    ] {
        let mut run = scenario.start(1)?;
        group
            .throughput(Throughput::Elements(10_000))
            .bench_function(name, |bencher| bencher.iter(|| run.step()));
    }
    Ok(())
}

fn main() -> Result<(), evac_scenario::Error> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    exponential(&mut criterion);
    steps(&mut criterion)?;
    let scenario = Scenario::from_toml(COLUMNS, &[])?;
    criterion.bench_function("scenario/set-up", |bencher| {
        bencher.iter(|| Scenario::from_toml(COLUMNS, &[]))
    });
    criterion.bench_function("scenario/run", |bencher| bencher.iter(|| scenario.run(1)));
    criterion.final_summary();
    Ok(())
}
