use ndarray::{Array2, ArrayView2};

use crate::Result;

/// A trained model that maps rows of inputs to rows of outputs.
pub trait Regressor: Send + Sync {
    /// The number of columns that [`predict`](Self::predict) takes.
    fn inputs(&self) -> usize;

    /// The number of columns that [`predict`](Self::predict) returns.
    fn outputs(&self) -> usize;

    /// One row of outputs for each row of `inputs`, in the units of the training data.
    ///
    /// # Errors
    /// If `inputs` has the wrong number of columns or holds NaN or an infinity.
    fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>>;
}
