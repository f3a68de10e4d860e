use learn_core::{Fences, Progress, Regressor, Result, Scaler, argmax_rows, check, with_scratch};
use ndarray::{Array2, ArrayView2, aview1};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::layers::{Layers, Task};
use crate::pass::{BLOCK_ROWS, Pass, softmax};
use crate::saved::Saved;

/// Predictions for fewer rows stay on the calling thread.
const PARALLEL_ROWS: usize = 4096;

/// A multilayer perceptron, made by a [`Trainer`](crate::Trainer). It predicts through
/// [`Regressor`]; a classifier predicts a probability per class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Mlp {
    pub(crate) layers: Layers,
    pub(crate) parameters: Vec<f64>,
    pub(crate) input_scaler: Scaler,
    pub(crate) output_scaler: Scaler,
    pub(crate) fences: Fences,
    pub(crate) history: Vec<Progress>,
}

impl Mlp {
    /// The likeliest class of each row.
    ///
    /// # Errors
    /// Those of [`predict`](Regressor::predict), or if the network has only one output.
    pub fn classify(&self, inputs: ArrayView2<f64>) -> Result<Vec<usize>> {
        check::at_least("outputs to choose a class from", self.outputs(), 2)?;
        Ok(argmax_rows(self.predict(inputs)?.view()))
    }

    /// What the outputs mean.
    pub fn task(&self) -> Task {
        self.layers.task
    }

    /// The number of units in each hidden layer.
    pub fn hidden(&self) -> Vec<usize> {
        self.layers
            .hidden()
            .iter()
            .map(|layer| layer.units)
            .collect()
    }

    /// The number of weights and biases.
    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    /// The losses after each epoch trained since the network was made or loaded.
    pub fn history(&self) -> &[Progress] {
        &self.history
    }

    /// Fills `outputs`, row-major, for the rows of `inputs` from `first` on.
    fn predict_block(
        &self,
        pass: &mut Pass,
        inputs: ArrayView2<f64>,
        first: usize,
        outputs: &mut [f64],
    ) {
        let scaled = |row, column| self.scaled(column, inputs[[first + row, column]]);
        pass.forward(&self.parameters, outputs.len() / self.outputs(), scaled);
        for (row, outputs) in outputs.chunks_exact_mut(self.outputs()).enumerate() {
            pass.read_outputs(row, outputs);
            self.restore(outputs);
        }
    }

    #[inline]
    fn scaled(&self, column: usize, value: f64) -> f64 {
        let scaler = &self.input_scaler;
        (self.fences.hold(column, value) - scaler.offsets()[column]) / scaler.scales()[column]
    }

    /// Turns the last layer's sums into one row of predictions.
    #[inline]
    fn restore(&self, outputs: &mut [f64]) {
        let (offsets, scales) = (self.output_scaler.offsets(), self.output_scaler.scales());
        for ((output, offset), scale) in outputs.iter_mut().zip(offsets).zip(scales) {
            *output = *output * scale + offset;
        }
        if self.task() == Task::Classification {
            softmax(outputs);
        }
    }
}

impl Regressor for Mlp {
    fn inputs(&self) -> usize {
        self.layers.inputs()
    }

    fn outputs(&self) -> usize {
        self.layers.outputs()
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::matrix("inputs", inputs, self.inputs())?;
        let mut predicted = Array2::zeros((inputs.nrows(), self.outputs()));
        let values = predicted.as_slice_mut().unwrap_or_default();
        let block = |pass: &mut Pass, (index, outputs): (usize, &mut [f64])| {
            self.predict_block(pass, inputs, index * BLOCK_ROWS, outputs);
        };
        let block_values = BLOCK_ROWS * self.outputs();
        if inputs.nrows() < PARALLEL_ROWS {
            let mut pass = Pass::new(&self.layers);
            values
                .chunks_mut(block_values)
                .enumerate()
                .for_each(|item| block(&mut pass, item));
        } else {
            values
                .par_chunks_mut(block_values)
                .enumerate()
                .for_each_init(|| Pass::new(&self.layers), block);
        }
        check::finite("predictions", predicted.view())?;
        Ok(predicted)
    }

    fn predict_row(&self, inputs: &[f64], outputs: &mut [f64]) -> Result<()> {
        check::row("inputs", inputs, self.inputs())?;
        check::length("outputs", "columns", outputs.len(), self.outputs())?;
        let layers = &self.layers;
        let widest = layers.each.iter().map(|layer| layer.units);
        let widest = widest.fold(inputs.len(), usize::max);
        with_scratch(2 * widest, |scratch| {
            let (mut signals, mut sums) = scratch.split_at_mut(widest);
            for (column, &value) in inputs.iter().enumerate() {
                signals[column] = self.scaled(column, value);
            }
            for (index, layer) in layers.each.iter().enumerate() {
                let units = self.parameters[layer.span.clone()].chunks_exact(layer.inputs + 1);
                for (sum, unit) in sums.iter_mut().zip(units) {
                    let weights = aview1(&unit[..layer.inputs]);
                    *sum = weights.dot(&aview1(&signals[..layer.inputs])) + unit[layer.inputs];
                }
                if index < layers.hidden().len() {
                    layers.activation.apply(&mut sums[..layer.units]);
                }
                std::mem::swap(&mut signals, &mut sums);
            }
            outputs.copy_from_slice(&signals[..outputs.len()]);
        });
        self.restore(outputs);
        check::row("predictions", outputs, outputs.len())
    }
}
