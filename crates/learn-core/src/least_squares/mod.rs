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

mod design;
mod solver;
mod validation;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};

use self::design::Design;
pub use self::solver::Solver;
use self::solver::Svd;
pub use self::validation::Validation;
use crate::{Error, Result, Samples, check};

/// The most features and outputs together.
const MAX_COLUMNS: usize = 10_000;
/// Singular values below this share of the design's size are rounding noise.
const CUTOFF: f64 = 1e-14;

/// The penalty on the sum of the squared weights. The intercept is never penalised.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Ridge {
    /// The factor with the lowest leave-one-out error.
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
}

/// A factorised problem, which is cheap to solve for any fixed [`Ridge`].
pub struct LeastSquares<'a> {
    design: Design<'a>,
    /// The triangle's first row: the intercept's equation.
    means: Array1<f64>,
    svd: Svd,
    /// The targets along each left singular vector.
    projections: Array2<f64>,
    /// The squared error that no weights can remove.
    unreachable: f64,
    noise: f64,
}

impl<'a> LeastSquares<'a> {
    /// The problem whose features are the inputs themselves.
    pub fn linear(samples: &Samples<'a>, solver: Solver) -> Result<Self> {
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
        samples: &Samples<'a>,
        features: usize,
        solver: Solver,
        fill: impl Fn(ArrayView2<f64>, ArrayViewMut2<f64>) + Sync + 'a,
    ) -> Result<Self> {
        check::at_least("features", features, 1)?;
        let columns = features.saturating_add(samples.targets().ncols());
        check::at_most("features and outputs", columns, MAX_COLUMNS)?;
        let design = Design {
            samples: samples.clone(),
            features,
            fill: Box::new(fill),
        };
        let triangle = design.triangle(0..samples.rows(), solver)?;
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
            design,
            svd,
        })
    }

    /// Minimises the weighted sum of squared errors plus the ridge penalty.
    pub fn solve(&self, ridge: Ridge) -> Result<Solution> {
        let ridge = match ridge {
            Ridge::Fixed(ridge) => check::in_range("the ridge", ridge, 0.0..)?,
            Ridge::Automatic => self.cross_validate(ridge)?.ridge,
        };
        let gains = self.gains(ridge);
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
        Ok(Solution {
            weights,
            ridge,
            mean_squared_error: self.mean_squared_error(ridge),
        })
    }

    /// The share of the fit along one singular direction that survives the ridge.
    fn kept(&self, singular_value: f64, ridge: f64) -> f64 {
        if singular_value <= self.noise {
            return 0.0;
        }
        1.0 / (1.0 + ridge / singular_value / singular_value)
    }

    /// The singular values' reciprocals, as the ridge damps them.
    fn gains(&self, ridge: f64) -> Array1<f64> {
        self.svd
            .values
            .mapv(|value| self.kept(value, ridge) / value.max(f64::MIN_POSITIVE))
    }

    fn mean_squared_error(&self, ridge: f64) -> f64 {
        let lost = self
            .svd
            .values
            .mapv(|value| 1.0 - self.kept(value, ridge))
            .insert_axis(Axis(1));
        (self.unreachable + (&self.projections * &lost).pow2().sum()) / self.terms()
    }

    /// The total weight of all squared errors.
    fn terms(&self) -> f64 {
        self.means[0].powi(2) * self.projections.ncols() as f64
    }
}
