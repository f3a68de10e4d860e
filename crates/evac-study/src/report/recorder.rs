//! Watching runs for what a report shows beyond their results.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use evac_scenario::maps::{CrowdMaps, Grid, Totals};
use evac_scenario::{Batch, Ensemble, Error, Observer, Run, Scenario, Tracker};

use super::replay::Replay;

/// So many saved runs are made again, since a result holds no maps.
const REPEATED_FOR_MAPS: u64 = 20;

/// One scenario's part of a report.
pub struct Case {
    pub(super) scenario: Scenario,
    pub(super) ensemble: Ensemble,
    pub(super) grid: Grid,
    pub(super) totals: Totals,
    pub(super) replay: Replay,
    pub(super) model_file: Option<PathBuf>,
}

/// Watches the runs of a [`Case`], for a caller who chooses the seeds or shows progress.
pub struct Recorder {
    scenario: Scenario,
    maps: CrowdMaps,
    replay: Mutex<Replay>,
}

impl Case {
    /// Runs this many seeds from the scenario's first, in parallel.
    pub fn simulate(scenario: &Scenario, runs: u64) -> Result<Self, Error> {
        let recorder = Recorder::new(scenario);
        let observers = |seed, is_saved| recorder.observers(seed, is_saved);
        let ensemble = scenario.batch(
            Batch::Runs(runs),
            &[],
            &observers,
            &Tracker::new(runs, |_| {}),
        )?;
        Ok(recorder.finish(ensemble))
    }

    /// The results.
    pub fn ensemble(&self) -> &Ensemble {
        &self.ensemble
    }

    /// Names the file of a model that replaced the scenario's law, so that the report encloses it.
    #[must_use]
    pub fn with_model_file(mut self, path: &Path) -> Self {
        self.model_file = Some(path.to_owned());
        self
    }
}

impl Recorder {
    /// Nothing recorded yet.
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            scenario: scenario.clone(),
            maps: CrowdMaps::new(scenario.layout()),
            replay: Mutex::new(Replay::new(scenario.layout())),
        }
    }

    /// The observers of a seed, for [`Scenario::batch`]. The scenario's first becomes the replay.
    pub fn observers(&self, seed: u64, is_saved: bool) -> Vec<Box<dyn Observer + '_>> {
        let mut observers: Vec<Box<dyn Observer>> = Vec::new();
        if !is_saved || seed - self.scenario.seed() < REPEATED_FOR_MAPS {
            observers.push(Box::new(self.maps.observer()));
        }
        if seed == self.scenario.seed() {
            let mut replay = self.replay.lock().unwrap_or_else(PoisonError::into_inner);
            observers.push(Box::new(move |run: &Run| replay.watch(run)));
        }
        observers
    }

    /// The case. The maps are of the runs watched here, even if `ensemble` holds more.
    pub fn finish(self, ensemble: Ensemble) -> Case {
        let (grid, totals) = self.maps.into_parts();
        Case {
            scenario: self.scenario,
            ensemble,
            grid,
            totals,
            replay: self
                .replay
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
            model_file: None,
        }
    }
}
