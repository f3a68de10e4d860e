//! Training sets for the parts of a pair law: half of the samples are what people met, and half cover
//! the range evenly and with a margin.

use std::iter::repeat_n;

use crate::{Encounter, Observation, Part};
use infgmn::Monotone;
use ndarray::{Array1, Array2};
use sfm_core::PairLaw;

use super::TrainingSet;
use super::crowd::{RUSH_SPEED, Seen};

const SAMPLES: usize = 4000;
/// A range reaches this many times the most extreme value seen.
const MARGIN: f64 = 1.3;
/// The least ranges, for scenarios too small or too short to crowd: in m, m/s and people.
const LEAST_OVERLAP: f64 = 0.2;
const LEAST_SLIDING: f64 = 3.0;
const LEAST_CROWDING: f64 = 2.0;
/// Nobody reacts to a collision that is further off, in s.
const LONGEST_COLLISION: f64 = 5.0;
/// In a crush the net force is the small difference of large pushes, so a push's tolerated error
/// grows only with this power of it.
const PUSH_ERROR_POWER: f64 = 0.8;
/// Multiples of these, modulo 1, cover the unit square evenly: the inverse powers of the plastic number.
const EVEN_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// The parts that `teacher` has.
pub(super) fn parts_of(teacher: &dyn PairLaw) -> Vec<Part> {
    let anywhere =
        |holds: &dyn Fn(f64) -> bool| (1..=100).any(|step| holds(f64::from(step) / 100.0));
    let has = |part: &Part| match part {
        Part::Push | Part::Drive => true,
        Part::WallPush => {
            teacher.wall_reach() != teacher.reach()
                || anywhere(&|at| teacher.wall_push(at - 0.3) != teacher.push(at - 0.3))
        }
        Part::Friction => anywhere(&|at| teacher.friction(0.3 * at, 3.0 * at) != 0.0),
        Part::Avoid => anywhere(&|at| teacher.avoid(3.0 * at, 1.0).abs() > 1e-3),
        Part::Follow => teacher
            .look_ahead()
            .is_some_and(|ahead| anywhere(&|at| ahead.follow(at) != 0.0)),
        Part::Notice | Part::Pace => teacher.look_ahead().is_some(),
        Part::Swerve => teacher
            .look_ahead()
            .is_some_and(|ahead| anywhere(&|at| ahead.swerve(3.0 * at) != 0.0)),
        Part::ForceX | Part::ForceY => false,
    };
    Part::ALL.into_iter().filter(has).collect()
}

/// The output below which an error counts absolutely, as it is then small beside the other forces,
/// and how many times larger an error may be at the samples that only cover the range.
fn tolerances(part: Part) -> (f64, f64) {
    match part {
        Part::Friction => (300.0, 5.0),
        Part::Drive => (0.7, 1.0),
        Part::Avoid | Part::Follow => (0.3, 1.0),
        Part::Notice | Part::Pace | Part::Swerve => (0.15, 2.0),
        _ => (30.0, 6.0),
    }
}

pub(super) fn training_set(part: Part, teacher: &dyn PairLaw, seen: &Seen) -> TrainingSet {
    let people: Vec<&Observation> = seen
        .walk
        .iter()
        .zip(&seen.rush)
        .flat_map(|(walk, rush)| [walk, rush])
        .collect();
    let met: Vec<[f64; 2]> = people
        .iter()
        .flat_map(|person| met_by(person, part, teacher))
        .collect();
    let ranges = ranges(part, teacher, &people, &met);
    let (columns, stride) = (part.inputs().len(), (2 * met.len() / SAMPLES).max(1));

    let inputs = Array2::from_shape_fn((SAMPLES, columns), |(row, column)| {
        let [low, high] = ranges[column];
        let share = (row as f64 / 2.0 * EVEN_STEPS[column]).fract();
        match (row, met.get(row / 2 * stride)) {
            (0, _) => low,
            (1, _) => high,
            (_, Some(values)) if row % 2 == 1 => values[column].max(low).min(high),
            // Sizes such as speeds are covered most finely near zero, where they mostly are.
            _ if low == 0.0 => high * share * share,
            _ => low + (high - low) * share,
        }
    });
    let at = |inputs: &[f64]| part.of(teacher, inputs).unwrap_or(f64::NAN);
    let targets: Array1<f64> = inputs.outer_iter().map(|row| at(&row.to_vec())).collect();
    let (floor, leniency) = tolerances(part);
    let leniency = |row: usize| if row % 2 == 1 { 1.0 } else { leniency };
    let is_push = matches!(part, Part::Push | Part::WallPush);
    let power = match part {
        Part::Push | Part::WallPush => PUSH_ERROR_POWER,
        // A relative error would favour too little notice, which adds up over the neighbours.
        Part::Notice => 0.0,
        _ => 1.0,
    };
    let scale = |target: f64| floor * (target / floor).hypot(1.0).powf(power);
    let scales = Array1::from_shape_fn(SAMPLES, |row| leniency(row) * scale(targets[row]));
    let trend = if columns == 1 {
        trend(|input| at(&[input]), ranges[0])
    } else {
        None
    };
    TrainingSet {
        part,
        inputs,
        targets,
        scales,
        log_above: is_push.then_some(floor),
        trend,
    }
}

