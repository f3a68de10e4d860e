use serde::{Deserialize, Serialize};

use crate::error::{Error, check};

/// The constants of a [`SocialForce`](crate::SocialForce).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    /// A, the repulsion of two bodies that just touch, in N: 0 to 100,000.
    pub strength: f64,
    /// B, the gap over which it falls by the factor e, in m: 0.02 to 0.7.
    pub range: f64,
    /// A for walls.
    pub wall_strength: f64,
    /// B for walls.
    pub wall_range: f64,
    /// k, the body force per overlap, in kg/s²: 0 to 1,000,000.
    pub stiffness: f64,
    /// κ, the friction per overlap and sliding speed, in kg/(m s): 0 to 10,000,000.
    pub friction: f64,
    /// τ, the time in which a person adapts their velocity, in s: 0.1 to 10.
    pub relaxation_time: f64,
    /// How people react to what lies ahead, if they do.
    pub look_ahead: Option<LookAhead>,
}

/// The constants of a social force's [`LookAheadLaw`](crate::LookAheadLaw):
///
/// ```text
/// notice = (1 − gap / sight)² · max(0, (bearing − focus) / (1 − focus))
/// pace   = creep + (1 − creep) / (1 + (1 − sharpness) c² + sharpness c⁴),   c = crowding / tolerance
/// swerve = s / (1 + s),   s = evasion · conflict
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookAhead {
    /// The gap beyond which nobody is noticed, in m: 0.1 to 5.
    pub sight: f64,
    /// The cosine of half the field of view: −1 to 0.95.
    pub focus: f64,
    /// The crowding that takes away half of the speed above `creep`: 0.01 to 100.
    pub tolerance: f64,
    /// How suddenly speed falls around `tolerance`: 0 to 1.
    pub sharpness: f64,
    /// The share of the desired speed that is still wanted in the densest crowd: 0.01 to 1.
    pub creep: f64,
    /// How readily people step aside for oncomers: 0 to 100.
    pub evasion: f64,
}

impl Parameters {
    /// The values of Helbing, Farkas and Vicsek (2000).
    pub const HELBING_2000: Self = Self {
        strength: 2000.0,
        range: 0.08,
        wall_strength: 2000.0,
        wall_range: 0.08,
        stiffness: 1.2e5,
        friction: 2.4e5,
        relaxation_time: 0.5,
        look_ahead: None,
    };

    /// The same law without body and friction forces.
    #[must_use]
    pub fn without_contact(self) -> Self {
        Self {
            stiffness: 0.0,
            friction: 0.0,
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check("strength", self.strength, 0.0..=1e5)?;
        check("range", self.range, 0.02..=0.7)?;
        check("wall_strength", self.wall_strength, 0.0..=1e5)?;
        check("wall_range", self.wall_range, 0.02..=0.7)?;
        check("stiffness", self.stiffness, 0.0..=1e6)?;
        check("friction", self.friction, 0.0..=1e7)?;
        check("relaxation_time", self.relaxation_time, 0.1..=10.0)?;
        self.look_ahead.as_ref().map_or(Ok(()), LookAhead::check)
    }
}

impl LookAhead {
    fn check(&self) -> Result<(), Error> {
        check("sight", self.sight, 0.1..=5.0)?;
        check("focus", self.focus, -1.0..=0.95)?;
        check("tolerance", self.tolerance, 0.01..=100.0)?;
        check("sharpness", self.sharpness, 0.0..=1.0)?;
        check("creep", self.creep, 0.01..=1.0)?;
        check("evasion", self.evasion, 0.0..=100.0)
    }
}
