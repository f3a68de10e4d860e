//! The maps of density, congestion and pressure.

use std::collections::HashSet;

use evac_draw::{Colour, Disc, FloorPicture};
use evac_scenario::Remaining;

use geo::Rect;
use sfm_core::PersonState;

use super::Case;
use super::heat::Heat;
use crate::check::floor_picture;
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
    let row = |title, explanation, map: &dyn Fn(&Case, FloorPicture) -> Map| MapRow {
        title,
        explanation,
        maps: cases
            .iter()
            .zip(views)
            .map(|(case, view)| map(case, picture(case, *view)))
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
            &|case, picture| pressure(case, picture, top),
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

fn picture(case: &Case, view: Rect) -> FloorPicture {
    let picture = floor_picture(case.scenario.layout(), Some(&case.scenario));
    picture.width(WIDTH).view(view)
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
    let mut picture = picture(case, view)
        .width(WIDTH_ON_PAPER)
        .people(still.people.iter().step_by(sampling).map(disc));
    picture = picture.colour_bar("speed (m/s)", TOP_SPEED..0.0);
    if still.people.iter().any(|person| person.pinned) {
        picture = picture.legend("injured", Colour::BLACK);
    }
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
    Map {
        svg: picture.to_svg(),
        caption,
    }
}

/// The end of the pressure scale that all cases share, in N/m.
pub(super) fn top_pressure(cases: &[Case]) -> f64 {
    let highest = cases
        .iter()
        .map(|case| case.totals.highest(Totals::pressure))
        .fold(INJURY_PRESSURE, f64::max);
    (highest / 100.0).ceil() * 100.0
}

fn left_inside(case: &Case, picture: FloorPicture) -> Map {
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
    let discs = discs(&people);
    if discs.len() < people.len() {
        caption += " People who are close together share a dot.";
    }
    Map {
        svg: picture.people(discs).to_svg(),
        caption,
    }
}

/// A disc for each person or, if they are too many, for each occupied square. The injured are on top.
fn discs(people: &[&Remaining]) -> Vec<Disc> {
    let mut shown = people.to_vec();
    let mut side = DISC_RADIUS / 2.0;
    while shown.len() > MOST_DISCS {
        side *= 2.0;
        let mut occupied = HashSet::new();
        shown.retain(|person| {
            let square = person.position.map(|metres| (metres / side).floor() as i64);
            occupied.insert((square, person.injured))
        });
    }
    shown.sort_by_key(|person| person.injured);
    let disc = |person: &Remaining| Disc {
        centre: person.position,
        radius: DISC_RADIUS.max(side / 2.0),
        colour: if person.injured {
            Colour::BLACK
        } else {
            Colour::RED
        },
        heading: None,
    };
    shown.into_iter().map(disc).collect()
}

fn density(case: &Case, picture: FloorPicture) -> Map {
    let highest = case.totals.highest(Totals::density);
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
    draw(case, picture.heat_map(map), caption)
}

fn congestion(case: &Case, picture: FloorPicture) -> Map {
    let map = case.grid.heat_map("% of runs congested", 100.0, |index| {
        100.0 * case.totals.congestion(index)
    });
    draw(case, picture.heat_map(map), congestion_in_words(case) + ".")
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

fn pressure(case: &Case, picture: FloorPicture, top: f64) -> Map {
    // Less than this is people brushing past, and would only tint the whole floor.
    let notable = |index| {
        Some(case.totals.pressure(index)).filter(|pressure| *pressure >= INJURY_PRESSURE / 32.0)
    };
    let heat = case
        .grid
        .heat_map("N/m", top, |index| notable(index).unwrap_or(0.0));
    let highest = case.totals.highest(Totals::pressure);
    draw(
        case,
        picture.heat_map(heat),
        format!("Up to {highest:.0} N/m. Brief peaks can be higher."),
    )
}

fn draw(case: &Case, picture: FloorPicture, mut caption: String) -> Map {
    let (mapped, all) = (case.totals.runs as usize, case.ensemble.runs.len());
    if mapped < all {
        caption += &format!(" The map is from {mapped} of the {all} runs.");
    }
    Map {
        svg: picture.to_svg(),
        caption,
    }
}
