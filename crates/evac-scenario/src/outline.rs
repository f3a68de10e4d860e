//! Questions about a floor's walls: how far, in the way, and where they come close to each other.

use geo::MultiPolygon;
use rayon::prelude::*;
use rstar::{AABB, RTree, RTreeObject};
use sfm_core::DVec2;

use crate::geometry::{Bounds, Segment, edges, least_by, rings, vector};

/// What is this close to a wall, in m, is on it.
pub(crate) const ON_WALL: f64 = 0.005;
/// Every constriction up to this width is found, in m. No body is wider.
const NARROW: f64 = 2.1;
/// Wider ones are found up to this width, among so many of the nearest walls.
const WIDE: f64 = 50.0;
const NEAREST_WALLS: usize = 64;
/// The narrowest door, in m.
const NARROWEST_DOOR: f64 = 0.55;
/// A free-standing thing smaller than this across, in m, is furniture and not a wall.
const FURNITURE: f64 = 2.5;

/// The walls, each with the floor on its left.
#[derive(Debug)]
pub(crate) struct Outline {
    walls: RTree<Segment>,
    east: f64,
}

/// A place where the floor is narrower than on either side, or no wider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constriction {
    /// From wall to wall.
    pub span: Segment,
    /// Whether it is wide enough for a door, is in a wall, and opens into a wider space.
    pub is_doorway: bool,
}

impl Outline {
    pub fn new(floor: &MultiPolygon) -> Self {
        Self {
            walls: RTree::bulk_load(edges(floor).collect()),
            east: Bounds::of(floor).high.x + 1.0,
        }
    }

    pub fn nearest_wall(&self, point: DVec2) -> Option<&Segment> {
        self.walls.nearest_neighbor(point.into())
    }

    /// The distance to the nearest wall, in m.
    pub fn clearance(&self, point: DVec2) -> f64 {
        self.nearest_wall(point)
            .map_or(f64::INFINITY, |wall| wall.distance(point))
    }

    /// The same, but no more than `most`, which is quicker.
    pub fn clearance_up_to(&self, point: DVec2, most: f64) -> f64 {
        let mut least = most * most;
        _ = self.walls.locate_in_envelope_intersecting_int(
            Bounds::around([point]).grown(most),
            |wall| {
                least = least.min(wall.nearest(point).distance_squared(point));
                std::ops::ControlFlow::<()>::Continue(())
            },
        );
        least.sqrt()
    }

    pub fn walls_by_distance(&self, point: DVec2) -> impl Iterator<Item = &Segment> {
        self.walls.nearest_neighbor_iter(point.into())
    }

    pub fn walls_within(&self, point: DVec2, distance: f64) -> impl Iterator<Item = &Segment> {
        self.walls
            .locate_within_distance(point.into(), distance * distance)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let ray = AABB::from_corners(point.into(), [self.east, point.y]);
        let crosses = |wall: &&Segment| {
            (wall.start.y > point.y) != (wall.end.y > point.y)
                && wall.at((point.y - wall.start.y) / wall.along().y).x > point.x
        };
        self.walls
            .locate_in_envelope_intersecting(ray)
            .filter(crosses)
            .count()
            % 2
            == 1
    }

    /// The share of the way at which it first meets a wall.
    pub fn first_hit(&self, way: &Segment) -> Option<f64> {
        let near = self.walls.locate_in_envelope_intersecting(way.envelope());
        near.filter_map(|wall| way.crossing(wall)).reduce(f64::min)
    }

    /// The line in consecutive parts, each with whether it is on the open floor rather than in or
    /// along a wall.
    pub fn split(&self, line: &Segment) -> Vec<(Segment, bool)> {
        let mut shares = vec![0.0, 1.0];
        for wall in self
            .walls
            .locate_in_envelope_intersecting(Bounds::of(&line.line()).grown(ON_WALL))
        {
            let touches = line.distance(wall.start) < ON_WALL;
            shares.extend(touches.then(|| line.share_at(wall.start).clamp(0.0, 1.0)));
            shares.extend(line.crossing(wall));
        }
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        let mut parts: Vec<(Segment, bool)> = Vec::new();
        for &[from, to] in shares.array_windows() {
            let part = Segment::new(line.at(from), line.at(to));
            let is_open = self.clearance(part.at(0.5)) > ON_WALL && self.contains(part.at(0.5));
            match parts.last_mut() {
                Some((last, was_open)) if *was_open == is_open => last.end = part.end,
                _ => parts.push((part, is_open)),
            }
        }
        parts
    }

