//! The sum over neighbours and walls that every pair law shares.

use fearless_simd::prelude::*;

use super::table::Table;
use super::{PairLaw, TrainedRange};
use crate::engine::{Pair, Vector, load, ones, splat};
use crate::{ABSENT, Block, Encounters, Forces, Reach};

/// People pass an oncomer who is straight ahead on the right, which also sorts a jam into lanes.
const KEEP_RIGHT: f32 = 0.5;
/// How quickly the choice of side follows the sine of the oncomer's bearing.
const SIDE_GAIN: f32 = 2.5;

pub(super) struct Push<R> {
    /// In N.
    pub force: R,
    /// Minus its derivative by the gap, in N/m.
    pub slope: R,
    /// The part of the force that compresses the body, in N, if the gap is negative.
    pub contact: R,
}

/// A [`PairLaw`] in lanes, with friction and drive divided by the speed that they oppose.
pub(super) trait LaneLaw<S: Simd> {
    type Ahead: LaneAhead<S>;

    fn push(&self, gap: Vector<S>) -> Push<Vector<S>>;
    fn wall_push(&self, gap: Vector<S>) -> Push<Vector<S>>;
    fn drag(&self, overlap: Vector<S>, sliding: Vector<S>) -> Vector<S>;
    fn drive_rate(&self, deficit: Vector<S>) -> Vector<S>;
    fn ahead(&self) -> Option<&Self::Ahead>;

    /// By the roots of the time and the impact.
    #[inline(always)]
    fn avoid(&self) -> Option<&Table> {
        None
    }
}

/// A [`LookAheadLaw`](super::LookAheadLaw) in lanes.
pub(super) trait LaneAhead<S: Simd> {
    fn notice(&self, gap: Vector<S>, bearing: Vector<S>) -> Vector<S>;
    fn pace(&self, crowding: Vector<S>) -> Vector<S>;
    fn swerve(&self, conflict: Vector<S>) -> Vector<S>;

    /// By the root of the pull.
    #[inline(always)]
    fn follow(&self) -> Option<&Table> {
        None
    }
}

pub(super) fn reach_of(law: &(impl PairLaw + ?Sized)) -> Reach {
    let sight = law.look_ahead().map(|ahead| ahead.sight());
    Reach {
        people: sight.map_or(law.reach(), |sight| sight.max(law.reach())),
        walls: law.wall_reach(),
        opposition: sight.is_some(),
    }
}

#[inline(always)]
pub(super) fn sum_forces<S: Simd, L: LaneLaw<S>>(
    simd: S,
    law: &L,
    push_reach: f32,
    trained: Option<TrainedRange>,
    block: &Block<'_>,
    forces: &mut Forces,
) {
    let zero = splat(simd, 0.0);
    let heading = Pair::load(simd, block.heading);
    let mut sum = Sum::new(zero, trained);
    for other in block.people {
        let gap = load(simd, &other.gap);
        let near = gap.simd_lt(push_reach);
        if near.any_true() {
            let push = law.push(gap);
            sum.add(
                law,
                other,
                Push {
                    force: near.select(push.force, zero),
                    slope: near.select(push.slope, zero),
                    ..push
                },
            );
        }
    }

    let touch = law.wall_push(zero).force;
    let mut untouched = Pair::new(zero, zero);
    for wall in block.walls {
        let push = law.wall_push(load(simd, &wall.gap));
        untouched = untouched + Pair::load(simd, &wall.normal) * push.force.min(touch);
        sum.add(law, wall, push);
    }

    if let Some(table) = law.avoid() {
        let mut evasion = Pair::new(zero, zero);
        for other in block.people.iter().chain(block.walls) {
            evasion = evasion + avoid(table, load(simd, block.radius), other);
        }
        sum.force = sum.force + evasion * load(simd, block.mass);
    }

    let mut wish = heading;
    if let Some(ahead) = law.ahead() {
        let following;
        (wish, following) = look_ahead(ahead, heading, block.people);
        sum.force = sum.force + heading * (following * load(simd, block.mass));
        sum.force = sum.force - heading * untouched.dot(heading).min(0.0);
    }
    let deficit = wish * load(simd, block.desired_speed) - Pair::load(simd, block.velocity);
    let size = deficit.length();
    sum.force = sum.force + deficit * (law.drive_rate(size) * load(simd, block.mass));
    if let Some(range) = trained {
        sum.calls += 1.0;
        sum.out_of_range += ones(size.simd_gt(range.deficit as f32));
    }
    sum.store(forces);
}

