//! The one loop over seeds, and the ensembles that it makes.

use rayon::prelude::*;

use super::{Batch, Ensemble};
use crate::{Error, Observer, Proceed, Progress, Run, RunResult, Scenario, Tracker};

/// Fewer runs than this can agree by chance, and would stop the search for a precision too early.
const FEWEST_FOR_PRECISION: u64 = 10;
/// Steps between two reports of a run's progress.
const STEPS_PER_REPORT: u32 = 32;

/// Gives the observers of a seed, knowing whether a saved result holds it. A saved seed that has
/// none is not run again.
pub type Observers<'a> = dyn Fn(u64, bool) -> Vec<Box<dyn Observer + 'a>> + Sync + 'a;

impl Scenario {
    /// Starts a run on each seed and hands it to `each`, in parallel. The answers are in the order of
    /// the seeds, and so is the first error.
    pub fn each_run<T: Send>(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        each: impl Fn(Run) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        for_each_seed(seeds, |seed| each(self.start(seed)?))
    }

    /// Runs each seed, in parallel. If `on_progress` cancels, the seeds that were cut short are missing.
    pub fn ensemble<P: Proceed>(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        on_progress: impl Fn(Progress) -> P + Sync,
    ) -> Result<Ensemble, Error> {
        let seeds = Vec::from_iter(seeds);
        let tracker = Tracker::new(seeds.len() as u64, on_progress);
        let mut ensemble = Ensemble::new(self, Vec::new());
        ensemble.add(seeds, |seed| self.watched(seed, Vec::new(), &tracker))?;
        Ok(ensemble)
    }

    /// Runs a batch from the scenario's first seed. It takes what runs it can from those of the
    /// `saved` ensembles that were made of the same inputs.
    pub fn batch(
        &self,
        batch: Batch,
        saved: &[Ensemble],
        observers: &Observers<'_>,
        tracker: &Tracker<'_>,
    ) -> Result<Ensemble, Error> {
        let mut ensemble = Ensemble::new(self, Vec::new());
        let saved = saved
            .iter()
            .filter(|saved| saved.fingerprint == ensemble.fingerprint);
        let saved = std::collections::BTreeMap::from_iter(
            saved
                .flat_map(|saved| &saved.runs)
                .map(|run| (run.seed, run)),
        );
        let run = |seed: u64| {
            let known = saved.get(&seed).map(|&run| run.clone());
            let observers = observers(seed, known.is_some());
            if known.is_some() && observers.is_empty() {
                _ = tracker.advance(1.0);
                return Ok(known);
            }
            Ok(self.watched(seed, observers, tracker)?.or(known))
        };
        let first = self.seed();
        let seeds = |from: u64, to: u64| {
            Vec::from_iter(first.saturating_add(from)..first.saturating_add(to))
        };
        match batch {
            Batch::Runs(count) => ensemble.add(seeds(0, count), run)?,
            Batch::Shard(count, shard) => ensemble.add(seeds(0, count), |seed| {
                if shard.holds(seed - first) {
                    run(seed)
                } else {
                    Ok(None)
                }
            })?,
            Batch::Until {
                precision,
                least,
                most,
            } => {
                let (mut done, mut goal) = (0, least.max(FEWEST_FOR_PRECISION).min(most));
                while goal > done && ensemble.missing_seeds.is_empty() {
                    ensemble.add(seeds(done, goal), run)?;
                    done = goal;
                    goal = ensemble
                        .evacuation_time()
                        .map_or(done, |time| precision.runs_needed(&time).min(most));
                }
            }
        }
        Ok(ensemble)
    }

    /// None if it was cancelled.
    fn watched(
        &self,
        seed: u64,
        mut observers: Vec<Box<dyn Observer + '_>>,
        tracker: &Tracker<'_>,
    ) -> Result<Option<RunResult>, Error> {
        let people = self
            .layout()
            .groups
            .iter()
            .map(|group| group.count)
            .sum::<usize>() as f64;
        let mut reporter = Reporter {
            tracker,
            people,
            steps: 0,
            reported: 0.0,
        };
        let mut observers = Vec::from_iter(
            observers
                .iter_mut()
                .map(|observer| &mut **observer as &mut dyn Observer),
        );
        observers.push(&mut reporter);
        match tracker
            .advance(0.0)
            .and_then(|()| self.start(seed)?.watch(&mut observers))
        {
            Err(Error::Cancelled) => Ok(None),
            result => result.map(Some),
        }
    }
}

impl Ensemble {
    fn add(
        &mut self,
        seeds: Vec<u64>,
        run: impl Fn(u64) -> Result<Option<RunResult>, Error> + Sync,
    ) -> Result<(), Error> {
        for (result, seed) in for_each_seed(seeds.clone(), run)?.into_iter().zip(seeds) {
            self.missing_seeds.extend(result.is_none().then_some(seed));
            self.runs.extend(result);
        }
        Ok(())
    }
}

fn for_each_seed<T: Send>(
    seeds: impl IntoIterator<Item = u64>,
    each: impl Fn(u64) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    // Collected whole, so that the first error is the same on any number of threads.
    let all: Vec<_> = Vec::from_iter(seeds)
        .into_par_iter()
        .with_max_len(1)
        .map(&each)
        .collect();
    all.into_iter().collect()
}

struct Reporter<'a, 'b> {
    tracker: &'a Tracker<'b>,
    people: f64,
    steps: u32,
    reported: f64,
}

impl Observer for Reporter<'_, '_> {
    fn observe(&mut self, run: &Run) -> Result<(), Error> {
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(STEPS_PER_REPORT) && !run.has_ended() {
            return Ok(());
        }
        // In steps that add up exactly.
        let share = if run.has_ended() {
            1.0
        } else {
            (1023.0 * run.departures().len() as f64 / self.people).floor() / 1024.0
        };
        let advanced = self
            .tracker
            .advance(share - std::mem::replace(&mut self.reported, share));
        if run.has_ended() { Ok(()) } else { advanced }
    }
}
