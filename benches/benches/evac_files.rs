//! Reading plans, and reading and measuring trajectories.

use std::fmt::Write;
use std::hint::black_box;

use criterion::Criterion;
use evac_files::plan::{self, PlanOptions};
use evac_files::trajectory::{self, ReadOptions};
use evac_files::{measure, wkt};

/// A square kilometre with 2,500 blocks.
fn town() -> String {
    let block = |index: u32| {
        let (west, south) = (index % 50 * 20 + 2, index / 50 * 20 + 2);
        let (east, north) = (west + 15, south + 15);
        format!(
            ", ({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south})"
        )
    };
    format!(
        "POLYGON ((0 0, 1000 0, 1000 1000, 0 1000, 0 0){})",
        String::from_iter((0..2500).map(block))
    )
}

/// 200 people for 500 frames.
fn recording() -> String {
    let mut text = "# framerate: 25 fps\n# id frame x/m y/m z/m\n".to_owned();
    for (id, frame) in (0..200).flat_map(|id| (0..500).map(move |frame| (id, frame))) {
        let (x, y) = (
            f64::from(frame) * 0.05 - f64::from(id) * 0.1,
            f64::from(id % 8) * 0.5 + 0.25,
        );
        writeln!(text, "{id} {frame} {x:.4} {y:.4} 1.76").unwrap();
    }
    text
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (town, text) = (town(), recording());
    let read = || trajectory::from_text(black_box(&text), &ReadOptions::default()).unwrap();
    let trajectories = read();
    let lines = [wkt::parse_line("LINESTRING (2 0, 2 4)").unwrap()];
    let areas = [wkt::parse_area("POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))").unwrap()];
    criterion
        .bench_function("plan of 10,000 corners", |timer| {
            timer.iter(|| plan::from_wkt(black_box(&town), &PlanOptions::default()).unwrap())
        })
        .bench_function("read 100,000 rows", |timer| timer.iter(read))
        .bench_function("measure 100,000 rows", |timer| {
            timer.iter(|| measure::all(black_box(&trajectories), &lines, &areas, None).unwrap())
        })
        .final_summary();
}
