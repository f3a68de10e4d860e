//! The maps of density, congestion and pressure.

use std::collections::HashSet;

use evac_draw::{Colour, Disc, FloorPicture};
use evac_scenario::{Layout, Remaining};

use geo::Rect;
use sfm_core::{DVec2, PersonState};

use super::Case;
use super::floors::map_of;
use super::heat::Heat;
use crate::check::Window;
use evac_scenario::maps::{
    CONGESTED_DENSITY, CONGESTED_SHARE, FINEST_CELL, INTERVAL, QUEUE_SPEED, QUEUE_TIME, Totals,
};

const WIDTH: u32 = 540;
const WIDTH_ON_PAPER: u32 = 760;
/// The pale end of the speed scale, in m/s.
pub(super) const TOP_SPEED: f64 = 1.5;
/// The end of the density scale, per m². It is fixed, so that any two reports compare.
const TOP_DENSITY: f64 = 6.0;
/// In N/m, after Helbing, Farkas and Vicsek (2000).
const INJURY_PRESSURE: f64 = 1600.0;
/// The most discs on the map of those left inside, which bounds its size.
const MOST_DISCS: usize = 10_000;
/// In m.
const DISC_RADIUS: f64 = 0.3;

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

pub(super) fn rows(cases: &[Case], views: &[Rect]) -> Vec<MapRow> {
    let row = |title, explanation, map: &dyn Fn(&Case, Rect) -> Map| MapRow {
        title,
        explanation,
        maps: cases
            .iter()
            .zip(views)
            .map(|(case, view)| map(case, *view))
            .collect(),
    };
    let top = top_pressure(cases);
    let mut rows = vec![
        row(
            "Density",
            format!(
                "The highest density that each place reaches, averaged over the runs. It is taken every {INTERVAL} s over about a square metre of floor."
            ),
            &density,
        ),
        row(
            "Congestion",
            format!(
                "A place is congested in a run if it holds a queue, or more than {CONGESTED_DENSITY} people per m², for more than {}% of the evacuation time. People queue if they are close together and want to walk, but advance at under {QUEUE_SPEED} m/s. Up to {} s of queueing never counts, and more than {} s always does.",
                100.0 * CONGESTED_SHARE,
                QUEUE_TIME[0],
                QUEUE_TIME[1]
            ),
            &congestion,
        ),
        row(
            "Pressure",
            format!(
                "The highest pressure on a person at each place, averaged over the runs. It is the contact forces on the body over its circumference. Helbing, Farkas and Vicsek (2000) count a person as injured above {INJURY_PRESSURE} N/m."
            ),
            &|case, view| pressure(case, view, top),
        ),
    ];
    if cases
        .iter()
        .flat_map(|case| &case.ensemble.runs)
        .any(|run| run.left_inside() > 0)
    {
        let explanation =
            "Where people were at the end of the runs that did not finish. The injured are black.";
        rows.insert(0, row("Left inside", explanation.to_owned(), &left_inside));
    }
    rows
}

/// Those of the discs that a picture shows, in its coordinates.
fn seen_through(window: Window, discs: &[Disc]) -> Vec<Disc> {
    discs
        .iter()
        .filter_map(|disc| {
            Some(Disc {
                centre: window.point(disc.centre)?,
                ..*disc
            })
        })
        .collect()
}

/// The replay's frame in which most people queue, which stands for the replay on paper.
pub(super) fn worst_moment(case: &Case, view: Rect) -> Map {
    let (still, seed) = (&case.worst, case.replay_seed);
    let disc = |person: &PersonState| Disc {
        centre: person.position.into(),
        radius: person.radius,
        colour: match person.pinned {
            true => Colour::BLACK,
            false => Colour::ramp(1.0 - person.velocity.length() / TOP_SPEED),
        },
        heading: None,
    };
    let sampling = still.people.len().div_ceil(MOST_DISCS).max(1);
    let discs = Vec::from_iter(still.people.iter().step_by(sampling).map(disc));
    let draw = |picture: FloorPicture, window: Window| {
        let picture = picture
            .width(WIDTH_ON_PAPER)
            .people(seen_through(window, &discs))
            .colour_bar("speed (m/s)", TOP_SPEED..0.0);
        match still.people.iter().any(|person| person.pinned) {
            true => picture.legend("injured", Colour::BLACK),
            false => picture,
        }
    };
    let mut caption = match still.queueing {
        0 => format!(
            "Seed {seed} at {:.1} s. Nobody queues in this run.",
            still.time
        ),
        count => format!(
            "Seed {seed} at {:.1} s, when the most people queue: {count}.",
            still.time
        ),
    };
    if sampling > 1 {
        caption += &format!(" One person in {sampling} is shown.");
    }
    map_of(
        case,
        view,
        discs.iter().map(|disc| (disc.centre, 1.0)),
        draw,
        caption,
    )
}

/// The end of the pressure scale that all cases share, in N/m.
pub(super) fn top_pressure(cases: &[Case]) -> f64 {
    let highest = cases
        .iter()
        .map(|case| case.totals.highest(Totals::pressure))
        .fold(INJURY_PRESSURE, f64::max);
    (highest / 100.0).ceil() * 100.0
}

