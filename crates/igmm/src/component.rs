//! One Gaussian of the mixture.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use crate::MAX_MAGNITUDE;
use crate::factor::Factor;

/// No prediction lies further out, so that its square is finite.
const FARTHEST: f64 = 1e150;

/// One Gaussian of a mixture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Component {
    pub(crate) mass: f64,
    pub(crate) age: u64,
    /// The part of the mass that it had at the last review. Since format version 2.
    #[serde(default)]
    pub(crate) reviewed_mass: f64,
    pub(crate) mean: Vec<f64>,
    pub(crate) factor: Factor,
}

impl Component {
    /// The accumulated posterior sp: how many samples this component accounts for.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// The number of updates since this component began. A review makes it as old as the stream.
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

    /// Writes L⁻¹(x − μ) for `values` of the first columns, and returns their squared distance.
    pub(crate) fn observe<'a>(
        &self,
        values: impl Iterator<Item = &'a f64>,
        offset: &mut [f64],
    ) -> f64 {
        for ((offset, x), mean) in offset.iter_mut().zip(values).zip(&self.mean) {
            *offset = x.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) - mean;
        }
        self.factor.decorrelate(offset);
        self.factor.distance(offset)
    }

    /// The mean of a later `column`, given the [observed](Self::observe) first ones.
    pub(crate) fn expected(&self, column: usize, offset: &[f64]) -> f64 {
        let shift: f64 = self
            .factor
            .row(column)
            .iter()
            .zip(offset)
            .map(|(l, p)| l * p)
            .sum();
        // A shift that overflowed says nothing.
        (self.mean[column] + if shift.is_nan() { 0.0 } else { shift }).clamp(-FARTHEST, FARTHEST)
    }
}

/// Turns logarithms of weights into shares that sum to 1. Shares too small to register beside the
/// largest become exactly 0, which lets callers skip them. Returns the log of the weights' sum.
#[inline(always)]
pub(crate) fn normalise_logs(logs: &mut [f64]) -> f64 {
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
    largest + total.ln()
}
