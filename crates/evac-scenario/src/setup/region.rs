//! Where a group may start, and the proof that everybody has a way out from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use geo::MultiPolygon;
use rand::{Rng, RngExt};
use sfm_core::DVec2;

use super::Setup;
use crate::Error;
use crate::geometry::{Bounds, nearest_in};
use crate::layout::{Goal, Group};
use crate::network::{NONE, Network, Target, convex_area};

/// A cut-off place with less room for centres than this, in m², is a niche and not a room.
const NICHE: f64 = 0.5;
/// Room for centres is looked for at points this far apart, in m.
const PROBE: f64 = 0.1;
/// A given position may put a body this far into a wall, in m.
const WALL_OVERLAP: f64 = 0.02;

/// The floor in an area, as triangles.
#[derive(Debug)]
pub(crate) struct Region {
    /// Each with its cell.
    triangles: Vec<([DVec2; 3], u32)>,
    /// The area of the triangles up to and including each.
    cumulative: Vec<f64>,
    pub bounds: Bounds,
}

impl Region {
    /// By group. Groups with the same area share one.
    pub fn all(groups: &[Group], network: &Network) -> Result<Vec<Arc<Self>>, Error> {
        let mut regions: Vec<Arc<Self>> = Vec::new();
        let mut first_with = BTreeMap::new();
        for (index, group) in groups.iter().enumerate() {
            let bounds = group
                .area
                .as_ref()
                .map(|area| Bounds::of(area).centre().to_array().map(f64::to_bits));
            let first = *first_with.entry(bounds).or_insert(index);
            regions.push(
                match regions
                    .get(first)
                    .filter(|_| groups[first].area == group.area)
                {
                    Some(region) => region.clone(),
                    None => Arc::new(Self::new(group.area.as_ref(), network)?),
                },
            );
        }
        Ok(regions)
    }

    pub fn new(area: Option<&MultiPolygon>, network: &Network) -> Result<Self, Error> {
        let whole = || {
            (0..)
                .zip(
                    network
                        .mesh
                        .triangles
                        .iter()
                        .map(|triangle| triangle.corners.to_vec()),
                )
                .collect()
        };
        let pieces = area.map_or_else(|| Ok(whole()), |area| network.mesh.overlap(area))?;
        let fans = pieces.iter().flat_map(|(triangle, piece)| {
            piece[1..]
                .array_windows()
                .map(|&[from, to]| ([piece[0], from, to], network.cell_of(*triangle)))
        });
        let triangles = Vec::from_iter(fans);
        let sum = |total: &mut f64, (corners, _): &([DVec2; 3], u32)| {
            *total += convex_area(corners);
            Some(*total)
        };
        Ok(Self {
            cumulative: triangles.iter().scan(0.0, sum).collect(),
            bounds: Bounds::around(triangles.iter().flat_map(|(corners, _)| *corners)),
            triangles,
        })
    }

    /// In m².
    pub fn size(&self) -> f64 {
        self.cumulative.last().copied().unwrap_or(0.0)
    }

    /// A point drawn evenly with its cell, unless the region is empty.
    pub fn draw(&self, rng: &mut impl Rng) -> Option<(DVec2, u32)> {
        let area = rng.random::<f64>() * self.size();
        let ([a, b, c], cell) = *self
            .triangles
            .get(self.cumulative.partition_point(|&total| total < area))?;
        Some((
            a.lerp(b.lerp(c, rng.random()), rng.random::<f64>().sqrt()),
            cell,
        ))
    }

