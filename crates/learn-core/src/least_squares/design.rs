//! The weighted matrix `[1 | features | targets]`, made a block of rows at a time.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, ShapeBuilder, s};

use super::Solver;
use crate::{Result, Samples};

/// Rows in a block, per column: enough that merging the blocks' triangles costs little.
const BLOCK_ASPECT: usize = 16;
const MIN_BLOCK_ROWS: usize = 2048;
/// The most values in a block that is taller than wide.
const MAX_BLOCK_VALUES: usize = 1 << 23;

type Fill<'a> = Box<dyn Fn(ArrayView2<f64>, ArrayViewMut2<f64>) + Sync + 'a>;

pub(super) struct Design<'a> {
    pub samples: Samples<'a>,
    pub features: usize,
    pub fill: Fill<'a>,
}

impl Design<'_> {
    pub fn columns(&self) -> usize {
        1 + self.features + self.samples.targets().ncols()
    }

    /// The triangle of the QR factorisation. The halving depends on the sizes alone, which makes
    /// the result independent of the threads.
    pub fn triangle(&self, rows: Range<usize>, solver: Solver) -> Result<Array2<f64>> {
        let columns = self.columns();
        let block_rows = (BLOCK_ASPECT * columns)
            .max(MIN_BLOCK_ROWS)
            .min(MAX_BLOCK_VALUES / columns);
        if rows.len() <= block_rows.max(2 * columns) {
            return solver.triangle(self.block(rows));
        }
        let middle = rows.start + rows.len() / 2;
        let (upper, lower) = rayon::join(
            || self.triangle(rows.start..middle, solver),
            || self.triangle(middle..rows.end, solver),
        );
        let mut stacked = Array2::zeros((2 * columns, columns).f());
        stacked.slice_mut(s![..columns, ..]).assign(&upper?);
        stacked.slice_mut(s![columns.., ..]).assign(&lower?);
        solver.triangle(stacked)
    }

    pub fn block(&self, rows: Range<usize>) -> Array2<f64> {
        let end = 1 + self.features;
        let mut block = Array2::zeros((rows.len(), self.columns()).f());
        block.column_mut(0).fill(1.0);
        (self.fill)(
            self.samples.inputs().slice(s![rows.clone(), ..]),
            block.slice_mut(s![.., 1..end]),
        );
        block
            .slice_mut(s![.., end..])
            .assign(&self.samples.targets().slice(s![rows.clone(), ..]));
        let roots = self.samples.weights().slice(s![rows]).sqrt();
        for mut column in block.columns_mut() {
            column *= &roots;
        }
        block
    }
}
