use fearless_simd::{Level, Simd, dispatch};
use simd_math::Real;

use super::sum::{LaneLaw, Push, sum_forces};
use super::{LookAhead, LookAheadLaw, PairLaw, Parameters};
use crate::engine::Vector;
use crate::{Block, Error, ForceModel, Forces, Reach};

/// A pair is dropped where its force is below this, in N.
const NEGLIGIBLE_FORCE: f64 = 0.1;

/// The social force model of Helbing, Farkas and Vicsek (2000), optionally looking ahead.
///
/// ```text
/// m dv/dt = m (v0 e − v) / τ + Σ f
/// f = [A exp(o / B) + k max(o, 0)] n + κ max(o, 0) ((v_other − v) · t) t
/// ```
///
/// `o` is the overlap, `n` points from the other person or the wall to this person, and `t` is
/// perpendicular to it. With [`LookAhead`], the people in front shorten and turn `v0 e`.
#[derive(Clone, Debug)]
pub struct SocialForce {
    parameters: Parameters,
    people: Repulsion,
    walls: Repulsion,
    level: Level,
}

impl SocialForce {
    /// Checks the parameters against their ranges.
    pub fn new(parameters: Parameters) -> Result<Self, Error> {
        parameters.check()?;
        let Parameters {
            strength,
            range,
            wall_strength,
            wall_range,
            stiffness,
            ..
        } = parameters;
        Ok(Self {
            parameters,
            people: Repulsion::new(strength, range, stiffness),
            walls: Repulsion::new(wall_strength, wall_range, stiffness),
            level: Level::new(),
        })
    }

    /// Bodies that touch, and no other force.
    pub(super) fn contact_only(stiffness: f64, friction: f64) -> Result<Self, Error> {
        let mut law = Self::new(Parameters {
            strength: 0.0,
            wall_strength: 0.0,
            stiffness,
            friction,
            ..Parameters::HELBING_2000
        })?;
        law.parameters.relaxation_time = f64::INFINITY;
        Ok(law)
    }

    /// The constants in use.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }
}

#[derive(Clone, Copy, Debug)]
struct Repulsion {
    strength: f32,
    decay: f32,
    stiffness: f32,
    reach: f64,
}

impl Repulsion {
    fn new(strength: f64, range: f64, stiffness: f64) -> Self {
        Self {
            strength: strength as f32,
            decay: (1.0 / range) as f32,
            stiffness: stiffness as f32,
            reach: range * (strength / NEGLIGIBLE_FORCE).max(1.0).ln(),
        }
    }

    #[inline(always)]
    fn at<R: Real>(&self, gap: R) -> Push<R> {
        // The cap keeps the force finite for bodies that were placed inside each other.
        let social = (gap * -self.decay).at_most(20.0).exp() * self.strength;
        let overlap = (-gap).at_least(0.0);
        let touching = (overlap * 1e6).at_most(1.0);
        let contact = overlap * self.stiffness;
        Push {
            force: social + contact,
            contact,
            slope: social * self.decay + touching * self.stiffness,
        }
    }
}

impl LookAhead {
    #[inline(always)]
    fn notice_at<R: Real>(&self, gap: R, bearing: R) -> R {
        let nearness = (gap * (-1.0 / self.sight as f32) + 1.0).at_least(0.0);
        let attention =
            ((bearing - self.focus as f32) * (1.0 / (1.0 - self.focus as f32))).at_least(0.0);
        nearness * nearness * attention
    }

    #[inline(always)]
    fn pace_at<R: Real>(&self, crowding: R) -> R {
        let (creep, sharpness) = (self.creep as f32, self.sharpness as f32);
        let relative = crowding * (1.0 / self.tolerance as f32);
        let square = relative * relative;
        crowding.constant(1.0 - creep) / (square * (square * sharpness + (1.0 - sharpness)) + 1.0)
            + creep
    }

    #[inline(always)]
    fn swerve_at<R: Real>(&self, conflict: R) -> R {
        let urge = conflict * self.evasion as f32;
        urge / (urge + 1.0)
    }
}

impl LookAheadLaw for LookAhead {
    fn sight(&self) -> f64 {
        self.sight
    }
    fn notice(&self, gap: f64, bearing: f64) -> f64 {
        self.notice_at(gap as f32, bearing as f32).into()
    }
    fn pace(&self, crowding: f64) -> f64 {
        self.pace_at(crowding as f32).into()
    }
    fn swerve(&self, conflict: f64) -> f64 {
        self.swerve_at(conflict as f32).into()
    }
}

impl PairLaw for SocialForce {
    fn reach(&self) -> f64 {
        self.people.reach
    }
    fn push(&self, gap: f64) -> f64 {
        self.people.at(gap as f32).force.into()
    }
    fn wall_reach(&self) -> f64 {
        self.walls.reach
    }
    fn wall_push(&self, gap: f64) -> f64 {
        self.walls.at(gap as f32).force.into()
    }
    fn friction(&self, overlap: f64, sliding: f64) -> f64 {
        self.parameters.friction * overlap * sliding
    }
    fn drive(&self, deficit: f64) -> f64 {
        deficit / self.parameters.relaxation_time
    }
    fn look_ahead(&self) -> Option<&dyn LookAheadLaw> {
        self.parameters.look_ahead.as_ref().map(|look| look as _)
    }
}

impl<S: Simd> LaneLaw<S> for SocialForce {
    type Ahead = LookAhead;

    #[inline(always)]
    fn push(&self, gap: Vector<S>) -> Push<Vector<S>> {
        self.people.at(gap)
    }
    #[inline(always)]
    fn wall_push(&self, gap: Vector<S>) -> Push<Vector<S>> {
        self.walls.at(gap)
    }
    #[inline(always)]
    fn drag(&self, overlap: Vector<S>, _sliding: Vector<S>) -> Vector<S> {
        overlap * self.parameters.friction as f32
    }
    #[inline(always)]
    fn drive_rate(&self, deficit: Vector<S>) -> Vector<S> {
        deficit.constant(1.0 / self.parameters.relaxation_time as f32)
    }
    #[inline(always)]
    fn ahead(&self) -> Option<&LookAhead> {
        self.parameters.look_ahead.as_ref()
    }
}

impl<S: Simd> super::sum::LaneAhead<S> for LookAhead {
    #[inline(always)]
    fn notice(&self, gap: Vector<S>, bearing: Vector<S>) -> Vector<S> {
        self.notice_at(gap, bearing)
    }
    #[inline(always)]
    fn pace(&self, crowding: Vector<S>) -> Vector<S> {
        self.pace_at(crowding)
    }
    #[inline(always)]
    fn swerve(&self, conflict: Vector<S>) -> Vector<S> {
        self.swerve_at(conflict)
    }
}

impl ForceModel for SocialForce {
    fn reach(&self) -> Reach {
        super::sum::reach_of(self)
    }

    fn pairs(&self) -> Option<&dyn PairLaw> {
        Some(self)
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        let push_reach = self.people.reach as f32;
        dispatch!(self.level, simd => sum_forces(simd, self, push_reach, None, block, forces));
    }
}
