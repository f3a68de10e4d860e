//! Tells walking from the jump with which a periodic floor returns people to its other side.

use geo::{BoundingRect, Coord, MultiPoint, Vector2DOps};

use super::tracks::{TrackPoint, Trajectories};
use crate::geometry::distance;

/// Nobody runs faster than this, in m/s.
pub(super) const TOP_SPEED: f64 = 12.0;
/// A slower move, in m/s, is taken as walked.
const BRISK: f64 = 2.0;
/// A shorter move, in metres, may be noise in the tracking, however quick it is.
pub(super) const SHORTEST_JUMP: f64 = 1.0;
/// Where frames are far apart, a jump shows by going against the walk at this many times its speed.
const CONTRAST: f64 = 2.5;

impl Trajectories {
    /// For each track, the parts that were walked without a jump across a periodic floor.
    pub fn stretches(&self) -> impl Iterator<Item = Vec<&[TrackPoint]>> {
        let corners = self.tracks().iter().filter_map(|track| {
            let points = track.points.iter().map(|point| point.position);
            MultiPoint::from_iter(points).bounding_rect()
        });
        let bounds = MultiPoint::from_iter(corners.flat_map(|bounds| [bounds.min(), bounds.max()]))
            .bounding_rect();
        let size = bounds.map_or(Coord::zero(), |bounds| bounds.max() - bounds.min());
        self.tracks().iter().map(move |track| {
            let mut start = 0;
            let ends =
                (1..track.points.len()).filter(|index| self.wraps(&track.points, *index, size));
            ends.chain([track.points.len()])
                .map(|end| &track.points[std::mem::replace(&mut start, end)..end])
                .collect()
        })
    }

    /// In m/s.
    pub(crate) fn speed(&self, from: TrackPoint, to: TrackPoint) -> f64 {
        distance(from.position.into(), to.position.into()) / (to.frame - from.frame) as f64
            * self.fps()
    }

    pub(super) fn velocity(&self, from: TrackPoint, to: TrackPoint) -> Coord {
        shift(from, to) / (to.frame - from.frame) as f64 * self.fps()
    }

    /// Whether the move to the point with this index spans most of the recording, and is no walk.
    fn wraps(&self, points: &[TrackPoint], index: usize, size: Coord) -> bool {
        let moved = shift(points[index - 1], points[index]);
        let spans = |part: f64, whole: f64| part.abs() > SHORTEST_JUMP.max(whole / 2.0);
        if !spans(moved.x, size.x) && !spans(moved.y, size.y) {
            return false;
        }
        let arriving_at = |index: usize| {
            Some(self.velocity(*points.get(index.checked_sub(1)?)?, *points.get(index)?))
        };
        let velocity = self.velocity(points[index - 1], points[index]);
        let speed = velocity.magnitude();
        let is_against = |walk: &Coord| walk.dot_product(velocity) < 0.0;
        let is_slower = |walk: &Coord| CONTRAST * walk.magnitude() < speed;
        let walks = Vec::from_iter([index - 1, index + 1].into_iter().filter_map(arriving_at));
        if speed > TOP_SPEED {
            // Someone who stands at the edge jumps to and fro.
            walks.iter().any(|walk| is_against(walk) || is_slower(walk))
        } else {
            speed > BRISK
                && !walks.is_empty()
                && walks.iter().all(|walk| is_against(walk) && is_slower(walk))
        }
    }
}

pub(super) fn shift(from: TrackPoint, to: TrackPoint) -> Coord {
    Coord::from(to.position) - Coord::from(from.position)
}
