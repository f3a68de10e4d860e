//! Levenberg-Marquardt: Gauss-Newton steps, damped until they lower the loss.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::solvers::Solve;
use faer::{Accum, Col, Mat, Par, Side};
use learn_core::{Result, check};

use super::{Method, Objective};
use crate::Task;
use crate::pass::{BLOCK_ROWS, Pass, softmax};

const MAX_PARAMETERS: usize = 3000;
const FIRST_DAMPING: f64 = 1.0;
const MIN_DAMPING: f64 = 1e-15;
/// If even a step this short fails, the loss is at a minimum.
const MAX_DAMPING: f64 = 1e12;
/// The rows that one thread takes on at the least.
const TASK_ROWS: usize = 8 * BLOCK_ROWS;

pub(super) struct Marquardt<'a> {
    objective: &'a Objective,
    rows: &'a [usize],
    damping: f64,
}

/// The loss near the current parameters, as a quadratic.
pub(super) struct Quadratic {
    pub loss: f64,
    pub gradient: Vec<f64>,
    /// The lower triangle of the Gauss-Newton matrix.
    pub curvature: Mat<f64>,
}

impl<'a> Marquardt<'a> {
    pub fn new(objective: &'a Objective, rows: &'a [usize]) -> Result<Self> {
        check::at_most(
            "weights for Levenberg-Marquardt",
            objective.layers.parameters(),
            MAX_PARAMETERS,
        )?;
        Ok(Self {
            objective,
            rows,
            damping: FIRST_DAMPING,
        })
    }

    pub fn quadratic(&self, parameters: &[f64]) -> Quadratic {
        let mut near = self.sum_over(self.rows, parameters);
        near.loss += self.objective.penalty(parameters);
        self.objective
            .add_penalty_gradient(parameters, &mut near.gradient);
        for index in self.objective.layers.weight_spans().flatten() {
            near.curvature[(index, index)] += self.objective.decay;
        }
        near
    }

    /// The halving depends on the sizes alone, which makes the sum independent of the threads.
    fn sum_over(&self, rows: &[usize], parameters: &[f64]) -> Quadratic {
        if rows.len() <= TASK_ROWS {
            return self.sum_blocks(rows, parameters);
        }
        let (left, right) = rows.split_at(rows.len() / 2);
        let (mut sum, other) = rayon::join(
            || self.sum_over(left, parameters),
            || self.sum_over(right, parameters),
        );
        sum.loss += other.loss;
        sum.curvature += other.curvature;
        sum.gradient
            .iter_mut()
            .zip(other.gradient)
            .for_each(|(sum, slope)| *sum += slope);
        sum
    }

    fn sum_blocks(&self, rows: &[usize], parameters: &[f64]) -> Quadratic {
        use BlockStructure::{Rectangular, TriangularLower};

        let (objective, size) = (self.objective, parameters.len());
        let mut sum = Quadratic {
            loss: 0.0,
            gradient: vec![0.0; size],
            curvature: Mat::zeros(size, size),
        };
        let (mut pass, mut gradient, mut storage) =
            (Pass::new(&objective.layers), vec![0.0; size], Vec::new());
        for block in rows.chunks(BLOCK_ROWS) {
            sum.loss +=
                objective.gradient(&mut pass, parameters, block, self.rows.len(), &mut gradient);
            sum.gradient
                .iter_mut()
                .zip(&gradient)
                .for_each(|(sum, slope)| *sum += slope);
            for output in 0..objective.layers.outputs() {
                self.seed_deltas(&mut pass, block, output);
                pass.backward(parameters);
                let (jacobian, lower) = (pass.jacobian(&mut storage), sum.curvature.as_mut());
                matmul(
                    lower,
                    TriangularLower,
                    Accum::Add,
                    jacobian.transpose(),
                    Rectangular,
                    jacobian,
                    Rectangular,
                    1.0,
                    Par::Seq,
                );
            }
        }
        sum
    }

    /// The loss's curvature by one row's outputs is a sum of outer products, one per output k: of
    /// the unit vector e_k for squared errors, and of √p_k (e_k − p) for probabilities p.
    fn seed_deltas(&self, pass: &mut Pass, block: &[usize], output: usize) {
        let mut probabilities = vec![0.0; self.objective.layers.outputs()];
        for (index, &row) in block.iter().enumerate() {
            let mut weight = self.objective.weights[row] / self.rows.len() as f64;
            if self.objective.layers.task == Task::Classification {
                pass.read_outputs(index, &mut probabilities);
                softmax(&mut probabilities);
                weight *= probabilities[output];
            }
            let deltas = probabilities
                .iter()
                .enumerate()
                .map(|(k, p)| weight.sqrt() * (f64::from(k == output) - p));
            pass.write_deltas(index, deltas);
        }
    }
}

impl Method for Marquardt<'_> {
    fn epoch(&mut self, _: usize, parameters: &mut [f64]) -> Option<f64> {
        let near = self.quadratic(parameters);
        if !near.loss.is_finite() {
            return Some(near.loss);
        }
        let gradient = Col::from_fn(parameters.len(), |index| near.gradient[index]);
        while self.damping <= MAX_DAMPING {
            let mut damped = near.curvature.clone();
            (0..parameters.len())
                .for_each(|index| damped[(index, index)] += self.damping * self.objective.emphasis);
            if let Ok(factors) = damped.llt(Side::Lower) {
                let step = factors.solve(&gradient);
                let trial: Vec<f64> = parameters
                    .iter()
                    .zip(step.iter())
                    .map(|(value, step)| value - step)
                    .collect();
                let loss = self.objective.loss(&trial, self.rows);
                if loss + self.objective.penalty(&trial) < near.loss {
                    parameters.copy_from_slice(&trial);
                    self.damping = (self.damping / 3.0).max(MIN_DAMPING);
                    return Some(loss);
                }
            }
            self.damping *= 2.0;
        }
        None
    }
}
