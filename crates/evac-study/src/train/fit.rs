//! Fitting one learner to one lesson.

use evac::infgmn::{Fit, Infgmn, Readability, RuleBase};
use evac::learn_core::Samples;
use evac::{Layout, Learner, Network, Predictor, Result, mlp, rbf};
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
        // Separation keeps the sets distinct, and candour makes each sentence true on its own.
        // Rules with a sign must overlap more, to be straight where they meet.
        let readability = match (self.is_pairwise(), self.lesson.odd_input) {
            (false, _) => Readability::default(),
            (true, None) => Readability {
                separation: 1.0,
                candour: 0.008,
                ..Readability::default()
            },
            (true, Some(_)) => Readability {
                separation: 0.5,
                candour: 0.0005,
                ..Readability::default()
            },
        };
        let mut fit = Fit::at_most(max_rules)
            .schema(self.lesson.part.schema(0))
            .readability(readability)
            .attempts(if self.is_pairwise() { 8 } else { 2 })
            .seed(self.seed);
        if let Some(trend) = self.lesson.trend {
            fit = fit.monotone(0, trend);
        }
        // A mirrored pair and the rule between them can weigh a second input; a pair alone cannot.
        if let Some(odd) = self
            .lesson
            .odd_input
            .filter(|_| max_rules > self.inputs().ncols())
        {
            fit = fit.odd(odd);
        }
        Ok(fit.weighted_regression(self.inputs(), self.targets().view(), self.weights().view())?)
    }

    fn one_pass(&self, max_rules: usize) -> Result<RuleBase> {
        let settings = Infgmn::published().spread(0.02).max_components(max_rules);
        Ok(Infgmn::fit(
            self.lesson.part.schema(max_rules),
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
        let network = fit(&Samples::new(self.inputs(), targets.view())?.weighted(weights.view())?)?;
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
