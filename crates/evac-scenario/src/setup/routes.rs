//! Each group's ways out, and the proof that everybody has one.

use std::collections::BTreeMap;
use std::sync::Arc;

use geo::{Area, BooleanOps, Buffer, Contains, InteriorPoint, MultiPolygon, Polygon};
use rayon::prelude::*;
use sfm_core::DVec2;

use super::{Goal, Group, Layout, Region};
use crate::Error;
use crate::geometry::{Bounds, coord, show, vector};
use crate::routing::{Field, NONE};

/// A cut-off place with less room for centres than this, in m², is a niche and not a room.
const NICHE: f64 = 0.5;
/// A bit of an exit this small, in m, that shows past a wall is no way out: a crowd jams around it.
const SPECK: f64 = 0.08;
/// A given position may put a body this far into a wall, in m.
const WALL_OVERLAP: f64 = 0.02;
/// Under Helbing's parameters, posts hold back a lone walker who has less than this to each side, in m.
const ELBOW_ROOM: f64 = 0.17;

#[derive(Debug)]
pub(crate) struct Routes {
    /// By exit; none for one that is closed throughout or that the group never heads for.
    pub exits: Vec<Option<Arc<Field>>>,
    /// By exit, the ways with [`ELBOW_ROOM`]; empty under a law whose walls hold nobody back.
    pub detours: Vec<Option<Arc<Field>>>,
    pub waypoints: Vec<Field>,
    pub region: Region,
}

/// What the groups of one body size share.
struct Clearance {
    radius: f64,
    free: MultiPolygon,
    exits: Vec<Option<Arc<Field>>>,
    detours: Vec<Option<Arc<Field>>>,
}

impl Routes {
    pub fn for_groups(layout: &Layout, with_detours: bool) -> Result<Vec<Self>, Error> {
        let millimetres = |group: &Group| (group.largest_radius() * 1000.0 - 1e-6).ceil() as u32;
        let mut sizes: BTreeMap<u32, Vec<&Group>> = BTreeMap::new();
        for group in &layout.groups {
            sizes.entry(millimetres(group)).or_default().push(group);
        }
        let clearance = |(&size, groups): (&u32, &Vec<&Group>)| {
            Ok((
                size,
                Clearance::new(layout, f64::from(size) / 1000.0, groups, with_detours)?,
            ))
        };
        let clearances: BTreeMap<u32, Clearance> =
            sizes.iter().map(clearance).collect::<Result<_, Error>>()?;
        let open = geo::unary_union(
            layout
                .exits
                .iter()
                .filter(|exit| exit.closes_at > 0.0)
                .map(|exit| &exit.area),
        );
        layout
            .groups
            .iter()
            .map(|group| Self::new(layout, group, &clearances[&millimetres(group)], &open))
            .collect()
    }

    fn new(
        layout: &Layout,
        group: &Group,
        clearance: &Clearance,
        open_exits: &MultiPolygon,
    ) -> Result<Self, Error> {
        let field = |area| Field::new(&clearance.free, area, clearance.radius);
        let waypoints = group
            .waypoints
            .iter()
            .map(field)
            .collect::<Result<_, _>>()?;
        let mut routes = Self {
            exits: clearance.exits.clone(),
            detours: clearance.detours.clone(),
            waypoints,
            region: Region::new(&MultiPolygon(Vec::new()))?,
        };
        for (number, &position) in group.positions.iter().enumerate() {
            let key = format!("{}.positions.{number}", group.key);
            check_clear_of_walls(&key, layout, group, position)?;
            let is_out = open_exits.contains(&coord(position));
            if let Some(cause) = routes.obstacle(layout, group, position).filter(|_| !is_out) {
                return Err(Error::invalid_at(key, position, cause));
            }
        }
        if group.positions.is_empty() && group.count > 0 {
            routes.region = routes.start_region(layout, group, &clearance.free, open_exits)?;
        }
        Ok(routes)
    }

    fn start_region(
        &self,
        layout: &Layout,
        group: &Group,
        free: &MultiPolygon,
        open_exits: &MultiPolygon,
    ) -> Result<Region, Error> {
        let mut area = free
            .intersection(group.area.as_ref().unwrap_or(&layout.floor.walkable))
            .difference(open_exits);
        if layout.floor.period().wraps() {
            area = area.intersection(&layout.floor.walkable);
        }
        let total = area.unsigned_area();
        let mut kept: Vec<Polygon> = Vec::new();
        for part in area {
            let Some(point) = part.interior_point().map(|point| vector(point.0)) else {
                continue;
            };
            match self.obstacle(layout, group, point) {
                None => kept.push(part),
                Some(_) if part.unsigned_area() < NICHE.min(total / 100.0) => {}
                Some(cause) => return Err(Error::invalid_at(&group.key, point, cause)),
            }
        }
        if kept.is_empty() {
            let cause = format!(
                "the area of `{}` has no place for a body {:.2} m wide that is clear of the walls and not in an exit",
                group.name,
                2.0 * group.largest_radius()
            );
            return Err(Error::invalid(&group.key, cause));
        }
        Region::new(&MultiPolygon(kept))
    }

