//! Fitting one learner to one lesson.

use evac::infgmn::{Estimator, Fit, Infgmn, Interpolation, RuleBase};
use evac::learn_core::Samples;
use evac::{Layout, Learner, Network, Part, Predictor, Result, mlp, rbf};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::{Lesson, PartScore, TrainError, Training};

/// The last of this many shares of the samples is held out.
const SHARES: usize = 8;

pub(super) fn fit(
    lesson: &Lesson,
    training: &Training,
    max_rules: usize,
    seed: u64,
) -> Result<(Predictor, PartScore), TrainError> {
    let rows = lesson.targets.len() - lesson.targets.len() / SHARES;
    let job = Job { lesson, rows, seed };
    let fit_and_score = || {
        let predictor = match training.learner {
            Learner::Infgmn if training.one_pass => Predictor::Rules(job.one_pass(max_rules)?),
            Learner::Infgmn => Predictor::Rules(job.rules(max_rules)?),
            Learner::Mlp => Predictor::Mlp(job.network(|samples| job.mlp().fit(samples))?),
            Learner::Rbf => Predictor::Rbf(job.network(|samples| job.rbf().fit(samples))?),
        };
        let score = job.score(&predictor)?;
        Ok((predictor, score))
    };
    fit_and_score().map_err(|fault| TrainError::Fit {
        part: lesson.part,
        fault,
    })
}

struct Job<'a> {
    lesson: &'a Lesson,
    /// The leading rows that are trained on.
    rows: usize,
    seed: u64,
}

impl Job<'_> {
    fn inputs(&self) -> ArrayView2<'_, f64> {
        self.lesson.inputs.slice(s![..self.rows, ..])
    }

    fn targets(&self) -> Array2<f64> {
        self.lesson
            .targets
            .slice(s![..self.rows])
            .insert_axis(Axis(1))
            .to_owned()
    }

    fn weights(&self) -> Array1<f64> {
        self.lesson.scales.slice(s![..self.rows]).powi(-2)
    }

    fn is_pairwise(&self) -> bool {
        self.lesson.part.layout() == Layout::Pairwise
    }

    fn rules(&self, max_rules: usize) -> Result<RuleBase> {
        let targets = self.targets();
        let samples = Samples::new(self.inputs(), targets.view())?
            .weighted(self.weights().view())?
            .keep_outliers();
        let schema = self.lesson.part.schema();
        if !self.is_pairwise() {
            return Ok(Fit::at_most(max_rules)
                .schema(schema)
                .seed(self.seed)
                .fit(&samples)?);
        }
        let mut fit = Interpolation::at_most(max_rules).schema(schema);
        // At 0 a push has its kink, and the other parts have the value that holds at rest.
        for input in (0..self.inputs().ncols()).filter(|_| self.lesson.part != Part::Notice) {
            fit = fit.word_at(input, 0.0);
        }
        if let Some(trend) = self.lesson.trend {
            fit = fit.monotone(0, trend);
        }
        Ok(fit.fit(&samples)?)
    }

    fn one_pass(&self, max_rules: usize) -> Result<RuleBase> {
        let settings = Infgmn::published().spread(0.02).max_components(max_rules);
        Ok(Infgmn::fit(
            self.lesson.part.schema(),
            settings,
            self.inputs(),
            self.targets().view(),
        )?
        .rule_base()?)
    }

    fn mlp(&self) -> mlp::Trainer {
        let trainer = mlp::Trainer::default()
            .activation(mlp::Activation::Tanh)
            .optimiser(mlp::Optimiser::LevenbergMarquardt);
        trainer
            .hidden(&[if self.is_pairwise() { 8 } else { 12 }])
            .epochs(150)
            .weight_decay(0.0)
            .seed(self.seed)
    }

    fn rbf(&self) -> rbf::Trainer {
        let centres = if self.is_pairwise() {
            16 * self.inputs().ncols()
        } else {
            24
        };
        rbf::Trainer::default()
            .method(rbf::Method::GradientDescent)
            .centres(centres)
            .seed(self.seed)
    }

    /// A network reaches a relative error more easily on the logarithm than through weights.
    fn network<R>(
        &self,
        fit: impl Fn(&Samples) -> evac::learn_core::Result<R>,
    ) -> Result<Network<R>> {
        let log_above = self.lesson.log_above;
        let (targets, weights) = match log_above {
            Some(floor) => (
                (self.targets() / floor).mapv(f64::asinh),
                Array1::ones(self.rows),
            ),
            None => (self.targets(), self.weights()),
        };
        let network = fit(&Samples::new(self.inputs(), targets.view())?
            .weighted(weights.view())?
            .keep_outliers())?;
        let span = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
        let ranges = self
            .inputs()
            .columns()
            .into_iter()
            .map(|column| column.fold([f64::MAX, f64::MIN], span))
            .collect();
        Ok(Network {
            ranges,
            log_above,
            network,
        })
    }

    fn score(&self, predictor: &Predictor) -> Result<PartScore> {
        let Lesson {
            part,
            inputs,
            targets,
            scales,
            ..
        } = self.lesson;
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
