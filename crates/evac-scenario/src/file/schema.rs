//! Every key of the scenario file. docs/scenarios.md explains them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use evac_files::Unit;
use evac_files::plan::Role;
use serde::Deserialize;

use super::Distribution;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScenarioKeys {
    pub version: Option<u32>,
    pub name: Option<String>,
    pub floor: FloorKeys,
    #[serde(default)]
    pub exits: Vec<ExitKeys>,
    #[serde(default)]
    pub doors: Vec<DoorKeys>,
    #[serde(default)]
    pub groups: Vec<GroupKeys>,
    #[serde(default)]
    pub populations: BTreeMap<String, PopulationKeys>,
    #[serde(default)]
    pub lines: Vec<LineKeys>,
    #[serde(default)]
    pub zones: Vec<ZoneKeys>,
    /// Read once it is laid over the preset.
    #[serde(default)]
    pub model: toml::Table,
    #[serde(default)]
    pub run: RunKeys,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FloorKeys {
    pub file: Option<PathBuf>,
    pub wkt: Option<String>,
    pub funnel_room: Option<FunnelRoomKeys>,
    pub units: Option<Unit>,
    #[serde(default)]
    pub layers: BTreeMap<String, Role>,
    #[serde(default)]
    pub obstacles: Vec<String>,
    #[serde(default)]
    pub columns: Vec<ColumnKeys>,
    pub periodic: Option<Periodic>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Periodic {
    X,
    Y,
    Xy,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FunnelRoomKeys {
    pub size: [f64; 2],
    pub door_width: f64,
    #[serde(default)]
    pub angle: f64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ColumnKeys {
    #[serde(alias = "center")]
    pub centre: [f64; 2],
    pub radius: f64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExitKeys {
    pub name: Option<String>,
    pub area: Option<String>,
    pub line: Option<String>,
    #[serde(default)]
    pub closed: bool,
    pub opens_at: Option<f64>,
    pub closes_at: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DoorKeys {
    pub name: Option<String>,
    pub line: String,
    #[serde(default)]
    pub closed: bool,
    pub opens_at: Option<f64>,
    pub closes_at: Option<f64>,
    pub max_flow: Option<f64>,
    pub one_way: Option<[f64; 2]>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroupKeys {
    pub name: Option<String>,
    pub count: Option<usize>,
    pub density: Option<f64>,
    pub area: Option<String>,
    pub positions: Option<Vec<Vec<f64>>>,
    pub rate: Option<f64>,
    pub population: Option<Mix>,
    pub desired_speed: Option<Distribution>,
    pub radius: Option<Distribution>,
    pub mass: Option<Distribution>,
    pub premovement: Option<Distribution>,
    pub sideways: Option<bool>,
    pub exit: Option<Mix>,
    pub exit_choice: Option<ExitChoice>,
    #[serde(default)]
    pub waypoints: Vec<WaypointKeys>,
    pub direction: Option<[f64; 2]>,
    pub visibility: Option<f64>,
    pub herding: Option<f64>,
    pub herding_radius: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a name, or shares such as { adults = 0.8, elderly = 0.2 }"
)]
pub(crate) enum Mix {
    One(String),
    Shares(BTreeMap<String, f64>),
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a point such as [3, 4] or a WKT polygon"
)]
pub(crate) enum WaypointKeys {
    Point([f64; 2]),
    Area(String),
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ExitChoice {
    #[default]
    Quickest,
    Nearest,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PopulationKeys {
    pub desired_speed: Option<Distribution>,
    pub radius: Option<Distribution>,
    pub mass: Option<Distribution>,
    pub premovement: Option<Distribution>,
    pub sideways: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LineKeys {
    pub name: String,
    pub line: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ZoneKeys {
    pub name: Option<String>,
    pub area: String,
    pub speed_factor: Option<f64>,
    pub uphill: Option<[f64; 2]>,
    pub up: Option<f64>,
    pub down: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModelKeys {
    #[serde(rename = "preset")]
    _preset: String,
    pub contact: Option<bool>,
    pub strength: f64,
    pub range: f64,
    pub wall_strength: Option<f64>,
    pub wall_range: Option<f64>,
    pub stiffness: f64,
    pub friction: f64,
    pub relaxation_time: f64,
    pub sight: Option<f64>,
    pub focus: Option<f64>,
    pub tolerance: Option<f64>,
    pub sharpness: Option<f64>,
    pub creep: Option<f64>,
    pub evasion: Option<f64>,
    pub specific_flow: Option<f64>,
    pub push_limit: Option<f64>,
    pub noise: f64,
    #[serde(default)]
    pub injuries: bool,
    pub injury_pressure: Option<f64>,
    pub time_step: f64,
    pub desired_speed: Distribution,
    pub radius: Distribution,
    pub mass: Distribution,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunKeys {
    pub seed: Option<u64>,
    pub max_time: Option<f64>,
    pub time_step: Option<f64>,
}
