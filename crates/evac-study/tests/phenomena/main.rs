//! The crowd phenomena, the simulator's features that they rest on, and sweeps.

mod features;
mod seven;
mod sweeps;

use evac_scenario::{Override, Scenario};

const SMALL_ROOM: &str = r#"
    floor.funnel_room = { size = [6, 6], door_width = 1.2 }
    groups = [{ count = 30, area = "POLYGON ((0 0, 6 0, 6 6, 0 6, 0 0))" }]
    model.preset = "helbing2000"
"#;

fn scenario(text: &str, changes: &[&str]) -> Scenario {
    Scenario::from_toml(text, &overrides(changes)).unwrap()
}

fn overrides(changes: &[&str]) -> Vec<Override> {
    changes
        .iter()
        .map(|change| change.parse().unwrap())
        .collect()
}