    /// Why someone of this group cannot get out from a point, if they cannot.
    fn obstacle(&self, layout: &Layout, group: &Group, point: DVec2) -> Option<String> {
        let reaches = |field: &Field| field.way(point, &mut { NONE }).is_some();
        let reaches_exit = |exit: usize| self.exits[exit].as_deref().is_some_and(reaches);
        let target = match (
            self.waypoints.iter().position(|field| !reaches(field)),
            group.goal,
        ) {
            (Some(waypoint), _) => format!("waypoint {waypoint} cannot"),
            (None, Goal::Direction(_)) => return None,
            (None, Goal::Exit(exit)) if reaches_exit(exit) => return None,
            (None, Goal::Exit(exit)) if layout.exits[exit].closes_at > 0.0 => {
                format!("their exit `{}` cannot", layout.exits[exit].name)
            }
            (None, _) if (0..self.exits.len()).any(reaches_exit) => return None,
            (None, _) => "no exit can".to_owned(),
        };
        let width = 2.0 * group.largest_radius();
        Some(format!(
            "{target} be reached from {}, where people of `{}` start: the place is walled in, or its openings are narrower than their bodies ({width:.2} m); open it, or give the group an `area` without it",
            show(point),
            group.name
        ))
    }
}

impl Clearance {
    fn new(
        layout: &Layout,
        radius: f64,
        groups: &[&Group],
        with_detours: bool,
    ) -> Result<Self, Error> {
        let free = layout.floor.free_space(radius);
        let is_wanted = |exit: usize| {
            groups.iter().any(|group| match group.goal {
                Goal::Exit(own) => own == exit || layout.exits[own].closes_at.is_finite(),
                Goal::Choose(_) => true,
                Goal::Direction(_) => false,
            })
        };
        if groups
            .iter()
            .any(|group| !matches!(group.goal, Goal::Direction(_)))
            && layout.exits.iter().all(|exit| exit.closes_at == 0.0)
        {
            return Err(Error::invalid(
                "exits",
                "there is no open exit; add [[exits]] with a `name` and an `area`",
            ));
        }
        let field = |(index, exit): (usize, &super::Exit)| {
            if exit.closes_at == 0.0 || !is_wanted(index) {
                return Ok(None);
            }
            let is_speck =
                |part: &Polygon| Bounds::of(part).diagonal() < SPECK || part.unsigned_area() < 1e-6;
            let (specks, entrances): (Vec<_>, Vec<_>) = free
                .intersection(&exit.area)
                .into_iter()
                .partition(is_speck);
            if !free.0.is_empty() && entrances.is_empty() {
                let place = exit.bounds.low.midpoint(exit.bounds.high);
                let cause = format!(
                    "no centre can enter `{}` at {}: a body's centre stays {radius} m from the walls, so the exit must reach further onto the floor than that",
                    exit.name,
                    show(place)
                );
                return Err(Error::invalid_at(
                    format!("exits.{index}.area"),
                    place,
                    cause,
                ));
            }
            let target = if specks.is_empty() {
                exit.area.clone()
            } else {
                exit.area.difference(&MultiPolygon(specks).buffer(0.01))
            };
            Field::new(&free, &target, radius).map(|field| Some(Arc::new(field)))
        };
        // Collected whole, so that the first error is the same on any number of threads.
        let exits: Vec<_> = layout.exits.par_iter().enumerate().map(field).collect();
        let exits: Vec<_> = exits.into_iter().collect::<Result<_, _>>()?;
        let mut detours = Vec::new();
        if with_detours {
            let roomy = layout.floor.free_space(radius + ELBOW_ROOM);
            let detour = |(exit, field): (&super::Exit, &Option<_>)| {
                field
                    .as_ref()
                    .map(|_| Field::new(&roomy, &exit.area, radius + ELBOW_ROOM).map(Arc::new))
                    .transpose()
            };
            detours = layout
                .exits
                .par_iter()
                .zip(&exits)
                .map(detour)
                .collect::<Result<_, _>>()?;
        }
        Ok(Self {
            radius,
            free,
            exits,
            detours,
        })
    }
}

fn check_clear_of_walls(
    key: &str,
    layout: &Layout,
    group: &Group,
    position: DVec2,
) -> Result<(), Error> {
    let (radius, floor) = (group.smallest_radius(), &layout.floor);
    let distance = floor
        .nearest_wall(position)
        .map_or(0.0, |wall| wall.distance(position));
    let cause = if !floor.walkable.contains(&coord(position)) {
        format!(
            "the person at {} is inside a wall or off the floor",
            show(position)
        )
    } else if distance < radius - WALL_OVERLAP {
        format!(
            "the person at {} is partly inside a wall: it is {distance:.2} m away, and their radius is {radius} m",
            show(position)
        )
    } else {
        return Ok(());
    };
    Err(Error::invalid_at(key, position, cause))
}
