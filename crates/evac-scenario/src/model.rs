//! A [`ModelSpec`] laid over its preset.

use std::sync::Arc;

use sfm_core::{Law, LookAhead, Parameters, Settings, SocialForce};

use crate::error::{Error, within};
use crate::file::{from_value, parse, to_table};
use crate::spec::{ModelSpec, ScenarioSpec};

/// Each preset's name and its `[model]` table as TOML. The first is the default.
pub const PRESETS: [(&str, &str); 3] = [
    ("design", include_str!("../presets/design.toml")),
    ("measured", include_str!("../presets/measured.toml")),
    ("helbing2000", include_str!("../presets/helbing2000.toml")),
];

/// In N/m, after Helbing, Farkas and Vicsek (2000).
const INJURY_PRESSURE: f64 = 1600.0;

#[derive(Debug)]
pub(crate) struct Model {
    pub preset: &'static str,
    /// Every value in force.
    pub spec: ModelSpec,
    /// The values in which the scenario departs from the preset, as `key = value`.
    pub changes: Vec<String>,
    pub law: Law,
    pub settings: Settings,
    pub injury_pressure: Option<f64>,
    /// The most that passes an opening, in people per second and metre of effective width.
    pub specific_flow: Option<f64>,
    /// The pressure at which people who walk stop pushing on, in N/m; infinite if they never do.
    pub push_limit: f64,
}

impl Model {
    pub fn new(scenario: &ScenarioSpec) -> Result<Self, Error> {
        let own = scenario.model.clone().unwrap_or_default();
        let asked = own.preset.as_deref().unwrap_or(PRESETS[0].0);
        let found = PRESETS
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(asked.trim()));
        let unknown = || {
            Error::unknown(
                "model.preset",
                "preset",
                asked,
                PRESETS.map(|(name, _)| name),
            )
        };
        let (preset, text) = found.ok_or_else(unknown)?;
        let mut table = to_table(&from_value::<ScenarioSpec>(parse(text, preset)?.into())?.model)?;
        let mut changes = Vec::new();
        for (key, value) in to_table(&own.preset(preset))? {
            let is_default = key == "preset" || (key == "contact" && value.as_bool() == Some(true));
            if table.insert(key.clone(), value.clone()).as_ref() != Some(&value) && !is_default {
                changes.push(format!("{key} = {value}"));
            }
        }
        let spec: ModelSpec = from_value(table.into())?;

        let time_step = scenario.run.as_ref().and_then(|run| run.time_step);
        let name_key = |error| match error {
            sfm_core::Error::OutOfRange {
                name: "time_step", ..
            } if time_step.is_some() => Error::invalid("run.time_step", error),
            sfm_core::Error::OutOfRange { name, .. } => {
                Error::invalid(format!("model.{name}"), error)
            }
            other => other.into(),
        };
        let settings = Settings {
            time_step: time_step.or(spec.time_step).unwrap_or_default(),
            noise: spec.noise.unwrap_or_default(),
            seed: 0,
        };
        settings.check().map_err(name_key)?;
        let forces = SocialForce::new(parameters(&spec)?).map_err(name_key)?;
        let checked = |name: &str, value: Option<f64>, range| {
            value
                .map(|value| within(format!("model.{name}"), value, range))
                .transpose()
        };
        let injury_pressure = spec
            .injury_pressure
            .or((spec.injuries == Some(true)).then_some(INJURY_PRESSURE));
        Ok(Self {
            preset,
            changes,
            law: Law::new(preset, Arc::new(forces)),
            settings,
            injury_pressure: checked("injury_pressure", injury_pressure, 1.0..=1e9)?,
            specific_flow: checked("specific_flow", spec.specific_flow, 0.1..=f64::INFINITY)?
                .filter(|&flow| flow < f64::MAX),
            push_limit: checked("push_limit", spec.push_limit, 1.0..=f64::INFINITY)?
                .unwrap_or(f64::INFINITY),
            spec,
        })
    }
}

fn parameters(spec: &ModelSpec) -> Result<Parameters, Error> {
    let ahead = [
        spec.sight,
        spec.focus,
        spec.tolerance,
        spec.sharpness,
        spec.creep,
        spec.evasion,
    ];
    let look_ahead = match Vec::from_iter(ahead.into_iter().flatten())[..] {
        [sight, focus, tolerance, sharpness, creep, evasion] => Some(LookAhead {
            sight,
            focus,
            tolerance,
            sharpness,
            creep,
            evasion,
        }),
        [] => None,
        _ => {
            let cause = "this preset does not look ahead, so give all or none of sight, focus, tolerance, sharpness, creep and evasion";
            return Err(Error::invalid("model", cause));
        }
    };
    // Every preset gives these.
    let [strength, range, stiffness, friction, relaxation_time] = [
        spec.strength,
        spec.range,
        spec.stiffness,
        spec.friction,
        spec.relaxation_time,
    ]
    .map(Option::unwrap_or_default);
    let parameters = Parameters {
        strength,
        range,
        wall_strength: spec.wall_strength.unwrap_or(strength),
        wall_range: spec.wall_range.unwrap_or(range),
        stiffness,
        friction,
        relaxation_time,
        look_ahead,
    };
    Ok(if spec.contact == Some(false) {
        parameters.without_contact()
    } else {
        parameters
    })
}
