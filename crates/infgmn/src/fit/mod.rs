//! Fitting readable rules to a budget: one pass for a start, then gradient tuning.

mod conditions;
mod constraints;
mod data;
mod draft;
mod finish;
mod kernel;
mod merge;
mod mirror;
mod probe;
mod recentre;
mod report;
mod search;
mod settings;
mod start;
mod tune;

use learn_core::{check, one_hot};
use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

pub use report::{SizeReport, SizeScore};
pub use settings::{Fit, Monotone, Readability};

use crate::{Classifier, Column, Result, RuleBase, Schema};
use data::Data;
use draft::Problem;

impl Fit {
    /// Rules that predict `targets` from `inputs`, in which NaN marks a missing value.
    ///
    /// # Errors
    /// If there are no rows, the shapes disagree with each other or the schema, an input is
    /// infinite, a target is not finite, or a setting is out of range.
    pub fn regression(
        &self,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
    ) -> Result<RuleBase> {
        self.run(
            self.schema_for(inputs.ncols(), targets.ncols()),
            inputs,
            targets,
            None,
            false,
        )
    }

    /// Like [`regression`](Self::regression), with a weight on each row's squared error.
    /// Weights of 1 / (target² + floor²) fit the relative error, over any number of decades.
    ///
    /// # Errors
    /// As [`regression`](Self::regression), or if a weight is negative or not finite, or all are 0.
    pub fn weighted_regression(
        &self,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
        weights: ArrayView1<f64>,
    ) -> Result<RuleBase> {
        self.run(
            self.schema_for(inputs.ncols(), targets.ncols()),
            inputs,
            targets,
            Some(weights),
            false,
        )
    }

    /// Rules that each conclude one class. `classes` holds each row's index into `names`, as
    /// [`learn_core::Labels`] gives them. The names replace the schema's outputs.
    ///
    /// # Errors
    /// As [`regression`](Self::regression); with fewer rules than classes that occur, a class that
    /// has no name, or a monotone constraint.
    pub fn classification(
        &self,
        inputs: ArrayView2<f64>,
        classes: &[usize],
        names: &[impl AsRef<str>],
    ) -> Result<Classifier> {
        check::at_most("monotone inputs for a classifier", self.monotone.len(), 0)?;
        let outputs = names
            .iter()
            .map(|name| Column::new(name.as_ref()).words(["no", "yes"]));
        let schema = Schema::new(self.schema_for(inputs.ncols(), 0).inputs, outputs);
        let targets = one_hot(classes, names.len())?;
        let present = targets
            .columns()
            .into_iter()
            .filter(|class| class.sum() > 0.0)
            .count();
        check::at_least("rules for one per class", self.max_rules, present)?;
        Ok(self.run(schema, inputs, targets.view(), None, true)?.into())
    }

    fn schema_for(&self, inputs: usize, outputs: usize) -> Schema {
        self.schema
            .clone()
            .unwrap_or_else(|| Schema::numbered(inputs, outputs))
    }

    fn run(
        &self,
        schema: Schema,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
        weights: Option<ArrayView1<f64>>,
        classes: bool,
    ) -> Result<RuleBase> {
        schema.check()?;
        self.check(&schema)?;
        let mut data = match self.odd {
            Some(input) => Data::mirrored(&schema, inputs, targets, weights, input, self.seed)?,
            None => Data::new(&schema, inputs, targets, weights, classes, self.seed)?,
        };
        data.candour = self.readability.candour;
        let problem = Problem::new(self, &schema, &data, classes);
        let attempts = (0..self.attempts)
            .into_par_iter()
            .map(|attempt| problem.search(attempt));
        let drafts: Vec<_> = attempts.collect::<Result<_>>()?;
        let best = drafts.into_iter().flatten().min_by(|a, b| {
            b.mirrored
                .cmp(&a.mirrored)
                .then(problem.score(a).total_cmp(&problem.score(b)))
        });
        let mut best = best.unwrap_or_default();
        problem.recentre(&mut best);
        problem.finish(&schema, &best)
    }
}
