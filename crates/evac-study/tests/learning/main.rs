//! Training force laws and comparing them with their teacher.

mod comparing;
mod editing;
mod safety;
mod training;

use std::sync::LazyLock;

use evac::LearnedModel;
use evac_scenario::{Override, Scenario};
use evac_study::compare::{Comparison, compare};
use evac_study::train::{Trained, Training, train};

/// A room with one door of 1 m, small enough to run many times.
const ROOM: &str = r#"
[floor]
wkt = "POLYGON ((0 0, 8 0, 8 3.5, 8.2 3.5, 8.2 0, 11 0, 11 8, 8.2 8, 8.2 4.5, 8 4.5, 8 8, 0 8, 0 0))"
[[exits]]
name = "outside"
area = "POLYGON ((9 0, 11 0, 11 8, 9 8, 9 0))"
[[groups]]
count = 60
area = "POLYGON ((0 0, 8 0, 8 8, 0 8, 0 0))"
desired_speed = 1.5
radius = { uniform = [0.22, 0.3] }
[model]
preset = "helbing2000"
[run]
max_time = 120
"#;

static RULES: LazyLock<Trained> = LazyLock::new(|| learn(&room(&[]), Training::default()));

fn room(changes: &[(&str, &str)]) -> Scenario {
    let overrides: Vec<Override> = changes
        .iter()
        .map(|(key, value)| Override::new(*key, *value))
        .collect();
    Scenario::from_toml(ROOM, &overrides).unwrap()
}

fn learn(scenario: &Scenario, training: Training) -> Trained {
    train(scenario, &training, |_, _| {}).unwrap()
}

fn judge(scenario: &Scenario, model: &LearnedModel, runs: u64) -> Comparison {
    compare(
        scenario,
        &[("model".into(), model.clone())],
        runs,
        |_, _| {},
    )
    .unwrap()
}

#[track_caller]
fn assert_within(share: f64, scenario: &Scenario, model: &LearnedModel) -> Comparison {
    let comparison = judge(scenario, model, 24);
    assert!(
        comparison.models[0]
            .error
            .is_some_and(|error| error.mean.abs() < share),
        "{:?}",
        comparison.rows()
    );
    comparison
}
