use std::ops::Range;

use faer::MatRef;
use learn_core::{Result, check, seeded_rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::Activation;

const MAX_LAYERS: usize = 1000;
const MAX_UNITS: usize = 50_000;
const MAX_PARAMETERS: usize = 10_000_000;

/// What a network's outputs mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Any numbers, trained on the squared error.
    Regression,
    /// A probability per class (softmax), trained on the cross-entropy with one-hot targets.
    Classification,
}

/// A network's shape, and where each layer lies in the flat vector of parameters.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Layers {
    pub each: Vec<Layer>,
    pub activation: Activation,
    pub task: Task,
}

/// One layer's parameters: for each unit, a weight per input and then the bias.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Layer {
    pub inputs: usize,
    pub units: usize,
    pub span: Range<usize>,
}

impl Layer {
    pub fn matrix<'a>(&self, parameters: &'a [f64]) -> MatRef<'a, f64> {
        MatRef::from_column_major_slice(&parameters[self.span.clone()], self.inputs + 1, self.units)
    }
}

impl Layers {
    pub fn new(
        inputs: usize,
        hidden: &[usize],
        outputs: usize,
        activation: Activation,
        task: Task,
    ) -> Result<Self> {
        check::at_most("hidden layers", hidden.len(), MAX_LAYERS)?;
        let widths = [&[inputs], hidden, &[outputs]].concat();
        check::at_least(
            "units in a layer",
            widths.iter().copied().min().unwrap_or(0),
            1,
        )?;
        check::at_most(
            "units",
            widths.iter().copied().fold(0, usize::saturating_add),
            MAX_UNITS,
        )?;
        let mut end = 0;
        let layer = |pair: &[usize]| {
            let start = end;
            end += (pair[0] + 1) * pair[1];
            Layer {
                inputs: pair[0],
                units: pair[1],
                span: start..end,
            }
        };
        let each = widths.windows(2).map(layer).collect();
        check::at_most("weights", end, MAX_PARAMETERS)?;
        Ok(Self {
            each,
            activation,
            task,
        })
    }

    pub fn inputs(&self) -> usize {
        self.each[0].inputs
    }

    pub fn outputs(&self) -> usize {
        self.each[self.each.len() - 1].units
    }

    pub fn hidden(&self) -> &[Layer] {
        &self.each[..self.each.len() - 1]
    }

    pub fn parameters(&self) -> usize {
        self.each[self.each.len() - 1].span.end
    }

    /// The positions of each unit's weights, without its bias.
    pub fn weight_spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.each.iter().flat_map(|layer| {
            layer
                .span
                .clone()
                .step_by(layer.inputs + 1)
                .map(|start| start..start + layer.inputs)
        })
    }

    /// Random hidden layers under an output layer of zeros, which predicts the targets' mean.
    pub fn first_parameters(&self, seed: u64) -> Vec<f64> {
        let mut rng = seeded_rng(seed);
        let mut parameters = vec![0.0; self.parameters()];
        for layer in self.hidden() {
            let limit = (3.0 * self.activation.gain() / (layer.inputs + 1) as f64).sqrt();
            parameters[layer.span.clone()].fill_with(|| rng.random_range(-limit..limit));
        }
        parameters
    }
}
