//! Watching runs for what a report shows beyond their results.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use evac_scenario::maps::{CrowdMaps, Grid, Totals};
use evac_scenario::{Batch, Ensemble, Error, Observer, Run, Scenario, Tracker};

use super::queues::{Places, QueueWatch, Queues, Still};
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
    pub(super) replay_seed: u64,
    /// The moment of the replay at which most people queue.
    pub(super) worst: Still,
    /// In sentences.
    pub(super) queues: Vec<String>,
    pub(super) model_file: Option<PathBuf>,
}

/// Watches the runs of a [`Case`], for a caller who chooses the seeds or shows progress.
pub struct Recorder {
    scenario: Scenario,
    maps: CrowdMaps,
    places: Places,
    queues: Mutex<Queues>,
    replay: Mutex<(Replay, Still)>,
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
            places: Places::new(scenario.layout()),
            queues: Mutex::default(),
            replay: Mutex::new((Replay::new(scenario.layout()), Still::default())),
        }
    }

    /// The observers of a seed, for [`Scenario::batch`]. The scenario's first becomes the replay.
    pub fn observers(&self, seed: u64, is_saved: bool) -> Vec<Box<dyn Observer + '_>> {
        let mut observers: Vec<Box<dyn Observer>> = Vec::new();
        if !is_saved || seed - self.scenario.seed() < REPEATED_FOR_MAPS {
            observers.push(Box::new(self.maps.observer()));
            let mut watch = QueueWatch::default();
            observers.push(Box::new(move |run: &Run| {
                watch.watch(&self.places, run);
                if run.has_ended() {
                    let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
                    queues.add(&watch);
                }
            }));
        }
        if seed == self.scenario.seed() {
            observers.push(Box::new(self.replay_observer()));
        }
        observers
    }

    /// Replaces the replay when its run ends.
    fn replay_observer(&self) -> impl Observer {
        let (mut replay, mut watch) = (
            Some(Replay::new(self.scenario.layout())),
            QueueWatch::default(),
        );
        let mut worst = Still::default();
        move |run: &Run| {
            watch.watch(&self.places, run);
            worst.keep_if_worse(watch.queueing, run);
            replay.iter_mut().for_each(|replay| replay.watch(run));
            if let Some(replay) = replay.take_if(|_| run.has_ended()) {
                *self.replay.lock().unwrap_or_else(PoisonError::into_inner) =
                    (replay, std::mem::take(&mut worst));
            }
        }
    }

    /// The case. The maps are of the runs watched here, even if `ensemble` holds more. If a later
    /// seed is the first to leave somebody inside, it is run again for the replay.
    pub fn finish(self, ensemble: Ensemble) -> Case {
        let first = self.scenario.seed();
        let failed = ensemble.runs.iter().find(|run| run.left_inside() > 0);
        let is_replayed = |seed: &u64| {
            let run = self.scenario.start(*seed);
            run.and_then(|run| run.watch(&mut [&mut self.replay_observer()]))
                .is_ok()
        };
        let later = failed.map(|run| run.seed).filter(|seed| *seed != first);
        let replay_seed = later.filter(is_replayed).unwrap_or(first);
        let (grid, totals) = self.maps.into_parts();
        let (replay, worst) = self
            .replay
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let queues = self
            .queues
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Case {
            scenario: self.scenario,
            ensemble,
            grid,
            totals,
            replay,
            replay_seed,
            worst,
            queues: queues.in_words(&self.places),
            model_file: None,
        }
    }
}
