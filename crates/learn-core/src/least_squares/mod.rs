//! Linear least squares with an intercept, for designs that are tall or ill-conditioned.
//!
//! Blocks of rows are reduced to one triangle by QR, so the whole design is never in memory. The
//! triangle's SVD then gives the solution for any ridge, and the shortest one if many fit.
//!
//! ```
//! use learn_core::Samples;
//! use learn_core::least_squares::{LeastSquares, Ridge, Solver};
//! use ndarray::array;
//!
//! let (x, y) = (array![[0.0], [1.0], [2.0]], array![[1.0], [3.0], [5.0]]);
//! let problem = LeastSquares::linear(&Samples::new(x.view(), y.view())?, Solver::Faer)?;
//! let weights = problem.solve(Ridge::Fixed(0.0))?.weights;
//! assert!((weights[[0, 0]] - 1.0).abs() < 1e-12 && (weights[[1, 0]] - 2.0).abs() < 1e-12);
//! # Ok::<(), learn_core::Error>(())
//! ```

mod solver;
mod triangle;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};

pub use self::solver::Solver;
use self::solver::Svd;
use crate::{Error, Result, Samples, check};

/// The most features and outputs together.
const MAX_COLUMNS: usize = 10_000;
/// Singular values below this share of the design's size are rounding noise.
const CUTOFF: f64 = 1e-14;
/// Plain generalised cross-validation overfits small samples; counting each degree of freedom a
/// little more than once is the usual cure.
const FREEDOM_COST: f64 = 1.4;

/// The penalty on the sum of the squared weights. The intercept is never penalised.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Ridge {
    /// The factor with the best generalised cross-validation score.
    #[default]
    Automatic,
    /// This factor, zero or more, against the sum of the squared errors.
    Fixed(f64),
}

/// The weights that fit best.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// One column per output: the intercept, then a weight per feature.
    pub weights: Array2<f64>,
    /// The ridge factor used.
    pub ridge: f64,
    /// The weighted mean squared error on the samples, over all outputs.
    pub mean_squared_error: f64,
    /// An estimate of that error on new samples, by generalised cross-validation.
    pub expected_error: f64,
}

/// A factorised problem, which is cheap to solve for any [`Ridge`].
#[derive(Debug, Clone)]
pub struct LeastSquares {
    /// The triangle's first row: the intercept's equation.
    means: Array1<f64>,
    svd: Svd,
    /// The targets along each left singular vector.
    projections: Array2<f64>,
    /// The squared error that no weights can remove.
    unreachable: f64,
    noise: f64,
    rows: f64,
}

impl LeastSquares {
    /// The problem whose features are the inputs themselves.
    pub fn linear(samples: &Samples, solver: Solver) -> Result<Self> {
        Self::new(
            samples,
            samples.inputs().ncols(),
            solver,
            |inputs, mut out| out.assign(&inputs),
        )
    }

    /// The problem with `features` features, which `fill` computes for one block of inputs at a
    /// time into a column-major matrix. Blocks run in parallel, with the same result on any
    /// number of threads.
    pub fn new(
        samples: &Samples,
        features: usize,
        solver: Solver,
        fill: impl Fn(ArrayView2<f64>, ArrayViewMut2<f64>) + Sync,
    ) -> Result<Self> {
        check::at_least("features", features, 1)?;
        let columns = features.saturating_add(samples.targets().ncols());
        check::at_most("features and outputs", columns, MAX_COLUMNS)?;
        let triangle = triangle::of_samples(samples, features, solver, &fill)?;
        check::finite("the factorised design", triangle.view())?;

        // The intercept comes first, so the rows below the first describe the centred problem.
        let end = 1 + features;
        let svd = solver.svd(triangle.slice(s![1..end, 1..end]))?;
        let size = triangle
            .slice(s![.., 1..end])
            .fold(0.0_f64, |norm, &value| norm.hypot(value));
        Ok(Self {
            means: triangle.row(0).to_owned(),
            projections: svd.left.t().dot(&triangle.slice(s![1..end, end..])),
            unreachable: triangle.slice(s![end.., end..]).pow2().sum(),
            noise: CUTOFF * size,
            rows: samples.counted_rows().len() as f64,
            svd,
        })
    }

    /// Minimises the weighted sum of squared errors plus the ridge penalty.
    pub fn solve(&self, ridge: Ridge) -> Result<Solution> {
        let ridge = match ridge {
            Ridge::Fixed(ridge) => check::in_range("the ridge", ridge, 0.0..)?,
            Ridge::Automatic => self.best_ridge(),
        };
        let gains = self
            .svd
            .values
            .mapv(|value| self.kept(value, ridge) / value.max(f64::MIN_POSITIVE));
        let slopes = self
            .svd
            .right
            .dot(&(&self.projections * &gains.insert_axis(Axis(1))));
        let end = 1 + slopes.nrows();
        let intercepts = &self.means.slice(s![end..]) - self.means.slice(s![1..end]).dot(&slopes);

        let mut weights = Array2::zeros((end, slopes.ncols()));
        weights.row_mut(0).assign(&(intercepts / self.means[0]));
        weights.slice_mut(s![1.., ..]).assign(&slopes);
        if !weights.iter().all(|weight| weight.is_finite()) {
            return Err(Error::Unsolvable {
                reason: "the weights overflow",
            });
        }
        let (mean_squared_error, expected_error) = self.errors(ridge);
        Ok(Solution {
            weights,
            ridge,
            mean_squared_error,
            expected_error,
        })
    }

    /// The share of the fit along one singular direction that survives the ridge.
    fn kept(&self, singular_value: f64, ridge: f64) -> f64 {
        if singular_value <= self.noise {
            return 0.0;
        }
        1.0 / (1.0 + ridge / singular_value / singular_value)
    }

    fn errors(&self, ridge: f64) -> (f64, f64) {
        let (mut squares, mut freedom) = (self.unreachable, 1.0);
        for (&value, projection) in self.svd.values.iter().zip(self.projections.rows()) {
            let kept = self.kept(value, ridge);
            squares += (1.0 - kept).powi(2) * projection.dot(&projection);
            freedom += FREEDOM_COST * kept;
        }
        let error = squares / (self.means[0].powi(2) * self.projections.ncols() as f64);
        let spare = 1.0 - freedom / self.rows;
        (
            error,
            if spare > 0.0 {
                error / spare.powi(2)
            } else {
                f64::INFINITY
            },
        )
    }

    fn best_ridge(&self) -> f64 {
        let largest = self
            .svd
            .values
            .fold(0.0, |largest, &value| value.max(largest))
            .powi(2);
        let ridges = (-4..=96).map(|step| largest * 10_f64.powf(-0.25 * f64::from(step)));
        let scored = ridges.map(|ridge| (self.errors(ridge).1, ridge));
        scored
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |(_, ridge)| ridge)
    }
}
