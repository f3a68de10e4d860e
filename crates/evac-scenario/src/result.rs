use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What one run gave. Times are in s, and `people = evacuated + injured + inside`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    /// Repeats the run.
    pub seed: u64,
    /// Everybody in the scenario.
    pub people: usize,
    /// Those who got out.
    pub evacuated: usize,
    /// Those whom pressure turned into obstacles.
    pub injured: usize,
    /// The rest, including any whom a source has not let in yet.
    pub inside: usize,
    /// Why the run ended.
    pub ending: Ending,
    /// When the last person left; none if anybody remains, injured or not.
    pub evacuation_time: Option<f64>,
    /// When the run ended.
    pub simulated_time: f64,
    /// When each person left, ascending.
    pub exit_times: Vec<f64>,
    /// How many left by each exit.
    pub exits: BTreeMap<String, usize>,
    /// When they did, ascending.
    pub times_by_exit: BTreeMap<String, Vec<f64>>,
    /// What each counting line saw.
    pub lines: BTreeMap<String, LineResult>,
    /// What each door that the scenario names saw.
    #[serde(default)]
    pub doors: BTreeMap<String, LineResult>,
    /// The busiest of the other doorways and narrow places, by where their middle is.
    #[serde(default)]
    pub openings: BTreeMap<String, OpeningResult>,
    /// By exit, the flow per second that the hand calculation gives its door, or the doors that
    /// everybody came through if those are narrower.
    #[serde(default)]
    pub hand_flow_by_exit: BTreeMap<String, f64>,
    /// When the last person left each floor, if the scenario lists floors.
    #[serde(default)]
    pub floors: BTreeMap<String, Clearance>,
    /// The use of each stair.
    #[serde(default)]
    pub stairs: BTreeMap<String, StairResult>,
    /// When the last of each group was out.
    #[serde(default)]
    pub groups: BTreeMap<String, Clearance>,
    /// What happened in each zone that has a name or becomes blocked.
    #[serde(default)]
    pub zones: BTreeMap<String, ZoneResult>,
    /// The highest pressure on anybody, sampled ten times a second, in N/m.
    pub peak_pressure: f64,
    /// How often the engine had to stop a centre at a wall.
    pub wall_stops: u64,
    /// The share of a learned law's calls outside the range that it was trained on.
    pub out_of_range: f64,
    /// Everybody on the floor at the end, the injured too, by id. A result saved by 0.1.0 lists
    /// only the first hundred, and none of the injured.
    pub remaining: Vec<Remaining>,
}

impl RunResult {
    /// Everybody who did not get out, injured or not.
    pub fn left_inside(&self) -> usize {
        self.inside + self.injured
    }

    /// The time until this share of the people, such as 0.9, is out; none if it never is.
    pub fn time_until(&self, share: f64) -> Option<f64> {
        let count = (share * self.people as f64 - 1e-9).ceil() as usize;
        self.exit_times.get(count.saturating_sub(1)).copied()
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The floor is empty.
    EveryoneOut,
    /// Only injured people are left.
    InjuredLeft,
    /// Nobody got any nearer to an exit for a minute.
    Stuck,
    /// The scenario's `max_time` was reached.
    TimeLimit,
}

/// The crossings of a counting line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineResult {
    /// Each person's first crossing, ascending, in s.
    pub times: Vec<f64>,
    /// (count − 1) / (last − first), per second; none without two crossings.
    pub flow: Option<f64>,
    /// The flow that the hand calculation gives, for a line that runs from wall to wall.
    #[serde(default)]
    pub hand_flow: Option<f64>,
}

/// The use of an opening that was found in the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpeningResult {
    /// Its ends, in m.
    pub line: [[f64; 2]; 2],
    /// How many passed.
    pub people: usize,
    /// When the last did, in s.
    pub last: f64,
    /// (people − 1) / (last − first), per second.
    pub flow: f64,
    /// The flow that the hand calculation gives.
    pub hand_flow: f64,
}

/// When a floor or a group was cleared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clearance {
    /// In s: 0 if it never held anybody, and none if somebody remains.
    pub cleared: Option<f64>,
}

/// The use of a stair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StairResult {
    /// How many entered it.
    pub people: usize,
    /// As [`Clearance::cleared`].
    pub cleared: Option<f64>,
    /// What the hand calculation lets down it, per second.
    pub hand_flow: f64,
}

/// What happened in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoneResult {
    /// As [`Clearance::cleared`].
    pub cleared: Option<f64>,
    /// How many were in it when it was blocked, or later.
    pub exposed: usize,
}

/// Someone who did not get out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remaining {
    /// As in the trajectories.
    pub id: u64,
    /// The name of their group.
    pub group: String,
    /// Where they were at the end, in their floor's own coordinates.
    pub position: [f64; 2],
    /// If there are several floors. A run may end with a million inside, so it is boxed.
    #[serde(flatten)]
    pub level: Option<Box<Level>>,
    /// Whether closed doors or blocked zones had left them no way out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_off: bool,
    /// Whether pressure injured them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub injured: bool,
}

/// Where in a building somebody is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The name of their floor; on a stair, of the floor above.
    pub floor: String,
    /// The name of their stair, if they are on one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stair: Option<String>,
}
