//! From the lists to what each person senses in this step.

use fearless_simd::prelude::*;

use super::block::{BlockState, Record};
use super::lists::Lists;
use super::{Pair, Scene, load, splat};
use crate::{ABSENT, Encounters};

/// Keeps the normal finite for two centres on one spot, in m.
const LEAST_DISTANCE: f32 = 1e-6;

/// Fills the start of `rows`, and returns how many hold anybody.
#[inline(always)]
pub(super) fn people<S: Simd>(
    simd: S,
    scene: &Scene,
    (first_place, block): (usize, &BlockState),
    lists: &Lists<'_>,
    records: &[Record],
    rows: &mut [Encounters],
) -> usize {
    let (fixed_point, reach) = (scene.fixed_point, scene.reach.people as f32);
    let position = fixed_point.shift(lists.anchor, Pair::load(simd, &block.offset));
    let velocity = Pair::load(simd, &block.velocity);
    // Two short loops, since a processor overlaps more rows of those than of one long loop.
    for (encounters, row) in rows.iter_mut().zip(lists.people) {
        let [x, y, velocity_x, velocity_y] = simd_math::gather(simd, records, &row.place);
        encounters.normal = fixed_point.difference(Pair::new(x, y), position).to_lanes();
        encounters.relative_velocity = (Pair::new(velocity_x, velocity_y) - velocity).to_lanes();
    }
    let mut count = 0;
    for (index, (encounters, row)) in rows.iter_mut().zip(lists.people).enumerate() {
        let mut apart = Pair::load(simd, &encounters.normal);
        let relative_velocity = Pair::load(simd, &encounters.relative_velocity);
        let length = apart.length();
        let distance = length.max(LEAST_DISTANCE);
        let gap = distance - load(simd, &row.touch);
        let felt = gap.simd_lt(reach) & !relative_velocity.x.is_nan();
        let coincide = felt & length.simd_eq(0.0);
        if coincide.any_true() {
            // Two on one spot part along x, the later in the lists to the east.
            let side = |lane: usize| {
                LEAST_DISTANCE.copysign((first_place + lane) as f32 - row.place[lane] as f32)
            };
            apart.x = coincide.select(load(simd, &std::array::from_fn(side)), apart.x);
        }
        encounters.radius = *(load(simd, &row.touch) - load(simd, &block.radius));
        encounters.gap = *felt.select(gap, splat(simd, ABSENT));
        encounters.normal = (apart * distance.recip()).only(felt).to_lanes();
        encounters.relative_velocity = relative_velocity.only(felt).to_lanes();
        if let Some(opposition) = lists.opposition.get(index) {
            encounters.opposition = *opposition;
        }
        count = if felt.any_true() { index + 1 } else { count };
    }
    count
}

/// Fills the start of `rows`, and returns how many hold a wall.
#[inline(always)]
pub(super) fn walls<S: Simd>(
    simd: S,
    scene: &Scene,
    block: &BlockState,
    lists: &Lists<'_>,
    rows: &mut [Encounters],
) -> usize {
    let offset = Pair::load(simd, &block.offset);
    let mut count = 0;
    for row in lists.walls {
        let tangent = Pair::load(simd, &row.tangent);
        let moved = Pair::new(offset.dot(tangent), offset.dot(tangent.perp()));
        let local = Pair::load(simd, &row.anchor) + moved;
        let face = local.x.simd_ge(0.0)
            & moved.x.simd_lt(load(simd, &row.remaining))
            & local.y.simd_gt(0.0);
        let incoming = Pair::load(simd, &row.incoming);
        let corner = local.x.simd_lt(0.0)
            & local.dot(incoming).simd_ge(0.0)
            & incoming.dot(incoming).simd_gt(0.5);

        let apart = Pair::new(local.x.min(0.0), local.y);
        let distance = apart.length().max(LEAST_DISTANCE);
        let gap = distance - load(simd, &block.radius);
        let felt = (face | corner) & gap.simd_lt(scene.reach.walls as f32);
        let encounters = &mut rows[count];
        encounters.gap = *felt.select(gap, splat(simd, ABSENT));
        encounters.normal = ((tangent * apart.x + tangent.perp() * apart.y) * distance.recip())
            .only(felt)
            .to_lanes();
        encounters.relative_velocity = (-Pair::load(simd, &block.velocity)).only(felt).to_lanes();
        count += usize::from(felt.any_true());
    }
    count
}
