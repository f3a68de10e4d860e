//! The form in which a network is saved.

use learn_core::{Error, Fences, FormatVersion, Result, Scaler, check};
use serde::{Deserialize, Serialize};

use crate::layers::Layers;
use crate::{Activation, Mlp, Task};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Saved {
    format_version: FormatVersion<2>,
    task: Task,
    activation: Activation,
    hidden: Vec<usize>,
    input_scaler: Scaler,
    output_scaler: Scaler,
    parameters: Vec<f64>,
    /// Since version 2.
    #[serde(default)]
    fences: Fences,
}

impl From<Mlp> for Saved {
    fn from(network: Mlp) -> Self {
        Self {
            format_version: FormatVersion,
            task: network.layers.task,
            activation: network.layers.activation,
            hidden: network.hidden(),
            input_scaler: network.input_scaler,
            output_scaler: network.output_scaler,
            parameters: network.parameters,
            fences: network.fences,
        }
    }
}

impl TryFrom<Saved> for Mlp {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let Saved {
            task,
            activation,
            hidden,
            input_scaler,
            output_scaler,
            parameters,
            fences,
            ..
        } = saved;
        let layers = Layers::new(
            input_scaler.columns(),
            &hidden,
            output_scaler.columns(),
            activation,
            task,
        )?;
        check::length(
            "parameters",
            "values",
            parameters.len(),
            layers.parameters(),
        )?;
        for &parameter in &parameters {
            check::in_range("a weight", parameter, ..)?;
        }
        fences.check(layers.inputs())?;
        Ok(Self {
            fences,
            layers,
            parameters,
            input_scaler,
            output_scaler,
            history: Vec::new(),
        })
    }
}
