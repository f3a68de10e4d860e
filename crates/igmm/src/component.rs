//! One Gaussian of the mixture.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use crate::factor::Factor;

/// One Gaussian of a mixture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Component {
    pub(crate) mass: f64,
    pub(crate) age: u64,
    pub(crate) mean: Vec<f64>,
    pub(crate) factor: Factor,
}

impl Component {
    /// The accumulated posterior sp: how many samples this component accounts for.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The number of updates since this component began.
    pub fn age(&self) -> u64 {
        self.age
    }

    /// The mean of each column.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The variance of each column.
    pub fn variances(&self) -> Array1<f64> {
        (0..self.mean.len())
            .map(|i| self.factor.entry(i, i))
            .collect()
    }

    /// The covariance matrix.
    pub fn covariance(&self) -> Array2<f64> {
        self.factor.dense()
    }

    /// The log of mass × density at the mean, over the first `size` columns, less the 2π term.
    pub(crate) fn log_peak(&self, size: usize) -> f64 {
        self.mass.ln() - 0.5 * self.factor.log_det(size)
    }
}

/// Turns logarithms of weights into shares that sum to 1. Shares too small to register beside the
/// largest become exactly 0, which lets callers skip them.
#[inline(always)]
pub(crate) fn normalise_logs(logs: &mut [f64]) {
    const NEGLIGIBLE: f64 = -37.0;
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    let mut total = 0.0;
    for log in logs.iter_mut() {
        let relative = *log - largest;
        *log = if relative < NEGLIGIBLE {
            0.0
        } else {
            relative.exp()
        };
        total += *log;
    }
    logs.iter_mut().for_each(|share| *share /= total);
}
