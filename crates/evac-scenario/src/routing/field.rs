//! The way to one target from anywhere.

use geo::{BooleanOps, MultiPolygon};
use sfm_core::DVec2;

use super::corners::Corners;
use super::sweep::Sweep;
use super::{Mesh, NONE};
use crate::Error;

/// The tangent of the widest angle by which people steer clear of a corner. Any wider, and a fast
/// walker zigzags between the posts of a door without entering it.
const WIDEST_TURN: f64 = 0.6;

/// A corner or an edge of the target, which ways lead to in a straight line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Root {
    pub origin: DVec2,
    pub kind: RootKind,
    /// From here to the target, in m.
    pub distance: f64,
    /// The narrowest passage from here on, in m.
    pub neck: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum RootKind {
    /// An edge of the target, with its normal.
    Edge { outward: DVec2 },
    /// A corner of the target, with the step from it into the target.
    End { inward: DVec2 },
    /// A corner that people pass `berth` m to the left of (right, if negative), towards `onward`.
    Bend { berth: f64, onward: DVec2 },
}

impl Root {
    #[inline]
    pub fn ray_through(&self, point: DVec2) -> DVec2 {
        match self.kind {
            RootKind::Edge { outward } => outward,
            _ => point - self.origin,
        }
    }

    #[inline]
    pub fn distance_from(&self, point: DVec2) -> f64 {
        match self.kind {
            RootKind::Edge { outward } => self.distance + outward.dot(point - self.origin).abs(),
            _ => self.distance + point.distance(self.origin),
        }
    }

    /// For someone at `point`, whose nearest place with room for their body is `inside`.
    #[inline]
    fn direction(&self, point: DVec2, inside: DVec2) -> DVec2 {
        match self.kind {
            RootKind::Edge { outward } => -outward,
            RootKind::End { inward } => self.origin + inward - point,
            RootKind::Bend { berth, onward } => {
                let (ahead, distance) = (self.origin - inside).normalize_and_length();
                let ahead = if distance > 1e-4 { ahead } else { onward };
                ahead + ahead.perp() * (berth / distance.max(1e-4)).clamp(-WIDEST_TURN, WIDEST_TURN)
            }
        }
    }
}

/// The part of a triangle that sees a root: the inside of two half-planes.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    root: u32,
    sides: [(DVec2, f64); 2],
}

impl View {
    pub fn whole(root: u32) -> Self {
        Self {
            root,
            sides: [(DVec2::ZERO, 0.0); 2],
        }
    }

    /// Between two rays, each a point and a unit direction.
    pub fn between(root: u32, left: (DVec2, DVec2), right: (DVec2, DVec2)) -> Self {
        let side = |point: DVec2, normal: DVec2| (normal, normal.dot(point) - 1e-6);
        Self {
            root,
            sides: [side(left.0, -left.1.perp()), side(right.0, right.1.perp())],
        }
    }
}

/// Where to go from a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    /// Of any length.
    pub direction: DVec2,
    /// To the target, in m.
    pub distance: f64,
    /// The narrowest passage that the way bends round, in m.
    pub neck: f64,
    /// How far the point is from having room for the body, in m.
    pub squeeze: f64,
}

#[derive(Debug)]
pub(crate) struct Field {
    mesh: Mesh,
    radius: f64,
    roots: Vec<Root>,
    views: Vec<View>,
    /// By triangle, with one more at the end.
    first_view: Vec<u32>,
    shortest: Vec<(f64, u32)>,
}

impl Field {
    /// `free` is where the centre of a body of this radius can be.
    pub fn new(free: &MultiPolygon, target: &MultiPolygon, radius: f64) -> Result<Self, Error> {
        let mesh = Mesh::new(&free.difference(target))?;
        let corners = Corners::new(&mesh, target);
        let Sweep {
            roots,
            mut views,
            shortest,
            ..
        } = Sweep::run(&mesh, &corners, radius);
        views.sort_by_key(|&(triangle, _)| triangle);
        let first_view = (0..=mesh.triangles.len() as u32)
            .map(|first| views.partition_point(|&(triangle, _)| triangle < first) as u32)
            .collect();
        Ok(Self {
            mesh,
            radius,
            roots,
            views: views.into_iter().map(|(_, view)| view).collect(),
            first_view,
            shortest,
        })
    }

