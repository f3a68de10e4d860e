//! What a wall hides.

use fearless_simd::prelude::*;
use glam::DVec2;

use super::{Pair, SKIN};
use crate::walls::Segment;

/// A bit for each of the `ways` from `point` that ends in the shadow of a wall or nearly so, and a bit
/// for each that surely does.
#[inline(always)]
pub(super) fn may_be_hidden<S: Simd>(
    point: DVec2,
    ways: Pair<S>,
    facing: &[Segment],
) -> (u64, u64) {
    /// Covers the rounding of the ways on the largest floor, in m.
    const SLACK: f32 = 0.01;
    let (mut doubtful, mut hidden) = (0, 0);
    for wall in facing {
        let (tangent, from) = (wall.tangent.as_vec2(), wall.local(point));
        let along = ways.x * tangent.x + ways.y * tangent.y;
        let towards = ways.x * tangent.y - ways.y * tangent.x;
        let (height, to_start, to_end) =
            (from.y as f32, -from.x as f32, (wall.length - from.x) as f32);
        let behind = towards - height;
        let past_start = (along * height - towards * to_start) * (height + to_start.abs()).recip();
        let short_of_end = (towards * to_end - along * height) * (height + to_end.abs()).recip();
        let depth = behind.min(past_start).min(short_of_end);
        doubtful |= depth.simd_gt(-SLACK).to_bitmask();
        hidden |= depth.simd_gt(SLACK).to_bitmask();
    }
    (doubtful, hidden)
}

/// Whether the face or its corner can be a visible, locally nearest point before the next rebuild.
pub(super) fn may_be_felt(segment: &Segment, point: DVec2, facing: &[Segment]) -> bool {
    let local = segment.local(point);
    let felt_within = |slack: f64| {
        let face = local.y > -slack && (-slack..segment.length + slack).contains(&local.x);
        face || segment
            .jutting
            .is_some_and(|incoming| local.x < slack && incoming.dot(point - segment.start) > -slack)
    };
    if !felt_within(SKIN / 2.0) {
        return false;
    }
    // What is not felt yet may be just round a corner, and come into view as it begins to count.
    let short_of = if felt_within(0.0) { 1e-4 } else { SKIN };
    let end = segment.nearest(point).move_towards(point, short_of);
    !facing.iter().any(|wall| wall.blocks(point, end))
}
