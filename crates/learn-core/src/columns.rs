//! Summaries of columns, in which NaN marks a missing value.

use ndarray::{Array2, ArrayView2};

use crate::{Result, check};

/// The smallest and largest of `values`, without any NaN. If there are none, the first is the larger.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::MAX, f64::MIN], widen)
}

/// A copy of `data` with each NaN replaced by that column's mean in `training`, or by 0 if it has
/// none. Taking the means from the training rows keeps held-out rows unseen.
///
/// # Errors
/// If the two differ in columns.
pub fn fill_missing(data: ArrayView2<f64>, training: ArrayView2<f64>) -> Result<Array2<f64>> {
    check::length("data", "columns", data.ncols(), training.ncols())?;
    let mut filled = data.to_owned();
    for (mut column, known) in filled.columns_mut().into_iter().zip(training.columns()) {
        let known = known.iter().filter(|value| !value.is_nan());
        let mean = known.zip(1_u64..).fold(0.0, |mean, (value, count)| {
            mean + (value - mean) / count as f64
        });
        column.mapv_inplace(|value| if value.is_nan() { mean } else { value });
    }
    Ok(filled)
}

/// The known values of a column in rising order.
pub(crate) struct Sorted(pub Vec<f64>);

impl Sorted {
    pub fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    /// The place of the value that has `share` of the others below it.
    pub fn place(&self, share: f64) -> usize {
        (share * self.0.len().saturating_sub(1) as f64).round() as usize
    }

    /// That value, or 0 in an empty column.
    pub fn quantile(&self, share: f64) -> f64 {
        self.0.get(self.place(share)).copied().unwrap_or(0.0)
    }
}
