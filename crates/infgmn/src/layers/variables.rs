//! Layer 3: fuzzy variables and their sets.

use std::collections::HashSet;

use learn_core::check;
use serde::{Deserialize, Serialize};

use super::set::LARGEST;
use crate::number::rounded;
use crate::{Error, Result, Set};

/// The most rules in a rule base, and the most sets on a variable.
pub const MAX_RULES: usize = 20_000;
/// A span below this counts as none, so that a fraction of any span is still a valid width.
const NARROWEST: f64 = 1e-90;

/// How far one row belongs to each set of each input, as [`fuzzify`](crate::RuleBase::fuzzify) finds it.
#[derive(Debug, Clone, PartialEq)]
pub struct Memberships {
    /// Logarithms, which still rank the rules where the memberships round to 0.
    pub(super) logs: Vec<Vec<f64>>,
}

impl Memberships {
    /// For each input, its membership of each set, from 0 to 1. For a missing input that is
    /// integrated out, it is the set's width.
    pub fn degrees(&self) -> Vec<Vec<f64>> {
        let degrees = |logs: &Vec<f64>| logs.iter().map(|log| log.exp()).collect();
        self.logs.iter().map(degrees).collect()
    }
}

/// An input or output of a rule base.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Its name, which may be any text.
    pub name: String,
    /// Its unit, or nothing.
    pub unit: String,
    /// The smallest and largest value in the training data.
    pub range: [f64; 2],
    /// Its sets. Learned ones are in rising order.
    pub sets: Vec<Set>,
    /// The value assumed when this input is missing. Without one, the input is integrated out.
    pub assumed: Option<f64>,
    /// Outside these limits an input counts as missing, as with 999 for "unknown". Exports drop them.
    #[serde(default)]
    pub plausible: Option<[f64; 2]>,
}

impl Variable {
    /// A variable without a unit. It is checked when it joins a [`RuleBase`](crate::RuleBase).
    pub fn new(
        name: impl Into<String>,
        range: [f64; 2],
        sets: impl IntoIterator<Item = Set>,
    ) -> Self {
        Self {
            name: name.into(),
            unit: String::new(),
            range,
            sets: sets.into_iter().collect(),
            assumed: None,
            plausible: None,
        }
    }

    /// The same variable with a unit.
    #[must_use]
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self {
            unit: unit.into(),
            ..self
        }
    }

    /// An output with a Gaussian for each word and value. Their widths only serve the pictures.
    pub(crate) fn concluding(mut self, values: impl IntoIterator<Item = (String, f64)>) -> Self {
        self.sets = values
            .into_iter()
            .map(|(word, value)| Set::new(word, value, 1.0))
            .collect();
        let [low, high] = self.extent();
        self.sets
            .iter_mut()
            .for_each(|set| set.width = (high - low) / 25.0);
        self
    }

    /// Whether `value` lies within the trained range.
    pub fn covers(&self, value: f64) -> bool {
        (self.range[0]..=self.range[1]).contains(&value)
    }

    /// A value, rounded, with the unit.
    pub(crate) fn quantity(&self, value: f64) -> String {
        format!("{} {}", rounded(value), self.unit)
            .trim_end()
            .into()
    }

    /// The span of the range and the centres together, which is never empty.
    pub(crate) fn extent(&self) -> [f64; 2] {
        let [low, high] = self.sets.iter().fold(self.range, |[low, high], set| {
            [low.min(set.centroid()), high.max(set.centroid())]
        });
        if high - low > NARROWEST {
            return [low, high];
        }
        let margin = if low.abs() <= 2.0 * NARROWEST {
            1.0
        } else {
            low.abs() / 2.0
        };
        [low - margin, high + margin]
    }

    pub(crate) fn check(&self) -> Result<()> {
        let fault = |fault: String| Err(Error::variable(&self.name, fault));
        let [low, high] = self.range;
        if !(-LARGEST <= low && low <= high && high <= LARGEST) {
            return fault(format!(
                "its range, {low:?} to {high:?}, must be finite and rise"
            ));
        }
        if self.assumed.is_some_and(|value| !value.is_finite()) {
            return fault("the value assumed when it is missing must be finite".into());
        }
        if self
            .plausible
            .is_some_and(|[from, to]| !(from <= low && high <= to && (to - from).is_finite()))
        {
            return fault("its plausible values must be finite and include its range".into());
        }
        if let Some(set) = self.sets.iter().find(|set| !set.is_valid()) {
            return fault(format!(
                "`{}` needs a finite centre and a width above 0, but is {:?} at {:?} with width {:?}",
                set.word, set.shape, set.centre, set.width
            ));
        }
        check_words(&self.name, self.sets.iter().map(|set| &set.word))
    }
}

pub(super) fn check_words<'a>(
    variable: &str,
    mut words: impl ExactSizeIterator<Item = &'a String>,
) -> Result<()> {
    check::at_most("sets", words.len(), MAX_RULES)?;
    let mut seen = HashSet::new();
    match words.find(|word| !seen.insert(*word)) {
        Some(word) => Err(Error::variable(
            variable,
            format!("two sets are called `{word}`"),
        )),
        None => Ok(()),
    }
}
