//! Units from the inputs alone: on random rows, or on clusters.

use std::collections::HashSet;

use learn_core::Result;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, Zip};

use super::{Problem, kmeans};
use crate::{Units, Widths};

/// Up to `count` different rows, at random, since the problem's rows are shuffled.
pub(super) fn distinct_rows(problem: &Problem, count: usize) -> Array2<f64> {
    let mut seen = HashSet::new();
    let is_new = |&row: &usize| seen.insert(problem.inputs.row(row).mapv(f64::to_bits));
    let rows: Vec<usize> = (0..problem.rows()).filter(is_new).take(count).collect();
    problem.inputs.select(Axis(0), &rows)
}

pub(super) fn random_units(problem: &Problem) -> Result<Units> {
    let centres = distinct_rows(problem, problem.settings.centres);
    let view = centres.view();
    let widest = view
        .outer_iter()
        .flat_map(|centre| distances(centre, view))
        .reduce(f64::max);
    let width = problem.settings.width_factor.unwrap_or(1.0) * widest.unwrap_or(1.0)
        / (centres.nrows() as f64).sqrt();
    Units::round(view, &vec![width; centres.nrows()])
}

/// The k-means clusters of the inputs.
pub(super) struct Clusters {
    centres: Array2<f64>,
    variances: Array2<f64>,
    radii: Vec<f64>,
}

impl Clusters {
    pub fn of(problem: &Problem) -> Self {
        let settings = problem.settings;
        let (centres, clusters) =
            kmeans::cluster(problem.inputs.view(), settings.centres, settings.seed);
        let (mut variances, mut sizes) = (
            Array2::<f64>::zeros(centres.dim()),
            vec![0.0_f64; centres.nrows()],
        );
        for (row, &cluster) in problem.inputs.outer_iter().zip(&clusters) {
            Zip::from(variances.row_mut(cluster))
                .and(row)
                .and(centres.row(cluster))
                .for_each(|sum, x, c| *sum += (x - c).powi(2));
            sizes[cluster] += 1.0;
        }
        let mut radii = Vec::new();
        for ((mut variances, centre), size) in variances
            .outer_iter_mut()
            .zip(centres.outer_iter())
            .zip(sizes)
        {
            variances /= size.max(1.0);
            // A cluster of one row has no extent, but its unit must still reach towards the next.
            let gap = distances(centre, centres.view())
                .reduce(f64::min)
                .unwrap_or(1.0);
            radii.push(variances.sum().sqrt().max(0.5 * gap));
        }
        Self {
            centres,
            variances,
            radii,
        }
    }

    /// A unit on each cluster, `factor` times as wide.
    pub fn units(&self, widths: Widths, factor: f64) -> Result<Units> {
        let (count, inputs) = self.centres.dim();
        let mean_radius = self.radii.iter().sum::<f64>() / count as f64;
        let width = |(unit, input): (usize, usize)| match widths {
            Widths::Shared => mean_radius,
            Widths::PerUnit => self.radii[unit],
            // Only halfway to the cluster's own shape, which can be flat along an input.
            Widths::PerDimension => self.radii[unit]
                .powi(2)
                .midpoint(inputs as f64 * self.variances[[unit, input]])
                .sqrt(),
        };
        Units::new(
            self.centres.view(),
            (Array2::from_shape_fn((count, inputs), width) * factor).view(),
        )
    }
}

/// The distances from `point` to those of `others` that lie elsewhere.
fn distances(point: ArrayView1<f64>, others: ArrayView2<f64>) -> impl Iterator<Item = f64> {
    let square = move |other| {
        Zip::from(point)
            .and(others.row(other))
            .fold(0.0, |sum, a, b| sum + (a - b).powi(2))
    };
    (0..others.nrows())
        .map(square)
        .filter(|&square| square > 0.0)
        .map(f64::sqrt)
}
