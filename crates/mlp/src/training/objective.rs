//! The loss and its derivatives, on scaled data.

use learn_core::{Result, Samples, Scaler, check};
use ndarray::{Array1, Array2};
use rayon::prelude::*;

use crate::Mlp;
use crate::layers::{Layers, Task};
use crate::pass::{BLOCK_ROWS, Pass, softmax};

pub(super) struct Objective {
    pub layers: Layers,
    inputs: Array2<f64>,
    targets: Array2<f64>,
    pub weights: Array1<f64>,
    /// The factor on the sample weights, at least 1, that gives the best constant prediction about
    /// the same loss as it has without them. Otherwise weights for a relative error would leave a
    /// loss too small to compete with the decay.
    pub emphasis: f64,
    pub decay: f64,
}

impl Objective {
    pub fn new(network: &Mlp, samples: &Samples, decay: f64) -> Result<Self> {
        samples.check_shape(network)?;
        let targets = network.output_scaler.transform(samples.targets())?;
        let emphasis = match network.task() {
            Task::Regression => emphasis(samples)?,
            Task::Classification => check_probabilities(&targets).map(|()| 1.0)?,
        };
        Ok(Self {
            layers: network.layers.clone(),
            inputs: network.input_scaler.transform(samples.inputs())?,
            targets,
            weights: &samples.weights() * emphasis,
            emphasis,
            decay,
        })
    }

    /// The mean loss on `rows`, without the penalty.
    pub fn loss(&self, parameters: &[f64], rows: &[usize]) -> f64 {
        let block =
            |pass: &mut Pass, block: &[usize]| self.forward(pass, parameters, block, rows.len());
        let losses: Vec<f64> = rows
            .par_chunks(BLOCK_ROWS)
            .map_init(|| Pass::new(&self.layers), block)
            .collect();
        losses.iter().sum()
    }

    /// What `rows` add to the mean loss over `total` rows, and to its gradient.
    pub fn gradient(
        &self,
        pass: &mut Pass,
        parameters: &[f64],
        rows: &[usize],
        total: usize,
        gradient: &mut [f64],
    ) -> f64 {
        let loss = self.forward(pass, parameters, rows, total);
        pass.backward(parameters);
        pass.gradient(gradient);
        loss
    }

    pub fn penalty(&self, parameters: &[f64]) -> f64 {
        let weights = self
            .layers
            .weight_spans()
            .flat_map(|span| &parameters[span]);
        0.5 * self.decay * weights.map(|weight| weight * weight).sum::<f64>()
    }

    #[inline(always)] // So that it takes on the caller's vector instructions.
    pub fn add_penalty_gradient(&self, parameters: &[f64], gradient: &mut [f64]) {
        for span in self.layers.weight_spans() {
            for (slope, weight) in gradient[span.clone()].iter_mut().zip(&parameters[span]) {
                *slope += self.decay * weight;
            }
        }
    }

    /// Leaves the output deltas in `pass`. For both losses they are prediction minus target.
    fn forward(&self, pass: &mut Pass, parameters: &[f64], rows: &[usize], total: usize) -> f64 {
        pass.forward(parameters, rows.len(), |row, column| {
            self.inputs[[rows[row], column]]
        });
        let mut outputs = vec![0.0; self.layers.outputs()];
        let all_targets = self.targets.as_slice().unwrap_or_default();
        let (mut loss, share) = (0.0, 1.0 / total as f64);
        for (index, &row) in rows.iter().enumerate() {
            pass.read_outputs(index, &mut outputs);
            let (targets, weight) = (
                &all_targets[row * outputs.len()..],
                self.weights[row] * share,
            );
            let pairs = outputs.iter().zip(targets);
            loss += weight
                * match self.layers.task {
                    Task::Regression => pairs
                        .map(|(output, target)| 0.5 * (output - target).powi(2))
                        .sum(),
                    Task::Classification => {
                        let agreement: f64 = pairs.map(|(output, target)| output * target).sum();
                        softmax(&mut outputs) - agreement
                    }
                };
            pass.write_deltas(
                index,
                outputs
                    .iter()
                    .zip(targets)
                    .map(|(output, target)| weight * (output - target)),
            );
        }
        loss
    }
}

fn emphasis(samples: &Samples) -> Result<f64> {
    let counted = samples.weights().mapv(|weight| f64::from(weight > 0.0));
    let even = Scaler::fit_weighted(samples.targets(), counted.view())?;
    let weighted = Scaler::fit_weighted(samples.targets(), samples.weights())?;
    let ratios = weighted
        .scales()
        .iter()
        .zip(even.scales())
        .map(|(a, b)| (a / b).powi(2));
    Ok((even.columns() as f64 / ratios.sum::<f64>()).max(1.0))
}

fn check_probabilities(targets: &Array2<f64>) -> Result<()> {
    for row in targets.rows() {
        for &probability in row {
            check::in_range("a class's target", probability, 0.0..=1.0)?;
        }
        check::in_range(
            "the sum of a row's class targets",
            row.sum(),
            0.999999..=1.000001,
        )?;
    }
    Ok(())
}
