//! Predicting some columns from others.

use std::collections::BTreeMap;

use learn_core::{Result, check};
use ndarray::{Array2, ArrayView2, Axis};

use crate::component::normalise_logs;
use crate::factor::Factor;
use crate::model::require;
use crate::{Component, Igmm, MAX_MAGNITUDE};

/// The conditional mean and variance of each predicted value.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// The expected values, one row per query.
    pub mean: Array2<f64>,
    /// Their variances: the components' own, plus their disagreement.
    pub variance: Array2<f64>,
}

impl Igmm {
    /// Predicts the columns `wanted` from `values`, whose columns are the model's columns `known`.
    /// Columns in neither list are integrated out.
    ///
    /// # Errors
    /// If the model is untrained, a column is out of range or listed twice, `values` does not have
    /// one column for each of `known`, or a value is not finite.
    pub fn predict(
        &self,
        known: &[usize],
        values: ArrayView2<f64>,
        wanted: &[usize],
    ) -> Result<Prediction> {
        self.check_trained()?;
        check::matrix("known values", values, known.len())?;
        let order = [known, wanted].concat();
        let mut listed = vec![false; self.columns()];
        for &column in &order {
            check::in_range("a column index", column as f64, 0.0..self.columns() as f64)?;
            require(
                !std::mem::replace(&mut listed[column], true),
                "a column is listed twice",
            )?;
        }
        let mut conditional = Conditional::new(self, &order, known.len());
        let zeros = Array2::zeros((values.nrows(), wanted.len()));
        let mut prediction = Prediction {
            mean: zeros.clone(),
            variance: zeros,
        };
        for (row, values) in values.rows().into_iter().enumerate() {
            conditional.observe(values.iter());
            for column in 0..wanted.len() {
                let at = [row, column];
                (prediction.mean[at], prediction.variance[at]) = conditional.moments(column);
            }
        }
        Ok(prediction)
    }

    /// Fills in each NaN from the rest of its row. Other values are kept, with a variance of 0.
    ///
    /// # Errors
    /// If the model is untrained, the number of columns is wrong, or a value is infinite.
    pub fn impute(&self, data: ArrayView2<f64>) -> Result<Prediction> {
        self.check_trained()?;
        let mean = data.mapv(|x| if x.is_nan() { 0.0 } else { x });
        check::matrix("rows", mean.view(), self.columns())?;
        let mut filled = Prediction {
            mean,
            variance: Array2::zeros(data.dim()),
        };
        let mut rows_by_gaps = BTreeMap::<Vec<usize>, Vec<usize>>::new();
        for (row, values) in data.rows().into_iter().enumerate() {
            let gaps: Vec<usize> = (0..values.len()).filter(|&i| values[i].is_nan()).collect();
            if !gaps.is_empty() {
                rows_by_gaps.entry(gaps).or_default().push(row);
            }
        }
        for (gaps, rows) in rows_by_gaps {
            let known: Vec<usize> = (0..self.columns()).filter(|i| !gaps.contains(i)).collect();
            let values = data.select(Axis(0), &rows).select(Axis(1), &known);
            let prediction = self.predict(&known, values.view(), &gaps)?;
            for ((row, gap), &mean) in prediction.mean.indexed_iter() {
                filled.mean[[rows[row], gaps[gap]]] = mean;
                filled.variance[[rows[row], gaps[gap]]] = prediction.variance[[row, gap]];
            }
        }
        Ok(filled)
    }
}

/// The mixture with its known columns first, where the factor splits into marginal and regression.
struct Conditional {
    known: usize,
    parts: Vec<Part>,
    posteriors: Vec<f64>,
}

struct Part {
    component: Component,
    log_peak: f64,
    /// The conditional variance of each wanted column.
    variances: Vec<f64>,
    /// L⁻¹(x − μ) over the known columns, for the row last observed.
    decorrelated: Vec<f64>,
}

impl Part {
    fn mean(&self, column: usize) -> f64 {
        let slopes = self.component.factor.row(column).iter();
        let shift: f64 = slopes.zip(&self.decorrelated).map(|(l, p)| l * p).sum();
        (self.component.mean[column] + shift).clamp(-1e150, 1e150)
    }
}

impl Conditional {
    fn new(model: &Igmm, order: &[usize], known: usize) -> Self {
        let part = |whole: &Component| {
            let entry = |i: usize, j: usize| whole.factor.entry(order[i], order[j]);
            let factor = Factor::of(order.len(), model.state.params.covariance, entry);
            let variance = |i: usize| {
                let unknown = factor.row(i).iter().zip(&factor.pivots).skip(known);
                factor.pivots[i] + unknown.map(|(l, d)| l * l * d).sum::<f64>()
            };
            let variances = (known..order.len()).map(variance).collect();
            let mean = order.iter().map(|&i| whole.mean[i]).collect();
            let component = Component {
                mass: whole.mass,
                age: whole.age,
                mean,
                factor,
            };
            Part {
                log_peak: component.log_peak(known),
                component,
                variances,
                decorrelated: vec![0.0; known],
            }
        };
        let parts: Vec<Part> = model.components().iter().map(part).collect();
        Self {
            known,
            posteriors: vec![0.0; parts.len()],
            parts,
        }
    }

    fn observe<'a>(&mut self, values: impl Iterator<Item = &'a f64> + Clone) {
        for (part, posterior) in self.parts.iter_mut().zip(&mut self.posteriors) {
            for ((p, x), mean) in part
                .decorrelated
                .iter_mut()
                .zip(values.clone())
                .zip(&part.component.mean)
            {
                *p = x.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) - mean;
            }
            part.component.factor.decorrelate(&mut part.decorrelated);
            *posterior = part.log_peak - 0.5 * part.component.factor.distance(&part.decorrelated);
        }
        normalise_logs(&mut self.posteriors);
    }

    fn moments(&self, wanted: usize) -> (f64, f64) {
        let column = self.known + wanted;
        let likely = || {
            self.parts
                .iter()
                .zip(&self.posteriors)
                .filter(|(_, share)| **share > 0.0)
        };
        let mean: f64 = likely()
            .map(|(part, share)| share * part.mean(column))
            .sum();
        let spread = |part: &Part| part.variances[wanted] + (part.mean(column) - mean).powi(2);
        (
            mean,
            likely().map(|(part, share)| share * spread(part)).sum(),
        )
    }
}
