//! What was understood, in figures.

use evac_files::plan::{Plan, Room};
use evac_files::wkt::area_to_text;
use evac_scenario::{Floor, Layout, Schedule};
use geo::{Area, BooleanOps, BoundingRect, Centroid, InteriorPoint, MultiPolygon, Point};
use serde::Serialize;

/// What a scenario holds. Lengths are in m.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contents {
    /// Where people can stand, as WKT.
    pub walkable: String,
    /// Its size, in m².
    pub area: f64,
    /// Its south-west and north-east corners.
    pub bounds: [[f64; 2]; 2],
    /// The number of holes in it.
    pub obstacles: usize,
    /// The number of walls without thickness.
    pub thin_walls: usize,
    /// None if a fault kept them from being read, as with the groups.
    pub exits: Vec<PassageContents>,
    /// Those that the scenario or the drawing names.
    pub doors: Vec<PassageContents>,
    /// Those of a drawing.
    pub rooms: Vec<RoomContents>,
    /// Who starts where.
    pub groups: Vec<GroupContents>,
}

/// An exit or a door.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassageContents {
    /// What the scenario and `--set` call it.
    pub name: String,
    /// Its middle.
    pub centre: [f64; 2],
    /// In s: 0 if it is closed, none if it stays open.
    pub closes_at: Option<f64>,
    /// In s; none if no time is given.
    pub opens_at: Option<f64>,
    /// The same in words; empty if it is open throughout.
    #[serde(skip)]
    pub schedule: String,
}

/// A room of a drawing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoomContents {
    /// What a group or a zone calls it by.
    pub name: String,
    /// Its size, in m².
    pub area: f64,
    /// A point well inside it.
    pub centre: [f64; 2],
    /// The number of its doors and exits.
    pub doors: usize,
}

impl RoomContents {
    /// The rooms of a plan.
    pub fn of(plan: &Plan) -> Vec<Self> {
        let contents = |room: &Room| Self {
            name: room.name.clone(),
            area: room.area.unsigned_area(),
            centre: room.area.interior_point().map_or([0.0; 2], Into::into),
            doors: room.doors,
        };
        plan.rooms.iter().map(contents).collect()
    }
}

/// A group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupContents {
    /// As results name it.
    pub name: String,
    /// The number of people.
    pub count: usize,
    /// Of the broadest body.
    pub radius: f64,
    /// People per m² of the floor in its area; none for given positions or a source.
    pub density: Option<f64>,
}

impl Contents {
    pub(super) fn new(floor: &Floor, layout: Option<&Layout>) -> Self {
        let walkable = &floor.plan.walkable;
        let bounds = walkable.bounding_rect();
        let passage = |name: &String, centre: Option<Point>, schedule: Schedule| PassageContents {
            name: name.clone(),
            centre: centre.map_or([0.0; 2], Into::into),
            closes_at: Some(schedule.closes_at).filter(|time| time.is_finite()),
            opens_at: Some(schedule.opens_at).filter(|&time| time > 0.0),
            schedule: schedule.to_string(),
        };
        let exits = layout.iter().flat_map(|layout| &layout.exits);
        let exits = exits.map(|exit| passage(&exit.name, exit.area.centroid(), exit.schedule));
        let doors = layout.iter().flat_map(|layout| &layout.doors);
        let doors = doors.map(|door| passage(&door.name, door.line.centroid(), door.schedule));
        let size = |area: Option<&MultiPolygon>| {
            area.map_or_else(
                || walkable.unsigned_area(),
                |area| area.intersection(walkable).unsigned_area(),
            )
        };
        let groups = layout
            .iter()
            .flat_map(|layout| &layout.groups)
            .map(|group| GroupContents {
                name: group.name.clone(),
                count: group.count,
                radius: group.largest_radius(),
                density: (group.positions.is_empty() && group.rate.is_none())
                    .then(|| group.count as f64 / size(group.area.as_ref())),
            });
        Self {
            walkable: area_to_text(walkable),
            area: walkable.unsigned_area(),
            bounds: bounds.map_or_else(Default::default, |bounds| {
                [bounds.min().into(), bounds.max().into()]
            }),
            obstacles: walkable.iter().map(|part| part.interiors().len()).sum(),
            thin_walls: floor.plan.thin_walls.len(),
            exits: exits.collect(),
            doors: doors.collect(),
            rooms: RoomContents::of(&floor.plan),
            groups: groups.collect(),
        }
    }
}

pub(super) fn centre(area: &MultiPolygon) -> [f64; 2] {
    area.centroid().map_or([0.0; 2], Into::into)
}
