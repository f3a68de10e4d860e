use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::{Error, RunResult, Scenario, Statistics};

/// The version of the JSON that an [`Ensemble`] is written as.
const FORMAT_VERSION: u32 = 1;

/// Runs of one scenario on several seeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    /// The scenario's name.
    pub scenario: String,
    /// The preset that made the result.
    pub preset: String,
    /// How the law departs from the preset, if it does.
    pub model: Option<String>,
    /// In the order of the seeds given.
    pub runs: Vec<RunResult>,
}

impl Scenario {
    /// Runs each seed, in parallel. `on_finished` hears of each run as it ends.
    pub fn ensemble(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        on_finished: impl Fn(&RunResult) + Sync,
    ) -> Result<Ensemble, Error> {
        let seeds: Vec<u64> = seeds.into_iter().collect();
        let runs: Vec<_> = seeds
            .into_par_iter()
            .with_max_len(1)
            .map(|seed| self.run(seed).inspect(&on_finished))
            .collect();
        Ok(Ensemble::new(
            self,
            runs.into_iter().collect::<Result<_, _>>()?,
        ))
    }
}

impl Ensemble {
    /// Runs that were made of `scenario`.
    pub fn new(scenario: &Scenario, runs: Vec<RunResult>) -> Self {
        Self {
            scenario: scenario.name().to_owned(),
            preset: scenario.preset().to_owned(),
            model: scenario.model_label(),
            runs,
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
}

#[derive(Serialize)]
struct Written<'a> {
    format_version: u32,
    scenario: &'a str,
    preset: &'a str,
    model: Option<&'a str>,
    runs: &'a [RunResult],
    unfinished: usize,
    evacuation_time: serde_json::Value,
}

impl Serialize for Ensemble {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknown = || serde_json::json!({ "count": self.runs.len(), "mean": null, "sd": null, "p95": null, "ci95": null });
        let written = Written {
            format_version: FORMAT_VERSION,
            scenario: &self.scenario,
            preset: &self.preset,
            model: self.model.as_deref(),
            runs: &self.runs,
            unfinished: self.unfinished(),
            evacuation_time: self
                .evacuation_time()
                .map_or_else(unknown, |statistics| serde_json::json!(statistics)),
        };
        written.serialize(serializer)
    }
}
