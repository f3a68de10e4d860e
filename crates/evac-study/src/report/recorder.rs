//! Watching runs for what a report shows beyond their results.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use evac_scenario::{Batch, Ensemble, Error, Run, RunResult, Scenario};

use super::grid::Grid;
use super::replay::Replay;
use super::survey::{Survey, Totals};

/// One scenario's part of a report.
pub struct Case {
    pub(super) scenario: Scenario,
    pub(super) ensemble: Ensemble,
    pub(super) grid: Grid,
    pub(super) totals: Totals,
    pub(super) replay: Replay,
    pub(super) model_file: Option<PathBuf>,
}

/// Makes the runs of a [`Case`], for a caller who chooses the seeds or shows progress.
pub struct Recorder {
    scenario: Scenario,
    grid: Grid,
    recorded: Mutex<(Totals, Replay)>,
}

impl Case {
    /// Runs this many seeds from the scenario's first, in parallel.
    pub fn simulate(scenario: &Scenario, runs: u64) -> Result<Self, Error> {
        let (recorder, mut ensemble) =
            (Recorder::new(scenario), Ensemble::new(scenario, Vec::new()));
        ensemble.run_batch(scenario.seed(), Batch::Runs(runs), |seed| {
            recorder.run(seed, |_| true)
        })?;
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
        let grid = Grid::new(&scenario.layout().floor.walkable);
        Self {
            recorded: Mutex::new((Totals::new(&grid), Replay::new(scenario.layout()))),
            scenario: scenario.clone(),
            grid,
        }
    }

    /// Runs a seed as [`Run::finish_while`] does, and adds it to the maps. The scenario's first
    /// seed becomes the replay. Several threads may call this at once.
    pub fn run(
        &self,
        seed: u64,
        mut watch: impl FnMut(&Run) -> bool,
    ) -> Result<Option<RunResult>, Error> {
        let mut survey = Survey::new(&self.grid);
        let mut replay =
            (seed == self.scenario.seed()).then(|| Replay::new(self.scenario.layout()));
        let result = self.scenario.start(seed)?.finish_while(|run| {
            survey.watch(&self.grid, run);
            if let Some(replay) = &mut replay {
                replay.watch(run);
            }
            watch(run)
        })?;
        if result.is_some() {
            let mut recorded = self.recorded.lock().unwrap_or_else(PoisonError::into_inner);
            recorded.0.add(&survey);
            if let Some(replay) = replay {
                recorded.1 = replay;
            }
        }
        Ok(result)
    }

    /// The case. The maps are of the runs made here, even if `ensemble` holds more.
    pub fn finish(self, ensemble: Ensemble) -> Case {
        let (totals, replay) = self
            .recorded
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Case {
            scenario: self.scenario,
            ensemble,
            grid: self.grid,
            totals,
            replay,
            model_file: None,
        }
    }
}
