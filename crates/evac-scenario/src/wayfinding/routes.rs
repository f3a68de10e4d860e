//! The routes that people have chosen, as linked lists that share their tails.

use rustc_hash::FxHashMap;
use sfm_core::DVec2;

use crate::network::{NONE, Network};

/// Two openings make a bend if their ends on one side are less than this share as far apart as
/// those on the other.
const BEND: f64 = 0.5;
/// Openings closer together than this, in m, are one, as far as bends go.
const DOOR_DEPTH: f64 = 0.7;

/// One portal of a route, with the rest of the route behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub portal: u32,
    /// Where the route was planned to cross it.
    pub point: DVec2,
    pub next: u32,
    /// From `point` to the last portal, in m of level floor.
    pub remaining: f64,
    /// The first link from here on whose portal is an opening, and the first that is a gate.
    pub opening: u32,
    pub gate: u32,
    /// The exit that the route ends at.
    pub exit: u32,
    /// For an opening that a bend follows, the end that the route turns round: 0 for the left.
    pub pivot: Option<u8>,
}

#[derive(Debug, Default)]
pub(crate) struct Routes {
    links: Vec<Link>,
    /// By node and next link.
    known: FxHashMap<(u32, u32), u32>,
}

impl Routes {
    #[inline]
    pub fn get(&self, link: u32) -> Option<&Link> {
        self.links.get(link as usize)
    }

    /// A link and all that follow it, with their indices.
    #[inline]
    pub fn from(&self, link: u32) -> impl Iterator<Item = (u32, &Link)> {
        let indexed = |index: u32| Some((index, self.get(index)?));
        std::iter::successors(indexed(link), move |(_, link)| indexed(link.next))
    }

    /// The first gate from a link on.
    #[inline]
    pub fn gate_from(&self, link: u32) -> Option<&Link> {
        self.get(self.get(link)?.gate)
    }

    /// The first link of the route through these nodes, which are listed from its end.
    pub fn add(&mut self, network: &Network, nodes: &[u32]) -> u32 {
        nodes
            .iter()
            .fold(NONE, |next, &node| self.prepend(network, node, next))
    }

    /// From a point before a link's portal to the route's last portal, in m of level floor.
    #[inline]
    pub fn length_from(&self, network: &Network, point: DVec2, link: u32) -> f64 {
        let Some(first) = self.get(link) else {
            return 0.0;
        };
        let portal = network.portal(first.portal);
        let nearest = portal.span.nearest(point);
        let by_nearest = network.effort(portal.from, nearest - point)
            + self.length_on(network, network.beyond(portal, nearest), first.next);
        by_nearest.min(network.effort(portal.from, first.point - point) + first.remaining)
    }

    #[inline]
    fn length_on(&self, network: &Network, point: DVec2, link: u32) -> f64 {
        self.get(link).map_or(0.0, |link| {
            let portal = network.portal(link.portal);
            let to = if link.next == NONE {
                portal.span.nearest(point)
            } else {
                link.point
            };
            network.effort(portal.from, to - point) + link.remaining
        })
    }

    fn prepend(&mut self, network: &Network, node: u32, next: u32) -> u32 {
        let index = self.links.len() as u32;
        if let Some(&known) = self.known.get(&(node, next)) {
            return known;
        }
        let crate::network::Node { point, portal } = network.nodes[node as usize];
        let (own, rest) = (network.portal(portal), self.get(next));
        let opening = network.openings.get(own.opening as usize);
        let onward = rest.and_then(|rest| self.get(rest.opening));
        let pivot = onward.filter(|_| opening.is_some()).and_then(|onward| {
            let span = network.portal(onward.portal).span;
            match [
                own.span.start.distance(span.start),
                own.span.end.distance(span.end),
            ] {
                [left, right] if left.max(right) < DOOR_DEPTH => onward.pivot,
                [left, right] if left < BEND * right => Some(0),
                [left, right] => (right < BEND * left).then_some(1),
            }
        });
        // A door in a thin wall can be several portals, a hair apart. The last of them counts.
        let is_gate = network.is_gate(own)
            && self
                .gate_from(next)
                .is_none_or(|gate| network.portal(gate.portal).opening != own.opening);
        let link = Link {
            portal,
            point,
            next,
            remaining: self.length_on(network, network.beyond(own, point), next),
            opening: if opening.is_some() {
                index
            } else {
                rest.map_or(NONE, |rest| rest.opening)
            },
            gate: if is_gate {
                index
            } else {
                rest.map_or(NONE, |rest| rest.gate)
            },
            exit: rest.map_or(own.exit, |rest| rest.exit),
            pivot,
        };
        self.links.push(link);
        self.known.insert((node, next), index);
        index
    }
}
