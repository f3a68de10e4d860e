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
    /// Where people can stand, as WKT. Several floors lie side by side in it.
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
    /// None if the scenario has a single `[floor]`.
    pub floors: Vec<FloorContents>,
    /// The ways between them.
    pub stairs: Vec<StairContents>,
    /// Who starts where.
    pub groups: Vec<GroupContents>,
}

/// One of several floors.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FloorContents {
    /// As given.
    pub name: String,
    /// Its height.
    pub elevation: f64,
    /// Its size, in m².
    pub area: f64,
    /// What is added to its coordinates where floors lie side by side.
    pub shift: [f64; 2],
}

/// A stair.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StairContents {
    /// As given.
    pub name: String,
    /// Of a flight.
    pub width: f64,
    /// Those on which it has a door, from the top down.
    pub floors: Vec<String>,
    /// What the hand calculation lets down it, per second.
    pub hand_flow: f64,
    /// When it may be entered, in words; empty if always.
    pub schedule: String,
}

/// An exit or a door.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassageContents {
    /// What the scenario and `--set` call it.
    pub name: String,
    /// Its middle, in its floor's coordinates.
    pub centre: [f64; 2],
    /// The name of that floor, if there are several.
    pub floor: Option<String>,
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
    /// The name of its floor, if there are several.
    pub floor: Option<String>,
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
            floor: None,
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
        let several = layout.filter(|layout| layout.storeys.len() > 1);
        let on_floor = |point: [f64; 2]| {
            several.map_or((point, None), |layout| {
                let place = layout.place(point.into());
                (
                    place.position.into(),
                    Some(layout.storeys[place.floor].name.clone()),
                )
            })
        };
        let middle = |centre: Option<Point>| on_floor(centre.map_or([0.0; 2], Into::into));
        let passage = |name: &String, centre: Option<Point>, schedule: Schedule| PassageContents {
            name: name.clone(),
            centre: middle(centre).0,
            floor: middle(centre).1,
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
                density: (group.is_scattered() && group.rate.is_none())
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
            rooms: Vec::from_iter(RoomContents::of(&floor.plan).into_iter().map(|room| {
                let (centre, floor) = on_floor(room.centre);
                RoomContents {
                    centre,
                    floor,
                    ..room
                }
            })),
            floors: Vec::from_iter(several.iter().flat_map(|layout| &layout.storeys).map(
                |storey| FloorContents {
                    name: storey.name.clone(),
                    elevation: storey.elevation,
                    area: storey.floor.plan.walkable.unsigned_area(),
                    shift: storey.shift.into(),
                },
            )),
            stairs: Vec::from_iter(several.iter().flat_map(|layout| {
                layout.stairs.iter().map(|stair| StairContents {
                    name: stair.name.clone(),
                    width: stair.width,
                    floors: stair
                        .doors
                        .iter()
                        .map(|door| layout.storeys[door.floor].name.clone())
                        .collect(),
                    hand_flow: stair.hand_flow,
                    schedule: stair.schedule.to_string(),
                })
            })),
            groups: groups.collect(),
        }
    }
}

pub(super) fn centre(area: &MultiPolygon) -> [f64; 2] {
    area.centroid().map_or([0.0; 2], Into::into)
}
