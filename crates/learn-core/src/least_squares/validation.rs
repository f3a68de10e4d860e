//! Leave-one-out cross-validation in closed form: without a row, the error on it would be its
//! residual over one minus its leverage. Unlike scores from the mean leverage, this notices a fit
//! that swings wildly around a few outlying rows.

use ndarray::{Array1, Array2, Axis, Zip, s};
use rayon::prelude::*;

use super::{LeastSquares, Ridge};
use crate::{Result, check};

const BLOCK_ROWS: usize = 512;
/// A row whose leverage is this close to 1 is predicted by nothing but itself.
const MIN_SLACK: f64 = 1e-7;

/// A ridge factor, and how well it predicts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// The factor.
    pub ridge: f64,
    /// The weighted mean squared error on each row when it is left out of the fit. It is infinite
    /// if the other rows say nothing about one.
    pub error: f64,
}

impl LeastSquares<'_> {
    /// Scores a fixed ridge, or finds the best one. This takes another pass over the samples.
    pub fn cross_validate(&self, ridge: Ridge) -> Result<Validation> {
        let largest = self
            .svd
            .values
            .fold(0.0, |largest, &value| value.max(largest))
            .powi(2);
        let ridges: Vec<f64> = match ridge {
            Ridge::Fixed(ridge) => vec![check::in_range("the ridge", ridge, 0.0..)?],
            Ridge::Automatic => (-2..=48)
                .map(|step| largest * 10_f64.powf(-0.5 * f64::from(step)))
                .collect(),
        };
        let errors = self.left_out_squares(&ridges) / self.terms();
        let best = (1..ridges.len()).fold(0, |best, index| {
            if errors[index] < errors[best] {
                index
            } else {
                best
            }
        });
        Ok(Validation {
            ridge: ridges[best],
            error: errors[best],
        })
    }

    fn left_out_squares(&self, ridges: &[f64]) -> Array1<f64> {
        let values = &self.svd.values;
        let kept = Array2::from_shape_fn((values.len(), ridges.len()), |(k, r)| {
            self.kept(values[k], ridges[r])
        });
        let whitening = &self.svd.right * &self.gains(0.0);
        let (rows, end) = (self.design.samples.rows(), 1 + values.len());

        let block_squares = |first: usize| {
            let mut block = self.design.block(first..rows.min(first + BLOCK_ROWS));
            let intercept = &block.column(0) / self.means[0];
            for (mut column, &mean) in block.columns_mut().into_iter().zip(&self.means) {
                column.scaled_add(-mean, &intercept);
            }
            let coordinates = block.slice(s![.., 1..end]).dot(&whitening);
            let slack = 1.0 - coordinates.pow2().dot(&kept) - intercept.pow2().insert_axis(Axis(1));
            let mut squares = Array2::zeros(slack.dim());
            for (output, projection) in self.projections.axis_iter(Axis(1)).enumerate() {
                let fitted = coordinates.dot(&(&kept * &projection.insert_axis(Axis(1))));
                squares += &(fitted - block.column(end + output).insert_axis(Axis(1))).pow2();
            }
            let left_out = |&square: &f64, &slack: &f64| {
                if slack > MIN_SLACK {
                    square / (slack * slack)
                } else {
                    f64::INFINITY
                }
            };
            Zip::from(&squares)
                .and(&slack)
                .map_collect(left_out)
                .sum_axis(Axis(0))
        };
        let blocks: Vec<_> = (0..rows)
            .into_par_iter()
            .step_by(BLOCK_ROWS)
            .map(block_squares)
            .collect();
        blocks
            .iter()
            .fold(Array1::zeros(ridges.len()), |sum, block| sum + block)
    }
}
