//! What people head for, and how far it is from everywhere on an empty floor.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::OnceLock;

use sfm_core::DVec2;

use super::{Destination, NONE, Network, Portal};
use crate::geometry::{least_by, nearest_in};

#[derive(Debug)]
pub(crate) enum TargetKind {
    /// Whichever is quickest to walk to.
    AnyExit,
    /// Whichever is the fewest metres away.
    NearestExit,
    Exit(u32),
    /// From either side.
    Opening(u32),
    /// Convex pieces of an area, by cell. A point is a piece with one corner.
    Place(BTreeMap<u32, Vec<Vec<DVec2>>>),
}

/// Its tables are made when they are first needed.
#[derive(Debug)]
pub(crate) struct Target {
    pub kind: TargetKind,
    /// By node, in m of level floor.
    distances: OnceLock<Vec<f32>>,
    /// By cell, in m.
    widest: OnceLock<Vec<f32>>,
}

impl Target {
    pub fn new(kind: TargetKind) -> Self {
        Self {
            kind,
            distances: OnceLock::new(),
            widest: OnceLock::new(),
        }
    }

    /// The target with its table, to search for.
    pub fn in_network(&self, network: &Network) -> impl Destination + use<'_> {
        Guided {
            kind: &self.kind,
            distances: self.distances.get_or_init(|| self.measure(network)),
        }
    }

    /// The width of the broadest body that can get here from a cell at some time, in m.
    pub fn widest_from(&self, network: &Network, cell: u32) -> f64 {
        self.widest.get_or_init(|| self.find_widest(network))[cell as usize].into()
    }

    /// Dijkstra's algorithm, backwards.
    fn measure(&self, network: &Network) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; network.nodes.len()];
        let mut queue = BinaryHeap::new();
        let ignores_zones = self.kind.ignores_zones();
        // Offers each node that leads into `cell` the way on to a point, which is `rest` from the end.
        let offer = |distances: &mut [f32],
                     queue: &mut BinaryHeap<_>,
                     cell: u32,
                     except: u32,
                     rest: f32,
                     to: &dyn Fn(DVec2) -> DVec2| {
            let entries = network
                .portals_of(cell)
                .filter(|&(index, _)| index != except);
            let entries = entries.map(|(_, portal)| network.portal(portal.twin));
            for node in entries
                .filter(|entry| is_usable(network, entry) && !self.kind.ends_at(entry))
                .flat_map(|entry| entry.nodes.clone())
            {
                let super::Node { point, portal } = network.nodes[node as usize];
                let point = network.beyond(network.portal(portal), point);
                let way = to(point) - point;
                let total = rest
                    + if ignores_zones {
                        way.length()
                    } else {
                        network.effort(cell, way)
                    } as f32;
                if total < distances[node as usize] {
                    distances[node as usize] = total;
                    queue.push(Reverse((total.to_bits(), node)));
                }
            }
        };
        for (index, portal) in (0..).zip(&network.portals) {
            if self.kind.ends_at(portal) && is_usable(network, portal) {
                offer(
                    &mut distances,
                    &mut queue,
                    portal.from,
                    index,
                    0.0,
                    &|point| portal.span.nearest(point),
                );
            }
        }
        for cell in self.kind.cells() {
            offer(&mut distances, &mut queue, cell, NONE, 0.0, &|point| {
                self.kind.aim(cell, point).unwrap_or(point)
            });
        }
        while let Some(Reverse((bits, node))) = queue.pop() {
            let (rest, super::Node { point, portal }) =
                (f32::from_bits(bits), network.nodes[node as usize]);
            if rest == distances[node as usize] {
                offer(
                    &mut distances,
                    &mut queue,
                    network.portal(portal).from,
                    portal,
                    rest,
                    &|_| point,
                );
            }
        }
        distances
    }

    fn find_widest(&self, network: &Network) -> Vec<f32> {
        let mut widest = vec![0.0; network.cells.len()];
        let ends = network
            .portals
            .iter()
            .filter(|portal| self.kind.ends_at(portal) && is_usable(network, portal));
        let ends = ends.map(|portal| (portal.width.to_bits(), portal.from));
        let mut queue = BinaryHeap::from_iter(
            ends.chain(
                self.kind
                    .cells()
                    .map(|cell| (f32::INFINITY.to_bits(), cell)),
            ),
        );
        while let Some((bits, cell)) = queue.pop() {
            let width = f32::from_bits(bits);
            if width > widest[cell as usize] {
                widest[cell as usize] = width;
                let entries = network
                    .portals_of(cell)
                    .map(|(_, portal)| network.portal(portal.twin));
                let entries = entries.filter(|entry| is_usable(network, entry));
                queue.extend(entries.map(|entry| (width.min(entry.width).to_bits(), entry.from)));
            }
        }
        widest
    }
}

/// Whether anybody can ever cross it.
fn is_usable(network: &Network, portal: &Portal) -> bool {
    let mut barriers = portal
        .barriers
        .iter()
        .map(|&barrier| &network.barriers[barrier as usize]);
    portal.width > 0.0
        && barriers.all(|barrier| {
            barrier.schedule.is_ever_open() && !barrier.opposes(portal.span.normal())
        })
}

impl TargetKind {
    fn cells(&self) -> impl Iterator<Item = u32> {
        let pieces = if let Self::Place(pieces) = self {
            Some(pieces)
        } else {
            None
        };
        pieces.into_iter().flat_map(BTreeMap::keys).copied()
    }
}

impl Destination for TargetKind {
    #[inline]
    fn ends_at(&self, portal: &Portal) -> bool {
        match *self {
            Self::AnyExit | Self::NearestExit => portal.exit != NONE,
            Self::Exit(exit) => portal.exit == exit,
            Self::Opening(opening) => portal.opening == opening,
            Self::Place(_) => false,
        }
    }

    #[inline]
    fn aim(&self, cell: u32, from: DVec2) -> Option<DVec2> {
        let Self::Place(pieces) = self else {
            return None;
        };
        let nearest = pieces
            .get(&cell)?
            .iter()
            .map(|piece| nearest_in(piece, from));
        least_by(nearest, |point| point.distance_squared(from))
    }

    fn ignores_zones(&self) -> bool {
        matches!(self, Self::NearestExit)
    }
}

struct Guided<'a> {
    kind: &'a TargetKind,
    distances: &'a [f32],
}

impl Destination for Guided<'_> {
    #[inline]
    fn ends_at(&self, portal: &Portal) -> bool {
        self.kind.ends_at(portal)
    }
    #[inline]
    fn aim(&self, cell: u32, from: DVec2) -> Option<DVec2> {
        self.kind.aim(cell, from)
    }
    #[inline]
    fn estimate(&self, node: u32) -> f64 {
        self.distances[node as usize].into()
    }
    fn ignores_zones(&self) -> bool {
        self.kind.ignores_zones()
    }
}
