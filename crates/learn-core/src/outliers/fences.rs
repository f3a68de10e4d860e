use serde::{Deserialize, Serialize};

use super::MIN_ROWS;
use crate::columns::Sorted;
use crate::{Result, Samples, check};

/// This many spans beyond its trained range, an input is no measurement at all.
const WILD: f64 = 3.0;

/// Keeps a model that extrapolates from answering wildly to a wild input.
///
/// An input is held within a margin around its trained range. More than three spans of that range
/// beyond it, it counts as unknown and takes its median. The default holds nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fences {
    /// In spans.
    margin: f64,
    /// Each input's smallest, median and largest value, or nothing at all.
    columns: Vec<[f64; 3]>,
}

impl Fences {
    /// Fences `margin` spans beyond the inputs of the rows that count. There are none if those are
    /// fewer than 50, or if the samples [keep their outliers](Samples::keep_outliers).
    pub fn around(samples: &Samples, margin: f64) -> Self {
        let (rows, inputs) = (samples.counted_rows(), samples.inputs());
        if rows.len() < MIN_ROWS || samples.keeps_outliers {
            return Self::default();
        }
        let fence = |column: usize| {
            let sorted = Sorted::new(rows.iter().map(|&row| inputs[[row, column]]));
            [0.0, 0.5, 1.0].map(|share| sorted.quantile(share))
        };
        Self {
            margin,
            columns: (0..inputs.ncols()).map(fence).collect(),
        }
    }

    /// Widens the fences to take in further samples.
    pub fn widen(&mut self, samples: &Samples) {
        if samples.keeps_outliers {
            self.columns.clear();
        }
        for row in samples.counted_rows() {
            for ([low, _, high], &value) in self.columns.iter_mut().zip(samples.inputs().row(row)) {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
    }

    /// Requires fences that were loaded to suit a model of `inputs` inputs.
    pub fn check(&self, inputs: usize) -> Result<()> {
        check::in_range("the margin of the fences", self.margin, 0.0..)?;
        for &[low, median, high] in &self.columns {
            check::length("fences", "columns", self.columns.len(), inputs)?;
            check::in_range("a fenced input's median", median, low..=high)?;
        }
        Ok(())
    }

    /// The values of the input `column` that are not wild, if it is fenced.
    pub fn plausible(&self, column: usize) -> Option<[f64; 2]> {
        let &[low, _, high] = self.columns.get(column)?;
        Some([low - WILD * (high - low), high + WILD * (high - low)])
    }

    /// What the model is to see of `value` in the input `column`. NaN stays NaN.
    #[inline]
    pub fn hold(&self, column: usize, value: f64) -> f64 {
        let Some(&[low, median, high]) = self.columns.get(column) else {
            return value;
        };
        let (beyond, span) = ((low - value).max(value - high), high - low);
        if beyond > WILD * span {
            median
        } else if beyond > self.margin * span {
            value
                .min(high + self.margin * span)
                .max(low - self.margin * span)
        } else {
            value
        }
    }
}
