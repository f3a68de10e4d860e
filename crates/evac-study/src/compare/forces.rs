//! The forces of different laws on the same people in the same places.

use std::sync::Arc;

use evac::{Observation, Sampler, replay};
use evac_scenario::Scenario;
use sfm_core::{ForceModel, Law};

use crate::train::watch;

const OBSERVATIONS: usize = 20_000;
/// The spans of time over which forces are averaged.
const SPANS: usize = 40;

/// What people sensed in one run of the equations, which no model was trained on.
#[derive(Clone, Debug)]
pub(super) struct Probe {
    pub law: Law,
    observations: Vec<Observation>,
    time_step: f64,
    /// The equations' force for each observation.
    pub truth: Vec<[f64; 2]>,
}

impl Probe {
    pub fn new(scenario: &Scenario) -> Result<Self, evac_scenario::Error> {
        let law = scenario.law().clone();
        let sampler = Arc::new(Sampler::new(law.model().clone(), OBSERVATIONS));
        watch(scenario, sampler.clone(), scenario.seed())?;
        let observations = sampler.observations();
        Ok(Self {
            truth: replay(&**law.model(), &observations),
            law,
            observations,
            time_step: scenario.start(scenario.seed())?.time_step(),
        })
    }

    pub fn forces_under(&self, model: &dyn ForceModel) -> Vec<[f64; 2]> {
        replay(model, &self.observations)
    }

    /// The time and the mean of `forces` along `axis`, for each span of the run.
    pub fn mean_over_time(&self, forces: &[[f64; 2]], axis: usize) -> Vec<(f64, f64)> {
        let last = self
            .observations
            .iter()
            .map(|person| person.step)
            .max()
            .unwrap_or(0);
        let steps = last / SPANS as u64 + 1;
        let mut sums = [(0.0, 0.0); SPANS];
        for (person, force) in self.observations.iter().zip(forces) {
            let (sum, count) = &mut sums[(person.step / steps) as usize];
            (*sum, *count) = (*sum + force[axis], *count + 1.0);
        }
        let filled = sums
            .into_iter()
            .enumerate()
            .filter(|(_, (_, count))| *count > 0.0);
        filled
            .map(|(span, (sum, count))| {
                (
                    (span as f64 + 0.5) * steps as f64 * self.time_step,
                    sum / count,
                )
            })
            .collect()
    }
}
