//! What is where: the floor with its exits, doors, groups, lines and zones.

mod doors;
mod exits;
mod floor;
mod groups;
mod pieces;
mod profiles;
mod rooms;
mod roster;
mod schedule;

use std::fmt::Display;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use geo::{LineString, MultiPolygon};
use sfm_core::DVec2;

pub use doors::Door;
pub use exits::Exit;
pub use floor::Floor;
pub(crate) use groups::{Goal, Smoke};
pub use groups::{Group, Waypoint};
pub(crate) use profiles::{Build, Profile};
pub use roster::{Entrant, Roster};
pub use schedule::Schedule;

use crate::error::{Error, within};
use crate::geometry::{Bounds, Segment, checked_point};
use crate::model::Model;
use crate::spec::{GroupSpec, LineSpec, ScenarioSpec, ZoneSpec};

/// The most exits, doors, groups, lines and zones, each.
const MAX_ENTRIES: usize = 10_000;

/// A scenario's geometry, in m: a [`Building`], whose fields it lends, and who starts where.
#[derive(Debug)]
#[non_exhaustive]
pub struct Layout {
    building: Arc<Building>,
    /// The people.
    pub groups: Vec<Group>,
}

impl Deref for Layout {
    type Target = Building;

    fn deref(&self) -> &Building {
        &self.building
    }
}

/// What stays the same when the people or the law are changed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Building {
    /// The plan.
    pub floor: Floor,
    /// Open or closed.
    pub exits: Vec<Exit>,
    /// The openings that the scenario or the drawing names.
    pub doors: Vec<Door>,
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
    /// It shares the building of an `earlier` layout, or at least its plan, if those are unchanged.
    pub(crate) fn new(
        spec: &ScenarioSpec,
        folder: &Path,
        model: &Model,
        earlier: Option<(&ScenarioSpec, &Self)>,
    ) -> Result<Self, Error> {
        let earlier = earlier.filter(|(old, _)| old.floor == spec.floor);
        let building = match earlier {
            Some((old, layout))
                if (&old.exits, &old.doors, &old.lines, &old.zones)
                    == (&spec.exits, &spec.doors, &spec.lines, &spec.zones) =>
            {
                layout.building.clone()
            }
            Some((_, layout)) => Arc::new(Building::new(spec, layout.floor.bare()?)?),
            None => Arc::new(Building::new(
                spec,
                Floor::new(required("floor", &spec.floor)?, folder)?,
            )?),
        };
        // Files of people are read once, however often the law is changed.
let earlier = earlier.filter(|(_, layout)| Arc::ptr_eq(&layout.building, &building));
let roster = |index: usize, own: &GroupSpec| {
    let old = earlier.and_then(|(spec, layout)| spec.groups.get(index).zip(layout.groups.get(index)));
    match old.filter(|(old, _)| *old == own) {
        Some((_, group)) => Ok(group.roster.clone()),
        None => Roster::new(&format!("groups.{index}"), own, folder, &building).map(Arc::new),
    }
};
Ok(Self { groups: Group::all(spec, &building, model, roster)?,
            building,
        })
    }

    pub(crate) fn shares_building(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.building, &other.building)
    }
}

impl Building {
    fn new(spec: &ScenarioSpec, floor: Floor) -> Result<Self, Error> {
        let counts = [
            ("exits", spec.exits.len().max(floor.plan.exits.len())),
            ("doors", spec.doors.len()),
            ("lines", spec.lines.len()),
            ("zones", spec.zones.len()),
        ];
        counts
            .into_iter()
            .try_for_each(|(key, count)| check_count(key, count))?;
        let exits = exits::all(&spec.exits, &floor)?;
        let floor = floor.extended(exits.iter().flat_map(|exit| &exit.run_off).collect())?;
        let doors = doors::all(&spec.doors, &floor)?;
        let lines = each(&spec.lines, &floor, CountingLine::new)?;
        check_unique("exits", exits.iter().map(|exit| &exit.name))?;
        check_unique("doors", doors.iter().map(|door| &door.name))?;
        check_unique("lines", lines.iter().map(|line| &line.name))?;
        Ok(Self {
            zones: each(&spec.zones, &floor, Zone::new)?,
            floor,
            exits,
            doors,
            lines,
        })
    }
}

fn check_count(key: &str, count: usize) -> Result<(), Error> {
    let too_many = || {
        Error::invalid(
            key,
            format!("there are {count}, and the limit is {MAX_ENTRIES}"),
        )
    };
    (count <= MAX_ENTRIES).then_some(()).ok_or_else(too_many)
}

/// The value of a key that must be given.
fn required<T>(key: impl Display, value: &Option<T>) -> Result<&T, Error> {
    value
        .as_ref()
        .ok_or_else(|| Error::invalid(key, "this key is missing"))
}

fn each<K, T>(
    listed: &[K],
    floor: &Floor,
    new: fn(usize, &K, &Floor) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    listed
        .iter()
        .enumerate()
        .map(|(index, spec)| new(index, spec, floor))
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
    fn new(index: usize, spec: &LineSpec, floor: &Floor) -> Result<Self, Error> {
        let key = format!("lines.{index}.line");
        let line = required(&key, &spec.line)?.to_line(&key)?;
        floor.check_on_floor(key, &line)?;
        Ok(Self {
            name: required(format!("lines.{index}.name"), &spec.name)?.clone(),
            spans: pieces::spans_of(&line, floor),
            line,
        })
    }
}

impl Zone {
    fn new(index: usize, spec: &ZoneSpec, floor: &Floor) -> Result<Self, Error> {
        let key = |name| format!("zones.{index}.{name}");
        let factor = |name, value| within(key(name), value, 0.05..=5.0);
        let (uphill, up, down) = match (spec.speed_factor, spec.uphill, spec.up, spec.down) {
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
        let area = rooms::area_of(&format!("zones.{index}"), &spec.area, &spec.room, floor)?;
        let area = required(key("area"), &area)?;
        floor.check_on_floor(key("area"), area)?;
        let area = pieces::without_slivers(area, floor);
        Ok(Self {
            name: spec
                .name
                .clone()
                .unwrap_or_else(|| format!("zone {}", index + 1)),
            bounds: Bounds::of(&area),
            area,
            slope: Slope { uphill, up, down },
        })
    }
}
