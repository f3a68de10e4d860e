//! The quickest way through the network, by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sfm_core::DVec2;

use super::{NONE, Network, Portal};
use crate::geometry::least_by;

/// What a search is for.
pub(crate) trait Destination {
    /// Whether crossing this portal is arriving.
    fn ends_at(&self, portal: &Portal) -> bool;

    /// The nearest point of it in a cell, if it has one there.
    fn aim(&self, _cell: u32, _from: DVec2) -> Option<DVec2> {
        None
    }

    /// No more than the rest of the way from a node, in m of level floor.
    fn estimate(&self, _node: u32) -> f64 {
        0.0
    }

    /// Whether the way is measured as if there were no zones.
    fn ignores_zones(&self) -> bool {
        false
    }
}

/// The memory of a search, kept for the next.
#[derive(Debug, Default)]
pub(crate) struct Search {
    /// By node: when it is crossed, and the node before.
    reached: Vec<(f64, u32)>,
    touched: Vec<u32>,
    queue: BinaryHeap<Reverse<Candidate>>,
    /// The nodes of the last way that was found, from its end to its start.
    pub way: Vec<u32>,
}

/// A node below the bits of its time, which order as that does. One word compares without a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(time: f64, node: u32) -> Self {
        Self(u64::from((time as f32).to_bits()) << 32 | u64::from(node))
    }

    fn time(self) -> f64 {
        f32::from_bits((self.0 >> 32) as u32).into()
    }

    fn node(self) -> u32 {
        self.0 as u32
    }
}

impl Search {
    /// The time in s to the destination from a point in a cell, if it is under `limit`. `cross`
    /// gives the time at which someone who comes to a portal at a time is through, if they can pass.
    pub fn run(
        &mut self,
        network: &Network,
        (cell, start): (u32, DVec2),
        speed: f64,
        destination: &impl Destination,
        limit: f64,
        mut cross: impl FnMut(&Portal, f64) -> Option<f64>,
    ) -> Option<f64> {
        self.reached
            .resize(network.nodes.len(), (f64::INFINITY, NONE));
        for node in self.touched.drain(..) {
            self.reached[node as usize].0 = f64::INFINITY;
        }
        self.queue.clear();
        let (pace, ignores_zones) = (1.0 / speed, destination.ignores_zones());
        // The time, the last node if the way ends at a portal, and the node before.
        let mut best = (limit, NONE, NONE);
        let mut next = Some((NONE, cell, start, 0.0, NONE));
        while let Some((node, cell, point, time, back)) = next {
            let arrival = |to: DVec2| match ignores_zones {
                true => time + pace * point.distance(to),
                false => time + pace * network.effort(cell, to - point),
            };
            if let Some(end) = destination
                .aim(cell, point)
                .map(arrival)
                .filter(|&end| end < best.0)
            {
                best = (end, NONE, node);
            }
            for (_, portal) in network.portals_of(cell).filter(|&(index, _)| index != back) {
                let point_of = |node: &u32| network.nodes[*node as usize].point;
                if destination.ends_at(portal) {
                    let nearest = portal.span.nearest(point);
                    let through = Some(arrival(nearest))
                        .filter(|&time| time < best.0)
                        .and_then(|time| cross(portal, time));
                    if let Some(end) = through.filter(|&end| end < best.0) {
                        let last = least_by(portal.nodes.clone(), |node| {
                            point_of(node).distance(nearest)
                        });
                        best = (end, last.unwrap_or(NONE), node);
                    }
                    continue;
                }
                for onward in portal.nodes.clone() {
                    // A slight greed breaks the ties between equal ways.
                    let (time, rest) = (
                        arrival(point_of(&onward)),
                        1.0001 * pace * destination.estimate(onward),
                    );
                    let known = &mut self.reached[onward as usize];
                    if time >= known.0 || time + rest >= best.0 {
                        continue;
                    }
                    if let Some(through) = cross(portal, time).filter(|&through| through < known.0)
                    {
                        *known = (through, node);
                        self.touched.push(onward);
                        self.queue
                            .push(Reverse(Candidate::new(through + rest, onward)));
                    }
                }
            }
            next = None;
            while let Some(Reverse(top)) = self.queue.pop().filter(|top| top.0.time() < best.0) {
                let node = top.node();
                let time = self.reached[node as usize].0;
                if Candidate::new(time + 1.0001 * pace * destination.estimate(node), node) == top {
                    let super::Node { point, portal } = network.nodes[node as usize];
                    let portal = network.portal(portal);
                    next = Some((
                        node,
                        portal.to,
                        network.beyond(portal, point),
                        time,
                        portal.twin,
                    ));
                    break;
                }
            }
        }
        let (time, last, before) = best;
        let is_node = |node: &u32| *node != NONE;
        let earlier = std::iter::successors(Some(before).filter(is_node), |&node| {
            Some(self.reached[node as usize].1).filter(is_node)
        });
        self.way.clear();
        self.way
            .extend(Some(last).filter(is_node).into_iter().chain(earlier));
        (time < limit).then_some(time)
    }
}
