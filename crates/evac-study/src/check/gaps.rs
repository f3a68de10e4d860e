//! Openings that look like a way through, but are narrower than a body.

use evac_scenario::{Floor, Layout, Storey};
use geo::orient::{Direction, Orient};
use geo::{Coord, Line, LineString, LinesIter, Point};
use rstar::RTree;
use sfm_core::DVec2;

use super::Finding;

/// A narrower crack, in m, is nobody's idea of a door.
const NARROWEST: f64 = 0.02;
/// How far a gap may lead before there must be room for a body, in quarters of its width.
const MOST_STEPS: usize = 400;
/// Gaps this close together, in m, are one.
const SAME_GAP: f64 = 1.0;

struct Gap {
    middle: DVec2,
    width: f64,
}

/// The gaps between walls that have room for a body of this radius on both sides, widest first.
pub(super) fn too_narrow(layout: &Layout, storey: &Storey, radius: f64) -> Vec<Finding> {
    let floor = if layout.storeys.len() > 1 {
        &storey.floor
    } else {
        &layout.floor
    };
    // With this winding the floor lies to the left of every edge.
    let walkable = floor.walkable.orient(Direction::Default);
    let walls: RTree<Line> = RTree::bulk_load(walkable.lines_iter().collect());
    let rings = walkable
        .iter()
        .flat_map(|part| std::iter::once(part.exterior()).chain(part.interiors()));
    let mut gaps = Vec::new();
    for corner in rings.flat_map(jutting_corners) {
        let near = walls.locate_within_distance(Point(corner), 4.0 * radius * radius);
        gaps.extend(near.filter_map(|wall| gap(floor, corner.x_y().into(), wall, radius)));
    }
    gaps.sort_by(|one, other| one.width.total_cmp(&other.width));
    let (mut taken, mut findings) = (RTree::new(), Vec::new());
    for Gap { middle, width } in gaps {
        let [x, y] = middle.to_array();
        if taken
            .locate_within_distance([x, y], SAME_GAP * SAME_GAP)
            .next()
            .is_none()
        {
            taken.insert([x, y]);
            let message = format!(
                "the gap at {} is {width:.2} m wide, so people who need {:.2} m treat it as a wall",
                layout.show(middle + storey.shift),
                2.0 * radius
            );
            findings.push(Finding::warning(
                message,
                Some((middle + storey.shift).into()),
            ));
        }
    }
    findings.reverse();
    findings
}

/// A gap is narrowest at a corner that juts into the floor.
fn jutting_corners(ring: &LineString) -> impl Iterator<Item = Coord> {
    let turns = ring.lines().zip(ring.lines().skip(1).chain(ring.lines()));
    turns
        .filter(|(edge, next)| edge.dx() * next.dy() < edge.dy() * next.dx())
        .map(|(edge, _)| edge.end)
}

fn gap(floor: &Floor, corner: DVec2, wall: &Line, radius: f64) -> Option<Gap> {
    let (start, along) = (
        DVec2::from(wall.start.x_y()),
        DVec2::from(wall.delta().x_y()),
    );
    let opposite =
        start + along * ((corner - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
    let (middle, width) = (corner.midpoint(opposite), corner.distance(opposite));
    let way = (corner - opposite).try_normalize()?.perp();
    let is_gap = (NARROWEST..=2.0 * radius).contains(&width)
        && along.perp_dot(corner - start) > 0.0
        && clearance(floor, middle) > 0.499 * width
        && [way, -way]
            .into_iter()
            .all(|way| leads_to_room(floor, middle, way * width / 4.0, radius));
    is_gap.then_some(Gap { middle, width })
}

/// Whether steps along the middle of the gap, round bends but never back, come to room for a body.
fn leads_to_room(floor: &Floor, from: DVec2, step: DVec2, radius: f64) -> bool {
    let moves = [0.0, 0.7, -0.7, 1.4, -1.4].map(|angle| DVec2::from_angle(angle).rotate(step));
    let onward = |&(point, _): &(DVec2, f64)| {
        let places = moves.map(|step| (point + step, clearance(floor, point + step)));
        places
            .into_iter()
            .max_by(|one, other| one.1.total_cmp(&other.1))
    };
    std::iter::successors(Some((from, clearance(floor, from))), onward)
        .take(MOST_STEPS)
        .take_while(|&(_, clearance)| clearance > step.length())
        .any(|(_, clearance)| clearance > radius)
}

fn clearance(floor: &Floor, point: DVec2) -> f64 {
    floor
        .nearest_wall(point)
        .map_or(0.0, |wall| wall.distance(point))
}
