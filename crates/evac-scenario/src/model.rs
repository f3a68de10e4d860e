//! The `[model]` table, laid over a preset.

use sfm_core::{LookAhead, Parameters, Settings, SocialForce};

use crate::error::{Error, within};
use crate::file::{Distribution, ModelKeys, ScenarioKeys, deserialize};

/// Each preset's name and its `[model]` table as TOML. The first is the default.
pub const PRESETS: [(&str, &str); 3] = [
    ("design", include_str!("../presets/design.toml")),
    ("measured", include_str!("../presets/measured.toml")),
    ("helbing2000", include_str!("../presets/helbing2000.toml")),
];

/// The symbols of the published equations.
const SYMBOLS: [(&str, &str); 5] = [
    ("A", "strength"),
    ("B", "range"),
    ("k", "stiffness"),
    ("kappa", "friction"),
    ("tau", "relaxation_time"),
];

/// In N/m, after Helbing, Farkas and Vicsek (2000).
const INJURY_PRESSURE: f64 = 1600.0;

#[derive(serde::Deserialize)]
struct Preset {
    model: toml::Table,
}

#[derive(Debug)]
pub(crate) struct Model {
    pub preset: &'static str,
    /// Every key in force.
    pub keys: toml::Table,
    /// The keys in which the scenario departs from the preset, as `key = value`.
    pub changes: Vec<String>,
    pub law: SocialForce,
    pub settings: Settings,
    pub injury_pressure: Option<f64>,
    /// The most that passes an opening, in people per second and metre of effective width.
    pub specific_flow: Option<f64>,
    /// The pressure at which people who walk stop pushing on, in N/m; infinite if they never do.
    pub push_limit: f64,
    pub desired_speed: Distribution,
    pub radius: Distribution,
    pub mass: Distribution,
}

impl Model {
    pub fn new(scenario: &ScenarioKeys) -> Result<Self, Error> {
        let asked = scenario
            .model
            .get("preset")
            .map_or(PRESETS[0].0.to_owned(), |name| {
                name.as_str()
                    .map_or_else(|| name.to_string(), str::to_owned)
            });
        let (preset, text) = PRESETS
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(asked.trim()))
            .ok_or_else(|| {
                Error::unknown(
                    "model.preset",
                    "preset",
                    &asked,
                    PRESETS.map(|(name, _)| name),
                )
            })?;
        let Preset { model: mut table } = toml::from_str(text).map_err(|cause| Error::Syntax {
            origin: preset.to_owned(),
            cause: Box::new(cause),
        })?;
        let mut changes = Vec::new();
        for (key, value) in scenario.model.iter().filter(|(key, _)| *key != "preset") {
            let name = SYMBOLS
                .iter()
                .find(|(symbol, _)| symbol == key)
                .map_or(key.as_str(), |(_, name)| name);
            if name != key && scenario.model.contains_key(name) {
                return Err(Error::invalid(
                    format!("model.{key}"),
                    format!("is another name for `{name}`; give only one"),
                ));
            }
            let is_default = name == "contact" && value.as_bool() == Some(true);
            if table.insert(name.to_owned(), value.clone()).as_ref() != Some(value) && !is_default {
                changes.push(format!("{name} = {value}"));
            }
        }
        table.insert("preset".to_owned(), preset.into());
        let keys: ModelKeys = deserialize("model", table.clone().into())?;

        let settings = Settings {
            time_step: scenario.run.time_step.unwrap_or(keys.time_step),
            noise: keys.noise,
            seed: 0,
        };
        settings
            .check()
            .map_err(|error| name_key(error, scenario))?;
        let injury_pressure = keys
            .injury_pressure
            .or(keys.injuries.then_some(INJURY_PRESSURE));
        Ok(Self {
            preset,
            keys: table,
            changes,
            law: SocialForce::new(parameters(&keys)?).map_err(|error| name_key(error, scenario))?,
            settings,
            injury_pressure: injury_pressure
                .map(|limit| within("model.injury_pressure", limit, 1.0..=1e9))
                .transpose()?,
            specific_flow: (keys.specific_flow)
                .map(|flow| within("model.specific_flow", flow, 0.1..=f64::INFINITY))
                .transpose()?
                .filter(|flow| flow.is_finite()),
            push_limit: within(
                "model.push_limit",
                keys.push_limit.unwrap_or(f64::INFINITY),
                1.0..=f64::INFINITY,
            )?,
            desired_speed: keys.desired_speed,
            radius: keys.radius,
            mass: keys.mass,
        })
    }
}

impl Model {
    /// Whether people look ahead, and so also turn sideways, give way and take turns.
    pub fn is_considerate(&self) -> bool {
        self.law.parameters().look_ahead.is_some()
    }
}

fn parameters(keys: &ModelKeys) -> Result<Parameters, Error> {
    let look_ahead = match [
        keys.sight,
        keys.focus,
        keys.tolerance,
        keys.sharpness,
        keys.creep,
        keys.evasion,
    ] {
        [
            Some(sight),
            Some(focus),
            Some(tolerance),
            Some(sharpness),
            Some(creep),
            Some(evasion),
        ] => Some(LookAhead {
            sight,
            focus,
            tolerance,
            sharpness,
            creep,
            evasion,
        }),
        [None, None, None, None, None, None] => None,
        _ => {
            return Err(Error::invalid(
                "model",
                "this preset does not look ahead, so give all or none of sight, focus, tolerance, sharpness, creep and evasion",
            ));
        }
    };
    let parameters = Parameters {
        strength: keys.strength,
        range: keys.range,
        wall_strength: keys.wall_strength.unwrap_or(keys.strength),
        wall_range: keys.wall_range.unwrap_or(keys.range),
        stiffness: keys.stiffness,
        friction: keys.friction,
        relaxation_time: keys.relaxation_time,
        look_ahead,
    };
    Ok(if keys.contact == Some(false) {
        parameters.without_contact()
    } else {
        parameters
    })
}

fn name_key(error: sfm_core::Error, scenario: &ScenarioKeys) -> Error {
    match error {
        sfm_core::Error::OutOfRange {
            name: "time_step", ..
        } if scenario.run.time_step.is_some() => Error::invalid("run.time_step", error),
        sfm_core::Error::OutOfRange { name, .. } => Error::invalid(format!("model.{name}"), error),
        other => other.into(),
    }
}
