//! The forces of different laws on the same people in the same places.

use evac::learn_core::metrics;
use evac::{Observation, replay};
use evac_scenario::Scenario;
use ndarray::{aview2, s};
use sfm_core::{ForceModel, Law};

use crate::train::observe;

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
        let observations = observe(scenario, law.model().clone(), scenario.seed(), OBSERVATIONS)?;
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

    pub fn r_squared(&self, forces: &[[f64; 2]]) -> Option<[f64; 2]> {
        let along = |axis: usize| {
            let column = s![.., axis..=axis];
            metrics::r_squared(
                aview2(&self.truth).slice(column),
                aview2(forces).slice(column),
            )
            .ok()
        };
        Some([along(0)?, along(1)?])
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
