//! Making the runs, with a progress bar and an ear for Ctrl-C.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::ensure;
use evac_scenario::{Batch, Ensemble, Run, RunResult, Scenario};
use evac_study::report::Recorder;
use indicatif::ProgressBar;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::outputs::Trajectory;
use crate::console;

/// Steps between two updates of a single run's bar.
const STEPS_PER_UPDATE: u32 = 16;

/// So many saved runs are made again for a report, whose maps a result does not hold.
const REPEATED_FOR_MAPS: u64 = 20;

pub struct Runner {
    batch: Batch,
    /// Until the first seed takes it.
    trajectory: Mutex<Option<Trajectory>>,
    saved: Option<Ensemble>,
    interrupted: Arc<AtomicBool>,
}

impl Runner {
    pub fn new(
        batch: Batch,
        trajectory: Option<Trajectory>,
        resume: Option<&Path>,
    ) -> anyhow::Result<Self> {
        let saved = resume.map(Ensemble::load).transpose()?;
        let interrupted = Arc::new(AtomicBool::new(false));
        // Batch systems ask with SIGTERM. A second signal is no more urgent: wrappers send two.
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        Ok(Self {
            batch,
            trajectory: Mutex::new(trajectory),
            saved,
            interrupted,
        })
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub fn fill(
        &self,
        ensemble: &mut Ensemble,
        scenario: &Scenario,
        recorder: Option<&Recorder>,
    ) -> anyhow::Result<()> {
        ensure!(
            self.saved
                .iter()
                .all(|saved| saved.fingerprint == ensemble.fingerprint),
            "--resume: the result comes from different inputs: the scenario, plan, --set, model or version of evac differs"
        );
        let saved = self.saved.iter().flat_map(|saved| &saved.runs);
        let saved: BTreeMap<u64, &RunResult> = saved.map(|run| (run.seed, run)).collect();
        let bar = self.bar(scenario);
        ensemble.run_batch(scenario.seed(), self.batch, |seed| {
            let known = saved.get(&seed).map(|&run| run.clone());
            let is_mapped = recorder.is_some() && seed - scenario.seed() < REPEATED_FOR_MAPS;
            let result = if self.was_interrupted() || (known.is_some() && !is_mapped) {
                known
            } else {
                self.run(scenario, seed, recorder, &bar)?.or(known)
            };
            if result.is_some() && !self.is_single() {
                bar.inc(1);
                bar.set_length(bar.length().unwrap_or(0).max(bar.position()));
            }
            anyhow::Ok(result)
        })?;
        let used = ensemble
            .runs
            .iter()
            .filter(|run| saved.contains_key(&run.seed))
            .count();
        if used < saved.len() {
            bar.finish_and_clear();
            console::note(format_args!(
                "warning: {} saved runs are left out; give the --seed and --runs that made them",
                saved.len() - used
            ));
        }
        Ok(())
    }

    fn run(
        &self,
        scenario: &Scenario,
        seed: u64,
        recorder: Option<&Recorder>,
        bar: &ProgressBar,
    ) -> anyhow::Result<Option<RunResult>> {
        let is_first = seed == scenario.seed();
        if let Some(trajectory) = self
            .trajectory
            .lock()
            .ok()
            .filter(|_| is_first)
            .and_then(|mut slot| slot.take())
        {
            let result = self.write(scenario, trajectory, bar)?;
            // A report looks at other moments than the frames, so it repeats the seed.
            if recorder.is_none() || result.is_none() {
                return Ok(result);
            }
        }
        let mut steps = 0_u32;
        let watch = |run: &Run| {
            steps = steps.wrapping_add(1);
            if steps.is_multiple_of(STEPS_PER_UPDATE) {
                self.show(bar, run.departures().len(), run.time());
            }
            !self.was_interrupted()
        };
        Ok(match recorder {
            Some(recorder) => recorder.run(seed, watch)?,
            None => scenario.start(seed)?.finish_while(watch)?,
        })
    }

    fn write(
        &self,
        scenario: &Scenario,
        trajectory: Trajectory,
        bar: &ProgressBar,
    ) -> anyhow::Result<Option<RunResult>> {
        let Trajectory { mut writer, fps } = trajectory;
        if !self.is_single() {
            bar.suspend(|| {
                console::note(format_args!(
                    "note: the trajectories are those of the first seed, {}",
                    scenario.seed()
                ))
            });
        }
        let result = scenario
            .start(scenario.seed())?
            .record(fps, |frame, samples| {
                ensure!(!self.was_interrupted(), "interrupted");
                let entered = samples.last().map_or(0, |last| last.id as usize + 1);
                self.show(
                    bar,
                    (bar.position() as usize).max(entered.saturating_sub(samples.len())),
                    frame as f64 / fps,
                );
                Ok(writer.write_frame(frame, samples)?)
            });
        if self.was_interrupted() {
            return Ok(None);
        }
        let result = result?;
        writer.finish()?;
        Ok(Some(result))
    }

    fn is_single(&self) -> bool {
        self.batch == Batch::Runs(1)
    }

    fn bar(&self, scenario: &Scenario) -> ProgressBar {
        match self.batch {
            Batch::Runs(1) => console::progress(
                "people out",
                scenario
                    .layout()
                    .groups
                    .iter()
                    .map(|group| group.count as u64)
                    .sum(),
            ),
            Batch::Runs(runs) | Batch::Until { least: runs, .. } => console::progress("runs", runs),
            Batch::Shard(runs, shard) => console::progress("runs", shard.share_of(runs)),
        }
    }

    fn show(&self, bar: &ProgressBar, out: usize, time: f64) {
        if self.is_single() && !bar.is_hidden() {
            bar.set_position(out as u64);
            bar.set_message(format!("after {time:.0} s"));
        }
    }
}
