//! Makes outlines that run along each other share their corners exactly.
//!
//! A corner drawn on a slanted wall is a rounding error away from it, which would leave a crack.

use std::collections::HashSet;

use geo::{Coord, Line, LineString};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::near::Along;

/// Corners within this distance of another corner or of an edge, in metres, are joined to it.
pub(super) const TOLERANCE: f64 = 3e-6;
const GRID_POINTS_PER_METRE: f64 = 1e6;

pub(super) fn to_grid(point: Coord) -> [i64; 2] {
    [point.x, point.y].map(|metres| (metres * GRID_POINTS_PER_METRE).round() as i64)
}

/// Dividing gives back the very number that was typed, if it had at most six decimals.
pub(super) fn from_grid(point: [i64; 2]) -> Coord {
    point
        .map(|steps| steps as f64 / GRID_POINTS_PER_METRE)
        .into()
}

/// The rings on the micrometre grid, each edge passing through every corner that is next to it.
pub(super) fn weld(rings: &[LineString]) -> Vec<LineString> {
    let mut grid: Vec<[i64; 2]> = rings
        .iter()
        .flatten()
        .map(|point| to_grid(*point))
        .collect();
    grid.sort_unstable();
    grid.dedup();
    let corners = grid.iter().enumerate();
    let corners = corners.map(|(index, point)| GeomWithData::new(from_grid(*point).into(), index));
    let tree: RTree<GeomWithData<[f64; 2], usize>> = RTree::bulk_load(corners.collect());

    let mut stand_ins: Vec<Option<Coord>> = vec![None; grid.len()];
    for (index, point) in grid.iter().enumerate() {
        if stand_ins[index].is_none() {
            let corner = from_grid(*point);
            for near in tree.locate_within_distance(corner.into(), TOLERANCE * TOLERANCE) {
                stand_ins[near.data].get_or_insert(corner);
            }
        }
    }
    let stand_in = |point: &Coord| stand_ins[grid.binary_search(&to_grid(*point)).ok()?];

    let weld_ring = |ring: &LineString| {
        let corners: LineString = ring.coords().filter_map(stand_in).collect();
        let mut welded: Vec<Coord> = corners.0.first().copied().into_iter().collect();
        for edge in corners.lines().filter(|edge| edge.start != edge.end) {
            let near = tree.locate_with_selection_function(Along::new(edge, TOLERANCE));
            welded.extend(in_order_along(
                edge,
                near.filter_map(|near| stand_ins[near.data]),
            ));
            welded.push(edge.end);
        }
        welded.dedup();
        LineString(welded)
    };
    rings.iter().map(weld_ring).collect()
}

/// Those of the points that lie between the edge's ends, from start to end.
fn in_order_along(edge: Line, points: impl Iterator<Item = Coord>) -> Vec<Coord> {
    let progress =
        |point: &Coord| (point.x - edge.start.x) * edge.dx() + (point.y - edge.start.y) * edge.dy();
    let mut between: Vec<Coord> = points
        .filter(|point| progress(point) > 0.0 && progress(point) < progress(&edge.end))
        .collect();
    between.sort_by(|a, b| progress(a).total_cmp(&progress(b)));
    between
}

/// The stretches that a ring runs along in both directions: walls drawn without thickness.
pub(crate) fn seams(ring: &LineString) -> Vec<LineString> {
    let mut walked = HashSet::new();
    let mut seams: Vec<LineString> = Vec::new();
    for edge in weld(std::slice::from_ref(ring))
        .iter()
        .flat_map(LineString::lines)
    {
        let (start, end) = (to_grid(edge.start), to_grid(edge.end));
        if !walked.remove(&(end, start)) {
            walked.insert((start, end));
        } else if let Some(seam) = seams
            .last_mut()
            .filter(|seam| seam.0.last() == Some(&edge.start))
        {
            seam.0.push(edge.end);
        } else {
            seams.push(edge.into());
        }
    }
    seams
}
