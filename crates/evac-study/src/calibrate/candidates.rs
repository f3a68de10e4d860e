//! From the optimiser's points, in the unit cube, to laws.

use std::collections::BTreeMap;
use std::sync::Arc;

use evac::LearnedModel;
use evac_scenario::{Override, Scenario};
use sfm_core::ForceModel;
use toml::{Table, Value};

use super::Error;

/// A rule's conclusion may be scaled by up to this factor either way.
const RULE_FACTOR: f64 = 1.6;

/// What a calibration gives.
#[derive(Clone, Debug)]
pub enum Fitted {
    /// A `[model]` table as TOML, for `evac run --model` or a scenario file.
    Parameters(String),
    /// The rules with their new conclusions.
    Rules(Box<LearnedModel>),
}

pub(super) struct Candidate {
    pub fitted: Fitted,
    overrides: Vec<Override>,
    model: Option<Arc<dyn ForceModel>>,
}

impl Candidate {
    pub fn apply(&self, scenario: &Scenario) -> Result<Scenario, Error> {
        Ok(match &self.model {
            Some(model) => scenario.with_model(model.clone(), "rules"),
            None => scenario.with_overrides(&self.overrides)?,
        })
    }
}

pub(super) enum Space<'a> {
    Parameters {
        keys: Value,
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
        keys: &Table,
        ranges: &'a BTreeMap<String, [f64; 2]>,
    ) -> Result<Self, String> {
        let mut keys = Value::Table(keys.clone());
        let coordinate = |(name, &[least, most]): (&String, &[f64; 2])| {
            let value = entry(&mut keys, name).and_then(|value| {
                value
                    .as_float()
                    .or(value.as_integer().map(|integer| integer as f64))
            });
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
            keys,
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
            Self::Parameters { keys, ranges, .. } => {
                let mut keys = keys.clone();
                for ((name, &[least, most]), at) in ranges.iter().zip(point) {
                    let value = if least > 0.0 {
                        least * (most / least).powf(at)
                    } else {
                        least + (most - least) * at
                    };
                    if let Some(entry) = entry(&mut keys, name) {
                        *entry = format!("{value:.3e}").parse().unwrap_or(value).into();
                    }
                }
                let lines = keys
                    .as_table()
                    .into_iter()
                    .flatten()
                    .map(|(name, value)| format!("{name} = {value}\n"));
                let text = format!(
                    "# Written by `evac calibrate`.\n[model]\n{}",
                    lines.collect::<String>()
                );
                // A target may set the other keys for itself.
                let mut overrides = Override::from_toml(&text, "the fitted law")?;
                overrides.retain(|change| {
                    ranges.keys().any(|name| {
                        format!("model.{name}.").starts_with(&format!("{}.", change.key()))
                    })
                });
                Ok(Candidate {
                    overrides,
                    fitted: Fitted::Parameters(text),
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
                    // Friction, drive and swerve are the same in both directions.
                    if part.iter().zip(part.iter().rev()).all(|(low, high)| {
                        (low.value + high.value).abs() <= 1e-6 * high.value.abs()
                    }) {
                        (0..part.len() / 2)
                            .for_each(|index| values[index] = -values[part.len() - 1 - index]);
                    }
                    first += part.len();
                }
                let rules = model.with_consequents(&values)?;
                Ok(Candidate {
                    model: Some(rules.force_model()?),
                    fitted: Fitted::Rules(Box::new(rules)),
                    overrides: Vec::new(),
                })
            }
        }
    }
}

/// A penalty that leads the search back into the cube, outside which candidates are all alike.
pub(super) fn excess(point: &[f64]) -> f64 {
    10.0 * point
        .iter()
        .map(|coordinate| (coordinate - coordinate.clamp(0.0, 1.0)).powi(2))
        .sum::<f64>()
}

/// The value at a dotted path such as `desired_speed.normal.0`.
fn entry<'a>(keys: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.')
        .try_fold(keys, |node, part| match part.parse::<usize>() {
            Ok(index) => node.get_mut(index),
            Err(_) => node.get_mut(part),
        })
}
