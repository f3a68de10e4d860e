use std::fmt;

use infgmn::Schema;
use serde::{Deserialize, Serialize};
use sfm_core::PairLaw;

use crate::Layout;
use crate::vocabulary::*;

/// One function of a force law. The pairwise parts are those of a [`PairLaw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// `gap` → `push`, between two people.
    Push,
    /// `wall_gap` → `wall_push`. Without it, walls push as people do.
    WallPush,
    /// `overlap`, `sliding` → `friction`. Without it there is none.
    Friction,
    /// `deficit` → `drive`, towards the desired velocity.
    Drive,
    /// `collision`, `impact` → `avoid`, away from a collision that is coming. Without it there is none.
    Avoid,
    /// `headway`, `bearing` → `notice`: how much a neighbour counts when looking ahead.
    Notice,
    /// `pull` → `follow`, towards the speed of those ahead. Without it there is none.
    Follow,
    /// `crowding` → `pace`, the share of the desired speed that is wanted.
    Pace,
    /// `conflict` → `swerve`, the share that is wanted sideways. Without it there is none.
    Swerve,
    /// The [features](crate::axis_features) along x → the whole force along x.
    ForceX,
    /// The same along y.
    ForceY,
}

impl Part {
    /// Every part.
    pub const ALL: [Self; 11] = [
        Self::Push,
        Self::WallPush,
        Self::Friction,
        Self::Drive,
        Self::Avoid,
        Self::Notice,
        Self::Follow,
        Self::Pace,
        Self::Swerve,
        Self::ForceX,
        Self::ForceY,
    ];

    fn signature(self) -> (&'static [Quantity], Quantity) {
        match self {
            Self::Push => (&[GAP], PUSH),
            Self::WallPush => (&[WALL_GAP], WALL_PUSH),
            Self::Friction => (&[OVERLAP, SLIDING], FRICTION),
            Self::Drive => (&[DEFICIT], DRIVE),
            Self::Notice => (&[HEADWAY, BEARING], NOTICE),
            Self::Avoid => (&[COLLISION, IMPACT], AVOID),

            Self::Follow => (&[PULL], FOLLOW),

            Self::Pace => (&[CROWDING], PACE),
            Self::Swerve => (&[CONFLICT], SWERVE),
            Self::ForceX => (&ALONG_X, FORCE_X),
            Self::ForceY => (&ALONG_Y, FORCE_Y),
        }
    }

    /// What it takes, in order.
    pub fn inputs(self) -> &'static [Quantity] {
        self.signature().0
    }

    /// What it gives.
    pub fn output(self) -> Quantity {
        self.signature().1
    }

    /// The layout that it belongs to.
    pub fn layout(self) -> Layout {
        match self {
            Self::ForceX | Self::ForceY => Layout::PerAxis,
            _ => Layout::Pairwise,
        }
    }

    /// Its names, units and words for a rule learner.
    pub fn schema(self) -> Schema {
        Schema::new(
            self.inputs().iter().map(Quantity::column),
            [self.output().column()],
        )
    }

    /// This part of `law` at `inputs`, if the law has the part and the inputs are as many as it takes.
    pub fn of(self, law: &dyn PairLaw, inputs: &[f64]) -> Option<f64> {
        Some(match (self, inputs) {
            (Self::Push, &[gap]) => law.push(gap),
            (Self::WallPush, &[gap]) => law.wall_push(gap),
            (Self::Friction, &[overlap, sliding]) => law.friction(overlap, sliding),
            (Self::Drive, &[deficit]) => law.drive(deficit),
            (Self::Notice, &[gap, bearing]) => law.look_ahead()?.notice(gap, bearing),
            (Self::Avoid, &[time, impact]) => law.avoid(time, impact),
            (Self::Follow, &[pull]) => law.look_ahead()?.follow(pull),
            (Self::Pace, &[crowding]) => law.look_ahead()?.pace(crowding),
            (Self::Swerve, &[conflict]) => law.look_ahead()?.swerve(conflict),
            _ => return None,
        })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.output().name)
    }
}
