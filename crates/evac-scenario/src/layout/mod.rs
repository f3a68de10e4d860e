//! What is where: the floors with their stairs, exits, doors, groups, lines and zones.

mod building;
mod doors;
mod exits;
mod floor;
mod group_tables;
mod groups;
mod on_floor;
mod pieces;
mod places;
mod profiles;
mod rooms;
mod roster;
mod schedule;
mod shapes;
mod stairs;
mod storeys;
mod wall_doors;
mod zones;

use std::fmt::Display;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use geo::LineString;
use sfm_core::DVec2;

pub use building::Building;
pub use doors::Door;
pub use exits::Exit;
pub use floor::Floor;
pub(crate) use groups::{Goal, Smoke};
pub use groups::{Group, Waypoint};
pub use places::Place;
pub(crate) use profiles::{Build, Profile};
pub use roster::{Entrant, Roster};
pub use schedule::Schedule;
pub(crate) use stairs::STAIR_SPEEDS;
pub use stairs::{Stair, StairDoor};
pub use storeys::Storey;
pub(crate) use zones::Slope;
pub use zones::Zone;

use crate::Error;
use crate::geometry::{Segment, Shift};
use crate::model::Model;
use crate::spec::{GroupSpec, LineSpec, ScenarioSpec};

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

impl Layout {
    /// It shares the building of an `earlier` layout, or at least its plan, if those are unchanged.
    pub(crate) fn new<'a>(
        spec: &'a ScenarioSpec,
        folder: &Path,
        model: &Model,
        earlier: Option<(&'a ScenarioSpec, &Self)>,
    ) -> Result<Self, Error> {
        let earlier =
            earlier.filter(|(old, _)| (&old.floor, &old.floors) == (&spec.floor, &spec.floors));
        let contents = |spec: &'a ScenarioSpec| {
            (
                &spec.stairs,
                &spec.exits,
                &spec.doors,
                &spec.lines,
                &spec.zones,
            )
        };
        let building = match earlier {
            Some((old, layout)) if contents(old) == contents(spec) => layout.building.clone(),
            Some((_, layout)) => Arc::new(Building::new(spec, layout.storeys.clone())?),
            None => Arc::new(Building::new(spec, Storey::all(spec, folder)?)?),
        };
        // Files of people are read once, however often the law is changed.
        let earlier = earlier.filter(|(_, layout)| Arc::ptr_eq(&layout.building, &building));
        let roster = |index: usize, own: &GroupSpec| {
            let old = earlier
                .and_then(|(spec, layout)| spec.groups.get(index).zip(layout.groups.get(index)));
            match old.filter(|(old, _)| *old == own) {
                Some((_, group)) => Ok(group.roster.clone()),
                None => {
                    Roster::new(&format!("groups.{index}"), own, folder, &building).map(Arc::new)
                }
            }
        };
        Ok(Self {
            groups: Group::all(spec, &building, model, roster)?,
            building,
        })
    }

    pub(crate) fn shares_building(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.building, &other.building)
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

impl Shift for CountingLine {
    fn shift(&mut self, by: DVec2) {
        self.line.shift(by);
        self.spans.shift(by);
    }
}
