//! Runs of one scenario on several seeds: making, summing up, saving and merging them.

mod batch;
mod clearances;
mod error;
mod findings;
mod fingerprint;
mod merge;
mod saved;
mod seeds;

use std::collections::BTreeMap;

pub use batch::{Batch, Precision, Shard};
pub use clearances::Cleared;
pub use error::EnsembleError;
pub use findings::Passage;
pub use seeds::Observers;

use crate::{RunResult, Scenario, Statistics};

/// Runs of one scenario on several seeds. It serialises as the JSON of `evac run`.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    /// The scenario's name.
    pub scenario: String,
    /// The preset that made the result.
    pub preset: String,
    /// How the law departs from the preset, if it does.
    pub model: Option<String>,
    /// A digest of the program's version and of all that decides a run but its seed.
    pub fingerprint: String,
    /// In the order of the seeds given.
    pub runs: Vec<RunResult>,
    /// Seeds that were asked for but not run, being another shard's or cut short.
    pub missing_seeds: Vec<u64>,
}

impl Ensemble {
    /// Runs that were made of `scenario`.
    pub fn new(scenario: &Scenario, runs: Vec<RunResult>) -> Self {
        Self {
            scenario: scenario.name().to_owned(),
            preset: scenario.preset().to_owned(),
            model: scenario.model_label(),
            fingerprint: fingerprint::of(scenario),
            runs,
            missing_seeds: Vec::new(),
        }
    }

    /// Whether it was made of the same inputs as this scenario has, seeds apart.
    pub fn is_of(&self, scenario: &Scenario) -> bool {
        self.fingerprint == fingerprint::of(scenario)
    }

    /// The number of runs at whose end somebody was not out.
    pub fn unfinished(&self) -> usize {
        self.runs
            .iter()
            .filter(|run| run.evacuation_time.is_none())
            .count()
    }

    /// None if any run is unfinished: leaving out the worst runs would flatter the result.
    pub fn evacuation_time(&self) -> Option<Statistics> {
        self.statistics(|run| run.evacuation_time)
    }

    /// The statistics of any figure; none if a run does not have it.
    pub fn statistics(&self, figure: impl Fn(&RunResult) -> Option<f64>) -> Option<Statistics> {
        Statistics::of(&self.runs.iter().map(figure).collect::<Option<Vec<_>>>()?)
    }

    /// How much longer these runs took than those of `baseline`, in s, paired by seed.
    /// None if either has an unfinished run, or if they share no seed.
    pub fn delay_against(&self, baseline: &Self) -> Option<Statistics> {
        let times = |ensemble: &Self| -> Option<BTreeMap<u64, f64>> {
            let timed = |run: &RunResult| Some((run.seed, run.evacuation_time?));
            ensemble.runs.iter().map(timed).collect()
        };
        let (own, others) = (times(self)?, times(baseline)?);
        let delays = own
            .iter()
            .filter_map(|(seed, time)| Some(time - others.get(seed)?));
        Statistics::of_differences(&delays.collect::<Vec<_>>())
    }
}
