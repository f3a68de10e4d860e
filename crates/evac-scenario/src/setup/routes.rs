//! What each group heads for.

use std::collections::BTreeMap;
use std::sync::Arc;

use sfm_core::DVec2;

use crate::Error;
use crate::geometry::{least_by, nearest_in};
use crate::layout::{Goal, Layout, Waypoint};
use crate::network::{NONE, Network, Target, TargetKind};

/// A point this close to a doorway, in m, stands for it.
const IN_DOORWAY: f64 = 0.3;
/// The most entries in the tables of all targets together, which is 1 GB of them.
const MOST_TABLE_ENTRIES: usize = 200_000_000;

#[derive(Debug)]
pub(crate) struct Targets {
    pub any_exit: Arc<Target>,
    pub nearest_exit: Arc<Target>,
    pub exits: Arc<Vec<Target>>,
    /// Those that groups share are here once.
    places: Vec<Target>,
    /// By group, the places to pass.
    waypoints: Vec<Vec<usize>>,
}

impl Targets {
    /// It shares the exits' tables with `earlier` targets in the same network.
    pub fn new(layout: &Layout, network: &Network, earlier: Option<&Self>) -> Result<Self, Error> {
        let seeks_exit = layout
            .groups
            .iter()
            .any(|group| !matches!(group.goal, Goal::Direction(_)));
        if seeks_exit && !layout.exits.iter().any(|exit| exit.schedule.is_ever_open()) {
            let cause = match layout.exits.len() {
                0 => "there is no exit; add [[exits]] with a `name`, and a `line` or an `area`",
                _ => "there is no open exit, as every one is closed throughout; open one",
            };
            return Err(Error::invalid("exits", cause));
        }
        let (mut known, mut waypoints) = (Vec::<&Waypoint>::new(), Vec::new());
        let mut assigned = std::collections::BTreeSet::new();
        for group in &layout.groups {
            waypoints.push(Vec::from_iter(group.waypoints.iter().map(|waypoint| {
                known
                    .iter()
                    .position(|other| *other == waypoint)
                    .unwrap_or_else(|| {
                        known.push(waypoint);
                        known.len() - 1
                    })
            })));
            if let Goal::Exits(exits) = &group.goal {
                assigned.extend(exits.iter().map(|&(exit, _)| exit));
            }
            let most = MOST_TABLE_ENTRIES / network.nodes.len().max(1);
            if known.len() + assigned.len() > most.min(10_000) {
                let cause = format!(
                    "the groups name over {} different waypoints and exits, which is the limit for a plan with this many corners",
                    most.min(10_000)
                );
                return Err(Error::invalid(&group.key, cause));
            }
        }
        let places = known
            .into_iter()
            .map(|waypoint| place(waypoint, network).map(Target::new));
        let exits = (0..layout.exits.len() as u32)
            .map(TargetKind::Exit)
            .map(Target::new);
        Ok(Self {
            any_exit: earlier.map_or_else(
                || Target::new(TargetKind::AnyExit).into(),
                |earlier| earlier.any_exit.clone(),
            ),
            nearest_exit: earlier.map_or_else(
                || Target::new(TargetKind::NearestExit).into(),
                |earlier| earlier.nearest_exit.clone(),
            ),
            exits: earlier.map_or_else(
                || Arc::new(exits.collect()),
                |earlier| earlier.exits.clone(),
            ),
            places: places.collect::<Result<_, _>>()?,
            waypoints,
        })
    }

    #[inline]
    pub fn waypoint(&self, group: usize, number: usize) -> Option<&Target> {
        self.waypoints[group]
            .get(number)
            .map(|&place| &self.places[place])
    }
}

fn place(waypoint: &Waypoint, network: &Network) -> Result<TargetKind, Error> {
    let mut pieces: BTreeMap<u32, Vec<Vec<DVec2>>> = BTreeMap::new();
    match waypoint {
        Waypoint::Area(area) => {
            for (triangle, piece) in network.mesh.overlap(area)? {
                pieces
                    .entry(network.cell_of(triangle))
                    .or_default()
                    .push(piece);
            }
        }
        Waypoint::Point(point) => {
            let triangle = network.locate(*point, NONE);
            let (cell, point) = (
                network.cell_of(triangle),
                nearest_in(&network.mesh.triangles[triangle as usize].corners, *point),
            );
            let near = network
                .portals_of(cell)
                .filter(|(_, portal)| portal.span.distance(point) <= IN_DOORWAY);
            let doorways = near.filter(|(_, portal)| {
                network
                    .openings
                    .get(portal.opening as usize)
                    .is_some_and(|opening| opening.is_doorway)
            });
            if let Some((_, portal)) = least_by(doorways, |(_, portal)| portal.span.distance(point))
            {
                return Ok(TargetKind::Opening(portal.opening));
            }
            pieces.insert(cell, vec![vec![point]]);
        }
    }
    Ok(TargetKind::Place(pieces))
}
