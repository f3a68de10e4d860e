//! A triangulated area in which points can be located.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use geo::MultiPolygon;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::clip::ClipRule;
use i_overlay::string::overlay::StringOverlay;
use rstar::{AABB, PointDistance, RTree, RTreeObject};
use sfm_core::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::Error;
use crate::geometry::{Segment, edges, nearest_in, sides};

/// No triangle, cell, portal or other index.
pub(crate) const NONE: u32 = u32::MAX;
/// Corners are put on this grid, as a plan's are.
const GRID_POINTS_PER_METRE: f64 = 1e6;

#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub triangles: Vec<Triangle>,
    index: RTree<Indexed>,
}

/// Edge `k` runs from corner `k` to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    /// Anticlockwise.
    pub corners: [DVec2; 3],
    /// The triangle beyond each edge.
    pub neighbours: [u32; 3],
    /// Whether each edge is a wall or part of a cut.
    pub is_fixed: [bool; 3],
}

#[derive(Clone, Debug)]
struct Indexed {
    corners: [DVec2; 3],
    triangle: u32,
}

type GridEdge = [[i64; 2]; 2];

impl Mesh {
    /// No triangle crosses a cut. Cuts may cross each other and the outline.
    pub fn new(area: &MultiPolygon, cuts: &[Segment]) -> Result<Self, Error> {
        let (all, inner) = (noded(area, cuts, true), noded(area, cuts, false));
        let points: BTreeSet<[i64; 2]> = all.iter().flatten().copied().collect();
        let numbers: BTreeMap<[i64; 2], usize> = points.iter().copied().zip(0..).collect();
        let number = |edge: &GridEdge| edge.map(|point| numbers[&point]);
        let vertices = points.iter().map(|point| {
            let [x, y] = point.map(|steps| steps as f64 / GRID_POINTS_PER_METRE);
            Point2::new(x, y)
        });
        let mut crossing = None;
        let cdt = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
            vertices.collect(),
            all.iter().map(number).collect(),
            |edge| crossing = Some(edge),
        )
        .map_err(|error| Error::invalid("floor", format!("cannot be triangulated: {error}")))?;
        let position = |point: Point2<f64>| DVec2::new(point.x, point.y);
        if let Some(vertex) = crossing.and_then(|[start, _]| cdt.vertices().nth(start)) {
            let cause = "lines of the plan run too closely together here; move one by a centimetre";
            return Err(Error::invalid_at(
                "floor",
                position(vertex.position()),
                cause,
            ));
        }

