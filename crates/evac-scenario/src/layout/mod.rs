//! What is where: the floor with its exits, doors, groups, lines and zones.

mod doors;
mod exits;
mod floor;
mod groups;
mod pieces;
mod profiles;
mod schedule;

use std::fmt::Display;

use geo::{LineString, MultiPolygon};
use sfm_core::DVec2;

pub use doors::Door;
pub use exits::Exit;
pub use floor::Floor;
pub(crate) use groups::{Goal, Smoke};
pub use groups::{Group, Waypoint};
pub(crate) use profiles::{Build, Profile};
pub use schedule::Schedule;

use crate::error::{Error, within};
use crate::file::{LineKeys, ScenarioKeys, Source, ZoneKeys};
use crate::geometry::{Bounds, Segment, checked_point, parse_area, parse_line};
use crate::model::Model;

/// The most exits, doors, groups, lines and zones, each.
const MAX_ENTRIES: usize = 10_000;

/// A scenario's geometry, in m.
#[derive(Debug)]
#[non_exhaustive]
pub struct Layout {
    /// The plan.
    pub floor: Floor,
    /// Open or closed.
    pub exits: Vec<Exit>,
    /// The openings that the scenario names.
    pub doors: Vec<Door>,
    /// Who starts where.
    pub groups: Vec<Group>,
    /// Where people are counted.
    pub lines: Vec<CountingLine>,
    /// Where people walk at another speed.
    pub zones: Vec<Zone>,
}

/// A line that counts each person at their first crossing.
#[derive(Debug)]
pub struct CountingLine {
    /// Unique among the lines.
    pub name: String,
    /// Crossed in either direction.
    pub line: LineString,
    /// The parts of it that count.
    pub(crate) spans: Vec<Segment>,
}

/// Stairs, a ramp or any other area that changes the desired speed.
#[derive(Debug)]
pub struct Zone {
    /// For pictures.
    pub name: String,
    /// Where zones overlap, the slowest counts.
    pub area: MultiPolygon,
    pub(crate) slope: Slope,
    pub(crate) bounds: Bounds,
}

/// Factors on the desired speed, for those who head with `uphill` and against it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    uphill: DVec2,
    up: f64,
    down: f64,
}

impl Slope {
    #[inline]
    pub fn factor(&self, direction: DVec2) -> f64 {
        if direction.dot(self.uphill) >= 0.0 {
            self.up
        } else {
            self.down
        }
    }
}

impl Layout {
    pub(crate) fn new(keys: &ScenarioKeys, source: &Source, model: &Model) -> Result<Self, Error> {
        let floor = Floor::new(&keys.floor, source)?;
        let counts = [
            ("exits", keys.exits.len().max(floor.plan.exits.len())),
            ("doors", keys.doors.len()),
            ("groups", keys.groups.len().max(floor.plan.groups.len())),
            ("lines", keys.lines.len()),
            ("zones", keys.zones.len()),
        ];
        if let Some((key, count)) = counts.into_iter().find(|&(_, count)| count > MAX_ENTRIES) {
            return Err(Error::invalid(
                key,
                format!("there are {count}, and the limit is {MAX_ENTRIES}"),
            ));
        }
        let exits = exits::all(&keys.exits, &floor)?;
        let floor = floor.extended(exits.iter().flat_map(|exit| &exit.run_off).collect())?;
        let doors = each(&keys.doors, &floor, Door::new)?;
        let lines = each(&keys.lines, &floor, CountingLine::new)?;
        check_unique("exits", exits.iter().map(|exit| &exit.name))?;
        check_unique("doors", doors.iter().map(|door| &door.name))?;
        check_unique("lines", lines.iter().map(|line| &line.name))?;
        Ok(Self {
            groups: Group::all(keys, &floor, &exits, model)?,
            zones: each(&keys.zones, &floor, Zone::new)?,
            floor,
            exits,
            doors,
            lines,
        })
    }
}

fn each<K, T>(
    listed: &[K],
    floor: &Floor,
    new: fn(usize, &K, &Floor) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    listed
        .iter()
        .enumerate()
        .map(|(index, keys)| new(index, keys, floor))
        .collect()
}

fn index_of<'a>(
    key: impl Display,
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Error> {
    let index = names.clone().position(|known| known == name);
    index.ok_or_else(|| Error::unknown(key, kind, name, names))
}

fn check_unique<'a>(list: &str, names: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let mut seen = std::collections::BTreeSet::new();
    match names.enumerate().find(|&(_, name)| !seen.insert(name)) {
        Some((index, name)) => Err(Error::invalid(
            format!("{list}.{index}.name"),
            format!("`{name}` is used twice"),
        )),
        None => Ok(()),
    }
}

impl CountingLine {
    fn new(index: usize, keys: &LineKeys, floor: &Floor) -> Result<Self, Error> {
        let key = format!("lines.{index}.line");
        let line = parse_line(&key, &keys.line)?;
        floor.check_on_floor(key, &line)?;
        Ok(Self {
            name: keys.name.clone(),
            spans: pieces::spans_of(&line, floor),
            line,
        })
    }
}

impl Zone {
    fn new(index: usize, keys: &ZoneKeys, floor: &Floor) -> Result<Self, Error> {
        let key = |name| format!("zones.{index}.{name}");
        let factor = |name, value| within(key(name), value, 0.05..=5.0);
        let (uphill, up, down) = match (keys.speed_factor, keys.uphill, keys.up, keys.down) {
            (Some(both), None, None, None) => (DVec2::ZERO, factor("speed_factor", both)?, both),
            (None, Some(uphill), Some(up), Some(down)) if uphill != [0.0; 2] => (
                checked_point(key("uphill"), uphill)?,
                factor("up", up)?,
                factor("down", down)?,
            ),
            _ => {
                let cause =
                    "give either `speed_factor`, or `up`, `down` and the direction `uphill`";
                return Err(Error::invalid(format!("zones.{index}"), cause));
            }
        };
        let area = parse_area(key("area"), &keys.area)?;
        floor.check_on_floor(key("area"), &area)?;
        let area = pieces::without_slivers(&area, floor);
        Ok(Self {
            name: keys
                .name
                .clone()
                .unwrap_or_else(|| format!("zone {}", index + 1)),
            bounds: Bounds::of(&area),
            area,
            slope: Slope { uphill, up, down },
        })
    }
}
