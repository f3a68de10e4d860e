use std::sync::Arc;

use infgmn::RuleBase;
use learn_core::{Regressor, check};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{Fitted, Learner};

/// What plays one part of a [`LearnedModel`](crate::LearnedModel).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Predictor {
    /// Fuzzy rules.
    Rules(RuleBase),
    /// A multilayer perceptron.
    #[cfg(feature = "mlp")]
    Mlp(Network<mlp::Mlp>),
    /// A radial basis function network.
    #[cfg(feature = "rbf")]
    Rbf(Network<rbf::Rbf>),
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
            #[cfg(feature = "mlp")]
            Self::Mlp(_) => Learner::Mlp,
            #[cfg(feature = "rbf")]
            Self::Rbf(_) => Learner::Rbf,
        }
    }

    /// Its rules, unless it is a network.
    pub fn rules(&self) -> Option<&RuleBase> {
        match self {
            Self::Rules(rules) => Some(rules),
            #[cfg(any(feature = "mlp", feature = "rbf"))]
            _ => None,
        }
    }

    /// The numbers that were learned.
    pub fn parameter_count(&self) -> usize {
        match self {
            Self::Rules(base) => {
                // A straight-sided set takes its feet from its neighbours.
                let inputs = base.input_variables().iter().flat_map(|input| &input.sets);
                let numbers = inputs.map(|set| {
                    if set.shape == infgmn::Shape::Gaussian {
                        2
                    } else {
                        1
                    }
                });
                let weights = base
                    .rules()
                    .iter()
                    .filter(|rule| rule.log_weight != 0.0)
                    .count();
                numbers.sum::<usize>() + base.output_variables()[0].sets.len() + weights
            }
            #[cfg(feature = "mlp")]
            Self::Mlp(mlp) => mlp.network.parameter_count(),
            #[cfg(feature = "rbf")]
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
            #[cfg(feature = "mlp")]
            Self::Mlp(mlp) => (Arc::new(mlp.clone()), mlp.ranges.clone()),
            #[cfg(feature = "rbf")]
            Self::Rbf(rbf) => (Arc::new(rbf.clone()), rbf.ranges.clone()),
        };
        Fitted { regressor, ranges }
    }
}
