use std::ops::RangeInclusive;

use glam::DVec2;

use crate::error::{Error, check};
use crate::settings::MAX_SPEED;

/// A person to add to a simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Person {
    /// The centre, in m.
    pub position: DVec2,
    /// In m/s; at rest by default.
    pub velocity: DVec2,
    /// In m, within [`Person::RADIUS`]; 0.25 by default.
    pub radius: f64,
    /// In kg, within [`Person::MASS`]; 80 by default.
    pub mass: f64,
}

impl Default for Person {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            radius: 0.25,
            mass: 80.0,
        }
    }
}

impl Person {
    /// The allowed radii, in m.
    pub const RADIUS: RangeInclusive<f64> = 0.05..=1.0;
    /// The allowed masses, in kg.
    pub const MASS: RangeInclusive<f64> = 5.0..=1000.0;

    pub(crate) fn check(&self) -> Result<(), Error> {
        check("radius", self.radius, Self::RADIUS)?;
        check("mass", self.mass, Self::MASS)?;
        check("speed", self.velocity.length(), 0.0..=MAX_SPEED)
    }
}

/// What a person wants, until they are steered again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    pub(crate) heading: DVec2,
    pub(crate) speed: f64,
    pub(crate) watched: bool,
    pub(crate) braced: bool,
    pub(crate) radius: Option<f64>,
    pub(crate) top_speed: Option<f64>,
}

impl Intent {
    /// Stand still, as far as the crowd allows.
    #[inline]
    pub fn stand() -> Self {
        Self::default()
    }

    /// Walk along `direction`, which may have any length, at `speed` m/s. Without a direction or a
    /// positive speed, stand.
    #[inline]
    pub fn walk(direction: DVec2, speed: f64) -> Self {
        match direction.try_normalize() {
            Some(heading) if speed > 0.0 => Self {
                heading,
                speed: speed.min(MAX_SPEED),
                ..Self::stand()
            },
            _ => Self::stand(),
        }
    }

    /// The same, but the crowd can move the person only along their direction or against it. Someone
    /// who stands braced cannot be moved at all.
    #[must_use]
    #[inline]
    pub fn braced(self) -> Self {
        Self {
            braced: true,
            ..self
        }
    }

    /// The same, with the body's radius in m changed from now on, as when someone turns sideways.
    /// It is held between the least of [`Person::RADIUS`] and the one that they were added with,
    /// over which pressure is still taken. Neighbours notice within 0.4 s.
    #[must_use]
    #[inline]
    pub fn with_radius(self, radius: f64) -> Self {
        Self {
            radius: Some(radius),
            ..self
        }
    }

    /// The same, but never faster than this, in m/s, however they are pushed: as on a stair, where
    /// the steps limit the speed and the people ahead limit the flow.
    #[must_use]
    #[inline]
    pub fn at_most(self, speed: f64) -> Self {
        Self {
            top_speed: Some(speed.clamp(0.01, MAX_SPEED)).filter(|speed| !speed.is_nan()),
            ..self
        }
    }

    /// Whether [`Simulation::watched`](crate::Simulation::watched) lists the person, so that the few
    /// near a door can be looked at after every step.
    #[must_use]
    #[inline]
    pub fn watched(self, watched: bool) -> Self {
        Self { watched, ..self }
    }
}

/// A person as they are now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PersonState {
    /// Counts from 0 in the order of adding, and is never given to anybody else.
    pub id: u64,
    /// The centre, in m. The last step moved it by `velocity` times the step.
    pub position: DVec2,
    /// In m/s.
    pub velocity: DVec2,
    /// The desired direction: a unit vector, or zero for someone who wants to stand.
    pub heading: DVec2,
    /// In m.
    pub radius: f64,
    /// The sum of the contact forces over the circumference, in N/m.
    pub pressure: f64,
    /// Whether the person has become a fixed obstacle.
    pub pinned: bool,
}

/// Somebody whom a person can see.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// From the person's centre to theirs, in m.
    pub offset: DVec2,
    /// In m/s.
    pub velocity: DVec2,
    /// In m.
    pub radius: f64,
    /// From 0 for someone heading at a right angle to the person or less, to 1 for head-on. It is 0
    /// under a model that does not [ask for it](crate::Reach::opposition).
    pub opposition: f64,
    /// Whether they were last told to be [braced](Intent::braced).
    pub braced: bool,
}
