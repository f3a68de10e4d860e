//! How close predictions come to the truth. Each refuses empty, mismatched or non-finite data.

use ndarray::{ArrayView1, ArrayView2, Zip};

use crate::{Result, check};

/// The root of the mean squared error over all rows and columns.
pub fn rmse(truth: ArrayView2<f64>, predicted: ArrayView2<f64>) -> Result<f64> {
    check_pair(truth, predicted)?;
    let norm = Zip::from(truth)
        .and(predicted)
        .fold(0.0_f64, |norm, a, b| norm.hypot(a - b));
    Ok(norm / (truth.len() as f64).sqrt())
}

/// The coefficient of determination R², averaged over the columns. A constant column scores 1 if
/// it is predicted exactly, and 0 otherwise.
pub fn r_squared(truth: ArrayView2<f64>, predicted: ArrayView2<f64>) -> Result<f64> {
    check_pair(truth, predicted)?;
    let columns = truth.columns().into_iter().zip(predicted.columns());
    Ok(columns.map(|(a, b)| column_r_squared(a, b)).sum::<f64>() / truth.ncols() as f64)
}

/// The share of labels that are right, from 0 to 1.
pub fn accuracy<T: PartialEq>(truth: &[T], predicted: &[T]) -> Result<f64> {
    check::length("predictions", "rows", predicted.len(), truth.len())?;
    check::at_least("rows", truth.len(), 1)?;
    let right = truth.iter().zip(predicted).filter(|(a, b)| a == b).count();
    Ok(right as f64 / truth.len() as f64)
}

fn column_r_squared(truth: ArrayView1<f64>, predicted: ArrayView1<f64>) -> f64 {
    let first = truth[0];
    let mean = first + truth.fold(0.0, |sum, value| sum + (value - first)) / truth.len() as f64;
    let spread = truth.fold(0.0_f64, |norm, value| norm.hypot(value - mean));
    let error = Zip::from(truth)
        .and(predicted)
        .fold(0.0_f64, |norm, a, b| norm.hypot(a - b));
    if spread > 0.0 {
        1.0 - (error / spread).powi(2)
    } else {
        f64::from(error == 0.0)
    }
}

fn check_pair(truth: ArrayView2<f64>, predicted: ArrayView2<f64>) -> Result<()> {
    check::length("predictions", "rows", predicted.nrows(), truth.nrows())?;
    check::at_least("values", truth.len(), 1)?;
    check::finite("truth", truth)?;
    check::matrix("predictions", predicted, truth.ncols())
}
