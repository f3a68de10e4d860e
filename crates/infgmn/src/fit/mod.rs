//! Tuned rules: a tree for a start, then gradient tuning towards few, short and true rules.

mod data;
mod draft;
mod finish;
mod gradient;
mod kernel;
mod lanes;
mod objective;
mod polish;
mod problem;
mod report;
mod search;
mod settings;
mod share;
mod start;
mod tally;
mod tune;

use learn_core::{Estimator, OnProgress, Progress, Samples, check, one_hot, silent};
use ndarray::ArrayView2;
use rayon::prelude::*;

pub use report::{SizeReport, SizeScore};
pub(crate) use settings::MAX_BUDGET;
pub use settings::{Fit, Monotone, Readability};

use crate::{Classifier, Column, Error, Result, RuleBase, Schema};
use data::Data;
use problem::Problem;
use search::STAGES;
use tally::Tally;

impl Fit {
    /// Rules that predict `targets` from `inputs`, in which NaN marks a missing value.
    /// This is [`Estimator::fit`] for rows of equal weight.
    ///
    /// # Errors
    /// If there are no rows, the shapes disagree with each other or the schema, an input is
    /// infinite, a target is not finite, or a setting is out of range.
    pub fn regression(
        &self,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
    ) -> Result<RuleBase> {
        self.fit(&Samples::with_gaps(inputs, targets)?)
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
        let outputs = names.iter().map(|name| Column::new(name.as_ref()));
        let columns = self
            .schema
            .clone()
            .unwrap_or_else(|| Schema::numbered(inputs.ncols(), 0));
        let schema = Schema::new(columns.inputs, outputs);
        let targets = one_hot(classes, names.len())?;
        let present = targets
            .columns()
            .into_iter()
            .filter(|class| class.sum() > 0.0)
            .count();
        check::at_least("rules for one per class", self.max_rules, present)?;
        let samples = Samples::with_gaps(inputs, targets.view())?;
        Ok(self
            .run(Some(&schema), &samples, Start::Classes, &mut silent)?
            .into())
    }

    fn run(
        &self,
        schema: Option<&Schema>,
        samples: &Samples,
        start: Start,
        on_progress: OnProgress,
    ) -> Result<RuleBase> {
        let schema = Schema::for_samples(schema, samples)?;
        self.check(&schema)?;
        let (samples, classes) = (samples.screened(), matches!(start, Start::Classes));
        let data = Data::new(&samples, classes, self.seed)?;
        let mut problem = Problem::new(self, &schema, &data, classes);
        let mut drafts: Vec<_> = match start {
            Start::From(base) => vec![problem.resume(base)?],
            _ => (0..self.attempts)
                .into_par_iter()
                .map(|attempt| problem.start(attempt))
                .collect(),
        };
        let mut stopped = false;
        for ((stage, strictness), step) in STAGES.into_iter().zip(1..) {
            problem.strictness = strictness;
            drafts
                .par_iter_mut()
                .for_each(|draft| stage(&problem, draft));
            let mut scored: Vec<_> = drafts
                .into_iter()
                .map(|draft| (problem.score(&draft), draft))
                .collect();
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            drafts = scored.into_iter().map(|(_, draft)| draft).collect();
            // The last stage is the dearest, and seldom changes which attempt is best.
            if step + 1 == STAGES.len() {
                drafts.truncate(1);
            }
            let Tally { error, rows, .. } = Tally::of(&data, &drafts[0]);
            let progress = Progress {
                step,
                steps: STAGES.len(),
                loss: error / rows,
                validation_loss: None,
            };
            if !stopped && on_progress(progress).is_break() {
                (stopped, problem.effort) = (true, HASTY_EFFORT.min(self.effort));
                drafts.truncate(1);
            }
        }
        problem.finish(&schema, drafts.swap_remove(0), &samples)
    }
}

/// The effort with which a fit that was told to stop still makes its best draft into true rules.
const HASTY_EFFORT: f64 = 0.1;

#[derive(Clone, Copy)]
enum Start<'a> {
    Numbers,
    Classes,
    From(&'a RuleBase),
}

/// A step is one of six stages, and the loss is the best attempt's scaled mean squared error.
impl Estimator for Fit {
    type Model = RuleBase;
    type Error = Error;

    fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<RuleBase> {
        self.run(self.schema.as_ref(), samples, Start::Numbers, on_progress)
    }

    /// Tunes the rules, without their weights, until they are true of `samples` and take their
    /// words from those. It adds none. After an error they are unchanged.
    fn train(
        &self,
        rules: &mut RuleBase,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<()> {
        samples.check_shape(rules)?;
        let own = Schema::of(rules);
        *rules = self.run(
            self.schema.as_ref().or(Some(&own)),
            samples,
            Start::From(rules),
            on_progress,
        )?;
        Ok(())
    }
}