    /// None if the target cannot be reached. `hint` speeds up the next call for a point nearby.
    #[inline]
    pub fn way(&self, point: DVec2, hint: &mut u32) -> Option<Way> {
        let (triangle, inside) = self.mesh.locate(point, *hint, self.radius)?;
        *hint = triangle;
        let views = &self.views[self.first_view[triangle as usize] as usize
            ..self.first_view[triangle as usize + 1] as usize];
        let (mut distance, mut best) = (f64::INFINITY, NONE);
        for view in views.iter().filter(|view| {
            view.sides
                .iter()
                .all(|(normal, least)| normal.dot(inside) >= *least)
        }) {
            let through = self.roots[view.root as usize].distance_from(inside);
            // On a shadow's edge two ways tie, and the earlier root is the one further along.
            if through < distance - 1e-6 || (through < distance + 1e-6 && view.root < best) {
                (distance, best) = (through, view.root);
            }
        }
        if best == NONE {
            // Rounding can leave a hairline between two views.
            let via = |vertex: u32| {
                (
                    self.shortest[vertex as usize].0
                        + self.mesh.points[vertex as usize].distance(inside),
                    self.shortest[vertex as usize].1,
                )
            };
            (distance, best) = self.mesh.triangles[triangle as usize]
                .map(via)
                .into_iter()
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
        }
        let root = self.roots.get(best as usize)?;
        let squeeze = point.distance(inside);
        // Someone who was pushed into a wedge backs out of it first.
        let direction = if squeeze > self.radius {
            inside - point
        } else {
            root.direction(point, inside)
        };
        Some(Way {
            direction,
            distance,
            neck: root.neck,
            squeeze,
        })
    }
}

#[cfg(test)]
mod tests {
    use geo::{Contains, Line, Rect};
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::{coord, edges, vector};

    /// Bellman-Ford over all the vertices that see each other, to the strip x < 1.
    fn brute_force(free: &MultiPolygon, from: DVec2) -> f64 {
        let points: Vec<DVec2> = edges(free)
            .map(|edge| vector(edge.start))
            .chain([from])
            .collect();
        let grown = geo::Buffer::buffer(free, 1e-5);
        let sees = |a: DVec2, b: DVec2| a == b || grown.contains(&Line::new(coord(a), coord(b)));
        let mut distances: Vec<f64> = points
            .iter()
            .map(|&point| {
                if sees(point, point.with_x(point.x.min(1.0))) {
                    (point.x - 1.0).max(0.0)
                } else {
                    f64::INFINITY
                }
            })
            .collect();
        let pairs: Vec<(usize, usize)> = (0..points.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|&(a, b)| sees(points[a], points[b]))
            .collect();
        for &(a, b) in pairs.iter().cycle().take(pairs.len() * points.len()) {
            let length = points[a].distance(points[b]);
            distances[a] = distances[a].min(distances[b] + length);
            distances[b] = distances[b].min(distances[a] + length);
        }
        distances[points.len() - 1]
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(60))]

        #[test]
        fn ways_are_the_shortest(blocks in prop::collection::vec([2..18, 0..10, 1..3, 1..6], 1..8), from in [1.1..19.9, 0.1..9.9]) {
            let rectangle = |[x, y, width, height]: [i32; 4]| Rect::new((f64::from(x), f64::from(y)), (f64::from(x + width) + 0.1, f64::from(y + height) + 0.1)).to_polygon();
            let free = rectangle([0, 0, 20, 10]).difference(&geo::unary_union(&blocks.into_iter().map(rectangle).collect::<Vec<_>>()));
            prop_assume!(free.contains(&coord(from.into())));
            let target = Rect::new((-1.0, -1.0), (1.0, 11.0)).to_polygon().into();
            let found = Field::new(&free, &target, 0.2).unwrap().way(from.into(), &mut { NONE }).map_or(f64::INFINITY, |way| way.distance);
            let expected = brute_force(&free, from.into());
            prop_assert!(found == expected || (found - expected).abs() < 1e-4, "{found} against {expected}");
        }
    }
}
