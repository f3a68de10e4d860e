use learn_core::{Error, Estimator, OnProgress, Result, Samples, check, one_hot};
use ndarray::ArrayView2;

use crate::training::{self, Problem};
use crate::{Rbf, Ridge, Solver, Units};

/// How the units are placed. Distances are measured in standard deviations of each input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    /// Centres drawn from the rows, all of width `d_max / √n`, where `d_max` is the largest
    /// distance between the `n` centres.
    RandomCentres,
    /// Centres by k-means, and widths in proportion to the clusters.
    KMeans,
    /// K-means, then Adam on the centres, widths and weights together. It is slower, but needs far
    /// fewer units, and with [`Widths::PerDimension`] it learns which inputs to ignore.
    GradientDescent,
    /// Adds one centre at a time, on the row where it lowers the error most, until the goal or the
    /// number of centres is reached. All have the width `½ √inputs`.
    Growth {
        /// The training RMSE to reach, on the targets' scale.
        goal: f64,
    },
}

/// The shape that k-means and gradient descent give to the units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Widths {
    /// One width for all units, in standard deviations of each input.
    Shared,
    /// One width per unit, in standard deviations of each input.
    PerUnit,
    /// A width for each unit and input.
    PerDimension,
}

/// The settings for training an [`Rbf`]. They are checked when training starts.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Trainer {
    pub(crate) method: Method,
    pub(crate) centres: usize,
    pub(crate) widths: Option<Widths>,
    pub(crate) width_factor: Option<f64>,
    pub(crate) ridge: Option<Ridge>,
    pub(crate) solver: Solver,
    pub(crate) epochs: usize,
    pub(crate) learning_rate: f64,
    pub(crate) seed: u64,
}

impl Default for Trainer {
    fn default() -> Self {
        Self {
            method: Method::KMeans,
            centres: 200,
            widths: None,
            width_factor: None,
            ridge: None,
            solver: Solver::default(),
            epochs: 100,
            learning_rate: 0.02,
            seed: 0,
        }
    }
}

impl Trainer {
    /// Default: k-means.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The most units, from 1 to 5,000. There are never more than distinct rows. Default: 200.
    pub fn centres(self, centres: usize) -> Self {
        Self { centres, ..self }
    }

    /// By default k-means tries shared and per-unit widths, and gradient descent uses one per
    /// dimension.
    pub fn widths(self, widths: Widths) -> Self {
        Self {
            widths: Some(widths),
            ..self
        }
    }

    /// Multiplies the method's widths; above 0. By default k-means tries several factors and
    /// keeps the one that cross-validates best, gradient descent starts from 2, and the others use 1.
    pub fn width_factor(self, factor: f64) -> Self {
        Self {
            width_factor: Some(factor),
            ..self
        }
    }

    /// The penalty on the weights. Default: automatic, but none for growth, for units placed by
    /// hand and for fewer than 10 rows.
    pub fn ridge(self, ridge: Ridge) -> Self {
        Self {
            ridge: Some(ridge),
            ..self
        }
    }

    /// The library that solves the least squares. Default: `faer`.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// The passes of gradient descent over the data, at least 1. Default: 100.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Gradient descent's first learning rate, above 0; it falls along a cosine. Default: 0.02.
    pub fn learning_rate(self, learning_rate: f64) -> Self {
        Self {
            learning_rate,
            ..self
        }
    }

    /// Decides the first centres and the order of the rows. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Places the units and fits the weights.
    ///
    /// # Errors
    /// If a setting is out of range or gradient descent diverges.
    pub fn fit(&self, samples: &Samples) -> Result<Rbf> {
        Estimator::fit(self, samples)
    }

    /// Like [`fit`](Self::fit), with [progress](Estimator::fit_with_progress).
    pub fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<Rbf> {
        Estimator::fit_with_progress(self, samples, on_progress)
    }

    /// Fits a classifier from each row's class, numbered from 0.
    pub fn fit_classes(&self, inputs: ArrayView2<f64>, classes: &[usize]) -> Result<Rbf> {
        let last = classes.iter().copied().max().unwrap_or(0).max(1);
        self.fit(&Samples::new(
            inputs,
            one_hot(classes, last.saturating_add(1))?.view(),
        )?)
    }

    /// Fits only the weights, for units placed by hand.
    pub fn fit_units(&self, units: Units, samples: &Samples) -> Result<Rbf> {
        check::length(
            "inputs",
            "columns",
            samples.inputs().ncols(),
            units.inputs(),
        )?;
        let problem = self.problem(samples)?;
        let solution = problem.solve(
            &problem.scale_units(&units)?,
            self.ridge.unwrap_or(Ridge::Fixed(0.0)),
        )?;
        Rbf::new(units, problem.restore_weights(solution.weights).view())
    }

    fn problem(&self, samples: &Samples) -> Result<Problem<'_>> {
        check::positive("the width factor", self.width_factor.unwrap_or(1.0))?;
        check::positive("the learning rate", self.learning_rate)?;
        check::at_least("epochs", self.epochs, 1)?;
        if let Some(Ridge::Fixed(ridge)) = self.ridge {
            check::in_range("the ridge", ridge, 0.0..)?;
        }
        if let Method::Growth { goal } = self.method {
            check::in_range("the error goal", goal, 0.0..)?;
        }
        Problem::new(self, &samples.screened())
    }
}

/// A step is a width tried, an epoch of descent or a centre grown. The loss is the scaled mean
/// squared error.
impl Estimator for Trainer {
    type Model = Rbf;
    type Error = Error;

    fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<Rbf> {
        Units::check_size(self.centres, samples.inputs().ncols())?;
        training::fit(&self.problem(samples)?, on_progress)
    }

    /// Moves the centres and widths by gradient descent, and fits new weights. After an error the
    /// network is unchanged.
    fn train(&self, network: &mut Rbf, samples: &Samples, on_progress: OnProgress) -> Result<()> {
        samples.check_shape(network)?;
        let problem = self.problem(samples)?;
        let start = problem.scale_units(network.units())?;
        let units = training::descend(&problem, &start, on_progress)?;
        *network = problem.network(&units, problem.solve(&units, problem.ridge())?)?;
        Ok(())
    }
}
