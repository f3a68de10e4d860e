//! A triangulated area in which points can be located.

use std::collections::VecDeque;

use geo::MultiPolygon;
use rstar::{AABB, PointDistance, RTree, RTreeObject};
use sfm_core::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::Error;
use crate::geometry::{nearest_on, rings};

/// No triangle.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct Mesh {
    pub points: Vec<DVec2>,
    /// Anticlockwise. Edge `k` runs from corner `k` to the next.
    pub triangles: Vec<[u32; 3]>,
    /// The triangle beyond each edge.
    pub neighbours: Vec<[u32; 3]>,
    index: RTree<Indexed>,
}

#[derive(Debug)]
struct Indexed {
    corners: [DVec2; 3],
    triangle: u32,
}

impl Mesh {
    pub fn new(area: &MultiPolygon) -> Result<Self, Error> {
        let (mut vertices, mut sides) = (Vec::new(), Vec::new());
        for ring in rings(area) {
            let (first, count) = (vertices.len(), ring.0.len().saturating_sub(1));
            vertices.extend(
                ring.0[..count]
                    .iter()
                    .map(|point| spade::mitigate_underflow(Point2::new(point.x, point.y))),
            );
            sides.extend((0..count).map(|side| [first + side, first + (side + 1) % count]));
        }
        let mut crossing = Vec::new();
        let mut cdt = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(
            vertices,
            sides,
            |side| crossing.push(side),
        )
        .map_err(|error| Error::invalid("floor", format!("cannot be triangulated: {error}")))?;
        for [from, to] in crossing {
            let [from, to] = [from, to].map(spade::handles::FixedVertexHandle::from_index);
            cdt.add_constraint_and_split(from, to, |point| point);
        }

        // From outside inwards: each outline that is crossed swaps outside and inside.
        let mut inside = vec![None; cdt.num_all_faces()];
        let mut queue: VecDeque<_> = cdt.convex_hull().map(|edge| (edge.rev(), false)).collect();
        while let Some((edge, from_inside)) = queue.pop_front() {
            let face = edge.face().fix().index();
            if !edge.face().is_outer() && inside[face].is_none() {
                let is_inside = from_inside != edge.is_constraint_edge();
                inside[face] = Some(is_inside);
                queue.extend([edge.next().rev(), edge.prev().rev()].map(|edge| (edge, is_inside)));
            }
        }
        let faces: Vec<_> = cdt
            .inner_faces()
            .filter(|face| inside[face.fix().index()] == Some(true))
            .collect();
        let mut number = vec![NONE; inside.len()];
        for (triangle, face) in faces.iter().enumerate() {
            number[face.fix().index()] = triangle as u32;
        }
        let mut mesh = Self {
            points: cdt
                .vertices()
                .map(|vertex| DVec2::new(vertex.position().x, vertex.position().y))
                .collect(),
            triangles: faces
                .iter()
                .map(|face| {
                    face.adjacent_edges()
                        .map(|edge| edge.from().fix().index() as u32)
                })
                .collect(),
            neighbours: faces
                .iter()
                .map(|face| {
                    face.adjacent_edges()
                        .map(|edge| number[edge.rev().face().fix().index()])
                })
                .collect(),
            index: RTree::new(),
        };
        mesh.index = RTree::bulk_load(
            (0..faces.len() as u32)
                .map(|triangle| Indexed {
                    corners: mesh.corners(triangle),
                    triangle,
                })
                .collect(),
        );
        Ok(mesh)
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [DVec2; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [
            self.points[a as usize],
            self.points[b as usize],
            self.points[c as usize],
        ]
    }

    /// Each edge of the outline as its triangle and number there. The area is on its left.
    pub fn outline(&self) -> impl Iterator<Item = (u32, usize)> {
        (0u32..)
            .zip(&self.neighbours)
            .flat_map(|(triangle, beyond)| {
                (0..3)
                    .filter(|&edge| beyond[edge] == NONE)
                    .map(move |edge| (triangle, edge))
            })
    }

    /// The nearest point of the area, and its triangle. `hint` is where the search starts; a point
    /// less than `margin` beyond an edge of the outline is known to belong to that edge. One that
    /// is further out than a positive `margin` stays with `hint`, as the nearest may be behind a wall.
    #[inline]
    pub fn locate(&self, point: DVec2, hint: u32, margin: f64) -> Option<(u32, DVec2)> {
        let mut triangle = hint;
        for _ in 0..12 {
            let Some(beyond) = self.neighbours.get(triangle as usize) else {
                break;
            };
            let corners = self.corners(triangle);
            let side = |edge: usize| (corners[edge], corners[(edge + 1) % 3]);
            let is_past = |&edge: &usize| {
                (side(edge).1 - corners[edge]).perp_dot(point - corners[edge]) < 0.0
            };
            let Some(edge) = (0..3)
                .filter(is_past)
                .min_by_key(|&edge| beyond[edge] == NONE)
            else {
                return Some((triangle, point));
            };
            if beyond[edge] == NONE {
                let (start, end) = side(edge);
                let foot = nearest_on(start, end, point);
                if (point - start).dot(end - start) * (point - end).dot(end - start) < 0.0
                    && foot.distance_squared(point) < margin * margin
                {
                    return Some((triangle, foot));
                }
            }
            triangle = beyond[edge];
        }
        let found = self.index.nearest_neighbor(point.to_array())?;
        let nearest = found.nearest(point);
        if nearest.distance(point) > margin
            && margin > 0.0
            && (hint as usize) < self.triangles.len()
        {
            return Some((
                hint,
                Indexed {
                    corners: self.corners(hint),
                    triangle: hint,
                }
                .nearest(point),
            ));
        }
        Some((found.triangle, nearest))
    }
}

impl Indexed {
    fn nearest(&self, point: DVec2) -> DVec2 {
        let [a, b, c] = self.corners;
        let sides = [(a, b), (b, c), (c, a)];
        if sides
            .iter()
            .all(|&(start, end)| (end - start).perp_dot(point - start) >= 0.0)
        {
            return point;
        }
        let closer = |best: DVec2, foot: DVec2| {
            if foot.distance_squared(point) < best.distance_squared(point) {
                foot
            } else {
                best
            }
        };
        sides
            .iter()
            .map(|&(start, end)| nearest_on(start, end, point))
            .fold(a, closer)
    }
}

impl RTreeObject for Indexed {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_points(&self.corners.map(|corner| corner.to_array()))
    }
}

impl PointDistance for Indexed {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        self.nearest((*point).into())
            .distance_squared((*point).into())
    }
}