    /// The points of a hexagonal lattice that lie in the chosen cells, each with its cell. The
    /// lattice starts `inset` m from the corner of the bounds.
    pub fn lattice(
        &self,
        spacing: f64,
        inset: f64,
        chosen: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = (DVec2, u32)> {
        let step = DVec2::new(spacing, spacing * 0.75f64.sqrt());
        let origin = self.bounds.low + inset + DVec2::new(1.3e-5, 1.7e-5);
        let triangles = self.triangles.iter().filter(move |(_, cell)| chosen(*cell));
        triangles.flat_map(move |&(corners, cell)| {
            let Bounds { low, high } = Bounds::around(corners);
            let [first, last] =
                [low, high].map(|corner| ((corner - origin) / step).floor().as_ivec2());
            let site = move |column: i32, row: i32| {
                origin + step * DVec2::new(f64::from(column) + f64::from(row & 1) / 2.0, row.into())
            };
            let sites = (first.y..=last.y)
                .flat_map(move |row| (first.x..=last.x).map(move |column| site(column, row)));
            sites
                .filter(move |&site| nearest_in(&corners, site) == site)
                .map(move |site| (site, cell))
        })
    }
}

impl Setup {
    /// Whether a body can start here: clear of walls and closed doors, and not out already.
    pub fn has_room_at(&self, point: DVec2, radius: f64) -> bool {
        self.layout.floor.clearance(point) >= radius
            && self.tripwires.is_inside(&self.layout, point, radius)
    }

    /// The first thing that not everybody of the group can reach from a cell, if there is one.
    pub fn out_of_reach(&self, group: usize, cell: u32) -> Option<Unreached> {
        let (own, targets) = (&self.layout.groups[group], &self.targets);
        let reaches =
            |target: &Target| target.widest_from(&self.network, cell) >= own.narrowest_gap();
        let mut waypoints = (0..).map_while(|number| targets.waypoint(group, number));
        if let Some(number) = waypoints.position(|waypoint| !reaches(waypoint)) {
            return Some(Unreached::Waypoint(number));
        }
        let is_cut_off = |&exit: &usize| {
            self.layout.exits[exit].schedule.is_ever_open() && !reaches(&targets.exits[exit])
        };
        match &own.goal {
            Goal::Direction(_) => return None,
            Goal::Exits(exits) => exits
                .iter()
                .map(|&(exit, _)| exit)
                .find(is_cut_off)
                .map(Unreached::Exit),
            Goal::Choose(_) => None,
        }
        .or_else(|| (!reaches(&targets.any_exit)).then_some(Unreached::AnyExit))
    }

    /// The places in a region that have room for a body and lie in cells that are `cut_off`: a
    /// point of each, and the room for centres around it in m². Niches are left out.
    pub fn pockets(
        &self,
        region: &Region,
        radius: f64,
        gap: f64,
        cut_off: impl Fn(u32) -> bool,
    ) -> Vec<(DVec2, f64)> {
        let mut pocket_of = BTreeMap::new();
        let mut pockets: Vec<(DVec2, f64, f64)> = Vec::new();
        let spacing = PROBE.max(region.size().sqrt() / 2000.0);
        for (point, cell) in region
            .lattice(spacing, 0.0, &cut_off)
            .filter(|&(point, _)| self.has_room_at(point, radius))
        {
            if !pocket_of.contains_key(&cell) {
                let cells = self.network.flood([cell], |portal| {
                    f64::from(portal.width) >= gap && cut_off(portal.to)
                });
                pocket_of.extend(cells.into_iter().map(|cell| (cell, pockets.len())));
                pockets.push((point, 0.0, 0.0));
            }
            let (middle, clearance, room) = &mut pockets[pocket_of[&cell]];
            *room += spacing * spacing * 0.75f64.sqrt();
            if self.layout.floor.clearance(point) > *clearance {
                (*middle, *clearance) = (point, self.layout.floor.clearance(point));
            }
        }
        let least = NICHE.min(region.size() / 100.0);
        pockets
            .into_iter()
            .map(|(middle, _, room)| (middle, room))
            .filter(|&(_, room)| room >= least)
            .collect()
    }

    pub fn cut_off_places(&self) -> Vec<(DVec2, f64)> {
        let most =
            |size: fn(&Group) -> f64| self.layout.groups.iter().map(size).fold(0.0, f64::max);
        let (radius, gap) = (most(Group::largest_radius), most(Group::narrowest_gap));
        let has_exit = self
            .layout
            .exits
            .iter()
            .any(|exit| exit.schedule.is_ever_open());
        let cut_off =
            |cell| has_exit && self.targets.any_exit.widest_from(&self.network, cell) < gap;
        let plans = (self.layout.storeys.len() > 1).then_some(&self.layout.floor.walkable);
        let floor = Region::new(plans, &self.network);
        let mut pockets = floor.map_or(Vec::new(), |floor| {
            self.pockets(&floor, radius, gap, cut_off)
        });
        pockets.sort_by(|a, b| b.1.total_cmp(&a.1));
        pockets
    }