fn left_inside(case: &Case, view: Rect) -> Map {
    let all = &case.ensemble.runs;
    let runs = Vec::from_iter(all.iter().filter(|run| run.left_inside() > 0));
    let people = Vec::from_iter(runs.iter().flat_map(|run| &run.remaining));
    let left: usize = runs.iter().map(|run| run.left_inside()).sum();
    let injured: usize = runs.iter().map(|run| run.injured).sum();
    let mut caption = match runs.len() {
        0 => "Nobody.".to_owned(),
        count => format!(
            "{left} left inside in {count} of {} runs, {injured} of them injured.",
            all.len()
        ),
    };
    if people.len() < left {
        caption += &format!(
            " The map lacks {} of them: they had not yet entered, or a saved result does not hold their places.",
            left - people.len()
        );
    }
    let discs = discs(case.scenario.layout(), &people);
    if discs.len() < people.len() {
        caption += " People who are close together share a dot.";
    }
    let draw = |picture: FloorPicture, window: Window| {
        picture.width(WIDTH).people(seen_through(window, &discs))
    };
    map_of(
        case,
        view,
        discs.iter().map(|disc| (disc.centre, 1.0)),
        draw,
        caption,
    )
}

/// A disc for each person or, if they are too many, for each occupied square. The injured are on top.
fn discs(layout: &Layout, people: &[&Remaining]) -> Vec<Disc> {
    let pictured = |person: &&Remaining| {
        let storey = layout.storeys.iter().find(|storey| {
            person
                .level
                .as_ref()
                .is_some_and(|level| level.floor == storey.name)
        });
        (
            (DVec2::from(person.position) + storey.map_or(DVec2::ZERO, |storey| storey.shift))
                .to_array(),
            person.injured,
        )
    };
    let mut shown = Vec::from_iter(people.iter().map(pictured));
    let mut side = DISC_RADIUS / 2.0;
    while shown.len() > MOST_DISCS {
        side *= 2.0;
        let mut occupied = HashSet::new();
        shown.retain(|(place, injured)| {
            occupied.insert((place.map(|metres| (metres / side).floor() as i64), *injured))
        });
    }
    shown.sort_by_key(|(_, injured)| *injured);
    let disc = |(centre, injured)| Disc {
        centre,
        radius: DISC_RADIUS.max(side / 2.0),
        colour: if injured { Colour::BLACK } else { Colour::RED },
        heading: None,
    };
    shown.into_iter().map(disc).collect()
}

fn density(case: &Case, view: Rect) -> Map {
    let highest = case.totals.highest(Totals::density);
    let mut caption = format!("Up to {highest:.1} people per m².");
    if case.grid.cell > FINEST_CELL {
        caption += &format!(
            " This floor is so large that density is taken over {:.1} m squares, which can hide a small queue.",
            2.0 * case.grid.cell
        );
    }
    draw(
        case,
        view,
        ("people per m²", TOP_DENSITY),
        |index| case.totals.density(index),
        caption,
    )
}

fn congestion(case: &Case, view: Rect) -> Map {
    let share = |index| 100.0 * case.totals.congestion(index);
    draw(
        case,
        view,
        ("% of runs congested", 100.0),
        share,
        congestion_in_words(case) + ".",
    )
}

pub(super) fn congestion_in_words(case: &Case) -> String {
    let area = |index| case.totals.congestion(index) * case.grid.floor_area(index);
    let (area, runs) = (case.totals.cells().map(area).sum::<f64>(), case.totals.runs);
    match case.totals.runs_with_congestion {
        0 => "None".to_owned(),
        _ if runs == 1 => format!("On {area:.1}\u{a0}m²"),
        some => format!(
            "In {some} of {runs} runs, on {:.1}\u{a0}m²",
            area * f64::from(runs) / f64::from(some)
        ),
    }
}

fn pressure(case: &Case, view: Rect, top: f64) -> Map {
    // Less than this is people brushing past, and would only tint the whole floor.
    let notable = |index| {
        Some(case.totals.pressure(index))
            .filter(|pressure| *pressure >= INJURY_PRESSURE / 32.0)
            .unwrap_or(0.0)
    };
    let highest = case.totals.highest(Totals::pressure);
    draw(
        case,
        view,
        ("N/m", top),
        notable,
        format!("Up to {highest:.0} N/m. Brief peaks can be higher."),
    )
}

/// A map of a figure by cell, with its unit and the end of its scale.
fn draw(
    case: &Case,
    view: Rect,
    (unit, top): (&str, f64),
    value: impl Fn(usize) -> f64,
    mut caption: String,
) -> Map {
    let (mapped, all) = (case.totals.runs as usize, case.ensemble.runs.len());
    if mapped < all {
        caption += &format!(" The map is from {mapped} of the {all} runs.");
    }
    let cells = case.totals.cells().filter(|&index| value(index) > 0.0);
    let weights = cells.map(|index| (case.grid.centre(index).into(), value(index).powi(2)));
    let draw = |picture: FloorPicture, window: Window| {
        picture
            .width(WIDTH)
            .heat_map(case.grid.heat_map(window, unit, top, &value))
    };
    map_of(case, view, weights, draw, caption)
}
