//! Forward and backward passes over a block of rows.
//!
//! Matrices are column-major, so vector lanes run along the rows however narrow a layer is. Each
//! layer's inputs end in a column of ones, which makes the biases part of the matrix products.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use crate::layers::Layers;

/// The rows that go through a network together when only the cache sets a limit.
pub(crate) const BLOCK_ROWS: usize = 256;

/// Working memory, reused from block to block.
pub(crate) struct Pass<'a> {
    layers: &'a Layers,
    rows: usize,
    /// Each layer's inputs, and lastly the network's outputs before any softmax.
    signals: Vec<Vec<f64>>,
    /// The loss's derivative by each layer's weighted sums.
    deltas: Vec<Vec<f64>>,
}

impl<'a> Pass<'a> {
    pub fn new(layers: &'a Layers) -> Self {
        let depth = layers.each.len();
        Self {
            layers,
            rows: 0,
            signals: vec![Vec::new(); depth + 1],
            deltas: vec![Vec::new(); depth],
        }
    }

    /// Runs the network on `rows` rows, at least one, given by `input(row, column)`.
    pub fn forward(
        &mut self,
        parameters: &[f64],
        rows: usize,
        input: impl Fn(usize, usize) -> f64,
    ) {
        self.resize(rows);
        for (column, values) in self.signals[0]
            .chunks_exact_mut(rows)
            .take(self.layers.inputs())
            .enumerate()
        {
            for (row, value) in values.iter_mut().enumerate() {
                *value = input(row, column);
            }
        }
        for (index, layer) in self.layers.each.iter().enumerate() {
            let (before, after) = self.signals.split_at_mut(index + 1);
            let sums = &mut after[0][..rows * layer.units];
            multiply(
                sums,
                columns(&before[index], rows),
                layer.matrix(parameters),
            );
            if index < self.layers.hidden().len() {
                self.layers.activation.apply(sums);
            }
        }
    }

    /// Copies one row of the last forward pass's outputs.
    #[inline]
    pub fn read_outputs(&self, row: usize, outputs: &mut [f64]) {
        let signals = &self.signals[self.layers.each.len()];
        for (column, output) in outputs.iter_mut().enumerate() {
            *output = signals[column * self.rows + row];
        }
    }

    /// Sets the derivative by one row's outputs, for [`backward`](Self::backward).
    #[inline]
    pub fn write_deltas(&mut self, row: usize, deltas: impl ExactSizeIterator<Item = f64>) {
        let last = &mut self.deltas[self.layers.each.len() - 1];
        last.resize(self.rows * deltas.len(), 0.0);
        for (column, delta) in deltas.enumerate() {
            last[column * self.rows + row] = delta;
        }
    }

    /// Carries the output deltas back to every layer.
    pub fn backward(&mut self, parameters: &[f64]) {
        for (index, layer) in self.layers.each.iter().enumerate().skip(1).rev() {
            let (before, after) = self.deltas.split_at_mut(index);
            let deltas = &mut before[index - 1];
            deltas.resize(self.rows * layer.inputs, 0.0);
            let weights = layer.matrix(parameters).subrows(0, layer.inputs);
            multiply(deltas, columns(&after[0], self.rows), weights.transpose());
            self.layers.activation.chain(&self.signals[index], deltas);
        }
    }

    /// The derivative by each parameter, summed over the rows, after a backward pass.
    pub fn gradient(&self, gradient: &mut [f64]) {
        for ((layer, signals), deltas) in
            self.layers.each.iter().zip(&self.signals).zip(&self.deltas)
        {
            let signals = columns(signals, self.rows).transpose();
            multiply(
                &mut gradient[layer.span.clone()],
                signals,
                columns(deltas, self.rows),
            );
        }
    }

    /// The same derivatives row by row, with a column per parameter.
    pub fn jacobian<'j>(&self, storage: &'j mut Vec<f64>) -> MatRef<'j, f64> {
        storage.clear();
        for (signals, deltas) in self.signals.iter().zip(&self.deltas) {
            for unit in deltas.chunks_exact(self.rows) {
                for input in signals.chunks_exact(self.rows) {
                    storage.extend(input.iter().zip(unit).map(|(signal, delta)| signal * delta));
                }
            }
        }
        columns(storage, self.rows)
    }

    fn resize(&mut self, rows: usize) {
        if rows == self.rows {
            return;
        }
        self.rows = rows;
        let widths = self
            .layers
            .each
            .iter()
            .map(|layer| layer.inputs + 1)
            .chain([self.layers.outputs()]);
        for (signals, width) in self.signals.iter_mut().zip(widths) {
            signals.resize(rows * width, 0.0);
            signals[rows * (width - 1)..].fill(1.0);
        }
    }
}

/// Turns one row of outputs into probabilities, and returns the log of their normaliser.
pub(crate) fn softmax(outputs: &mut [f64]) -> f64 {
    let largest = outputs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    outputs
        .iter_mut()
        .for_each(|output| *output = (*output - largest).exp());
    let sum: f64 = outputs.iter().sum();
    outputs.iter_mut().for_each(|output| *output /= sum);
    largest + sum.ln()
}

fn columns(values: &[f64], rows: usize) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(values, rows, values.len() / rows)
}

fn multiply(product: &mut [f64], left: MatRef<f64>, right: MatRef<f64>) {
    let product = MatMut::from_column_major_slice_mut(product, left.nrows(), right.ncols());
    matmul(product, Accum::Replace, left, right, 1.0, Par::Seq);
}
