//! Predicting some columns from others.

use learn_core::{Result, SeededRng, check};
use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use rand_distr::{Distribution, StandardNormal};

use crate::component::normalise_logs;
use crate::factor::Factor;
use crate::model::require;
use crate::score::log_normaliser;
use crate::{Component, Igmm};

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
        let mut listed = vec![false; self.columns()];
        for &column in known.iter().chain(wanted) {
            check::index("a column index", column, self.columns())?;
            require(
                !std::mem::replace(&mut listed[column], true),
                "a column is listed twice",
            )?;
        }
        let mut conditional = Conditional::new(self, known, wanted);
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
}

/// The mixture with its known columns first, where the factor splits into marginal and regression.
pub(crate) struct Conditional {
    known: usize,
    log_normaliser: f64,
    parts: Vec<Part>,
    pub(crate) posteriors: Vec<f64>,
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
        self.component.expected(column, &self.decorrelated)
    }
}

impl Conditional {
    pub(crate) fn new(model: &Igmm, known: &[usize], wanted: &[usize]) -> Self {
        let (order, known) = ([known, wanted].concat(), known.len());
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
                mean,
                factor,
                ..*whole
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
            log_normaliser: log_normaliser(model.components(), known),
            posteriors: vec![0.0; parts.len()],
            parts,
        }
    }

    /// Takes in one row's known values, and returns the log of their density.
    pub(crate) fn observe<'a>(&mut self, values: impl Iterator<Item = &'a f64> + Clone) -> f64 {
        for (part, posterior) in self.parts.iter_mut().zip(&mut self.posteriors) {
            let distance = part
                .component
                .observe(values.clone(), &mut part.decorrelated);
            *posterior = part.log_peak - 0.5 * distance;
        }
        normalise_logs(&mut self.posteriors) - self.log_normaliser
    }

    /// Random values of the wanted columns, given the row last observed.
    pub(crate) fn draw(&self, rng: &mut SeededRng) -> Vec<f64> {
        let mut rest: f64 = rng.random();
        let chosen = self.posteriors.iter().position(|share| {
            rest -= share;
            rest < 0.0
        });
        let Part {
            component,
            decorrelated,
            ..
        } = &self.parts[chosen.unwrap_or(0)];
        let mut offset = decorrelated.clone();
        let draw = |column: usize| {
            let normal: f64 = StandardNormal.sample(rng);
            let (expected, noise) = (
                component.expected(column, &offset),
                normal * component.factor.pivots[column].sqrt(),
            );
            offset.push(noise);
            expected + noise
        };
        (self.known..component.mean.len()).map(draw).collect()
    }

    pub(crate) fn moments(&self, wanted: usize) -> (f64, f64) {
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