/// The inputs at which `part` was consulted for this person.
fn met_by(person: &Observation, part: Part, teacher: &dyn PairLaw) -> Vec<[f64; 2]> {
    let gap = |other: &Encounter| [other.gap.into(), 0.0];
    let view = |other: &Encounter| {
        [
            other.gap,
            -other.normal[0] * person.heading[0] - other.normal[1] * person.heading[1],
        ]
        .map(f64::from)
    };
    let notice = |other: &Encounter| Part::Notice.of(teacher, &view(other)).unwrap_or(0.0);
    let others = person.people.iter();
    match part {
        Part::Push => others
            .map(gap)
            .filter(|[gap, _]| *gap < teacher.reach())
            .collect(),
        Part::WallPush => person
            .walls
            .iter()
            .map(gap)
            .filter(|[gap, _]| *gap < teacher.wall_reach())
            .collect(),
        Part::Friction => {
            let touching = others.chain(&person.walls).filter(|other| other.gap < 0.0);
            // The few deep contacts decide a jam, so a contact counts in proportion to its depth.
            let copies = |other: &Encounter| (-other.gap / 0.01).ceil() as usize;
            touching
                .flat_map(|other| {
                    repeat_n([-other.gap, other.sliding()].map(f64::from), copies(other))
                })
                .collect()
        }
        Part::Notice => others.map(view).collect(),
        // These are covered evenly.
        Part::Avoid | Part::Follow => Vec::new(),
        Part::Pace => vec![[others.map(notice).sum(), 0.0]],
        // Conflict is at most this, as oncomers on opposite sides cancel.
        Part::Swerve => {
            let conflict: f64 = others
                .map(|other| notice(other) * f64::from(other.opposition))
                .sum();
            (conflict > 0.0)
                .then_some([conflict, 0.0])
                .into_iter()
                .collect()
        }
        _ => {
            let [x, y] = [0, 1]
                .map(|axis| person.desired_speed * person.heading[axis] - person.velocity[axis]);
            vec![[x.hypot(y).into(), 0.0]]
        }
    }
}

fn ranges(
    part: Part,
    teacher: &dyn PairLaw,
    people: &[&Observation],
    met: &[[f64; 2]],
) -> [[f64; 2]; 2] {
    let encounters = people
        .iter()
        .flat_map(|person| person.people.iter().chain(&person.walls));
    let overlap = encounters
        .map(|other| -MARGIN * f64::from(other.gap))
        .fold(LEAST_OVERLAP, f64::max);
    let up_to = |column: usize, least: f64| {
        [
            0.0,
            met.iter()
                .map(|values| MARGIN * values[column])
                .fold(least, f64::max),
        ]
    };
    let unused = [0.0; 2];
    match part {
        Part::Push => [[-overlap, teacher.reach()], unused],
        Part::WallPush => [[-overlap, teacher.wall_reach()], unused],
        Part::Friction => [[0.0, overlap], up_to(1, LEAST_SLIDING)],
        Part::Notice => [
            [
                -overlap,
                teacher.look_ahead().map_or(0.0, |ahead| ahead.sight()),
            ],
            [-1.0, 1.0],
        ],
        Part::Avoid => [[0.0, LONGEST_COLLISION], [0.0, LEAST_SLIDING]],

        Part::Follow | Part::Pace | Part::Swerve => [up_to(0, LEAST_CROWDING), unused],
        _ => [up_to(0, MARGIN * f64::from(RUSH_SPEED)), unused],
    }
}

fn trend(function: impl Fn(f64) -> f64, [low, high]: [f64; 2]) -> Option<Monotone> {
    let values = (0..=500).map(|step| function(low + (high - low) * f64::from(step) / 500.0));
    let values: Vec<f64> = values.collect();
    if values.iter().rev().is_sorted() {
        Some(Monotone::Falling)
    } else {
        values.is_sorted().then_some(Monotone::Rising)
    }
}
