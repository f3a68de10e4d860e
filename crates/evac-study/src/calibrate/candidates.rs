//! From the optimiser's points, in the unit cube, to laws.

use std::collections::BTreeMap;
use std::sync::Arc;

use evac::{LearnedModel, People};
use evac_scenario::Scenario;
use evac_scenario::spec::ModelSpec;
use serde_json::Value;
use sfm_core::ForceModel;

use super::Error;
use crate::law::with_people;

/// A rule's conclusion may be scaled by up to this factor either way.
const RULE_FACTOR: f64 = 1.6;

/// What a calibration gives.
#[derive(Clone, Debug)]
pub enum Calibrated {
    /// Every value of the model.
    Parameters(Box<ModelSpec>),
    /// The rules with their new conclusions.
    Rules(Box<LearnedModel>),
}

pub(crate) struct Candidate {
    pub law: Calibrated,
    /// The values that the search moves, by their place in a [`ModelSpec`].
    moved: Vec<(String, f64)>,
    model: Option<(Arc<dyn ForceModel>, Option<People>)>,
}

impl Candidate {
    pub fn apply(&self, scenario: &Scenario) -> Result<Scenario, Error> {
        Ok(match &self.model {
            Some((model, people)) => {
                with_people(scenario, *people)?.with_model(model.clone(), "rules")
            }
            None => {
                let model = with_values(scenario.model_spec(), &self.moved)?;
                scenario.edit(|spec| spec.model = Some(model))?
            }
        })
    }
}

pub(crate) enum Space<'a> {
    Parameters {
        model: &'a ModelSpec,
        ranges: &'a BTreeMap<String, [f64; 2]>,
        start: Vec<f64>,
    },
    Rules {
        model: &'a LearnedModel,
        start: Vec<f64>,
    },
}

impl<'a> Space<'a> {
    pub fn of_parameters(
        model: &'a ModelSpec,
        ranges: &'a BTreeMap<String, [f64; 2]>,
    ) -> Result<Self, String> {
        let values = serde_json::json!(model);
        let coordinate = |(name, &[least, most]): (&String, &[f64; 2])| {
            let value = values.pointer(&pointer(name)).and_then(Value::as_f64);
            let value = value.ok_or_else(|| {
                format!("parameters.{name}: the first scenario's [model] has no such number")
            })?;
            if !(least < most && (most - least).is_finite()) {
                return Err(format!(
                    "parameters.{name}: expected [least, most], and found [{least}, {most}]"
                ));
            }
            let value = value.clamp(least, most);
            Ok(if least > 0.0 {
                (value / least).ln() / (most / least).ln()
            } else {
                (value - least) / (most - least)
            })
        };
        let start = ranges.iter().map(coordinate).collect::<Result<_, _>>()?;
        Ok(Self::Parameters {
            model,
            ranges,
            start,
        })
    }

    pub fn of_rules(model: &'a LearnedModel) -> Result<Self, Error> {
        Ok(Self::Rules {
            model,
            start: vec![0.5; model.consequents()?.len()],
        })
    }

    pub fn start(&self) -> Vec<f64> {
        let (Self::Parameters { start, .. } | Self::Rules { start, .. }) = self;
        start.clone()
    }

    pub fn candidate(&self, point: &[f64]) -> Result<Candidate, Error> {
        let point = point.iter().map(|coordinate| coordinate.clamp(0.0, 1.0));
        match self {
            Self::Parameters { model, ranges, .. } => {
                let moved = Vec::from_iter(ranges.iter().zip(point).map(
                    |((name, &[least, most]), at)| {
                        let value = if least > 0.0 {
                            least * (most / least).powf(at)
                        } else {
                            least + (most - least) * at
                        };
                        (
                            pointer(name),
                            format!("{value:.3e}").parse().unwrap_or(value),
                        )
                    },
                ));
                Ok(Candidate {
                    law: Calibrated::Parameters(Box::new(with_values(model, &moved)?)),
                    moved,
                    model: None,
                })
            }
            Self::Rules { model, .. } => {
                let before = model.consequents()?;
                let mut values: Vec<f64> = before
                    .iter()
                    .zip(point)
                    .map(|(set, at)| set.value * RULE_FACTOR.powf(2.0 * at - 1.0))
                    .collect();
                // Each part's words keep their order, so "strong" stays above "weak".
                let mut first = 0;
                for part in before.chunk_by(|a, b| a.part == b.part) {
                    let values = &mut values[first..first + part.len()];
                    values.sort_by(f64::total_cmp);
                    first += part.len();
                }
                let rules = model.with_consequents(&values)?;
                Ok(Candidate {
                    model: Some((rules.force_model()?, rules.people())),
                    law: Calibrated::Rules(Box::new(rules)),
                    moved: Vec::new(),
                })
            }
        }
    }
}

/// A dotted path such as `desired_speed.normal.0`, as a JSON pointer.
fn pointer(path: &str) -> String {
    format!("/{}", path.replace('.', "/"))
}

fn with_values(model: &ModelSpec, moved: &[(String, f64)]) -> Result<ModelSpec, Error> {
    // JSON has no infinity, and the largest number means the same.
    let finite = |limit: Option<f64>| limit.map(|limit| limit.min(f64::MAX));
    let mut model = model.clone();
    (model.specific_flow, model.push_limit) =
        (finite(model.specific_flow), finite(model.push_limit));
    let mut values = serde_json::json!(model);
    for (place, value) in moved {
        values
            .pointer_mut(place)
            .into_iter()
            .for_each(|entry| *entry = (*value).into());
    }
    serde_json::from_value(values).map_err(|cause| Error::File {
        path: "[parameters]".into(),
        cause: cause.to_string(),
    })
}
