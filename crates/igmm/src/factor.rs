//! A covariance kept as its square-root-free Cholesky factor, C = L D Lᵀ.
//!
//! A factor with positive pivots is positive definite whatever rounding does.

use std::ops::{Mul, Sub};

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::Covariance;

/// Pivots stay within these bounds, so that their ratios and pairwise products are finite.
const PIVOTS: std::ops::RangeInclusive<f64> = 1e-140..=1e140;
/// The share of a variance below which a pivot is rounding noise.
const NOISE: f64 = 1e-14;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Factor {
    /// The diagonal of D.
    pub(crate) pivots: Vec<f64>,
    /// L below its unit diagonal, row after row. Empty when C is diagonal.
    pub(crate) lower: Vec<f64>,
}

fn packed(rows: usize) -> usize {
    rows * rows.saturating_sub(1) / 2
}

fn bounded(pivot: f64) -> f64 {
    pivot.max(*PIVOTS.start()).min(*PIVOTS.end())
}

/// Forward substitution with a packed unit lower triangle, which is the identity if empty.
#[inline(always)]
pub(crate) fn substitute<T, L>(mut lower: &[L], e: &mut [T])
where
    T: Copy + Sub<Output = T> + Mul<L, Output = T>,
    L: Copy,
{
    for i in 1..e.len() {
        let Some((row, later)) = lower.split_at_checked(i) else {
            return;
        };
        let mut rest = e[i];
        for (&l, &p) in row.iter().zip(&e[..i]) {
            rest = rest - p * l;
        }
        (e[i], lower) = (rest, later);
    }
}

impl Factor {
    pub(crate) fn from_variances(variances: impl Iterator<Item = f64>, shape: Covariance) -> Self {
        let pivots: Vec<f64> = variances.map(bounded).collect();
        let lower = match shape {
            Covariance::Full => vec![0.0; packed(pivots.len())],
            Covariance::Diagonal => Vec::new(),
        };
        Self { pivots, lower }
    }

    /// Factorises the matrix whose entries are `entry(row, column)`.
    pub(crate) fn of(size: usize, shape: Covariance, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut factor = Self::from_variances((0..size).map(|i| entry(i, i)), shape);
        if shape == Covariance::Diagonal {
            return factor;
        }
        let mut scaled = vec![0.0; size];
        for i in 0..size {
            let mut pivot = factor.pivots[i];
            for j in 0..i {
                let known: f64 = factor.row(j).iter().zip(&scaled).map(|(l, s)| l * s).sum();
                scaled[j] = entry(i, j) - known;
                let lower = scaled[j] / factor.pivots[j];
                factor.lower[packed(i) + j] = lower;
                pivot -= lower * scaled[j];
            }
            factor.pivots[i] = bounded(pivot.max(NOISE * factor.pivots[i]));
        }
        factor
    }

    /// Row `i` of L, left of the diagonal.
    #[inline(always)]
    pub(crate) fn row(&self, i: usize) -> &[f64] {
        self.lower.get(packed(i)..packed(i) + i).unwrap_or_default()
    }

    /// One entry of C.
    pub(crate) fn entry(&self, i: usize, j: usize) -> f64 {
        let (long, short) = (self.row(i.max(j)), self.row(i.min(j)));
        let shared = long.iter().zip(short).zip(&self.pivots);
        let own = if i == j {
            Some(&1.0)
        } else {
            long.get(i.min(j))
        };
        shared.map(|((a, b), d)| a * b * d).sum::<f64>()
            + own.map_or(0.0, |l| l * self.pivots[i.min(j)])
    }

    pub(crate) fn dense(&self) -> Array2<f64> {
        let size = self.pivots.len();
        Array2::from_shape_fn((size, size), |(i, j)| self.entry(i, j))
    }

    /// Replaces `e` by L⁻¹e, for scalars or vectors of lanes. `e` may cover the first rows only.
    #[inline(always)]
    pub(crate) fn decorrelate<T>(&self, e: &mut [T])
    where
        T: Copy + Sub<Output = T> + Mul<f64, Output = T>,
    {
        substitute(&self.lower, e);
    }

    /// The squared Mahalanobis distance of a decorrelated offset. Never NaN or infinite.
    #[inline(always)]
    pub(crate) fn distance(&self, p: &[f64]) -> f64 {
        let distance: f64 = p.iter().zip(&self.pivots).map(|(p, d)| p * p / d).sum();
        distance.min(f64::MAX)
    }

    /// The log-determinant of the first `size` rows and columns.
    #[inline(always)]
    pub(crate) fn log_det(&self, size: usize) -> f64 {
        let (mut log, mut product) = (0.0, 1.0);
        for pivot in &self.pivots[..size] {
            product *= pivot;
            if !PIVOTS.contains(&product) {
                log += product.ln();
                product = 1.0;
            }
        }
        log + product.ln()
    }

    /// C ← (1 − w)(C + w e eᵀ), in O(D²) (Gill, Golub, Murray and Saunders, method C1).
    /// `p` is L⁻¹e, and `gains` is scratch space of the same length.
    #[inline(always)]
    pub(crate) fn update(&mut self, w: f64, e: &[f64], p: &[f64], gains: &mut [f64]) {
        if self.lower.is_empty() {
            for (pivot, e) in self.pivots.iter_mut().zip(e) {
                *pivot = bounded((1.0 - w) * (*pivot + w * e * e));
            }
            return;
        }
        let mut growth = 1.0;
        let mut rest = &mut self.lower[..];
        for (i, pivot) in self.pivots.iter_mut().enumerate() {
            let (row, later) = rest.split_at_mut(i);
            let mut residual = e[i];
            for ((l, p), gain) in row.iter_mut().zip(p).zip(&*gains) {
                residual -= p * *l;
                *l += gain * residual;
            }
            rest = later;
            let pull = w * p[i] / *pivot;
            let grown = growth + pull * p[i];
            gains[i] = pull / grown;
            *pivot = bounded((1.0 - w) * *pivot * (grown / growth));
            growth = grown;
        }
    }

    pub(crate) fn is_valid(&self, size: usize, shape: Covariance) -> bool {
        let lower = if shape == Covariance::Full {
            packed(size)
        } else {
            0
        };
        (self.pivots.len(), self.lower.len()) == (size, lower)
            && self.pivots.iter().all(|pivot| PIVOTS.contains(pivot))
            && self.lower.iter().all(|l| l.abs() <= *PIVOTS.end())
    }
}
