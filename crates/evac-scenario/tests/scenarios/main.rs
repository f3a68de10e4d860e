//! Scenarios as users write them, run to the end.

mod bad_input;
mod buildings;
mod doors;
mod features;
mod floors;
mod hard_cases;
mod library;
mod listed;
mod random_plans;
mod reference;
mod waiting;
mod wayfinding;
mod zones;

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

/// A floor that is the union of rectangles.
fn floor(rooms: &[[f64; 4]]) -> String {
    let parts = Vec::from_iter(rooms.iter().map(|&room| rectangle(room).replace('\'', "")));
    format!("floor.wkt = 'GEOMETRYCOLLECTION ({})'\n", parts.join(", "))
}

fn line([x0, y0, x1, y1]: [f64; 4]) -> String {
    format!("'LINESTRING ({x0} {y0}, {x1} {y1})'")
}

/// An entry of `exits`, `doors` or `lines`, to which more keys can be appended.
fn lined(list: &str, name: &str, ends: [f64; 4]) -> String {
    format!("[[{list}]]\nname = '{name}'\nline = {}\n", line(ends))
}

fn exit_area(name: &str, area: [f64; 4]) -> String {
    format!("[[exits]]\nname = '{name}'\narea = {}\n", rectangle(area))
}

fn group(count: usize, area: [f64; 4]) -> String {
    format!("[[groups]]\ncount = {count}\narea = {}\n", rectangle(area))
}

/// The mean evacuation time of three seeds.
fn time(text: &str, overrides: &[&str]) -> f64 {
    mean(&scenario(text, overrides), 3, |run| run.evacuation_time)
}

#[track_caller]
fn assert_refused(text: &str, overrides: &[&str], parts: &[&str]) {
    let message = try_scenario(text, overrides)
        .and_then(|scenario| scenario.start(1).map(drop))
        .expect_err("was accepted")
        .to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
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
