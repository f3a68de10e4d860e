use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, check};

/// A spread below this share of a column's largest magnitude is rounding noise.
const NOISE: f64 = 4.0 * f64::EPSILON;

/// Maps each column to `(value − offset) / scale` and back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Scaler {
    offsets: Vec<f64>,
    scales: Vec<f64>,
}

#[derive(Deserialize)]
struct Unchecked {
    offsets: Vec<f64>,
    scales: Vec<f64>,
}

impl TryFrom<Unchecked> for Scaler {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self> {
        Self::new(saved.offsets, saved.scales)
    }
}

impl Scaler {
    /// A scaler with one finite offset and one positive scale per column.
    pub fn new(offsets: Vec<f64>, scales: Vec<f64>) -> Result<Self> {
        check::length("scales", "columns", scales.len(), offsets.len())?;
        for (&offset, &scale) in offsets.iter().zip(&scales) {
            check::in_range("a column's offset", offset, ..)?;
            check::positive("a column's scale", scale)?;
        }
        Ok(Self { offsets, scales })
    }

    /// A scaler that changes nothing.
    pub fn identity(columns: usize) -> Self {
        Self {
            offsets: vec![0.0; columns],
            scales: vec![1.0; columns],
        }
    }

    /// Scales each column to mean 0 and standard deviation 1. A constant column becomes 0; its
    /// scale is its magnitude, or 1 if it is all zeros.
    ///
    /// # Errors
    /// If `data` has no rows, or holds NaN or an infinity.
    pub fn fit(data: ArrayView2<f64>) -> Result<Self> {
        Self::fit_weighted(data, Array1::ones(data.nrows()).view())
    }

    /// Like [`fit`](Self::fit), with a weighted mean and standard deviation.
    pub fn fit_weighted(data: ArrayView2<f64>, weights: ArrayView1<f64>) -> Result<Self> {
        check::at_least("rows", data.nrows(), 1)?;
        check::length("sample weights", "rows", weights.len(), data.nrows())?;
        check::finite("data", data)?;
        let shares = &weights / check::positive("the sum of the sample weights", weights.sum())?;
        let (offsets, scales) = data
            .columns()
            .into_iter()
            .map(|column| offset_and_scale(column, shares.view()))
            .unzip();
        Self::new(offsets, scales)
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.offsets.len()
    }

    /// What is subtracted from each column: after [`fit`](Self::fit), its mean.
    pub fn offsets(&self) -> &[f64] {
        &self.offsets
    }

    /// What each column is divided by: after [`fit`](Self::fit), its standard deviation.
    pub fn scales(&self) -> &[f64] {
        &self.scales
    }

    /// The scaled data, in row-major order.
    ///
    /// # Errors
    /// If `data` has the wrong number of columns, or holds NaN or an infinity.
    pub fn transform(&self, data: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.map(data, |value, offset, scale| (value - offset) / scale)
    }

    /// The inverse of [`transform`](Self::transform), with the same errors.
    pub fn restore(&self, scaled: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.map(scaled, |value, offset, scale| value * scale + offset)
    }

    fn map(
        &self,
        data: ArrayView2<f64>,
        map: impl Fn(f64, f64, f64) -> f64,
    ) -> Result<Array2<f64>> {
        check::matrix("data", data, self.columns())?;
        let mut mapped = data.as_standard_layout().into_owned();
        for mut row in mapped.rows_mut() {
            for ((value, &offset), &scale) in row.iter_mut().zip(&self.offsets).zip(&self.scales) {
                *value = map(*value, offset, scale);
            }
        }
        Ok(mapped)
    }
}

fn offset_and_scale(column: ArrayView1<f64>, shares: ArrayView1<f64>) -> (f64, f64) {
    let magnitude = column.fold(0.0, |largest, value| value.abs().max(largest));
    if magnitude < f64::MIN_POSITIVE {
        return (0.0, 1.0);
    }
    // Sums in units of the magnitude cannot overflow or vanish, and sums of differences from the
    // first value are exactly zero in a constant column.
    let first = column[0];
    let differences = column.mapv(|value| (0.5 * value - 0.5 * first) / magnitude * 2.0);
    let shift = differences
        .iter()
        .zip(shares)
        .map(|(d, share)| d * share)
        .sum::<f64>();
    let variance = differences
        .iter()
        .zip(shares)
        .map(|(d, share)| (d - shift).powi(2) * share);
    let spread = variance.sum::<f64>().sqrt();
    (
        first + shift * magnitude,
        if spread > NOISE {
            spread * magnitude
        } else {
            magnitude
        },
    )
}
