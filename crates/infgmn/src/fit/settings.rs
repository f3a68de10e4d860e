//! What a caller asks of a fit.

use std::collections::BTreeMap;

use learn_core::check;

use crate::{Result, Schema};

/// The largest rule budget, and the most sets per variable.
const MAX_BUDGET: usize = 256;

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
    /// The most sets on an input whose column has no words of its own, from 2 to 256. Default: 5.
    pub input_sets: usize,
    /// The same for an output. Default: 7.
    pub output_sets: usize,
    /// The most conditions in a rule, at least 1; monotone inputs always keep theirs. Default: any.
    pub conditions: usize,
    /// The least distance between neighbouring centres of an input, in widths of the wider set,
    /// from 0 to 3. At 2.35, neighbours cross at a membership of one half. Default: 0.3.
    pub separation: f64,
    /// How far conclusions may lie beyond the targets, as a share of their range, from 0 to 10.
    /// They never take a sign that no target has. Default: 0.1.
    pub overshoot: f64,
    /// How much it counts that each rule is true on its own, and not only in the blend: the weight,
    /// from 0 to 1, of the squared relative distance from a rule's conclusion to the targets where
    /// it fires. Try 0.005. Default: 0.
    pub candour: f64,
    /// The most that one rule can outweigh another, at least 1. Near 1, a rule prevails where its
    /// conditions are truest, so its sentence can be taken at its word. Default: 1,000.
    pub weight_ratio: f64,
}

impl Readability {
    /// Three well-separated sets per input, five per output within its range, three conditions,
    /// and equal weights.
    pub const STRICT: Self = Self {
        input_sets: 3,
        output_sets: 5,
        conditions: 3,
        separation: 2.0,
        overshoot: 0.0,
        candour: 0.0,
        weight_ratio: 1.0,
    };
}

impl Default for Readability {
    fn default() -> Self {
        Self {
            input_sets: 5,
            output_sets: 7,
            conditions: usize::MAX,
            separation: 0.3,
            overshoot: 0.1,
            candour: 0.0,
            weight_ratio: 1000.0,
        }
    }
}

/// A fit of at most so many readable rules. The settings are checked when it runs, and its result
/// depends only on them and the data.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Fit {
    pub(super) max_rules: usize,
    pub(super) schema: Option<Schema>,
    pub(super) readability: Readability,
    pub(super) monotone: BTreeMap<usize, Monotone>,
    pub(super) odd: Option<usize>,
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
            odd: None,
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

    /// States that the only output changes sign with the input of this index, as a force does with
    /// its direction. Every row is also learned mirrored, and the rules come in mirrored pairs around
    /// one that concludes zero. Gaussian sets can then leave zero in a straight line.
    pub fn odd(self, input: usize) -> Self {
        Self {
            odd: Some(input),
            ..self
        }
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

    /// The seed of the order in which rows are seen. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<()> {
        let Readability {
            input_sets,
            output_sets,
            conditions,
            separation,
            overshoot,
            weight_ratio,
            candour,
        } = self.readability;
        let counts = [
            ("rules", self.max_rules, 1, MAX_BUDGET),
            ("sets per input", input_sets, 2, MAX_BUDGET),
            ("sets per output", output_sets, 2, MAX_BUDGET),
            ("conditions per rule", conditions, 1, usize::MAX),
            ("attempts", self.attempts, 1, 1000),
        ];
        for (what, count, least, most) in counts {
            check::at_least(what, count, least)?;
            check::at_most(what, count, most)?;
        }
        check::in_range("separation", separation, 0.0..=3.0)?;
        check::in_range("overshoot", overshoot, 0.0..=10.0)?;
        check::in_range("the weight ratio", weight_ratio, 1.0..)?;
        check::in_range("candour", candour, 0.0..=1.0)?;
        check::in_range("tolerance", self.tolerance, 1e-9..=1.0)?;
        check::in_range("effort", self.effort, 0.01..=1000.0)?;
        if let Some(input) = self.odd {
            check::in_range(
                "the odd input's index",
                input as f64,
                0.0..schema.inputs.len() as f64,
            )?;
            check::at_most("outputs of an odd fit", schema.outputs.len(), 1)?;
        }
        for &input in self.monotone.keys() {
            check::in_range(
                "a monotone input's index",
                input as f64,
                0.0..schema.inputs.len() as f64,
            )?;
        }
        Ok(())
    }
}
