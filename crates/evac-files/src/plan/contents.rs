//! What a plan holds, and the options for reading one.

use std::collections::BTreeMap;

use geo::{Coord, Line, LineString, MultiPolygon};
use serde::{Deserialize, Serialize};

use crate::error::at;
use crate::wkt::Shapes;
use crate::{Error, Result, Unit, geometry};

/// What the shapes on a DXF layer mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Closed outlines of the floor.
    #[serde(alias = "walkable")]
    WalkableArea,
    /// Closed outlines are cut out of the floor, and open lines are thin walls.
    Obstacles,
    /// Each closed outline is an exit.
    Exits,
    /// Each closed outline is an area where people start.
    #[serde(alias = "groups")]
    Distributions,
    /// Text such as `number=20`, placed inside a distribution.
    Parameters,
    /// Walls and columns. Without an outline of the floor, the building is what they enclose;
    /// with one, they are obstacles.
    Walls,
    /// As walls: they close the gaps that are left for them.
    Windows,
    /// Door symbols, which are in nobody's way. Their swings show where the doorways are.
    Doors,
    /// Texts that name the rooms in which they stand.
    Rooms,
    /// Nothing, whatever the layer's name suggests.
    Ignore,
}

impl std::fmt::Display for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl std::str::FromStr for Role {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

/// A layer of a drawing, and the role that is proposed for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerSummary {
    /// As the drawing spells it.
    pub name: String,
    /// How many entities other than texts it holds, counting those of a block once.
    pub shapes: usize,
    /// How many texts it holds.
    pub texts: usize,
    /// None if nothing shows what it is for.
    pub role: Option<Role>,
    /// Whether the role holds only if [`PlanOptions::layers`] gives it.
    pub needs_listing: bool,
    /// What the proposal rests on, in a few words.
    pub reason: &'static str,
}

/// How to read a plan. The default trusts the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlanOptions {
    /// The plan's unit. It overrides what a DXF declares; WKT is otherwise in metres.
    pub units: Option<Unit>,
    /// Roles for DXF layers, by their whole name in any letter case. A layer that gets a role
    /// here is read even if it is frozen or switched off.
    pub layers: BTreeMap<String, Role>,
}

/// One floor, in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Where people can stand. Outlines run anticlockwise and holes clockwise.
    pub walkable: MultiPolygon,
    /// Walls without thickness.
    pub thin_walls: Vec<LineString>,
    /// The exits of a drawing, in drawing order.
    pub exits: Vec<DrawnExit>,
    /// The start areas of a drawing, in drawing order.
    pub groups: Vec<DrawnGroup>,
    /// The rooms of a drawing, in order of name.
    pub rooms: Vec<Room>,
    /// The doorways between those rooms, in order of name.
    pub doors: Vec<DrawnDoor>,
    /// What was skipped or assumed. Show these to the user.
    pub notes: Vec<Note>,
}

/// An exit found in a drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnExit {
    /// Unique within the plan.
    pub name: String,
    /// Whoever enters it is out.
    pub area: MultiPolygon,
    /// The door from post to post, if it was found in the walls. `area` is then the step outside.
    pub line: Option<Line>,
}

/// A space that walls and doorways enclose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// Unique within the plan: its text in the drawing, or else `corridor`, `hall` or `room`.
    pub name: String,
    /// Its floor without the doorways. Obstacles other than walls are not cut out.
    pub area: MultiPolygon,
    /// How many doors and exits it has.
    pub doors: usize,
    /// Whether it is long and narrow, with several doors.
    pub is_corridor: bool,
}

/// A doorway between two rooms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnDoor {
    /// Unique within the plan, after the room that it serves.
    pub name: String,
    /// From post to post.
    pub line: Line,
}

/// A start area found in a drawing, with the parameters written inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnGroup {
    /// Unique within the plan.
    pub name: String,
    /// Where the people start.
    pub area: MultiPolygon,
    /// How many people.
    pub count: Option<usize>,
    /// Body radius, in metres whatever the drawing's unit.
    pub radius: Option<f64>,
    /// Free walking speed, in m/s.
    pub desired_speed: Option<f64>,
}

/// Something that the reader skipped or assumed.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// A sentence for the user, which includes the place.
    pub message: String,
    /// The point that it concerns, in metres.
    pub place: Option<Coord>,
}

impl Note {
    pub(super) fn at(place: Coord, message: impl std::fmt::Display) -> Self {
        Self {
            message: format!("{message} at {}", at(place)),
            place: Some(place),
        }
    }

    pub(super) fn thin_wall(wall: &LineString) -> Self {
        Self::at(
            wall[0],
            "an outline doubles back on itself, which is read as a thin wall,",
        )
    }
}

impl Plan {
    /// A floor with nothing on it.
    pub fn new(walkable: MultiPolygon) -> Self {
        Self {
            walkable,
            thin_walls: Vec::new(),
            exits: Vec::new(),
            groups: Vec::new(),
            rooms: Vec::new(),
            doors: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Cuts the areas out of the floor and adds the lines as thin walls.
    ///
    /// Each call goes over the whole floor, so gather many obstacles into one: the polygons of
    /// `obstacles.areas` may overlap. It fails only past the [`limits`](crate::limits), or if no floor is left.
    pub fn add_obstacles(&mut self, obstacles: Shapes) -> Result<()> {
        if !obstacles.areas.0.is_empty() {
            let left = geometry::difference(&self.walkable.0, &obstacles.areas.0)?;
            if left.0.is_empty() {
                return Err(Error::WrongShape {
                    expected: "some free floor",
                    found: "obstacles that cover all of it",
                });
            }
            self.walkable = left;
        }
        self.thin_walls.extend(obstacles.lines);
        Ok(())
    }
}
