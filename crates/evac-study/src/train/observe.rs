//! The runs that training and comparison look at.

use std::sync::Arc;

use evac::{Hurried, Observation, Recorder};
use evac_scenario::Scenario;
use sfm_core::ForceModel;

use super::TrainError;

/// The desired speed in a rush, in m/s.
pub(super) const RUSH_SPEED: f32 = 5.0;
/// The observations kept of each training run.
const OBSERVATIONS: usize = 6000;
/// A run is watched for at most this many steps times people, which takes a few seconds.
const MAX_PERSON_STEPS: usize = 40_000_000;
const COUNT_EVERY: usize = 20;
/// Takes training runs far from the seeds on which a model is judged.
const TRAINING_SEEDS: u64 = 1 << 40;

/// What people sensed under the teacher.
pub(super) struct Seen {
    /// In the scenario as it is.
    pub walk: Vec<Observation>,
    /// With everybody in a hurry.
    pub rush: Vec<Observation>,
}

pub(super) fn walk_and_rush(
    scenario: &Scenario,
    model: Arc<dyn ForceModel>,
) -> Result<Seen, TrainError> {
    let seed = scenario.seed().wrapping_add(TRAINING_SEEDS);
    let hurried = Arc::new(Hurried {
        model: model.clone(),
        speed: RUSH_SPEED,
    });
    let (walk, rush) = rayon::join(
        || observe(scenario, model, seed, OBSERVATIONS),
        || observe(scenario, hurried, seed.wrapping_add(1), OBSERVATIONS),
    );
    let seen = Seen {
        walk: walk?,
        rush: rush?,
    };
    if seen.walk.is_empty() || seen.rush.is_empty() {
        return Err(TrainError::NothingSeen);
    }
    Ok(seen)
}

/// An even sample of at most `count` observations from one run under `model`.
pub(crate) fn observe(
    scenario: &Scenario,
    model: Arc<dyn ForceModel>,
    seed: u64,
    count: usize,
) -> Result<Vec<Observation>, evac_scenario::Error> {
    let recorder = Arc::new(Recorder::new(model, count));
    let scenario = scenario.with_model(recorder.clone(), "recorded");
    let mut run = scenario.start(seed)?;
    let (mut steps, mut work) = (0_usize, 0);
    while work < MAX_PERSON_STEPS && run.step()? {
        steps += 1;
        if steps.is_multiple_of(COUNT_EVERY) {
            work += COUNT_EVERY * run.people().count();
        }
    }
    Ok(recorder.observations())
}
