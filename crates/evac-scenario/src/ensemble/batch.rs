//! Which seeds to run: a fixed number, a share of them, or as many as a precision takes.

use std::str::FromStr;

use super::EnsembleError;
use crate::Statistics;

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

impl Batch {
    /// How many runs it makes, or at least.
    pub fn size(self) -> u64 {
        match self {
            Self::Runs(runs) | Self::Until { least: runs, .. } => runs,
            Self::Shard(runs, shard) => (0..runs).filter(|&run| shard.holds(run)).count() as u64,
        }
    }
}

impl Shard {
    /// Whether it holds the run that comes so many after the first.
    pub(super) fn holds(self, run: u64) -> bool {
        run % self.count + 1 == self.index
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
    pub(super) fn runs_needed(self, time: &Statistics) -> u64 {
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