    /// The parts of a line that are on the open floor.
    pub fn clip(&self, line: &Segment) -> impl Iterator<Item = Segment> + use<> {
        let parts = self.split(line).into_iter();
        parts.filter_map(|(part, is_open)| is_open.then_some(part))
    }

    pub fn touches(&self, point: DVec2) -> bool {
        self.clearance(point) <= 2.0 * ON_WALL
    }

    pub fn is_wall_to_wall(&self, span: &Segment) -> bool {
        self.touches(span.start) && self.touches(span.end)
    }

    /// The corner within `distance` m that is nearest to the point.
    pub fn corner_near(&self, point: DVec2, distance: f64) -> Option<DVec2> {
        let corners = self.walls_within(point, distance).map(|wall| wall.start);
        least_by(corners, |corner| corner.distance(point))
            .filter(|corner| corner.distance(point) <= distance)
    }

    /// The constrictions of `floor`, whose outline this is. Each runs from a corner that juts out
    /// to the nearest point of another wall, with no wall in the circle on it. So none crosses
    /// another, and a body passes from one to the next if it fits through both.
    pub fn constrictions(&self, floor: &MultiPolygon) -> Vec<Constriction> {
        let mut corners = Vec::new();
        for ring in rings(floor) {
            let is_wall = Bounds::of(ring).diagonal() > FURNITURE;
            let turns = ring.lines().zip(ring.lines().skip(1).chain(ring.lines()));
            corners.extend(turns.map(|(a, b)| {
                (
                    vector(a.end),
                    [vector(a.delta()), vector(b.delta())],
                    is_wall,
                )
            }));
        }
        corners.retain(|(_, [incoming, outgoing], _)| incoming.perp_dot(*outgoing) < 0.0);
        let from_corner = |&(corner, walls, is_wall): &(DVec2, [DVec2; 2], bool)| {
            self.spans_from(corner, walls)
                .into_iter()
                .map(move |span| Constriction {
                    span,
                    is_doorway: is_wall && self.opens_out(&span),
                })
        };
        let mut found: Vec<_> = corners.par_iter().flat_map_iter(from_corner).collect();
        // One between two corners is found from both.
        found.sort_by_key(|found| !found.is_doorway);
        let mut seen = std::collections::HashSet::new();
        found.retain(|found| seen.insert((found.span.at(0.5) * 1e3 + 0.123).round().as_i64vec2()));
        found
    }

    fn spans_from(&self, corner: DVec2, walls: [DVec2; 2]) -> Vec<Segment> {
        const TOLERANCE: f64 = 1e-3;
        let [incoming, outgoing] = walls.map(DVec2::normalize_or_zero);
        let (mut spans, mut nearer) = (Vec::new(), Vec::<DVec2>::new());
        for (rank, wall) in self.walls_by_distance(corner).enumerate() {
            let span = Segment::new(corner, wall.nearest(corner));
            let (direction, width) = span.along().normalize_and_length();
            if width > WIDE || (width > NARROW && rank > NEAREST_WALLS) {
                break;
            }
            let faces_away =
                direction.dot(incoming) > -TOLERANCE && direction.dot(outgoing) < TOLERANCE;
            let is_in_circle = |point: &DVec2| (*point - corner).dot(*point - span.end) < 1e-9;
            if width > 1e-6 && faces_away && !nearer.iter().any(is_in_circle) {
                spans.extend((self.clearance(span.at(0.5)) > width * (0.5 - 1e-5)).then_some(span));
            }
            nearer.extend((width > 1e-6).then_some(span.end));
        }
        spans
    }

    fn opens_out(&self, span: &Segment) -> bool {
        let (middle, width) = (span.at(0.5), span.length());
        let is_wider = |side: f64| {
            let beyond = middle + span.normal() * (0.75 * side * width);
            self.clearance(beyond) > 0.65 * width
                && self.first_hit(&Segment::new(middle, beyond)).is_none()
        };
        width >= NARROWEST_DOOR && (is_wider(1.0) || is_wider(-1.0))
    }
}
