use std::sync::Arc;

use infgmn::RuleBase;
use learn_core::{Regressor, check};
use mlp::Mlp;
use ndarray::{Array2, ArrayView2};
use rbf::Rbf;
use serde::{Deserialize, Serialize};

use crate::{Fitted, Learner};

/// What plays one part of a [`LearnedModel`](crate::LearnedModel).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Predictor {
    /// Fuzzy rules.
    Rules(RuleBase),
    /// A multilayer perceptron.
    Mlp(Network<Mlp>),
    /// A radial basis function network.
    Rbf(Network<Rbf>),
}

/// A network that levels off outside its trained range, as rules do.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Network<R> {
    /// The lowest and highest value of each input.
    pub ranges: Vec<[f64; 2]>,
    /// If set, the network predicts `asinh(output / log_above)`, which spans many decades.
    pub log_above: Option<f64>,
    /// The network.
    pub network: R,
}

impl<R: Regressor> Regressor for Network<R> {
    fn inputs(&self) -> usize {
        self.network.inputs()
    }

    fn outputs(&self) -> usize {
        self.network.outputs()
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> learn_core::Result<Array2<f64>> {
        check::matrix("inputs", inputs, self.ranges.len())?;
        let mut held = inputs.to_owned();
        for (mut column, &[low, high]) in held.columns_mut().into_iter().zip(&self.ranges) {
            column.mapv_inplace(|value| value.max(low).min(high));
        }
        let mut outputs = self.network.predict(held.view())?;
        if let Some(scale) = self.log_above {
            outputs.mapv_inplace(|value| scale * value.sinh());
        }
        Ok(outputs)
    }
}

impl Predictor {
    /// Its kind.
    pub fn learner(&self) -> Learner {
        match self {
            Self::Rules(_) => Learner::Infgmn,
            Self::Mlp(_) => Learner::Mlp,
            Self::Rbf(_) => Learner::Rbf,
        }
    }

    /// Its rules, unless it is a network.
    pub fn rules(&self) -> Option<&RuleBase> {
        match self {
            Self::Rules(rules) => Some(rules),
            _ => None,
        }
    }

    /// The numbers that were learned.
    pub fn parameter_count(&self) -> usize {
        match self {
            Self::Rules(base) => {
                let sets = |variables: &[infgmn::Variable]| {
                    variables.iter().map(|v| v.sets.len()).sum::<usize>()
                };
                2 * sets(base.input_variables())
                    + sets(base.output_variables())
                    + base.rules().len()
            }
            Self::Mlp(mlp) => mlp.network.parameter_count(),
            Self::Rbf(rbf) => rbf.network.weights().len() + 2 * rbf.network.units().centres().len(),
        }
    }

    /// A copy as a plain regressor.
    pub fn fitted(&self) -> Fitted {
        let (regressor, ranges): (Arc<dyn Regressor>, _) = match self {
            Self::Rules(base) => (
                Arc::new(base.clone()),
                base.input_variables()
                    .iter()
                    .map(|input| input.range)
                    .collect(),
            ),
            Self::Mlp(mlp) => (Arc::new(mlp.clone()), mlp.ranges.clone()),
            Self::Rbf(rbf) => (Arc::new(rbf.clone()), rbf.ranges.clone()),
        };
        Fitted { regressor, ranges }
    }
}
