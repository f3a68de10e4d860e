//! What a caller asks of a fit.

use std::collections::BTreeMap;

use learn_core::check;

use crate::{Result, Schema};

/// The largest rule budget, and the most sets per variable.
pub(crate) const MAX_BUDGET: usize = 256;

/// The direction in which the outputs may move as an input grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Monotone {
    /// No output ever falls.
    Rising,
    /// No output ever rises.
    Falling,
}

/// How much accuracy a fit may give up to be easier to read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Readability {
    /// The words, and so the most sets, of an input whose column has none of its own, from 2 to
    /// 256. Default: 9.
    pub input_sets: usize,
    /// The same for an output. Default: 9.
    pub output_sets: usize,
    /// The most conditions in a rule, at least 1; monotone inputs always keep theirs. Default: 4.
    pub conditions: usize,
}

impl Readability {
    /// Three words per input, five per output, and three conditions.
    pub const STRICT: Self = Self {
        input_sets: 3,
        output_sets: 5,
        conditions: 3,
    };
}

impl Default for Readability {
    fn default() -> Self {
        Self {
            input_sets: 9,
            output_sets: 9,
            conditions: 4,
        }
    }
}

/// A fit of at most so many rules, each [true](crate::RuleBase::true_of) of the rows and without a weight.
/// The settings are checked when it runs, and its result
/// depends only on them and the data.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Fit {
    pub(super) max_rules: usize,
    pub(super) schema: Option<Schema>,
    pub(super) readability: Readability,
    pub(super) monotone: BTreeMap<usize, Monotone>,
    pub(super) tolerance: f64,
    pub(super) attempts: usize,
    pub(super) effort: f64,
    pub(super) seed: u64,
}

/// At most 16 rules.
impl Default for Fit {
    fn default() -> Self {
        Self::at_most(16)
    }
}

impl Fit {
    /// A fit of at most `max_rules` rules, from 1 to 256. It uses fewer if the rest do not help.
    pub fn at_most(max_rules: usize) -> Self {
        Self {
            max_rules,
            schema: None,
            readability: Readability::default(),
            monotone: BTreeMap::new(),
            tolerance: 0.002,
            attempts: 4,
            effort: 1.0,
            seed: 0,
        }
    }

    /// The names, units and words of the columns. Default: [`Schema::numbered`].
    pub fn schema(self, schema: Schema) -> Self {
        Self {
            schema: Some(schema),
            ..self
        }
    }

    /// The limits on sets and conditions.
    pub fn readability(self, readability: Readability) -> Self {
        Self {
            readability,
            ..self
        }
    }

    /// Makes every output monotone in the input of this index. That holds by construction for all
    /// values of all inputs, also outside the trained range.
    pub fn monotone(mut self, input: usize, direction: Monotone) -> Self {
        self.monotone.insert(input, direction);
        self
    }

    /// The root-mean-square error, as a share of the targets' standard deviation, below which no
    /// further rule or condition is worth having. From 1e-9 to 1. Default: 0.002.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The number of fresh starts, from 1 to 1,000, which run in parallel. Default: 4.
    pub fn attempts(self, attempts: usize) -> Self {
        Self { attempts, ..self }
    }

    /// A factor on the number of gradient steps, from 0.01 to 1,000. Default: 1.
    pub fn effort(self, effort: f64) -> Self {
        Self { effort, ..self }
    }

    /// The seed of the starts and of the order in which rows are seen. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<()> {
        let Readability {
            input_sets,
            output_sets,
            conditions,
        } = self.readability;
        let counts = [
            ("rules", self.max_rules, 1, MAX_BUDGET),
            ("sets per input", input_sets, 2, MAX_BUDGET),
            ("sets per output", output_sets, 2, MAX_BUDGET),
            ("conditions per rule", conditions, 1, usize::MAX),
            ("attempts", self.attempts, 1, 1000),
        ];
        for (what, count, least, most) in counts {
            check::count(what, count, least..=most)?;
        }
        check::in_range("tolerance", self.tolerance, 1e-9..=1.0)?;
        check::in_range("effort", self.effort, 0.01..=1000.0)?;
        for &input in self.monotone.keys() {
            check::index("a monotone input's index", input, schema.inputs.len())?;
        }
        Ok(())
    }
}
