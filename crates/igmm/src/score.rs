//! Densities and posteriors of many rows, one row per vector lane.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use learn_core::{Result, argmax_rows, check};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::Igmm;

pub(crate) const LANES: usize = 8;
const ROWS_PER_TASK: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    LogDensity,
    Posteriors,
}

impl Igmm {
    /// The natural logarithm of the density at each row. It is finite however far the row lies.
    ///
    /// # Errors
    /// If the model is untrained, the number of columns is wrong, or a value is not finite.
    pub fn log_density(&self, data: ArrayView2<f64>) -> Result<Array1<f64>> {
        Ok(self.score(data, Wanted::LogDensity)?.remove_axis(Axis(1)))
    }

    /// The probability of each component (columns) given each row.
    ///
    /// # Errors
    /// As [`log_density`](Self::log_density).
    pub fn posteriors(&self, data: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.score(data, Wanted::Posteriors)
    }

    /// The most probable component of each row.
    ///
    /// # Errors
    /// As [`log_density`](Self::log_density).
    pub fn assign(&self, data: ArrayView2<f64>) -> Result<Vec<usize>> {
        Ok(argmax_rows(self.posteriors(data)?.view()))
    }

    fn score(&self, data: ArrayView2<f64>, wanted: Wanted) -> Result<Array2<f64>> {
        self.check_trained()?;
        check::matrix("rows", data, self.columns())?;
        let shared =
            self.total_mass().ln() + 0.5 * self.columns() as f64 * std::f64::consts::TAU.ln();
        let components = self.components().iter();
        let scorer = Scorer {
            model: self,
            log_peaks: components
                .clone()
                .map(|c| c.log_peak(self.columns()) - shared)
                .collect(),
            precisions: components
                .flat_map(|c| &c.factor.pivots)
                .map(|d| 0.5 / d)
                .collect(),
            wanted,
        };
        let width = if wanted == Wanted::Posteriors {
            self.components().len()
        } else {
            1
        };
        let mut scores = Array2::zeros((data.nrows(), width));
        let level = Level::new();
        let tasks = scores
            .as_slice_mut()
            .unwrap_or_default()
            .par_chunks_mut(ROWS_PER_TASK * width);
        tasks.enumerate().for_each(|(task, scores)| {
            let first = task * ROWS_PER_TASK;
            let rows = data.slice(s![first..first + scores.len() / width, ..]);
            let rows = rows.as_standard_layout();
            let rows = rows.as_slice().unwrap_or_default();
            dispatch!(level, simd => scorer.run(simd, rows, scores, width));
        });
        Ok(scores)
    }
}

struct Scorer<'a> {
    model: &'a Igmm,
    log_peaks: Vec<f64>,
    /// 1 / (2 pivot), component after component.
    precisions: Vec<f64>,
    wanted: Wanted,
}

impl Scorer<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, rows: &[f64], scores: &mut [f64], width: usize) {
        let columns = self.model.columns();
        let zero = f64x8::splat(simd, 0.0);
        let (mut x, mut offset) = (vec![zero; columns], vec![zero; columns]);
        let mut terms = vec![zero; self.log_peaks.len()];
        for (rows, scores) in rows
            .chunks(LANES * columns)
            .zip(scores.chunks_mut(LANES * width))
        {
            for (lane, row) in rows.chunks_exact(columns).enumerate() {
                x.iter_mut()
                    .zip(row)
                    .for_each(|(x, &value)| x[lane] = value);
            }
            let floor = f64x8::splat(simd, f64::MIN);
            let mut largest = floor;
            for (j, component) in self.model.components().iter().enumerate() {
                for ((offset, &x), &mean) in offset.iter_mut().zip(&x).zip(&component.mean) {
                    *offset = x - mean;
                }
                component.factor.decorrelate(&mut offset);
                let mut log = f64x8::splat(simd, self.log_peaks[j]);
                for (&p, &precision) in offset.iter().zip(&self.precisions[j * columns..]) {
                    log -= p * p * precision;
                }
                // The comparison also catches the NaN of a distance that overflowed.
                terms[j] = log.simd_gt(floor).select(log, floor);
                largest = largest.max(terms[j]);
            }
            let mut total = zero;
            for term in &mut terms {
                *term = lane_math::exp_f64(*term - largest);
                total += *term;
            }
            for (lane, scores) in scores.chunks_exact_mut(width).enumerate() {
                match self.wanted {
                    Wanted::LogDensity => scores[0] = largest[lane] + total[lane].ln(),
                    Wanted::Posteriors => {
                        scores
                            .iter_mut()
                            .zip(&terms)
                            .for_each(|(share, term)| *share = term[lane] / total[lane]);
                    }
                }
            }
        }
    }
}