    pub(super) fn check_starts(&self, index: usize) -> Result<(), Error> {
        let group = &self.layout.groups[index];
        let cell_at = |point| self.network.cell_of(self.network.locate(point, NONE));
        let check_way_out = |key: &str, point: DVec2| {
            let unreached = self.out_of_reach(index, cell_at(point));
            unreached.map_or(Ok(()), |unreached| {
                Err(self.no_way_out(key, index, point, unreached))
            })
        };
        for (number, &position) in group.positions.iter().enumerate() {
            let key = format!("{}.positions.{number}", group.key);
            self.check_clear_of_walls(&key, group, position)?;
            if self
                .tripwires
                .exit_around(&self.layout, position, 0.0)
                .is_none()
            {
                check_way_out(&key, position)?;
            }
        }
        for (row, person) in group.roster.people.iter().enumerate() {
            let (cell, gap) = (cell_at(person.position), group.narrowest_gap());
            let is_cut_off = |&exit: &usize| {
                self.layout.exits[exit].schedule.is_ever_open()
                    && self.targets.exits[exit].widest_from(&self.network, cell) < gap
            };
            let unreached = self
                .out_of_reach(index, cell)
                .or(person.exit.filter(is_cut_off).map(Unreached::Exit));
            if let Some(unreached) = unreached.filter(|_| {
                self.tripwires
                    .exit_around(&self.layout, person.position, person.time)
                    .is_none()
            }) {
                let key = format!("{} (person {})", group.key, row + 1);
                return Err(self.no_way_out(&key, index, person.position, unreached));
            }
        }
        if !group.is_scattered() || group.count == 0 {
            return Ok(());
        }
        let cut_off = |cell| self.out_of_reach(index, cell).is_some();
        let pockets = self.pockets(
            &self.regions[index],
            group.largest_radius(),
            group.narrowest_gap(),
            cut_off,
        );
        pockets
            .into_iter()
            .try_for_each(|(point, _)| check_way_out(&group.key, point))
    }

    fn no_way_out(&self, key: &str, index: usize, point: DVec2, unreached: Unreached) -> Error {
        let (targets, exits) = (&self.targets, &self.layout.exits[..]);
        let (words, target, exits) = match unreached {
            Unreached::Waypoint(number) => (
                format!("waypoint {number} cannot"),
                targets.waypoint(index, number).unwrap_or(&targets.any_exit),
                &[][..],
            ),
            Unreached::Exit(exit) => (
                format!("their exit `{}` cannot", exits[exit].name),
                &targets.exits[exit],
                &exits[exit..=exit],
            ),
            Unreached::AnyExit => ("no exit can".to_owned(), &*targets.any_exit, exits),
        };
        self.dead_end(
            key,
            &self.layout.groups[index],
            point,
            &words,
            target,
            exits,
        )
    }

    fn check_clear_of_walls(&self, key: &str, group: &Group, position: DVec2) -> Result<(), Error> {
        let radii = group
            .profiles
            .iter()
            .map(|profile| profile.build.least_radius(profile.radius.least));
        let (least, floor) = (radii.fold(f64::INFINITY, f64::min), &self.layout.floor);
        let distance = floor.clearance(position);
        let cause = if !floor.outline.contains(position) {
            "is inside a wall or off the floor".to_owned()
        } else if distance < least - WALL_OVERLAP {
            format!(
                "is partly inside a wall: it is {distance:.2} m away, and their radius is {} m",
                group.smallest_radius()
            )
        } else {
            return Ok(());
        };
        Err(Error::invalid_at(
            key,
            position,
            format!("the person at {} {cause}", self.layout.show(position)),
        ))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unreached {
    Waypoint(usize),
    Exit(usize),
    AnyExit,
}
