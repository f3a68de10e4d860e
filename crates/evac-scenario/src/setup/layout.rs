//! What is where: the floor with its exits, groups, lines and zones.

use geo::{Intersects, LineString, MultiPolygon};
use sfm_core::DVec2;

use super::{Floor, Group, Model};
use crate::error::{Error, within};
use crate::file::{ExitKeys, LineKeys, ScenarioKeys, Source, ZoneKeys};
use crate::geometry::{Bounds, checked_point, parse_area, show};

/// The most exits, groups, lines and zones, each.
const MAX_ENTRIES: usize = 10_000;

/// A scenario's geometry, in m.
#[derive(Debug)]
#[non_exhaustive]
pub struct Layout {
    /// The plan.
    pub floor: Floor,
    /// Open or closed.
    pub exits: Vec<Exit>,
    /// Who starts where.
    pub groups: Vec<Group>,
    /// Where people are counted.
    pub lines: Vec<CountingLine>,
    /// Where people walk at another speed.
    pub zones: Vec<Zone>,
}

/// An area in which a person is out.
#[derive(Debug)]
pub struct Exit {
    /// Unique among the exits.
    pub name: String,
    /// Whoever's centre enters it is out.
    pub area: MultiPolygon,
    /// The time from which it is mere floor, in s: 0 if closed, infinite if always open.
    pub closes_at: f64,
    pub(crate) bounds: Bounds,
}

/// A line that counts each person at their first crossing.
#[derive(Debug)]
pub struct CountingLine {
    /// Unique among the lines.
    pub name: String,
    /// Crossed in either direction.
    pub line: LineString,
    pub(crate) bounds: Bounds,
}

/// Stairs, a ramp or any other area that changes the desired speed.
#[derive(Debug)]
pub struct Zone {
    /// For pictures.
    pub name: String,
    /// Where zones overlap, the slowest counts.
    pub area: MultiPolygon,
    uphill: DVec2,
    up: f64,
    down: f64,
    bounds: Bounds,
}

impl Layout {
    pub(crate) fn new(keys: &ScenarioKeys, source: &Source, model: &Model) -> Result<Self, Error> {
        let floor = Floor::new(&keys.floor, source)?;
        let counts = [
            ("exits", keys.exits.len().max(floor.plan.exits.len())),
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
        let exits = exits(&keys.exits, &floor)?;
        let lines: Vec<_> = keys
            .lines
            .iter()
            .enumerate()
            .map(|(index, keys)| CountingLine::new(index, keys, &floor))
            .collect::<Result<_, _>>()?;
        check_unique("exits", exits.iter().map(|exit| &exit.name))?;
        check_unique("lines", lines.iter().map(|line| &line.name))?;
        Ok(Self {
            groups: Group::all(keys, &floor, &exits, model)?,
            zones: keys
                .zones
                .iter()
                .enumerate()
                .map(|(index, keys)| Zone::new(index, keys, &floor))
                .collect::<Result<_, _>>()?,
            floor,
            exits,
            lines,
        })
    }

    pub(crate) fn speed_factor(&self, point: DVec2, direction: DVec2) -> f64 {
        let factor = |zone: &Zone| {
            if direction.dot(zone.uphill) >= 0.0 {
                zone.up
            } else {
                zone.down
            }
        };
        self.zones
            .iter()
            .filter(|zone| zone.bounds.holds(&zone.area, point))
            .map(factor)
            .reduce(f64::min)
            .unwrap_or(1.0)
    }
}

/// The listed exits or, if none has an area, those of the drawing as the list amends them.
fn exits(listed: &[ExitKeys], floor: &Floor) -> Result<Vec<Exit>, Error> {
    let open = |name: String, area: MultiPolygon| Exit {
        name,
        bounds: Bounds::of(&area),
        area,
        closes_at: f64::INFINITY,
    };
    let amends = !floor.plan.exits.is_empty() && listed.iter().all(|keys| keys.area.is_none());
    let mut exits: Vec<Exit> = floor
        .plan
        .exits
        .iter()
        .filter(|_| amends)
        .map(|exit| open(exit.name.clone(), exit.area.clone()))
        .collect();
    for (index, keys) in listed.iter().enumerate() {
        let key = format!("exits.{index}");
        let amended = match (&keys.area, &keys.name) {
            (Some(area), name) => {
                exits.push(open(
                    name.clone()
                        .unwrap_or_else(|| format!("exit {}", index + 1)),
                    parse_area(format!("{key}.area"), area)?,
                ));
                index
            }
            (None, Some(name)) if amends => index_of_exit(format!("{key}.name"), name, &exits)?,
            (None, None) if amends && index < exits.len() => index,
            (None, _) => return Err(Error::invalid(key, "the key `area` is missing")),
        };
        let closes_at = keys
            .closes_at
            .map(|time| within(format!("{key}.closes_at"), time, 0.0..=f64::INFINITY))
            .transpose()?;
        exits[amended].closes_at = if keys.closed {
            0.0
        } else {
            closes_at.unwrap_or(f64::INFINITY)
        };
    }
    for (index, exit) in exits.iter().enumerate() {
        check_on_floor(
            format!("exits.{index}.area"),
            &exit.area,
            exit.bounds,
            floor,
        )?;
    }
    Ok(exits)
}

pub(super) fn index_of_exit(key: String, name: &str, exits: &[Exit]) -> Result<usize, Error> {
    exits
        .iter()
        .position(|exit| exit.name == name)
        .ok_or_else(|| {
            Error::unknown(
                key,
                "exit",
                name,
                exits.iter().map(|exit| exit.name.as_str()),
            )
        })
}

pub(super) fn check_on_floor(
    key: String,
    shape: &impl Intersects<MultiPolygon>,
    bounds: Bounds,
    floor: &Floor,
) -> Result<(), Error> {
    if shape.intersects(&floor.walkable) {
        return Ok(());
    }
    let (place, plan) = (
        bounds.low.midpoint(bounds.high),
        Bounds::of(&floor.walkable),
    );
    let cause = format!(
        "lies off the floor, at {}; the floor spans {} to {}, and coordinates here are always metres",
        show(place),
        show(plan.low),
        show(plan.high)
    );
    Err(Error::invalid_at(key, place, cause))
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
        let line = evac_files::wkt::parse_line(&keys.line)
            .map_err(|error| Error::in_geometry(&key, &error))?;
        let bounds = Bounds::of(&line);
        check_on_floor(key, &line, bounds, floor)?;
        Ok(Self {
            name: keys.name.clone(),
            line,
            bounds,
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
                return Err(Error::invalid(
                    format!("zones.{index}"),
                    "give either `speed_factor`, or `up`, `down` and the direction `uphill`",
                ));
            }
        };
        let area = parse_area(key("area"), &keys.area)?;
        let bounds = Bounds::of(&area);
        check_on_floor(key("area"), &area, bounds, floor)?;
        Ok(Self {
            name: keys
                .name
                .clone()
                .unwrap_or_else(|| format!("zone {}", index + 1)),
            area,
            uphill,
            up,
            down,
            bounds,
        })
    }
}
