use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use crate::{Regressor, Result, check, extent};

/// Checked training data: inputs and targets, one sample per row, with a weight each.
///
/// Learners leave out the rows that are [`outliers`](Self::outliers), unless told to keep them.
#[derive(Debug, Clone)]
pub struct Samples<'a> {
    inputs: ArrayView2<'a, f64>,
    targets: ArrayView2<'a, f64>,
    weights: Array1<f64>,
    pub(crate) keeps_outliers: bool,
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
        check::finite("inputs", inputs)?;
        Self::with_gaps(inputs, targets)
    }

    /// Like [`new`](Self::new), but NaN marks a missing input. Mixtures and rules learn from such
    /// rows. Networks refuse them: see [`fill_missing`](crate::fill_missing).
    pub fn with_gaps<'i: 'a, 't: 'a>(
        inputs: ArrayView2<'i, f64>,
        targets: ArrayView2<'t, f64>,
    ) -> Result<Self> {
        check::length("targets", "rows", targets.nrows(), inputs.nrows())?;
        check::at_least("rows", inputs.nrows(), 1)?;
        check::at_least("input columns", inputs.ncols(), 1)?;
        check::at_least("target columns", targets.ncols(), 1)?;
        check::matrix_with_gaps("inputs", inputs, inputs.ncols())?;
        check::finite("targets", targets)?;
        Ok(Self {
            weights: Array1::ones(inputs.nrows()),
            inputs: inputs.reborrow(),
            targets: targets.reborrow(),
            keeps_outliers: false,
        })
    }

    /// Vouches for every value: no row is left out, and no model gets [`Fences`](crate::Fences).
    #[must_use]
    pub fn keep_outliers(mut self) -> Self {
        self.keeps_outliers = true;
        self
    }

    /// The samples as a learner takes them: [`outliers`](Self::outliers) have a weight of 0, unless kept.
    #[must_use]
    pub fn screened(&self) -> Self {
        let mut screened = self.clone();
        let outliers = if self.keeps_outliers {
            Vec::new()
        } else {
            self.outliers()
        };
        if !outliers.is_empty() {
            outliers.iter().for_each(|&row| screened.weights[row] = 0.0);
            screened.weights *= self.rows() as f64 / screened.weights.sum();
        }
        screened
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

    /// The rows that count, each with its inputs and then its targets, as a mixture learns them.
    ///
    /// # Errors
    /// If their weights differ, which a learner that takes rows one by one cannot honour.
    pub fn joined(&self) -> Result<Array2<f64>> {
        let rows = self.counted_rows();
        let [least, most] = extent(rows.iter().map(|&row| self.weights[row]));
        check::in_range(
            "for this learner, the ratio of the sample weights",
            most / least,
            ..=1.0,
        )?;
        let inputs = self.inputs.ncols();
        let shape = (rows.len(), inputs + self.targets.ncols());
        Ok(Array2::from_shape_fn(shape, |(row, column)| {
            match column.checked_sub(inputs) {
                None => self.inputs[[rows[row], column]],
                Some(output) => self.targets[[rows[row], output]],
            }
        }))
    }

    /// Requires as many input and target columns as `model` has.
    pub fn check_shape(&self, model: &dyn Regressor) -> Result<()> {
        check::length("inputs", "columns", self.inputs.ncols(), model.inputs())?;
        check::length("targets", "columns", self.targets.ncols(), model.outputs())
    }
}
