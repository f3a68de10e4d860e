use ndarray::{Array1, ArrayView1, ArrayView2};

use crate::{Regressor, Result, check};

/// Checked training data: finite inputs and targets, one sample per row, with a weight each.
#[derive(Debug, Clone)]
pub struct Samples<'a> {
    inputs: ArrayView2<'a, f64>,
    targets: ArrayView2<'a, f64>,
    weights: Array1<f64>,
}

impl<'a> Samples<'a> {
    /// Samples of equal weight.
    ///
    /// # Errors
    /// If the arrays are empty, differ in rows, or hold NaN or an infinity.
    pub fn new<'i: 'a, 't: 'a>(
        inputs: ArrayView2<'i, f64>,
        targets: ArrayView2<'t, f64>,
    ) -> Result<Self> {
        check::training_data(inputs, targets)?;
        let weights = Array1::ones(inputs.nrows());
        Ok(Self {
            inputs: inputs.reborrow(),
            targets: targets.reborrow(),
            weights,
        })
    }

    /// Multiplies each row's squared error by a weight. Only the ratios matter. For a relative
    /// error, use `1 / (|target| + floor)²`.
    ///
    /// # Errors
    /// Unless there is one finite weight per row, none negative and not all zero.
    pub fn weighted(mut self, weights: ArrayView1<f64>) -> Result<Self> {
        check::length("sample weights", "rows", weights.len(), self.rows())?;
        for &weight in weights {
            check::in_range("a sample weight", weight, 0.0..)?;
        }
        let largest = check::positive(
            "the largest sample weight",
            weights.fold(0.0, |a, &b| b.max(a)),
        )?;
        self.weights = &weights / largest;
        self.weights *= self.rows() as f64 / self.weights.sum();
        Ok(self)
    }

    /// The number of samples, at least 1.
    pub fn rows(&self) -> usize {
        self.inputs.nrows()
    }

    /// The inputs.
    pub fn inputs(&self) -> ArrayView2<'a, f64> {
        self.inputs
    }

    /// The targets.
    pub fn targets(&self) -> ArrayView2<'a, f64> {
        self.targets
    }

    /// Each row's weight, scaled to a mean of 1.
    pub fn weights(&self) -> ArrayView1<'_, f64> {
        self.weights.view()
    }

    /// The numbers of the rows whose weight is above zero. The others must not affect a fit.
    pub fn counted_rows(&self) -> Vec<usize> {
        (0..self.rows())
            .filter(|&row| self.weights[row] > 0.0)
            .collect()
    }

    /// Requires as many input and target columns as `model` has.
    pub fn check_shape(&self, model: &dyn Regressor) -> Result<()> {
        check::length("inputs", "columns", self.inputs.ncols(), model.inputs())?;
        check::length("targets", "columns", self.targets.ncols(), model.outputs())
    }
}
