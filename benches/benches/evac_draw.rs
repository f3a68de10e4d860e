//! Drawing a dense chart and a crowded floor.

use criterion::Criterion;
use evac_draw::{Chart, Colour, Disc, FloorPicture};

fn main() {
    let grid = || (0..10_000).map(|index| (f64::from(index % 100), f64::from(index / 100)));
    let chart = Chart::new("Grid", "x", "y")
        .points("points", grid())
        .line("line", grid());
    let hall =
        evac_files::wkt::parse_area("POLYGON ((-1 -1, 100 -1, 100 100, -1 100, -1 -1))").unwrap();
    let person = |(x, y)| Disc {
        centre: [x, y],
        radius: 0.25,
        colour: Colour::BLUE,
        heading: Some([1.0, 0.0]),
    };
    let floor = FloorPicture::new(&hall).people(grid().map(person));
    Criterion::default()
        .configure_from_args()
        .bench_function("chart of 10,000 points", |timer| {
            timer.iter(|| chart.to_svg())
        })
        .bench_function("floor with 10,000 people", |timer| {
            timer.iter(|| floor.to_svg())
        })
        .final_summary();
}
