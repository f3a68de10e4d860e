use std::collections::BTreeMap;
use std::path::PathBuf;

use evac_files::Unit;
use evac_files::plan::Role;
use serde::{Deserialize, Serialize};

use super::shape::Shape;

spec! {
    /// A floor. Give one of `file`, `wkt`, `funnel_room` and `like`.
    FloorSpec {
        /// Unique among the floors.
        name: String,
        /// Its height.
        elevation: f64,
        /// The name of a floor whose plan it has too, without the exits.
        like: String,
        /// When its people's premovement begins; at the start by default.
        alarm_at: f64,
        /// A `.wkt` or `.dxf` plan.
        file: PathBuf,
        /// The walkable area, with obstacles as holes.
        wkt: Shape,
        /// A room with one door, for studies.
        funnel_room: FunnelRoom,
        /// The plan's unit. Every other shape is in metres.
        units: Unit,
        /// The axes on which whoever leaves the plan comes back on the other side.
        periodic: Periodic,
        ; lists
        /// Roles for the layers of a drawing.
        layers: BTreeMap<String, Role>,
        /// Areas to cut out, and lines that are thin walls.
        obstacles: Vec<Shape>,
        /// Round obstacles.
        columns: Vec<ColumnSpec>,
    }
}

spec! {
    /// A stair, whose flights and landings are built behind its doors.
    StairSpec {
        /// Unique among the stairs.
        name: String,
        /// Of a flight, from wall to wall.
        width: f64,
        /// The height of a step; 0.175 by default.
        riser: f64,
        /// The depth of a step; 0.28 by default.
        tread: f64,
        /// Dog-leg by default.
        shape: StairShape,
        /// Whether it is closed throughout.
        closed: bool,
        /// Nobody enters it until then.
        opens_at: f64,
        /// Nobody enters it from then on. Those on it go on.
        closes_at: f64,
        ; exactly
        /// From one door to the next; by default as few as have at most 18 steps each.
        flights: u32,
        ; lists
        /// By the name of a floor, a line in that floor's outline.
        doors: BTreeMap<String, Shape>,
    }
}

/// How a stair's flights follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StairShape {
    /// Each turns back beside the last.
    #[default]
    #[serde(alias = "dogleg")]
    DogLeg,
    /// In one line.
    Straight,
}

/// Rooms of a drawing, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a room's name in quotes, or a list of such names"
)]
pub enum Rooms {
    /// One room.
    One(String),
    /// All of these together.
    Several(Vec<String>),
}

impl From<&str> for Rooms {
    fn from(name: &str) -> Self {
        Self::One(name.to_owned())
    }
}

/// The axes on which a floor wraps around.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is named after its axes")]
pub enum Periodic {
    X,
    Y,
    Xy,
}

/// A room from the origin whose east wall slopes to a door, with an exit named `door` outside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunnelRoom {
    /// Along x and y.
    pub size: [f64; 2],
    /// From post to post.
    pub door_width: f64,
    /// The slope of the east wall, in degrees.
    #[serde(default)]
    pub angle: f64,
}

/// A round obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnSpec {
    /// Its x and y.
    #[serde(alias = "center")]
    pub centre: [f64; 2],
    /// With 0 there is no column.
    pub radius: f64,
}

spec! {
    /// A way out. Give `line` or `area`, or neither to amend the drawing's exit of this name.
    ExitSpec {
        /// Unique among the exits.
        name: String,
        /// The name of its floor, if there are several.
        floor: String,
        /// A door from post to post, in the outline or across an opening.
        line: Shape,
        /// Whoever's centre enters it is out. At a door, it becomes that door.
        area: Shape,
        /// Whether it is closed throughout.
        closed: bool,
        /// It is closed until then.
        opens_at: f64,
        /// It is closed from then on.
        closes_at: f64,
    }
}

spec! {
    /// An opening inside the building. Without `line`, it amends the drawing's door of this name.
    DoorSpec {
        /// Unique among the doors.
        name: String,
        /// The name of its floor, if there are several.
        floor: String,
        /// From post to post.
        line: Shape,
        /// Whether it is wall throughout.
        closed: bool,
        /// It is wall until then.
        opens_at: f64,
        /// It is wall from then on.
        closes_at: f64,
        /// The most people that pass in a second.
        max_flow: f64,
        /// The only direction in which people take it.
        one_way: [f64; 2],
    }
}

spec! {
    /// A line that counts each person at their first crossing.
    LineSpec {
        /// Unique among the lines.
        name: String,
        /// The name of its floor, if there are several.
        floor: String,
        /// It is crossed in either direction.
        line: Shape,
    }
}

spec! {
    /// An area that is reported by its name, becomes blocked, or multiplies the desired speed. For
    /// that give `speed_factor`, or `uphill`, `up` and `down`.
    ZoneSpec {
        /// Makes results tell when it was cleared.
        name: String,
        /// The name of its floor, if there are several.
        floor: String,
        /// From then on nobody enters it, and those inside leave it.
        blocked_at: f64,
        /// When its factors begin to hold; at the start by default.
        starts_at: f64,
        /// Where zones overlap, the slowest counts.
        area: Shape,
        /// In place of `area`: rooms of the drawing.
        room: Rooms,
        /// The factor in every direction.
        speed_factor: f64,
        /// The direction of the slope.
        uphill: [f64; 2],
        /// The factor for those who head with it.
        up: f64,
        /// The factor for those who head against it.
        down: f64,
    }
}
