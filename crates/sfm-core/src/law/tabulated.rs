use fearless_simd::{Level, dispatch, prelude::*};

use super::sum::{LaneAhead, LaneLaw, Push, reach_of, sum_forces};
use super::table::{Axis, Table};
use super::{LookAheadLaw, PairLaw, TrainedRange};
use crate::engine::{Vector, splat};
use crate::error::check;
use crate::{ABSENT, Block, Error, ForceModel, Forces, MAX_SPEED, Reach};

/// Deeper overlaps, in m, push as this one does.
const MAX_OVERLAP: f64 = 0.7;
/// The most crowding and conflict that are told apart.
const MAX_CROWDING: f64 = 40.0;
/// Collisions further off than this, in s, count as this one does.
const MAX_COLLISION_TIME: f64 = 9.0;
/// Below this speed, in m/s, friction and drive fade linearly, so that they never overshoot rest.
const CREEP_SPEED: f64 = 0.02;

/// Any [`PairLaw`] as a [`ForceModel`], at a cost that does not depend on the law.
///
/// The law is sampled once and interpolated: pushes about every millimetre, and speeds on a
/// square-root scale that is finest near rest. Friction and notice below zero count as zero.
#[derive(Clone, Debug)]
pub struct Tabulated {
    reach: Reach,
    push_reach: f32,
    push: Table,
    wall_push: Table,
    /// The pushes of a person and of a wall that just touch, in N. What exceeds them is contact.
    touch: [f32; 2],
    drag: Table,
    drive_rate: Table,
    avoid: Option<Table>,
    ahead: Option<AheadTables>,
    trained: Option<TrainedRange>,
    level: Level,
}

#[derive(Clone, Debug)]
pub(super) struct AheadTables {
    notice: Table,

    follow: Option<Table>,

    pace: Table,
    swerve: Table,
}

impl Tabulated {
    /// Fails if the law's reach is not 0 to 10 m, or a value is not finite.
    pub fn new(law: &(impl PairLaw + ?Sized)) -> Result<Self, Error> {
        check("reach", law.reach(), 0.0..=10.0)?;
        check("wall_reach", law.wall_reach(), 0.0..=10.0)?;
        let gaps = |reach| Axis::new(-MAX_OVERLAP, reach, 1536);
        let speeds = |cells| Axis::new(0.0, (2.0 * MAX_SPEED).sqrt(), cells);
        let speed_at = |root: f64| (root * root).max(CREEP_SPEED);
        let overlaps = Axis::new(0.0, MAX_OVERLAP.sqrt(), 96);
        Ok(Self {
            reach: reach_of(law),
            push_reach: law.reach() as f32,
            push: Table::of_one("push", gaps(law.reach()), |gap| law.push(gap))?,
            wall_push: Table::of_one("wall push", gaps(law.wall_reach()), |gap| {
                law.wall_push(gap)
            })?,
            touch: [law.push(0.0) as f32, law.wall_push(0.0) as f32],
            drag: Table::of_two("friction", overlaps, speeds(96), |overlap_root, root| {
                not_negative(law.friction(overlap_root * overlap_root, speed_at(root)))
                    / speed_at(root)
            })?,
            drive_rate: Table::of_one("drive", speeds(512), |root| {
                law.drive(speed_at(root)) / speed_at(root)
            })?,
            avoid: Table::of_two(
                "avoid",
                Axis::new(0.0, MAX_COLLISION_TIME.sqrt(), 64),
                speeds(64),
                |time, impact| law.avoid(time * time, impact * impact),
            )?
            .unless_always(0.0),
            ahead: law.look_ahead().map(AheadTables::new).transpose()?,
            trained: law.trained_range(),
            level: Level::new(),
        })
    }
}

/// Unlike `max`, this lets NaN through to be reported.
fn not_negative(value: f64) -> f64 {
    value.clamp(0.0, f64::INFINITY)
}

impl AheadTables {
    fn new(law: &dyn LookAheadLaw) -> Result<Self, Error> {
        check("sight", law.sight(), 0.0..=10.0)?;
        let gaps = Axis::new(-MAX_OVERLAP, law.sight(), 48);
        let sums = Axis::new(0.0, MAX_CROWDING.sqrt(), 512);
        Ok(Self {
            notice: Table::of_two("notice", gaps, Axis::new(-1.0, 1.0, 32), |gap, bearing| {
                not_negative(law.notice(gap, bearing))
            })?,
            follow: Table::of_one("follow", sums, |root| law.follow(root * root))?
                .unless_always(0.0),
            pace: Table::of_one("pace", sums, |root| law.pace(root * root))?,
            swerve: Table::of_one("swerve", sums, |root| law.swerve(root * root))?,
        })
    }
}

#[inline(always)]
fn unless_absent<S: Simd>(gap: Vector<S>, value: Vector<S>) -> Vector<S> {
    gap.simd_lt(ABSENT).select(value, splat(gap.simd, 0.0))
}

impl<S: Simd> LaneLaw<S> for Tabulated {
    type Ahead = AheadTables;

    #[inline(always)]
    fn push(&self, gap: Vector<S>) -> Push<Vector<S>> {
        let (force, slope) = self.push.read_one(gap);
        Push {
            force,
            slope,
            contact: force - self.touch[0],
        }
    }
    #[inline(always)]
    fn wall_push(&self, gap: Vector<S>) -> Push<Vector<S>> {
        let (force, slope) = self.wall_push.read_one(gap);
        Push {
            force: unless_absent(gap, force),
            slope: unless_absent(gap, slope),
            contact: force - self.touch[1],
        }
    }
    #[inline(always)]
    fn drag(&self, overlap: Vector<S>, sliding: Vector<S>) -> Vector<S> {
        self.drag.read_two(overlap.max(0.0).sqrt(), sliding.sqrt())
    }
    #[inline(always)]
    fn drive_rate(&self, deficit: Vector<S>) -> Vector<S> {
        self.drive_rate.read_one(deficit.sqrt()).0
    }
    #[inline(always)]
    fn avoid(&self) -> Option<&Table> {
        self.avoid.as_ref()
    }
    #[inline(always)]
    fn ahead(&self) -> Option<&AheadTables> {
        self.ahead.as_ref()
    }
}

impl<S: Simd> LaneAhead<S> for AheadTables {
    #[inline(always)]
    fn notice(&self, gap: Vector<S>, bearing: Vector<S>) -> Vector<S> {
        unless_absent(gap, self.notice.read_two(gap, bearing))
    }

    #[inline(always)]
    fn follow(&self) -> Option<&Table> {
        self.follow.as_ref()
    }

    #[inline(always)]
    fn pace(&self, crowding: Vector<S>) -> Vector<S> {
        self.pace.read_one(crowding.max(0.0).sqrt()).0
    }
    #[inline(always)]
    fn swerve(&self, conflict: Vector<S>) -> Vector<S> {
        self.swerve.read_one(conflict.sqrt()).0
    }
}

impl ForceModel for Tabulated {
    fn reach(&self) -> Reach {
        self.reach
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        dispatch!(self.level, simd => sum_forces(simd, self, self.push_reach, self.trained, block, forces));
    }
}
