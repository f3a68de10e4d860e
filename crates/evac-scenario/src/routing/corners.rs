//! What the sweep needs to know of each vertex of the outline.

use geo::{Line, MultiPolygon, Point};
use rstar::{PointDistance, RTree};
use sfm_core::DVec2;

use super::Mesh;
use crate::geometry::{coord, edges, nearest_on, vector};

/// An edge this close to the target's outline, in m, is part of it.
const ON_TARGET: f64 = 2e-4;
/// Passages wider than this, in m, are not told apart.
pub(super) const WIDE: f64 = 5.0;

pub(super) struct Corners {
    /// The edges of the outline that border the target.
    pub doors: Vec<(u32, usize)>,
    /// By vertex: the direction into the target, for the ends of those edges.
    pub inward: Vec<DVec2>,
    /// By vertex: the direction in which it juts into the free space, if it does.
    pub outward: Vec<Option<DVec2>>,
    /// By vertex: the triangles around it, and its number in each.
    pub fans: Vec<Vec<(u32, usize)>>,
    walls: RTree<Line>,
}

impl Corners {
    pub fn new(mesh: &Mesh, target: &MultiPolygon) -> Self {
        let count = mesh.points.len();
        let mut fans = vec![Vec::new(); count];
        let mut angles = vec![0.0; count];
        for (triangle, vertices) in (0u32..).zip(&mesh.triangles) {
            let corners = mesh.corners(triangle);
            for (k, &vertex) in vertices.iter().enumerate() {
                fans[vertex as usize].push((triangle, k));
                angles[vertex as usize] +=
                    (corners[(k + 1) % 3] - corners[k]).angle_to(corners[(k + 2) % 3] - corners[k]);
            }
        }

        let target = RTree::bulk_load(edges(target).collect());
        let on_target = |point: DVec2| {
            target
                .locate_within_distance(Point(coord(point)), ON_TARGET * ON_TARGET)
                .next()
                .is_some()
        };
        let (mut doors, mut walls) = (Vec::new(), Vec::new());
        let (mut inward, mut normals) = (vec![DVec2::ZERO; count], vec![DVec2::ZERO; count]);
        for (triangle, edge) in mesh.outline() {
            let ends =
                [edge, (edge + 1) % 3].map(|k| mesh.triangles[triangle as usize][k] as usize);
            let [start, end] = ends.map(|vertex| mesh.points[vertex]);
            let normal = (end - start).perp().normalize_or_zero();
            ends.iter().for_each(|&vertex| normals[vertex] += normal);
            if [start, start.midpoint(end), end].into_iter().all(on_target) {
                doors.push((triangle, edge));
                ends.iter().for_each(|&vertex| inward[vertex] -= normal);
            } else {
                walls.push(Line::new(coord(start), coord(end)));
            }
        }
        let juts = |(normal, angle): (&DVec2, &f64)| {
            (*angle > std::f64::consts::PI + 1e-9).then(|| normal.normalize_or_zero())
        };
        Self {
            doors,
            inward,
            outward: normals.iter().zip(&angles).map(juts).collect(),
            fans,
            walls: RTree::bulk_load(walls),
        }
    }

    /// How far a centre can be from a corner before it meets the opposite wall, in m.
    pub fn room_before(&self, corner: DVec2, outward: DVec2) -> f64 {
        let point = Point(coord(corner));
        let in_range = self
            .walls
            .nearest_neighbor_iter(point)
            .take_while(|wall| wall.distance_2(&point) < WIDE * WIDE);
        let mut ways = in_range
            .take(200)
            .map(|wall| nearest_on(vector(wall.start), vector(wall.end), corner) - corner);
        ways.find(|way| way.dot(outward) > 0.3 * way.length() + 1e-9)
            .map_or(WIDE, DVec2::length)
    }
}
