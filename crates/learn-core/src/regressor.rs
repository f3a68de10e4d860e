use ndarray::{Array2, ArrayView2, Axis, aview1};

use crate::{Result, check};

/// A trained model that maps rows of inputs to rows of outputs.
pub trait Regressor: Send + Sync {
    /// The number of columns that [`predict`](Self::predict) takes.
    fn inputs(&self) -> usize;

    /// The number of columns that [`predict`](Self::predict) returns.
    fn outputs(&self) -> usize;

    /// One row of outputs for each row of `inputs`, in the units of the training data.
    ///
    /// # Errors
    /// If `inputs` has the wrong number of columns or holds an infinity, or holds NaN and the
    /// model takes no missing values.
    fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>>;

    /// Writes the outputs for one row. The learners do this without allocating; the default goes
    /// through [`predict`](Self::predict).
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or if `outputs` has the wrong length.
    fn predict_row(&self, inputs: &[f64], outputs: &mut [f64]) -> Result<()> {
        check::length("outputs", "columns", outputs.len(), self.outputs())?;
        let predicted = self.predict(aview1(inputs).insert_axis(Axis(0)))?;
        outputs
            .iter_mut()
            .zip(predicted)
            .for_each(|(output, value)| *output = value);
        Ok(())
    }
}
