//! Names for the rooms, doors and exits that were found.

use std::collections::{HashMap, HashSet};

use geo::{Area, Coord, Euclidean, Intersects, Length, Line, Polygon, Vector2DOps};

use super::openings::{Opening, middle};
use crate::natural_order;
use crate::plan::contents::{DrawnDoor, DrawnExit, Room};

/// In metres.
const WIDEST_CORRIDOR: f64 = 4.0;
/// In m².
const SMALLEST_HALL: f64 = 150.0;
/// How deep an exit is shown, in metres.
const DOORSTEP: f64 = 0.5;

/// The first line with a word and the first room number, but no area, level or size.
pub(super) fn from_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines = texts.flat_map(str::lines).map(str::trim);
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty() && !is_measure(line)));
    let letters = |line: &str| line.chars().filter(|letter| letter.is_alphabetic()).count();
    let has_digit = |line: &str| line.contains(|letter: char| letter.is_ascii_digit());
    let is_number = |line: &&str| {
        has_digit(line) && letters(line) <= 2 && line.is_ascii() && !line.contains(' ')
    };
    let word = lines
        .iter()
        .copied()
        .find(|line| letters(line) > 0 && !is_number(line));
    let number = lines.iter().copied().find(is_number);
    let number = number.filter(|_| !word.is_some_and(has_digit));
    let name = Vec::from_iter(word.into_iter().chain(number)).join(" ");
    (!name.is_empty()).then_some(name)
}

fn is_measure(line: &str) -> bool {
    let line = line.to_lowercase();
    let after_number = line.rsplit(|letter: char| letter.is_ascii_digit()).next();
    let unit = after_number
        .filter(|unit| unit.len() < line.len())
        .map(str::trim);
    line.contains(['²', '㎡', '=', '±'])
        || line.starts_with(['+', '-'])
        || [" m2", "м2"].iter().any(|unit| line.ends_with(unit))
        || line
            .strip_suffix("m2")
            .is_some_and(|rest| rest.ends_with(|letter: char| letter.is_ascii_digit()))
        || unit.is_some_and(|unit| ["m", "mm", "qm", "sqm", "sq m", "sf", "sq ft"].contains(&unit))
}

/// A room without a name is called after its shape.
pub(super) fn room(name: Option<String>, space: &Polygon, doors: usize) -> Room {
    let (size, girth) = (space.unsigned_area(), Euclidean.length(space.exterior()));
    let width = 2.0 * size / girth;
    let is_corridor = doors >= 3 && width < WIDEST_CORRIDOR && size > 6.0 * width * width;
    let kind = match size {
        _ if is_corridor => "corridor",
        SMALLEST_HALL.. => "hall",
        _ => "room",
    };
    Room {
        name: name.unwrap_or_else(|| kind.to_owned()),
        area: space.clone().into(),
        doors,
        is_corridor,
    }
}

pub(super) fn finish_rooms(rooms: &mut [Room]) {
    number_repeats(rooms.iter_mut().map(|room| &mut room.name).collect());
    rooms.sort_by(|one, other| natural_order(&one.name, &other.name));
}

/// Each is called after the room that it serves: the one with fewer doors, or else the smaller.
pub(super) fn doors(openings: &[Opening], rooms: &[Room]) -> Vec<DrawnDoor> {
    let door = |opening: &Opening| {
        let is_beside = |room: &&Room| {
            opening
                .sides()
                .iter()
                .any(|side| room.area.intersects(side))
        };
        let rank = |room: &&Room| {
            (
                room.is_corridor,
                room.doors,
                room.area.unsigned_area() as u64,
            )
        };
        let room = rooms.iter().filter(is_beside).min_by_key(rank);
        DrawnDoor {
            name: room.map_or("door".to_owned(), |room| format!("{} door", room.name)),
            line: opening.line,
        }
    };
    let mut doors = Vec::from_iter(from_west(openings).iter().map(door));
    number_repeats(doors.iter_mut().map(|door| &mut door.name).collect());
    doors.sort_by(|one, other| natural_order(&one.name, &other.name));
    doors
}

/// Each is called after the way that it faces. The openings have the outside on their right.
pub(super) fn exits(openings: &[Opening]) -> Vec<DrawnExit> {
    let exit = |opening: &Opening| {
        let Coord { x, y } = opening.line.delta().right();
        let name = match (x.abs() > y.abs(), x > 0.0, y > 0.0) {
            (true, true, _) => "east",
            (true, false, _) => "west",
            (false, _, true) => "north",
            (false, _, false) => "south",
        };
        let [face, step] =
            [0.0, DOORSTEP].map(|out| opening.shifted(-opening.thickness / 2.0 - out));
        let area = Polygon::new(
            vec![face.start, step.start, step.end, face.end].into(),
            Vec::new(),
        );
        DrawnExit {
            name: name.to_owned(),
            area: area.into(),
            line: Some(face),
        }
    };
    let mut exits = Vec::from_iter(from_west(openings).iter().map(exit));
    number_repeats(exits.iter_mut().map(|exit| &mut exit.name).collect());
    exits.sort_by(|one, other| natural_order(&one.name, &other.name));
    exits
}

/// From west to east and then from south to north, so that numbers do not hang on rounding.
fn from_west(openings: &[Opening]) -> Vec<Opening> {
    let decimetres =
        |line: Line| <[f64; 2]>::from(middle(line)).map(|metres| (10.0 * metres).round() as i64);
    let mut sorted = openings.to_vec();
    sorted.sort_by_key(|opening| decimetres(opening.line));
    sorted
}

/// Makes the names unique: `WC` twice becomes `WC 1` and `WC 2`.
fn number_repeats(names: Vec<&mut String>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in &names {
        *uses.entry((*name).clone()).or_default() += 1;
    }
    let mut taken: HashSet<String> = uses.keys().cloned().collect();
    for name in names.into_iter().filter(|name| uses[name.as_str()] > 1) {
        let mut numbered = (1..).map(|number| format!("{name} {number}"));
        *name = numbered
            .find(|free| taken.insert(free.clone()))
            .unwrap_or_default();
    }
}
