//! Joins loose lines and arcs into closed outlines and open chains.

use std::collections::{BTreeSet, HashMap};

use geo::{Area, Coord, LineString, Polygon};
use rstar::RTree;

use super::weld::{from_grid, to_grid, weld};

/// Ends closer than this, in metres, were meant to meet.
pub(crate) const END_GAP: f64 = 1e-3;

/// The outline of each region that the paths enclose, and the chains that enclose nothing.
pub(crate) fn stitch(mut paths: Vec<LineString>) -> (Vec<LineString>, Vec<LineString>) {
    join_ends(&mut paths);
    // Welding splits a line where another ends on it, and a line drawn twice then counts once.
    let mut seen = BTreeSet::new();
    let edges = weld(&paths)
        .into_iter()
        .flat_map(|path| path.lines().collect::<Vec<_>>());
    let edges = edges.map(|edge| [to_grid(edge.start), to_grid(edge.end)]);
    let edges: Vec<Edge> = edges
        .filter(|&[start, end]| seen.insert((start.min(end), start.max(end))))
        .collect();

    // An edge with the same region on both sides bounds nothing.
    let mut region_of = vec![0; 2 * edges.len()];
    for (region, sides) in Graph::new(&edges).regions().into_iter().enumerate() {
        sides.into_iter().for_each(|side| region_of[side] = region);
    }
    let select = |loose: bool| -> Vec<Edge> {
        let sides = edges.iter().zip(region_of.chunks(2));
        sides
            .filter(|(_, regions)| (regions[0] == regions[1]) == loose)
            .map(|(edge, _)| *edge)
            .collect()
    };
    (
        Graph::new(&select(false)).outlines(),
        Graph::new(&select(true)).chains(),
    )
}

fn join_ends(paths: &mut [LineString]) {
    let mut ends: RTree<[f64; 2]> = RTree::new();
    for path in paths.iter_mut().filter(|path| !path.0.is_empty()) {
        for index in [0, path.0.len() - 1] {
            let end: [f64; 2] = path[index].into();
            let earlier = ends
                .locate_within_distance(end, END_GAP * END_GAP)
                .next()
                .copied();
            match earlier {
                Some(earlier) => path[index] = earlier.into(),
                None => ends.insert(end),
            }
        }
    }
}

type Node = [i64; 2];
type Edge = [Node; 2];

/// Side `2 i` runs along edge `i`, and side `2 i + 1` runs back.
struct Graph<'a> {
    edges: &'a [Edge],
    /// The sides that leave each node, anticlockwise.
    leaving: HashMap<Node, Vec<usize>>,
}

impl<'a> Graph<'a> {
    fn new(edges: &'a [Edge]) -> Self {
        let mut leaving: HashMap<Node, Vec<usize>> = HashMap::new();
        for side in 0..2 * edges.len() {
            leaving
                .entry(edges[side / 2][side % 2])
                .or_default()
                .push(side);
        }
        let angle = |side: usize| {
            let (from, to) = (edges[side / 2][side % 2], edges[side / 2][1 - side % 2]);
            ((to[1] - from[1]) as f64).atan2((to[0] - from[0]) as f64)
        };
        leaving
            .values_mut()
            .for_each(|sides| sides.sort_by(|a, b| angle(*a).total_cmp(&angle(*b))));
        Self { edges, leaving }
    }

    fn start(&self, side: usize) -> Node {
        self.edges[side / 2][side % 2]
    }

    fn fan(&self, side: usize) -> &[usize] {
        self.leaving
            .get(&self.start(side))
            .map_or(&[], Vec::as_slice)
    }

    /// For each side, the one that follows by the sharpest turn to the left.
    fn successors(&self) -> Vec<usize> {
        let mut next = vec![0; 2 * self.edges.len()];
        for fan in self.leaving.values() {
            for (index, side) in fan.iter().enumerate() {
                next[side ^ 1] = fan[(index + fan.len() - 1) % fan.len()];
            }
        }
        next
    }

    /// The sides round each region, the outside included, with the region on their left.
    fn regions(&self) -> Vec<Vec<usize>> {
        let next = self.successors();
        let mut walked = vec![false; next.len()];
        let walk = |mut side: usize| {
            let mut sides = Vec::new();
            while !std::mem::replace(&mut walked[side], true) {
                sides.push(side);
                side = next[side];
            }
            (!sides.is_empty()).then_some(sides)
        };
        (0..next.len()).filter_map(walk).collect()
    }

    fn outlines(&self) -> Vec<LineString> {
        let polygon = |sides: Vec<usize>| {
            Polygon::new(
                sides
                    .into_iter()
                    .map(|side| from_grid(self.start(side)))
                    .collect(),
                Vec::new(),
            )
        };
        let inner = self
            .regions()
            .into_iter()
            .map(polygon)
            .filter(|region| region.signed_area() >= 0.0);
        inner.map(|region| region.into_inner().0).collect()
    }

    /// The edges, strung together between ends and junctions.
    fn chains(&self) -> Vec<LineString> {
        let next = self.successors();
        let mut used = vec![false; self.edges.len()];
        let from_ends = (0..next.len()).filter(|side| self.fan(*side).len() != 2);
        let follow = |mut side: usize| {
            let mut points: Vec<Coord> = vec![from_grid(self.start(side))];
            while !std::mem::replace(&mut used[side / 2], true) {
                points.push(from_grid(self.start(side ^ 1)));
                if self.fan(side ^ 1).len() == 2 {
                    side = next[side];
                }
            }
            (points.len() > 1).then_some(LineString(points))
        };
        from_ends.chain(0..next.len()).filter_map(follow).collect()
    }
}
