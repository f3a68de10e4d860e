use fearless_simd::{Level, dispatch};
use learn_core::{Fences, Regressor, Result, argmax_rows, check, with_scratch};
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Units;
use crate::kernel::{LANES, combine, in_groups, response_to_row};
use crate::saved::Saved;

/// Predictions for up to this many rows stay on the calling thread.
const BLOCK_ROWS: usize = 2048;

/// A radial basis function network, usually made by a [`Trainer`](crate::Trainer). It predicts
/// through [`Regressor`]; a classifier predicts a score per class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Rbf {
    units: Units,
    weights: Array2<f64>,
    pub(crate) fences: Fences,
}

impl Rbf {
    /// A network with the given [`weights`](Self::weights).
    ///
    /// # Errors
    /// Unless the weights are finite, with one row more than there are units.
    pub fn new(units: Units, weights: ArrayView2<f64>) -> Result<Self> {
        check::length("weights", "rows", weights.nrows(), units.count() + 1)?;
        check::at_least("outputs", weights.ncols(), 1)?;
        check::finite("weights", weights)?;
        Ok(Self {
            units,
            weights: weights.as_standard_layout().into_owned(),
            fences: Fences::default(),
        })
    }

    /// The hidden layer.
    pub fn units(&self) -> &Units {
        &self.units
    }

    /// A column per output, on the targets' scale: the bias, then a weight per unit.
    pub fn weights(&self) -> ArrayView2<'_, f64> {
        self.weights.view()
    }

    /// The class of each row: the output with the highest score.
    ///
    /// # Errors
    /// Those of [`predict`](Regressor::predict), or if the network has only one output.
    pub fn classify(&self, inputs: ArrayView2<f64>) -> Result<Vec<usize>> {
        check::at_least("outputs to choose a class from", self.outputs(), 2)?;
        Ok(argmax_rows(self.predict(inputs)?.view()))
    }

    fn predict_block(&self, inputs: ArrayView2<f64>, predicted: &mut [f64]) {
        let weights = self.weights.as_slice().unwrap_or_default();
        let mut sums = vec![[0.0; LANES]; self.outputs()];
        let mut groups = in_groups(inputs);
        for (lanes, column) in groups.iter_mut().zip((0..self.inputs()).cycle()) {
            *lanes = lanes.map(|value| self.fences.hold(column, value));
        }
        for (group, rows) in groups
            .chunks_exact(self.inputs())
            .zip(predicted.chunks_mut(LANES * sums.len()))
        {
            dispatch!(Level::new(), simd => combine(simd, &self.units, weights, group, &mut sums));
            for (lane, row) in rows.chunks_exact_mut(sums.len()).enumerate() {
                row.iter_mut()
                    .zip(&sums)
                    .for_each(|(output, sum)| *output = sum[lane]);
            }
        }
    }
}

impl Regressor for Rbf {
    fn inputs(&self) -> usize {
        self.units.inputs()
    }

    fn outputs(&self) -> usize {
        self.weights.ncols()
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::matrix("inputs", inputs, self.inputs())?;
        let mut predicted = Array2::zeros((inputs.nrows(), self.outputs()));
        let values = predicted.as_slice_mut().unwrap_or_default();
        if inputs.nrows() <= BLOCK_ROWS {
            self.predict_block(inputs, values);
        } else {
            values
                .par_chunks_mut(BLOCK_ROWS * self.outputs())
                .enumerate()
                .for_each(|(index, block)| {
                    let first = index * BLOCK_ROWS;
                    self.predict_block(
                        inputs.slice(s![first..first + block.len() / self.outputs(), ..]),
                        block,
                    );
                });
        }
        check::finite("predictions", predicted.view())?;
        Ok(predicted)
    }

    fn predict_row(&self, inputs: &[f64], outputs: &mut [f64]) -> Result<()> {
        check::row("inputs", inputs, self.inputs())?;
        check::length("outputs", "columns", outputs.len(), self.outputs())?;
        let weights = self.weights.as_slice().unwrap_or_default();
        let (biases, weights) = weights.split_at(outputs.len());
        outputs.copy_from_slice(biases);
        with_scratch(inputs.len(), |held| {
            for (column, &value) in inputs.iter().enumerate() {
                held[column] = self.fences.hold(column, value);
            }
            for (unit, weights) in self.units.iter().zip(weights.chunks_exact(biases.len())) {
                let response = response_to_row(held, unit);
                for (output, weight) in outputs.iter_mut().zip(weights) {
                    *output += response * weight;
                }
            }
        });
        check::row("predictions", outputs, outputs.len())
    }
}
