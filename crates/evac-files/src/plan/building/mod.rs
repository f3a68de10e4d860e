//! The building that walls enclose: its floor, its rooms, and the doors between them and out.

mod naming;
mod openings;
pub(super) mod swings;
pub(super) mod walls;

use geo::{
    Area, Coord, Distance, Euclidean, Intersects, Line, MultiPolygon, Point, Polygon, Simplify,
    Vector2DOps,
};

use super::contents::{DrawnDoor, DrawnExit, Room};
use crate::Result;
use crate::geometry::{difference, union};
use openings::{Faces, Opening, THINNEST, middle};
use swings::Swing;

/// A passage up to so wide, in metres, that simply ends in the open is part of the building. The
/// narrow ones are looked for first, or they would merge with the yards that they lead to.
const OPEN_ENDS: [f64; 2] = [3.5, 10.0];
/// A smaller space, in m², is a corner between doorways.
const SMALLEST_ROOM: f64 = 0.7;
/// A space with neither a door nor a name is solid, unless it is this wide, in metres.
const NARROWEST_SEALED_ROOM: f64 = 1.6;

pub(super) struct Building {
    pub walkable: MultiPolygon,
    pub rooms: Vec<Room>,
    pub doors: Vec<DrawnDoor>,
    pub exits: Vec<DrawnExit>,
    /// The ways out in which no door is drawn.
    bare_exits: Vec<Opening>,
}

impl Building {
    /// `texts` name the rooms that they stand in.
    pub(super) fn within(
        solid: &MultiPolygon,
        swings: &[Swing],
        texts: &[(Coord, String)],
    ) -> Result<Self> {
        let mut openings = openings::find(solid, swings)?;
        let envelope = |openings: &[Opening]| walls::envelope(&plugged(solid, openings));
        for widest in OPEN_ENDS {
            let mouths = open_ends(&envelope(&openings)?, &openings, widest)?;
            openings.extend(mouths);
        }
        let envelope = envelope(&openings)?;

        // Each exit gets the outside on its right.
        let (mut exits, mut doors) = (Vec::new(), Vec::new());
        for opening in openings {
            let Line { start, end } = opening.line;
            match opening.sides().map(|side| envelope.intersects(&side)) {
                [true, false] => exits.push(opening),
                [false, true] => exits.push(Opening {
                    line: Line::new(end, start),
                    ..opening
                }),
                [true, true] if opening.is_doorway => doors.push(opening),
                _ => {}
            }
        }
        let spaces =
            |doors: &[Opening]| difference(&envelope.0, &plugged(solid, &[doors, &exits].concat()));
        let parted = spaces(&doors)?;
        doors.retain(|door| {
            let [left, right] = door.sides().map(|side| index_at(&parted.0, side));
            left != right || door.has_swing
        });
        let entries = Vec::from_iter(doors.iter().chain(&exits).flat_map(Opening::sides));
        let door_count = |space: &Polygon| {
            entries
                .iter()
                .filter(|side| space.intersects(*side))
                .count()
        };
        let (mut floor, mut rooms) = (Vec::new(), Vec::new());
        for space in spaces(&doors)? {
            let inside = texts.iter().filter(|(place, _)| space.intersects(place));
            let (name, doors) = (
                naming::from_texts(inside.map(|(_, text)| text.as_str())),
                door_count(&space),
            );
            let is_wide = || {
                !walls::grown(&space.clone().into(), -NARROWEST_SEALED_ROOM / 2.0)
                    .0
                    .is_empty()
            };
            let is_room = space.unsigned_area() >= SMALLEST_ROOM
                && (doors > 0 || name.is_some() || is_wide());
            if is_room {
                rooms.push(naming::room(name, &space, doors));
            }
            floor.extend((is_room || doors > 0).then_some(space));
        }
        floor.extend(doors.iter().chain(&exits).map(Opening::plug));
        // Where thin lines meet at a slant, their ends leave burrs.
        let walkable = union(&difference(&floor, &solid.0)?.simplify(0.0007).0)?;
        naming::finish_rooms(&mut rooms);
        Ok(Self {
            walkable,
            doors: naming::doors(&doors, &rooms),
            exits: naming::exits(&exits),
            rooms,
            bare_exits: exits.into_iter().filter(|exit| !exit.has_swing).collect(),
        })
    }

    /// The middle of the way out, if any, that has no door and that this edge is drawn across.
    pub(super) fn bare_exit_under(&self, edge: Line) -> Option<Coord> {
        let exit = self
            .bare_exits
            .iter()
            .find(|exit| exit.is_spanned_by(edge))?;
        Some(middle(exit.line))
    }
}

fn plugged(solid: &MultiPolygon, openings: &[Opening]) -> Vec<Polygon> {
    solid
        .iter()
        .cloned()
        .chain(openings.iter().map(Opening::plug))
        .collect()
}

fn index_at(spaces: &[Polygon], place: Coord) -> Option<usize> {
    spaces.iter().position(|space| space.intersects(&place))
}

/// The mouths of the passages that end in the open with no post on either side. Without them every
/// door on such a passage would be an exit. A porch or a slot in the facade is no such passage.
fn open_ends(envelope: &MultiPolygon, openings: &[Opening], gap: f64) -> Result<Vec<Opening>> {
    let bridged = walls::envelope(&walls::bridged(envelope, gap).0)?;
    // Shrinking and growing again drops the slivers that rounding leaves along the facade.
    let pockets = difference(&bridged.0, &envelope.0)?;
    let pockets = walls::grown(&walls::grown(&pockets, -0.1), 0.1);
    let (mut mouths, faces) = (Vec::new(), Faces::of(envelope));
    for pocket in pockets {
        let is_open = |edge: &Line| Euclidean.distance(envelope, &Point(middle(*edge))) > 0.2;
        let open = Vec::from_iter(pocket.exterior().simplify(0.005).lines().filter(is_open));
        let widest = open
            .iter()
            .map(|edge| edge.delta().magnitude())
            .fold(0.0, f64::max);
        let has_door = openings
            .iter()
            .flat_map(Opening::sides)
            .any(|side| pocket.intersects(&side));
        let size = pocket.unsigned_area();
        if size > 1.5 * widest * widest && (has_door || size > envelope.unsigned_area()) {
            let mouth = |edge: &Line| faces.across(Opening::thin(*edge).shifted(THINNEST / 2.0));
            mouths.extend(open.iter().filter_map(mouth));
        }
    }
    Ok(mouths)
}
