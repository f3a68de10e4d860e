//! The maps of density, congestion and pressure.

use evac_draw::HeatMap;

use super::Case;
use super::grid::FINEST_CELL;
use super::survey::{CONGESTED_DENSITY, CONGESTED_SHARE, INTERVAL};
use crate::check::floor_picture;

const WIDTH: u32 = 540;
/// The ends of the colour scales are fixed, so that any two reports compare: per m² and in N/m.
const TOP_DENSITY: f64 = 6.0;
pub(super) const TOP_PRESSURE: f64 = 1600.0;

/// One kind of map, drawn for every case.
pub(super) struct MapRow {
    pub title: &'static str,
    pub explanation: String,
    pub maps: Vec<Map>,
}

pub(super) struct Map {
    pub svg: String,
    pub caption: String,
}

pub(super) fn rows(cases: &[Case]) -> [MapRow; 3] {
    let row = |title, explanation, map: fn(&Case) -> Map| MapRow {
        title,
        explanation,
        maps: cases.iter().map(map).collect(),
    };
    [
        row(
            "Density",
            format!(
                "The highest density that each place reaches, averaged over the runs. It is taken every {INTERVAL} s over about a square metre of floor."
            ),
            density,
        ),
        row(
            "Congestion",
            format!(
                "A place is congested in a run if it holds more than {CONGESTED_DENSITY} people per m² for more than {}% of the evacuation time.",
                100.0 * CONGESTED_SHARE
            ),
            congestion,
        ),
        row(
            "Pressure",
            format!(
                "The highest pressure on a person at each place, averaged over the runs. It is the forces on the body over its circumference. The scale ends at {TOP_PRESSURE} N/m, where Helbing, Farkas and Vicsek (2000) count a person as injured."
            ),
            pressure,
        ),
    ]
}

fn density(case: &Case) -> Map {
    let highest = case
        .totals
        .cells()
        .map(|index| case.totals.density(index))
        .fold(0.0, f64::max);
    let mut caption = format!("Up to {highest:.1} people per m².");
    if case.grid.cell > FINEST_CELL {
        caption += &format!(
            " This floor is so large that density is taken over {:.1} m squares, which can hide a small queue.",
            2.0 * case.grid.cell
        );
    }
    let map = case.grid.heat_map("people per m²", TOP_DENSITY, |index| {
        case.totals.density(index)
    });
    Map {
        svg: draw(case, map),
        caption,
    }
}

fn congestion(case: &Case) -> Map {
    let map = case.grid.heat_map("% of runs congested", 100.0, |index| {
        100.0 * case.totals.congestion(index)
    });
    Map {
        svg: draw(case, map),
        caption: congestion_in_words(case) + ".",
    }
}

pub(super) fn congestion_in_words(case: &Case) -> String {
    let area = |index| case.totals.congestion(index) * case.grid.floor_area(index);
    let (area, runs) = (
        case.totals.cells().map(area).sum::<f64>(),
        case.ensemble.runs.len(),
    );
    match case.totals.runs_with_congestion {
        0 => "None".to_owned(),
        _ if runs == 1 => format!("On {area:.1}\u{a0}m²"),
        some => format!(
            "In {some} of {runs} runs, on {:.1}\u{a0}m²",
            area * runs as f64 / f64::from(some)
        ),
    }
}

fn pressure(case: &Case) -> Map {
    let highest = case
        .totals
        .cells()
        .map(|index| case.totals.pressure(index))
        .fold(0.0, f64::max);
    // Less than the first shade is the push of passers-by, and would only tint the whole floor.
    let notable = |index| {
        Some(case.totals.pressure(index)).filter(|pressure| *pressure >= TOP_PRESSURE / 32.0)
    };
    let map = case
        .grid
        .heat_map("N/m", TOP_PRESSURE, |index| notable(index).unwrap_or(0.0));
    Map {
        svg: draw(case, map),
        caption: format!("Up to {highest:.0} N/m. Brief peaks can be higher."),
    }
}

fn draw(case: &Case, map: HeatMap) -> String {
    floor_picture(case.scenario.layout())
        .width(WIDTH)
        .heat_map(map)
        .to_svg()
}
