//! Layer 3: fuzzy variables and their sets.

use std::collections::HashSet;

use learn_core::check;
use serde::{Deserialize, Serialize};

use crate::number::rounded;
use crate::{Error, MAX_RULES, Result};

/// The largest magnitude of a centre, width or range, and the inverse of the smallest width.
const LARGEST: f64 = 1e100;
/// A span below this counts as none, so that a fraction of any span is still a valid width.
const NARROWEST: f64 = 1e-90;

/// A Gaussian fuzzy set, exp(−½ ((x − centre) / width)²).
///
/// On an output it counts with unit area, so only its centre affects the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Set {
    /// What the rules call it.
    pub word: String,
    /// Where the membership is 1, in the variable's unit.
    pub centre: f64,
    /// Its standard deviation, above 0, in the variable's unit.
    pub width: f64,
}

impl Set {
    /// A set. It is checked when it joins a [`RuleBase`](crate::RuleBase).
    pub fn new(word: impl Into<String>, centre: f64, width: f64) -> Self {
        Self {
            word: word.into(),
            centre,
            width,
        }
    }

    /// How far `value` belongs to the set, from 0 to 1.
    pub fn membership(&self, value: f64) -> f64 {
        self.log_membership(value).exp()
    }

    pub(crate) fn log_membership(&self, value: f64) -> f64 {
        -0.5 * ((value - self.centre) / self.width).powi(2)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.centre.abs() <= LARGEST && (1.0 / LARGEST..=LARGEST).contains(&self.width)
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
            [low.min(set.centre), high.max(set.centre)]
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
        if let Some(set) = self.sets.iter().find(|set| !set.is_valid()) {
            return fault(format!(
                "`{}` needs a finite centre and a width above 0, but has {:?} and {:?}",
                set.word, set.centre, set.width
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
