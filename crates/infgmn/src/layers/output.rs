//! Layer 5: the centroid, and with it the recalling mode.
//!
//! With product AND, product implication, sum aggregation and output sets of unit area, the centroid
//! is Σ aₖ cₖ / Σ aₖ, where aₖ is rule k's weight times its memberships and cₖ the centroid of its
//! conclusion. The aₖ are compared as logarithms, so some rule always fires.

use fearless_simd::{Level, dispatch};
use learn_core::{Regressor, check, with_scratch};
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use crate::{Result, RuleBase};

const ROWS_PER_TASK: usize = 4096;

impl RuleBase {
    /// Layer 5: the outputs when the rules fire this strongly. Only the ratios matter.
    ///
    /// # Errors
    /// Unless there is a finite firing for each rule, none negative and not all 0.
    pub fn defuzzify(&self, firings: &[f64]) -> Result<Vec<f64>> {
        check::length("firings", "values", firings.len(), self.rules().len())?;
        for &firing in firings {
            check::in_range("a firing", firing, 0.0..)?;
        }
        check::positive("the sum of the firings", firings.iter().sum())?;
        let mut outputs = vec![0.0; self.outputs()];
        self.plan.defuzzify(firings, &mut outputs);
        Ok(outputs)
    }

    /// The outputs for each row of `inputs`. NaN marks a missing input.
    ///
    /// # Errors
    /// If the number of columns is wrong or a value is infinite.
    pub fn recall(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        Ok(self.predict(inputs)?)
    }

    /// The outputs for one row. [`Regressor::predict_row`] writes them into a buffer.
    ///
    /// # Errors
    /// As [`recall`](Self::recall).
    pub fn recall_row(&self, row: &[f64]) -> Result<Vec<f64>> {
        let mut outputs = vec![0.0; self.outputs()];
        self.predict_row(row, &mut outputs)?;
        Ok(outputs)
    }
}

/// NaN marks a missing input.
impl Regressor for RuleBase {
    fn inputs(&self) -> usize {
        self.input_variables().len()
    }

    fn outputs(&self) -> usize {
        self.output_variables().len()
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> learn_core::Result<Array2<f64>> {
        check::matrix_with_gaps("inputs", inputs, self.inputs())?;
        let (level, width) = (Level::new(), self.outputs());
        let mut outputs = Array2::zeros((inputs.nrows(), width));
        let tasks = outputs
            .as_slice_mut()
            .unwrap_or_default()
            .par_chunks_mut(ROWS_PER_TASK * width);
        tasks.enumerate().for_each(|(task, outputs)| {
            let first = task * ROWS_PER_TASK;
            let rows = inputs.slice(s![first..first + outputs.len() / width, ..]);
            let rows = rows.as_standard_layout();
            let rows = rows.as_slice().unwrap_or_default();
            dispatch!(level, simd => self.plan.recall(simd, rows, outputs));
        });
        Ok(outputs)
    }

    fn predict_row(&self, inputs: &[f64], outputs: &mut [f64]) -> learn_core::Result<()> {
        check::row_with_gaps("inputs", inputs, self.inputs())?;
        check::length("outputs", "columns", outputs.len(), self.outputs())?;
        let plan = &self.plan;
        with_scratch(plan.terms.len() + plan.padded_rules(), |scratch| {
            let (logs, firings) = scratch.split_at_mut(plan.terms.len());
            plan.fuzzify(inputs, logs);
            plan.fire(logs, firings);
            plan.defuzzify(firings, outputs);
        });
        Ok(())
    }
}
