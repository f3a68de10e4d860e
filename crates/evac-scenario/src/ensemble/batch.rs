//! Which seeds to run: a fixed number, a share of them, or as many as a precision takes.

use std::str::FromStr;

use super::{Ensemble, EnsembleError};
use crate::{Error, Run, RunResult, Statistics};

/// Fewer runs than this can agree by chance, and would stop the search too early.
const FEWEST_FOR_PRECISION: u64 = 10;

/// How many consecutive seeds to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Batch {
    /// This many.
    Runs(u64),
    /// One machine's share of this many.
    Shard(u64, Shard),
    /// As many as it takes, but no more once a run is unfinished: then there is no mean.
    Until {
        /// When to stop.
        precision: Precision,
        /// The first round of runs; ten if this is less.
        least: u64,
        /// When to give up.
        most: u64,
    },
}

/// Every Nth seed, written `I/N` with I from 1 to N.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

/// The half-width wanted of the 95% confidence interval of the mean evacuation time, written in
/// seconds as `1.5` or as a share of the mean as `2%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    amount: f64,
    is_percentage: bool,
}

impl Ensemble {
    /// Adds a batch of runs from the seed `first` on, in parallel. The seeds do not depend on the
    /// number of threads. `run` makes one run, or gives none to leave its seed missing.
    pub fn run_batch<E: Send>(
        &mut self,
        first: u64,
        batch: Batch,
        run: impl Fn(u64) -> Result<Option<RunResult>, E> + Sync,
    ) -> Result<(), E> {
        let seeds = |from: u64, to: u64| first.saturating_add(from)..first.saturating_add(to);
        match batch {
            Batch::Runs(count) => self.add(seeds(0, count), run),
            Batch::Shard(count, shard) => self.add(seeds(0, count), |seed| {
                let is_ours = (seed - first) % shard.count + 1 == shard.index;
                if is_ours { run(seed) } else { Ok(None) }
            }),
            Batch::Until {
                precision,
                least,
                most,
            } => {
                let (mut done, mut goal) = (0, least.max(FEWEST_FOR_PRECISION).min(most));
                while goal > done && self.missing_seeds.is_empty() {
                    self.add(seeds(done, goal), &run)?;
                    done = goal;
                    goal = self
                        .evacuation_time()
                        .map_or(done, |time| precision.runs_needed(&time).min(most));
                }
                Ok(())
            }
        }
    }
}

impl Run<'_> {
    /// Runs to the end while `watch`, which sees the start and every step, returns true.
    /// There is no result if it stopped the run.
    pub fn finish_while(
        mut self,
        mut watch: impl FnMut(&Self) -> bool,
    ) -> Result<Option<RunResult>, Error> {
        while watch(&self) {
            if !self.step()? {
                return Ok(Some(self.result()));
            }
        }
        Ok(None)
    }
}

impl Shard {
    /// How many of `runs` seeds are this shard's.
    pub fn share_of(self, runs: u64) -> u64 {
        runs / self.count + u64::from(runs % self.count >= self.index)
    }
}

impl FromStr for Shard {
    type Err = EnsembleError;

    fn from_str(text: &str) -> Result<Self, EnsembleError> {
        let number = |part: &str| part.trim().parse::<u64>().ok();
        let numbers = text.split_once('/');
        match numbers.and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(EnsembleError::BadShard),
        }
    }
}

impl Precision {
    /// Whether the interval is this narrow.
    pub fn is_met_by(self, time: &Statistics) -> bool {
        time.margin()
            .is_some_and(|margin| margin <= self.seconds(time))
    }

    fn seconds(self, time: &Statistics) -> f64 {
        if self.is_percentage {
            self.amount / 100.0 * time.mean
        } else {
            self.amount
        }
    }

    /// The interval narrows with the root of the count. An early spread is a rough guide, so a
    /// round at most doubles the count.
    fn runs_needed(self, time: &Statistics) -> u64 {
        let count = time.count as u64;
        if self.is_met_by(time) {
            return count;
        }
        let excess = time.margin().unwrap_or(f64::INFINITY) / self.seconds(time);
        ((count as f64 * excess * excess).ceil() as u64).clamp(count + 1, 2 * count)
    }
}

impl FromStr for Precision {
    type Err = EnsembleError;

    fn from_str(text: &str) -> Result<Self, EnsembleError> {
        let text = text.trim();
        let number = text.strip_suffix(['%', 's']).unwrap_or(text);
        match number.trim().parse::<f64>() {
            Ok(amount) if amount > 0.0 && amount.is_finite() => Ok(Self {
                amount,
                is_percentage: text.ends_with('%'),
            }),
            _ => Err(EnsembleError::BadPrecision),
        }
    }
}
