//! What assets/player.js reads: the replays, what lies behind them, and the scenes to choose from.

use std::io;

use evac_draw::Colour;
use evac_scenario::Scenario;
use geo::Rect;
use serde_json::{Value, json};

use super::replay::Replay;
use super::{maps, scenery};

pub(super) const SCRIPT: &str = concat!(
    include_str!("assets/tracks.js"),
    include_str!("assets/view.js"),
    include_str!("assets/pane.js"),
    include_str!("assets/gif.js"),
    include_str!("assets/player.js"),
);

#[derive(Default)]
pub(super) struct Player {
    replays: Vec<Value>,
    sceneries: Vec<Value>,
    origins: Vec<geo::Coord>,
    scenes: Vec<Value>,
}

impl Player {
    /// Adds the next pane.
    pub fn add_pane(&mut self, replay: &Replay, scenario: &Scenario) -> io::Result<()> {
        let origin = replay.origin.to_array().into();
        self.replays.push(replay.to_json(scenario)?);
        self.sceneries.push(scenery::to_json(scenario, origin));
        self.origins.push(origin);
        Ok(())
    }

    /// Adds a choice of panes, each with the part of its plan to show. The first is shown at first.
    pub fn add_scene(&mut self, label: &str, views: impl IntoIterator<Item = (usize, Rect)>) {
        let view = |(pane, view): (usize, Rect)| json!({ "pane": pane, "centre": <[f64; 2]>::from(view.center() - self.origins[pane]), "size": [view.width(), view.height()] });
        let views = Vec::from_iter(views.into_iter().map(view));
        self.scenes.push(json!({ "label": label, "views": views }));
    }

    /// For a script element. `top_pressure` ends the scale of pressures, in N/m.
    pub fn data(&self, top_pressure: f64) -> String {
        let shade = |shade| Colour::ramp(0.12 + 0.88 * f64::from(shade) / 23.0).to_string();
        let data = json!({
            "replays": self.replays,
            "sceneries": self.sceneries,
            "scenes": self.scenes,
            "ramp": Vec::from_iter((0..24).map(shade)),
            "topSpeed": maps::TOP_SPEED,
            "topPressure": top_pressure,
        });
        // Inside a script element only `<` can end the data early.
        data.to_string().replace('<', "\\u003c")
    }
}
