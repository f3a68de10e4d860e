//! A scenario on several seeds, and the ways to watch it.

use evac_scenario::{Override, Run, Scenario};
use sfm_core::PersonState;

use super::{Outcome, Subject};

/// Everybody at one moment, with the index of their group.
pub(super) type Crowd = [(PersonState, usize)];

pub(super) struct Trial {
    pub scenario: Scenario,
    pub runs: u64,
}

impl Trial {
    pub fn new(text: &str, subject: &Subject) -> Outcome<Self> {
        let scenario = subject.governing(&Scenario::from_toml(text, &subject.overrides)?)?;
        Ok(Self {
            scenario,
            runs: subject.runs.max(1),
        })
    }

    pub fn with(&self, key: &str, value: impl ToString) -> Outcome<Self> {
        let scenario = self.scenario.with_overrides(&[Override::new(key, value)])?;
        Ok(Self {
            scenario,
            runs: self.runs,
        })
    }

    pub fn first_run(&self) -> Outcome<Run> {
        self.scenario.start(self.scenario.seed())
    }

    pub fn each_run<T: Send>(&self, read: impl Fn(Run) -> Outcome<T> + Sync) -> Outcome<Vec<T>> {
        self.scenario
            .each_run((self.scenario.seed()..).take(self.runs as usize), read)
    }

    /// The mean over the seeds of each figure. One run's NaN makes it NaN, which meets no criterion.
    pub fn means<const N: usize>(
        &self,
        figures: impl Fn(Run) -> Outcome<[f64; N]> + Sync,
    ) -> Outcome<[f64; N]> {
        Ok(column_means(&self.each_run(figures)?))
    }

    /// The same for figures of the crowd, taken each second of the last third of each run.
    pub fn settled_means<const N: usize>(
        &self,
        figures: impl Fn(&Crowd) -> [f64; N] + Sync,
    ) -> Outcome<[f64; N]> {
        let settled = self.scenario.max_time() * 2.0 / 3.0;
        self.means(|mut run| {
            let mut samples = Vec::new();
            advance(&mut run, settled)?;
            while advance(&mut run, 1.0)? {
                samples.push(figures(&run.people().collect::<Vec<_>>()));
            }
            Ok(column_means(&samples))
        })
    }
}

/// Steps on for this long, in s. Returns false if the run ended first.
pub(super) fn advance(run: &mut Run, duration: f64) -> Outcome<bool> {
    let end = run.time() + duration - run.time_step() / 2.0;
    while run.time() < end {
        if !run.step()? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// NaN without values.
pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// 1 for the first group and −1 for the other.
pub(super) fn sign(group: usize) -> f64 {
    if group == 0 { 1.0 } else { -1.0 }
}

fn column_means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| mean(rows.iter().map(|row| row[column])))
}
