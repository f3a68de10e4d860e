//! Scenarios as users write them, run to the end.

mod bad_input;
mod features;
mod hard_cases;
mod random_plans;
mod reference;

use evac_scenario::{Override, RunResult, Scenario};

fn rectangle([x0, y0, x1, y1]: [f64; 4]) -> String {
    format!("'POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))'")
}

/// A room from the origin whose last half metre to the east is the exit `east`.
fn room(length: f64, width: f64) -> String {
    format!(
        "floor.wkt = {}\nexits = [{{ name = 'east', area = {} }}]\n",
        rectangle([0.0, 0.0, length, width]),
        rectangle([length - 0.5, 0.0, length, width])
    )
}

fn try_scenario(text: &str, overrides: &[&str]) -> Result<Scenario, evac_scenario::Error> {
    Scenario::from_toml(
        text,
        &overrides
            .iter()
            .map(|text| text.parse())
            .collect::<Result<Vec<Override>, _>>()?,
    )
}

fn scenario(text: &str, overrides: &[&str]) -> Scenario {
    try_scenario(text, overrides).unwrap_or_else(|error| panic!("{error}"))
}

fn run(text: &str, overrides: &[&str]) -> RunResult {
    scenario(text, overrides).run(1).unwrap()
}

fn mean(scenario: &Scenario, runs: u64, figure: impl Fn(&RunResult) -> Option<f64>) -> f64 {
    scenario
        .ensemble(1..=runs, |_| {})
        .unwrap()
        .statistics(figure)
        .expect("a run did not finish")
        .mean
}
