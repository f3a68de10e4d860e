//! Densities and posteriors of many rows, one row per vector lane.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use learn_core::{Result, argmax_rows, check};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::condition::Conditional;
use crate::gaps::rows_by_gaps;
use crate::{Component, Igmm};

pub(crate) const LANES: usize = 8;
const ROWS_PER_TASK: usize = 2048;

impl Igmm {
    /// The natural logarithm of the density at each row. It is finite however far the row lies.
    /// NaN marks a missing value, whose column is integrated out.
    ///
    /// # Errors
    /// If the model is untrained, the number of columns is wrong, or a value is infinite.
    pub fn log_density(&self, data: ArrayView2<f64>) -> Result<Array1<f64>> {
        Ok(self
            .score(data, 1, |scores| scores.log_densities)?
            .remove_axis(Axis(1)))
    }

    /// The probability of each component (columns) given each row.
    ///
    /// # Errors
    /// As [`log_density`](Self::log_density).
    pub fn posteriors(&self, data: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.score(data, self.components().len(), |scores| scores.posteriors)
    }

    /// The most probable component of each row.
    ///
    /// # Errors
    /// As [`log_density`](Self::log_density).
    pub fn assign(&self, data: ArrayView2<f64>) -> Result<Vec<usize>> {
        Ok(argmax_rows(self.posteriors(data)?.view()))
    }

    /// `pick` takes `width` values a row from the scores.
    fn score(
        &self,
        data: ArrayView2<f64>,
        width: usize,
        pick: fn(Scores) -> Vec<f64>,
    ) -> Result<Array2<f64>> {
        self.check_trained()?;
        check::matrix_with_gaps("rows", data, self.columns())?;
        let mut scores = Array2::zeros((data.nrows(), width));
        let tasks = scores
            .as_slice_mut()
            .unwrap_or_default()
            .par_chunks_mut(ROWS_PER_TASK * width);
        tasks.enumerate().for_each(|(task, scores)| {
            let first = task * ROWS_PER_TASK;
            let rows = data.slice(s![first..first + scores.len() / width, ..]);
            let rows = rows.as_standard_layout();
            scores.copy_from_slice(&pick(
                self.scores_with_gaps(rows.as_slice().unwrap_or_default()),
            ));
        });
        Ok(scores)
    }

    fn scores_with_gaps(&self, values: &[f64]) -> Scores {
        let (mut scores, count) = (
            Scores::of(self.components(), values),
            self.components().len(),
        );
        for (pattern, rows) in rows_by_gaps(values, self.columns()) {
            let mut marginal = Conditional::new(self, &pattern.known, &[]);
            for row in rows {
                let known = pattern
                    .known
                    .iter()
                    .map(|column| &values[row * self.columns() + column]);
                scores.log_densities[row] = marginal.observe(known);
                scores.posteriors[row * count..][..count].copy_from_slice(&marginal.posteriors);
            }
        }
        scores
    }
}

pub(crate) struct Scores {
    pub(crate) log_densities: Vec<f64>,
    /// Row after row.
    pub(crate) posteriors: Vec<f64>,
}

/// What turns a component's [`log_peak`](Component::log_peak) into the log of a density.
pub(crate) fn log_normaliser(components: &[Component], columns: usize) -> f64 {
    let mass: f64 = components.iter().map(|c| c.mass).sum();
    mass.ln() + 0.5 * columns as f64 * std::f64::consts::TAU.ln()
}

impl Scores {
    /// The scores of `rows` without gaps under a mixture of one component or more.
    pub(crate) fn of(components: &[Component], rows: &[f64]) -> Self {
        dispatch!(Level::new(), simd => Self::in_lanes(simd, components, rows))
    }

    #[inline(always)]
    fn in_lanes<S: Simd>(simd: S, components: &[Component], rows: &[f64]) -> Self {
        let (columns, count) = (components[0].mean.len(), components.len());
        let shared = log_normaliser(components, columns);
        let log_peaks: Vec<f64> = components
            .iter()
            .map(|c| c.log_peak(columns) - shared)
            .collect();
        let pivots = components.iter().flat_map(|c| &c.factor.pivots);
        let precisions: Vec<f64> = pivots.map(|pivot| 0.5 / pivot).collect();
        let (zero, floor) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::MIN));
        let (mut x, mut offset, mut terms) =
            (vec![zero; columns], vec![zero; columns], vec![zero; count]);
        let mut log_densities = Vec::with_capacity(rows.len() / columns);
        let mut posteriors = vec![0.0; rows.len() / columns * count];
        for (rows, posteriors) in rows
            .chunks(LANES * columns)
            .zip(posteriors.chunks_mut(LANES * count))
        {
            for (lane, row) in rows.chunks_exact(columns).enumerate() {
                x.iter_mut()
                    .zip(row)
                    .for_each(|(x, &value)| x[lane] = value);
            }
            let mut largest = floor;
            for (j, component) in components.iter().enumerate() {
                for ((offset, &x), &mean) in offset.iter_mut().zip(&x).zip(&component.mean) {
                    *offset = x - mean;
                }
                component.factor.decorrelate(&mut offset);
                let mut log = f64x8::splat(simd, log_peaks[j]);
                for (&p, &precision) in offset.iter().zip(&precisions[j * columns..]) {
                    log -= p * p * precision;
                }
                // The comparison also catches the NaN of a distance that overflowed.
                terms[j] = log.simd_gt(floor).select(log, floor);
                largest = largest.max(terms[j]);
            }
            let mut total = zero;
            for term in &mut terms {
                *term = simd_math::exp_f64(*term - largest);
                total += *term;
            }
            for (lane, posteriors) in posteriors.chunks_exact_mut(count).enumerate() {
                log_densities.push(largest[lane] + total[lane].ln());
                let scale = total[lane].recip();
                posteriors
                    .iter_mut()
                    .zip(&terms)
                    .for_each(|(share, term)| *share = term[lane] * scale);
            }
        }
        Self {
            log_densities,
            posteriors,
        }
    }
}
