//! Learned laws in scenarios.

use evac::{LearnedModel, People};
use evac_scenario::{Error, Override, Scenario};

/// Stands for [`measured_rules`] where a model's file is named.
pub const MEASURED_RULES: &str = "measured-rules";

/// The rules that were learned from recordings of real people.
pub fn measured_rules() -> Result<LearnedModel, evac::Error> {
    LearnedModel::from_json(include_str!("../models/measured-rules.json"))
}

/// The scenario with the people that a law was fitted with, which is how that law holds: their
/// speeds and sizes, and the preset `measured`, which limits no flow. What the scenario sets itself stays.
pub fn with_people(scenario: &Scenario, people: Option<People>) -> Result<Scenario, Error> {
    let Some(People {
        desired_speed: [mean, sd],
        radius,
    }) = people
    else {
        return Ok(scenario.clone());
    };
    let own = scenario.spec().model.clone().unwrap_or_default();
    let defaults = [
        (
            own.preset.is_none(),
            Override::new("model.preset", "measured"),
        ),
        (
            own.desired_speed.is_none(),
            Override::new(
                "model.desired_speed",
                format!("{{ normal = [{mean:?}, {sd:?}] }}"),
            ),
        ),
        (
            own.radius.is_none(),
            Override::new("model.radius", format!("{radius:?}")),
        ),
    ];
    scenario.with_overrides(&Vec::from_iter(
        defaults
            .into_iter()
            .filter_map(|(is_unset, change)| is_unset.then_some(change)),
    ))
}