/// The acceleration away from a collision with `other`, if both were to keep their velocities.
#[inline(always)]
fn avoid<S: Simd>(table: &Table, radius: Vector<S>, other: &Encounters) -> Pair<S> {
    let simd = radius.simd;
    let (gap, touch) = (load(simd, &other.gap), radius + load(simd, &other.radius));
    let apart = Pair::load(simd, &other.normal) * (gap + touch);
    let velocity = Pair::load(simd, &other.relative_velocity);
    let (square, closing) = (velocity.dot(velocity), apart.dot(velocity));
    let discriminant = closing * closing - square * gap * (gap + touch * 2.0);
    let collides = discriminant.simd_gt(1e-12) & closing.simd_gt(0.0) & gap.simd_gt(0.0);
    if !collides.any_true() {
        return apart.only(collides);
    }
    let (root, per_touch) = (discriminant.sqrt(), touch.recip());
    let time = (closing - root) / square;
    let size = table.read_two(time.sqrt(), (root * per_touch).sqrt());
    ((apart - velocity * time) * (size * per_touch)).only(collides)
}

/// The desired velocity over the desired speed, and the acceleration along the heading.
#[inline(always)]
fn look_ahead<S: Simd>(
    law: &impl LaneAhead<S>,
    heading: Pair<S>,
    others: &[Encounters],
) -> (Pair<S>, Vector<S>) {
    let simd = heading.x.simd;
    let (right, zero) = (-heading.perp(), splat(simd, 0.0));
    let (mut crowding, mut conflict, mut pull) = (zero, zero, zero);
    for other in others {
        let (normal, opposition) = (
            Pair::load(simd, &other.normal),
            load(simd, &other.opposition),
        );
        let notice = law.notice(load(simd, &other.gap), -normal.dot(heading));
        let side = (normal.dot(right) * SIDE_GAIN + KEEP_RIGHT)
            .max(-1.0)
            .min(1.0);
        crowding += notice;
        conflict += notice * side * opposition;
        if law.follow().is_some() {
            pull += (notice - notice * opposition)
                * Pair::load(simd, &other.relative_velocity).dot(heading);
        }
    }
    let swerve = conflict
        .simd_eq(0.0)
        .select(conflict, law.swerve(conflict.abs()).copysign(conflict));
    let wish = heading * law.pace(crowding) + right * swerve;
    let following = match law.follow() {
        Some(table) => pull
            .simd_eq(0.0)
            .select(zero, table.read_one(pull.abs().sqrt()).0.copysign(pull)),
        None => zero,
    };
    (wish * wish.length().max(1.0).recip(), following)
}

struct Sum<S: Simd> {
    force: Pair<S>,
    radial: Vector<S>,
    stiffness: Vector<S>,
    drag: [Vector<S>; 3],
    calls: Vector<S>,
    out_of_range: Vector<S>,
    trained: Option<TrainedRange>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn new(zero: Vector<S>, trained: Option<TrainedRange>) -> Self {
        let force = Pair::new(zero, zero);
        Self {
            force,
            radial: zero,
            stiffness: zero,
            drag: [zero; 3],
            calls: zero,
            out_of_range: zero,
            trained,
        }
    }

    #[inline(always)]
    fn add(&mut self, law: &impl LaneLaw<S>, other: &Encounters, push: Push<Vector<S>>) {
        let simd = self.radial.simd;
        let gap = load(simd, &other.gap);
        let normal = Pair::load(simd, &other.normal);
        self.force = self.force + normal * push.force;
        self.stiffness += push.slope.abs();
        if self.trained.is_some() {
            self.calls += ones(gap.simd_lt(ABSENT));
        }

        let touching = gap.simd_lt(0.0);
        if !touching.any_true() {
            return;
        }
        self.radial += touching.select(push.contact.max(0.0), splat(simd, 0.0));
        let tangent = normal.perp();
        let sliding = Pair::load(simd, &other.relative_velocity).dot(tangent);
        let drag = touching.select(law.drag(-gap, sliding.abs()), splat(simd, 0.0));
        self.force = self.force + tangent * (drag * sliding);
        self.drag[0] += drag * tangent.x * tangent.x;
        self.drag[1] += drag * tangent.x * tangent.y;
        self.drag[2] += drag * tangent.y * tangent.y;
        if let Some(range) = self.trained {
            let too_fast = touching & sliding.abs().simd_gt(range.sliding as f32);
            self.out_of_range += ones(gap.simd_lt(-range.overlap as f32) | too_fast);
        }
    }

    #[inline(always)]
    fn store(self, forces: &mut Forces) {
        *forces = Forces {
            x: *self.force.x,
            y: *self.force.y,
            radial: *self.radial,
            stiffness: *self.stiffness,
            drag: [*self.drag[0], *self.drag[1], *self.drag[2]],
            calls: *self.calls,
            out_of_range: *self.out_of_range,
        };
    }
}
