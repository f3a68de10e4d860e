//! Training sets for the whole force along each axis.
//!
//! In a crowd the forces nearly cancel, so a run alone hardly shows what happens off balance. Half
//! of the observations are therefore shaken, and the teacher is asked for their force.

use crate::{AXIS_FEATURES, Observation, Part, axis_features, replay};
use learn_core::seeded_rng;
use ndarray::{Array1, Array2};
use rand::RngExt;

use super::crowd::Seen;
use super::pairwise::parts_of;
use super::{Teacher, TrainingSet};

/// One observation in this many comes from the rush.
const RUSH_SHARE: usize = 8;
/// How far shaking moves a gap, in m, and a velocity, in m/s.
const GAP_SHAKE: f32 = 0.04;
const SPEED_SHAKE: f32 = 0.5;
/// An error counts relative to the force and this, in N.
const FLOOR: f64 = 200.0;
/// The features that only a law with this part depends on.
const OPTIONAL_FEATURES: [(usize, Part); 2] = [(4, Part::Friction), (5, Part::Notice)];

pub(super) fn training_set(part: Part, teacher: &Teacher, seen: &Seen, seed: u64) -> TrainingSet {
    let mut rng = seeded_rng(seed);
    let mut people = seen.walk.clone();
    people
        .iter_mut()
        .step_by(RUSH_SHARE)
        .zip(&seen.rush)
        .for_each(|(person, rush)| person.clone_from(rush));
    // Runs of three fall evenly on the rush's rows and on the mirrored ones.
    for person in people.chunks_mut(3).step_by(2).flatten() {
        let mut shake = |value: &mut f32, size: f32| *value += rng.random_range(-size..size);
        person
            .velocity
            .iter_mut()
            .for_each(|velocity| shake(velocity, SPEED_SHAKE));
        person
            .people
            .iter_mut()
            .chain(&mut person.walls)
            .for_each(|other| shake(&mut other.gap, GAP_SHAKE));
    }

    let targets = replay(&*teacher.forces, &people);
    let features = Observation::map_blocks(&people, |block| {
        let features = axis_features(block);
        std::array::from_fn(|lane| {
            features
                .each_ref()
                .map(|axis| axis.map(|feature| f64::from(feature[lane])))
        })
    });
    let parts = teacher.pairs.map_or(Part::ALL.into(), parts_of);
    let idle = |feature| {
        OPTIONAL_FEATURES
            .iter()
            .any(|(optional, part)| *optional == feature && !parts.contains(part))
    };
    // Every other row is mirrored, so that a model trained on a crowd going east also works going west.
    let mirror = |row: usize| {
        if (row + row / RUSH_SHARE).is_multiple_of(2) {
            1.0
        } else {
            -1.0
        }
    };
    let axis = usize::from(part == Part::ForceY);
    let inputs =
        Array2::from_shape_fn((people.len(), AXIS_FEATURES), |(row, feature)| {
            match idle(feature) {
                true => 0.0,
                false => mirror(row) * features[row][axis][feature],
            }
        });
    let targets = Array1::from_shape_fn(people.len(), |row| mirror(row) * targets[row][axis]);
    let scales = targets.mapv(|target| target.hypot(FLOOR));
    TrainingSet {
        part,
        inputs,
        targets,
        scales,
        log_above: None,
        trend: None,
    }
}
