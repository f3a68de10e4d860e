//! Fitting one learner to one training set.

use infgmn::{Estimator, Fit, Infgmn, Interpolation, RuleBase, Samples};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::{PartScore, Training, TrainingSet};
use crate::{Layout, Learner, Part, Predictor, Result};

/// The last of this many shares of the samples is held out.
const SHARES: usize = 8;

pub(super) fn fit(
    set: &TrainingSet,
    training: &Training,
    max_rules: usize,
    seed: u64,
) -> Result<(Predictor, PartScore)> {
    let rows = set.targets.len() - set.targets.len() / SHARES;
    let job = Job { set, rows, seed };
    let predictor = match training.learner {
        Learner::Infgmn if training.one_pass => Predictor::Rules(job.one_pass(max_rules)?),
        Learner::Infgmn => Predictor::Rules(job.rules(max_rules)?),
        #[cfg(feature = "mlp")]
        Learner::Mlp => Predictor::Mlp(job.mlp()?),
        #[cfg(feature = "rbf")]
        Learner::Rbf => Predictor::Rbf(job.rbf()?),
        #[cfg(not(all(feature = "mlp", feature = "rbf")))]
        other => return Err(crate::Error::MissingFeature(other)),
    };
    let score = job.score(&predictor)?;
    Ok((predictor, score))
}

pub(super) struct Job<'a> {
    pub(super) set: &'a TrainingSet,
    /// The leading rows that are trained on.
    pub(super) rows: usize,
    pub(super) seed: u64,
}

impl Job<'_> {
    pub(super) fn inputs(&self) -> ArrayView2<'_, f64> {
        self.set.inputs.slice(s![..self.rows, ..])
    }

    pub(super) fn targets(&self) -> Array2<f64> {
        self.set
            .targets
            .slice(s![..self.rows])
            .insert_axis(Axis(1))
            .to_owned()
    }

    pub(super) fn weights(&self) -> Array1<f64> {
        self.set.scales.slice(s![..self.rows]).powi(-2)
    }

    pub(super) fn is_pairwise(&self) -> bool {
        self.set.part.layout() == Layout::Pairwise
    }

    fn rules(&self, max_rules: usize) -> Result<RuleBase> {
        let targets = self.targets();
        let samples = Samples::new(self.inputs(), targets.view())?
            .weighted(self.weights().view())?
            .keep_outliers();
        let schema = self.set.part.schema();
        if !self.is_pairwise() {
            return Ok(Fit::at_most(max_rules)
                .schema(schema)
                .seed(self.seed)
                .fit(&samples)?);
        }
        let mut fit = Interpolation::at_most(max_rules).schema(schema);
        // At 0 a push has its kink, and the other parts have the value that holds at rest.
        for input in (0..self.inputs().ncols()).filter(|_| self.set.part != Part::Notice) {
            fit = fit.word_at(input, 0.0);
        }
        if let Some(trend) = self.set.trend {
            fit = fit.monotone(0, trend);
        }
        Ok(fit.fit(&samples)?)
    }

    fn one_pass(&self, max_rules: usize) -> Result<RuleBase> {
        let settings = Infgmn::published().spread(0.02).max_components(max_rules);
        let targets = self.targets();
        let samples = Samples::new(self.inputs(), targets.view())?.keep_outliers();
        Ok(settings
            .schema(self.set.part.schema())
            .fit(&samples)?
            .rule_base()?)
    }

    fn score(&self, predictor: &Predictor) -> Result<PartScore> {
        let TrainingSet {
            part,
            inputs,
            targets,
            scales,
            ..
        } = self.set;
        // A handful of samples leaves none to hold out.
        let first = if self.rows < targets.len() {
            self.rows
        } else {
            0
        };
        let predicted = predictor
            .fitted()
            .regressor
            .predict(inputs.slice(s![first.., ..]))?;
        let errors =
            (&predicted.column(0) - &targets.slice(s![first..])) / scales.slice(s![first..]);
        Ok(PartScore {
            part: *part,
            rules: predictor.rules().map(|base| base.rules().len()),
            samples: targets.len(),
            relative_error: errors.pow2().mean().unwrap_or_default().sqrt(),
        })
    }
}
