//! The floors of a building, each in its own coordinates and with its place among the others.

use std::path::Path;
use std::sync::Arc;

use geo::Rect;
use sfm_core::DVec2;

use super::{Floor, check_count, check_unique, index_of, required};
use crate::error::{Error, within};
use crate::geometry::{Bounds, coord};
use crate::spec::{FloorSpec, ScenarioSpec};

/// Floors that lie side by side are this far apart, in m.
const GAP: f64 = 4.0;

/// One floor of a building.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Storey {
    /// Unique among the floors.
    pub name: String,
    /// In m.
    pub elevation: f64,
    /// When its people's premovement begins, in s.
    pub alarm_at: f64,
    /// Its plan, in its own coordinates.
    pub floor: Arc<Floor>,
    /// What is added to those to lay it beside the other floors, in m.
    pub shift: DVec2,
    /// The part of the plane that it has there, with its stairs. All are of one size.
    pub tile: Rect,
}

impl Storey {
    pub(super) fn all(spec: &ScenarioSpec, folder: &Path) -> Result<Vec<Self>, Error> {
        if spec.floors.is_empty() {
            let own = required("floor", &spec.floor)?;
            return Ok(vec![Self::new(
                "floor",
                own,
                Floor::new("floor", own, folder)?,
            )?]);
        }
        if spec.floor.is_some() {
            return Err(Error::invalid(
                "floor",
                "give [floor] or [[floors]], not both",
            ));
        }
        check_count("floors", spec.floors.len())?;
        let name = |(index, own): (usize, &FloorSpec)| {
            required(format!("floors.{index}.name"), &own.name).cloned()
        };
        let names: Vec<String> = spec
            .floors
            .iter()
            .enumerate()
            .map(name)
            .collect::<Result<_, _>>()?;
        check_unique("floors", names.iter())?;
        let mut storeys: Vec<Option<Self>> = vec![None; names.len()];
        for first in 0..names.len() {
            let mut chain = vec![first];
            while let Some(&index) = chain.last() {
                let (key, own) = (format!("floors.{index}"), &spec.floors[index]);
                let like = own.like.as_ref().map(|name| {
                    index_of(
                        format!("{key}.like"),
                        "floor",
                        name,
                        names.iter().map(String::as_str),
                    )
                });
                let floor = match like.transpose()?.map(|like| (like, &storeys[like])) {
                    _ if storeys[index].is_some() => break,
                    _ if names.len() > 1 && own.periodic.is_some() => Err(Error::invalid(
                        format!("{key}.periodic"),
                        "is for a single floor",
                    )),
                    None => Floor::new(&key, own, folder),
                    Some(_)
                        if own.file.is_some()
                            || own.wkt.is_some()
                            || own.funnel_room.is_some()
                            || own.units.is_some()
                            || !own.layers.is_empty() =>
                    {
                        Err(Error::invalid(
                            &key,
                            "`like` goes without `file`, `wkt`, `funnel_room`, `units` and `layers`",
                        ))
                    }
                    Some((_, Some(model))) => model.floor.repeated(&key, own),
                    Some((like, None)) if chain.contains(&like) => Err(Error::invalid(
                        format!("{key}.like"),
                        "leads back to this floor; give one of them a plan",
                    )),
                    Some((like, None)) => {
                        chain.push(like);
                        continue;
                    }
                };
                if names.len() > 1 {
                    required(format!("{key}.elevation"), &own.elevation)?;
                }
                storeys[index] = Some(Self::new(&key, own, floor?)?);
                chain.pop();
            }
        }
        Ok(storeys.into_iter().flatten().collect())
    }

    fn new(key: &str, spec: &FloorSpec, floor: Floor) -> Result<Self, Error> {
        let Bounds { low, high } = Bounds::of(&floor.walkable);
        Ok(Self {
            name: spec.name.clone().unwrap_or_else(|| "floor".to_owned()),
            elevation: within(
                format!("{key}.elevation"),
                spec.elevation.unwrap_or(0.0),
                -1e4..=1e4,
            )?,
            alarm_at: within(
                format!("{key}.alarm_at"),
                spec.alarm_at.unwrap_or(0.0),
                0.0..=86_400.0,
            )?,
            floor: Arc::new(floor),
            shift: DVec2::ZERO,
            tile: Rect::new(coord(low), coord(high)),
        })
    }

    /// Lays the floors out in rows, as a page is read. Each has the room of `bounds`, and the first stays.
    pub(super) fn arrange(storeys: &mut [Self], bounds: Bounds) {
        let pitch = (bounds.high - bounds.low + GAP).ceil();
        let columns = (storeys.len() as f64 * pitch.y / pitch.x).sqrt().ceil() as usize;
        for (index, storey) in storeys.iter_mut().enumerate() {
            storey.shift =
                pitch * DVec2::new((index % columns) as f64, -((index / columns) as f64));
            storey.tile = Rect::new(
                coord(bounds.low + storey.shift),
                coord(bounds.high + storey.shift),
            );
        }
    }
}

/// The index of the floor that a key names. A building of one floor needs no name.
pub(super) fn floor_of(
    key: &str,
    name: Option<&String>,
    storeys: &[Storey],
) -> Result<usize, Error> {
    let names = storeys.iter().map(|storey| storey.name.as_str());
    match name {
        Some(name) => index_of(format!("{key}.floor"), "floor", name, names),
        None if storeys.len() == 1 => Ok(0),
        None => Err(Error::invalid(
            key,
            format!(
                "there are several floors; say which, as in floor = \"{}\"",
                storeys[0].name
            ),
        )),
    }
}

/// Does something in one floor's own coordinates, and lets any fault say which floor that is.
pub(super) fn on_floor<T>(
    storeys: &[Storey],
    index: usize,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let storey = &storeys[index];
    work().map_err(|error| {
        if storeys.len() > 1 {
            error.on_floor(&storey.name).shifted(storey.shift)
        } else {
            error
        }
    })
}
