//! Rules that interpolate between their words.

mod grid;
mod knots;
mod rules;

use std::collections::BTreeMap;

use learn_core::{Estimator, OnProgress, Samples, check};

use crate::fit::MAX_BUDGET;
use crate::{Error, Monotone, Result, RuleBase, Schema};
use grid::{Grid, Table};

/// The words are placed on at most so many rows. The conclusions are then fitted to all.
const SEARCH_ROWS: usize = 4096;

/// A fit of rules with triangles and ramps, for a function of one input or a few.
///
/// Each input's sets sum to 1 everywhere. So at its own words a rule alone decides, and between
/// words the output runs in straight lines. A conclusion is within 12% of what the rows show at its
/// words, or within their noise. Unlike Gaussians, such sets keep a kink and fit a line exactly.
///
/// ```
/// use infgmn::ndarray::Array2;
/// use infgmn::{Estimator, Interpolation, Samples, Schema};
///
/// let gap = Array2::from_shape_fn((201, 1), |(row, _)| row as f64 / 200.0 - 0.5);
/// let push = gap.mapv(|gap| 1000.0 * (-gap).max(0.0));
/// let fit = Interpolation::at_most(8).schema(Schema::named(&["gap"], &["push"])).word_at(0, 0.0);
/// let rules = fit.fit(&Samples::new(gap.view(), push.view())?)?;
/// assert_eq!(rules.rules().len(), 3);
/// assert!((rules.recall_row(&[-0.1])?[0] - 100.0).abs() < 1e-6);
/// # Ok::<(), infgmn::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Interpolation {
    max_rules: usize,
    schema: Option<Schema>,
    monotone: BTreeMap<usize, Monotone>,
    /// Inputs, each with a value at which it has a word.
    pins: Vec<(usize, f64)>,
    tolerance: f64,
}

impl Interpolation {
    /// A fit of at most `max_rules` rules, from 1 to 256. It uses fewer if the rest do not help.
    pub fn at_most(max_rules: usize) -> Self {
        Self {
            max_rules,
            schema: None,
            monotone: BTreeMap::new(),
            pins: Vec::new(),
            tolerance: 0.002,
        }
    }

    /// As [`Fit::schema`](crate::Fit::schema), but a column's words do not limit its sets.
    pub fn schema(self, schema: Schema) -> Self {
        Self {
            schema: Some(schema),
            ..self
        }
    }

    /// As [`Fit::monotone`](crate::Fit::monotone).
    pub fn monotone(mut self, input: usize, direction: Monotone) -> Self {
        self.monotone.insert(input, direction);
        self
    }

    /// Puts a word at exactly `value` of the input of this index, such as at a kink, if that is
    /// within the input's range and the budget allows.
    pub fn word_at(mut self, input: usize, value: f64) -> Self {
        self.pins.push((input, value));
        self
    }

    /// As [`Fit::tolerance`](crate::Fit::tolerance).
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// `start` holds each input's first knots, or nothing.
    fn run(
        &self,
        schema: Option<&Schema>,
        samples: &Samples,
        start: &[Vec<f64>],
        on_progress: OnProgress,
    ) -> Result<RuleBase> {
        let schema = Schema::for_samples(schema, samples)?;
        check::count("rules", self.max_rules, 1..=MAX_BUDGET)?;
        check::at_most("outputs to interpolate", schema.outputs.len(), 1)?;
        check::in_range("tolerance", self.tolerance, 1e-9..=1.0)?;
        for &input in self
            .monotone
            .keys()
            .chain(self.pins.iter().map(|(input, _)| input))
        {
            check::index("an input's index", input, schema.inputs.len())?;
        }
        let table = Table::new(&samples.screened())?;
        let thinned = table.thinned(SEARCH_ROWS);
        let grid = self.search(thinned.as_ref().unwrap_or(&table), start, on_progress);
        let on_all = thinned.map(|_| Grid::fit(grid.knots.clone(), &table, &self.monotone));
        on_all
            .filter(|grid| grid.rules().len() <= self.max_rules)
            .unwrap_or(grid)
            .rule_base(&schema, &table)
    }
}

/// A step adds a word, and the loss is the mean squared error over the targets' variance.
impl Estimator for Interpolation {
    type Model = RuleBase;
    type Error = Error;

    fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<RuleBase> {
        self.run(self.schema.as_ref(), samples, &[], on_progress)
    }

    /// Fits `samples` anew, starting with words where the rules have them.
    fn train(
        &self,
        rules: &mut RuleBase,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<()> {
        samples.check_shape(rules)?;
        let inputs = rules.input_variables().iter();
        let start: Vec<Vec<f64>> = inputs
            .map(|input| input.sets.iter().map(|set| set.centre).collect())
            .collect();
        *rules = self.run(
            self.schema.as_ref().or(Some(&Schema::of(rules))),
            samples,
            &start,
            on_progress,
        )?;
        Ok(())
    }
}
