//! Runs of one scenario on several seeds: making, summing up, saving and merging them.

mod batch;
mod error;
mod findings;
mod fingerprint;
mod merge;
mod saved;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use batch::{Batch, Precision, Shard};
pub use error::EnsembleError;
pub use findings::Passage;

use crate::{Error, RunResult, Scenario, Statistics};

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

impl Scenario {
    /// Runs each seed, in parallel. `on_finished` hears of each run as it ends.
    pub fn ensemble(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        on_finished: impl Fn(&RunResult) + Sync,
    ) -> Result<Ensemble, Error> {
        let mut ensemble = Ensemble::new(self, Vec::new());
        ensemble.add(seeds, |seed| self.run(seed).inspect(&on_finished).map(Some))?;
        Ok(ensemble)
    }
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

    fn add<E: Send>(
        &mut self,
        seeds: impl IntoIterator<Item = u64>,
        run: impl Fn(u64) -> Result<Option<RunResult>, E> + Sync,
    ) -> Result<(), E> {
        let seeds: Vec<u64> = seeds.into_iter().collect();
        // Collected whole, so that the first error is the same on any number of threads.
        let results: Vec<_> = seeds
            .par_iter()
            .with_max_len(1)
            .map(|&seed| run(seed))
            .collect();
        for (seed, result) in seeds.into_iter().zip(results) {
            match result? {
                Some(result) => self.runs.push(result),
                None => self.missing_seeds.push(seed),
            }
        }
        Ok(())
    }
}
