//! Doors that are drawn along a wall, and the passage that is laid behind them.

use geo::Polygon;
use sfm_core::DVec2;

use super::Floor;
use super::doors::SHORT_OF_POST;
use crate::geometry::{Segment, least_by};

/// The length of the passage that is laid behind a door in the outline, in m. People walk on into
/// it, as they do outdoors, and so hold up those behind them.
const RUN_OFF: f64 = 1.8;
const LEAST_RUN_OFF: f64 = 0.25;

/// Whether a line runs along a wall, and not across a gap in one.
pub(super) fn is_in_wall(floor: &Floor, door: &Segment) -> bool {
    let outline = &floor.outline;
    let is_along_wall = |share: f64| {
        let wall = outline.nearest_wall(door.at(share));
        wall.is_some_and(|wall| {
            wall.distance(door.at(share)) <= SHORT_OF_POST
                && wall.normal().dot(door.normal()).abs() > 0.8
        })
    };
    let is_over_gap = outline.clearance(door.at(0.5))
        > outline
            .clearance(door.start)
            .max(outline.clearance(door.end))
            + 0.15;
    [0.1, 0.3, 0.5, 0.7, 0.9].into_iter().all(is_along_wall) && !is_over_gap
}

/// The line moved onto the wall that it runs along, with the floor on its left.
pub(super) fn on_wall(floor: &Floor, door: &Segment) -> Segment {
    let outline = &floor.outline;
    let is_parallel = |wall: &&Segment| wall.normal().dot(door.normal()).abs() > 0.8;
    let wall_at = |point: DVec2| {
        least_by(
            outline
                .walls_within(point, 2.0 * SHORT_OF_POST)
                .filter(is_parallel),
            |wall| wall.distance(point),
        )
    };
    let [start, end] =
        [door.start, door.end].map(|end| wall_at(end).map_or(end, |wall| wall.nearest(end)));
    let is_reversed =
        wall_at(door.at(0.5)).is_some_and(|wall| wall.along().dot(door.along()) < 0.0);
    if is_reversed {
        Segment::new(end, start)
    } else {
        Segment::new(start, end)
    }
}

/// The passage behind a wall that has the floor on its left, as far as no other floor is there.
pub(super) fn run_off(floor: &Floor, wall: &Segment) -> Option<Polygon> {
    let outline = &floor.outline;
    let bulge = outline.clearance(wall.at(0.5)) + 0.001;
    let free = |share: f64| {
        let start = wall.at(share) - wall.normal() * bulge;
        let ray = Segment::new(start, start - wall.normal() * (RUN_OFF + 0.05));
        outline
            .first_hit(&ray)
            .map_or(RUN_OFF, |share| share * ray.length() - 0.05)
    };
    let rays = (wall.length() / 0.1).ceil().max(2.0);
    let depth = (1..rays as u32)
        .map(|ray| free(f64::from(ray) / rays))
        .fold(RUN_OFF, f64::min);
    // Along the very edge of a block it would open that edge, too.
    let is_flush = [-1e-4, 1.0 + 1e-4]
        .into_iter()
        .any(|share| outline.contains(wall.at(share) - wall.normal() * (bulge + depth / 2.0)));
    (depth >= LEAST_RUN_OFF && !is_flush && !floor.period().is_seam(wall.start, wall.end))
        .then(|| wall.strip(-depth, bulge))
}