        // From outside inwards: each wall that is crossed swaps outside and inside.
        let inner: BTreeSet<[usize; 2]> = inner.iter().map(number).collect();
        let mut inside = vec![None; cdt.num_all_faces()];
        let mut queue: VecDeque<_> = cdt.convex_hull().map(|edge| (edge.rev(), false)).collect();
        while let Some((edge, from_inside)) = queue.pop_front() {
            let face = edge.face().fix().index();
            if !edge.face().is_outer() && inside[face].is_none() {
                let [a, b] = edge.vertices().map(|vertex| vertex.fix().index());
                let is_wall = edge.is_constraint_edge() && !inner.contains(&[a.min(b), a.max(b)]);
                inside[face] = Some(from_inside != is_wall);
                queue.extend(
                    [edge.next(), edge.prev()].map(|edge| (edge.rev(), from_inside != is_wall)),
                );
            }
        }
        let faces = Vec::from_iter(
            cdt.inner_faces()
                .filter(|face| inside[face.fix().index()] == Some(true)),
        );
        let mut triangle_of = vec![NONE; inside.len()];
        for (triangle, face) in (0..).zip(&faces) {
            triangle_of[face.fix().index()] = triangle;
        }
        let triangles = Vec::from_iter(faces.iter().map(|face| {
            let edges = face.adjacent_edges();
            Triangle {
                corners: edges.map(|edge| position(edge.from().position())),
                neighbours: edges.map(|edge| triangle_of[edge.rev().face().fix().index()]),
                is_fixed: edges.map(|edge| edge.is_constraint_edge()),
            }
        }));
        let indexed = (0..)
            .zip(&triangles)
            .map(|(triangle, &Triangle { corners, .. })| Indexed { corners, triangle });
        Ok(Self {
            index: RTree::bulk_load(indexed.collect()),
            triangles,
        })
    }

    /// The triangle that holds the point, or else the nearest. `hint` is where the search starts.
    #[inline]
    pub fn locate(&self, point: DVec2, hint: u32) -> Option<u32> {
        let mut current = hint;
        for _ in 0..8 {
            let Some(Triangle {
                corners,
                neighbours,
                ..
            }) = self.triangles.get(current as usize)
            else {
                break;
            };
            let is_past =
                |&k: &usize| (corners[(k + 1) % 3] - corners[k]).perp_dot(point - corners[k]) < 0.0;
            match (0..3).filter(is_past).map(|k| neighbours[k]).min() {
                Some(beyond) => current = beyond,
                None => return Some(current),
            }
        }
        let nearest = self.index.nearest_neighbor(point.into());
        nearest.map(|found| found.triangle)
    }

    /// The convex pieces in which `area` overlaps the triangles, each with its triangle.
    pub fn overlap(&self, area: &MultiPolygon) -> Result<Vec<(u32, Vec<DVec2>)>, Error> {
        let mut pieces = Vec::new();
        for Triangle { corners, .. } in Self::new(area, &[])?.triangles {
            let near = AABB::from_points(&corners.map(|corner| corner.to_array()));
            for own in self.index.locate_in_envelope_intersecting(near) {
                let piece = sides(&corners)
                    .fold(own.corners.to_vec(), |piece, side| left_of(&piece, &side));
                pieces.extend((convex_area(&piece) > 1e-9).then_some((own.triangle, piece)));
            }
        }
        Ok(pieces)
    }
}

/// The outline and the cuts inside it as edges that meet only at their ends, the lesser end first.
fn noded(area: &MultiPolygon, cuts: &[Segment], with_outline: bool) -> BTreeSet<GridEdge> {
    let to_grid = |point: DVec2| {
        let steps = (point * GRID_POINTS_PER_METRE).round().as_i64vec2();
        IntPoint::new(steps.x, steps.y)
    };
    let mut overlay = StringOverlay::<i64>::new(cuts.len());
    for ring in crate::geometry::rings(area) {
        overlay.add_shape_contour_iter(
            ring.coords()
                .skip(1)
                .map(|point| to_grid(point.x_y().into())),
        );
    }
    for line in edges(area).chain(cuts.iter().copied()) {
        overlay.add_string_line([to_grid(line.start), to_grid(line.end)]);
    }
    let rule = ClipRule {
        invert: false,
        boundary_included: with_outline,
    };
    let paths = overlay.clip_string_lines(FillRule::EvenOdd, rule);
    let ends = paths.iter().flat_map(|path| path.array_windows());
    ends.map(|[from, to]| [[from.x, from.y], [to.x, to.y]])
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect()
}

/// The part of a convex ring that is left of a line.
fn left_of(ring: &[DVec2], line: &Segment) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for side in sides(ring) {
        let [start, end] =
            [side.start, side.end].map(|point| line.along().perp_dot(point - line.start));
        kept.extend((start >= 0.0).then_some(side.start));
        kept.extend((start * end < 0.0).then(|| side.at(start / (start - end))));
    }
    kept
}

/// In m².
pub(crate) fn convex_area(ring: &[DVec2]) -> f64 {
    sides(ring)
        .map(|side| (side.start - ring[0]).perp_dot(side.along()) / 2.0)
        .sum()
}

impl RTreeObject for Indexed {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_points(&self.corners.map(|corner| corner.to_array()))
    }
}

impl PointDistance for Indexed {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        nearest_in(&self.corners, (*point).into()).distance_squared((*point).into())
    }
}
