//! A force law that is written for one person at a time.

use std::cell::RefCell;

use glam::DVec2;

use super::SocialForce;
use crate::engine::{lanes_in, read};
use crate::{ABSENT, Block, Encounters, Error, ForceModel, Forces, Neighbour, Reach};

/// A force law in plain scalar code. [`Scalar`] makes it a [`ForceModel`].
///
/// ```
/// use sfm_core::{DVec2, PersonLaw, Scalar, View};
///
/// /// People keep half a metre from each other and from walls.
/// struct Shy;
///
/// impl PersonLaw for Shy {
///     fn reach(&self) -> f64 {
///         0.5
///     }
///
///     fn force(&self, me: &View) -> DVec2 {
///         let away = |other: &sfm_core::Neighbour| {
///             let gap = other.offset.length() - other.radius - me.radius;
///             -other.offset.normalize() * 400.0 * (0.5 - gap)
///         };
///         me.drive(0.5) + me.neighbours.iter().chain(me.walls).map(away).sum::<DVec2>()
///     }
/// }
///
/// let model = Scalar::new(Shy)?;
/// # Ok::<(), sfm_core::Error>(())
/// ```
pub trait PersonLaw: Send + Sync {
    /// The widest gap to another body or to a wall that matters, in m: 0 to 10.
    fn reach(&self) -> f64;

    /// The whole force on one person in N, apart from that of bodies in contact.
    fn force(&self, me: &View<'_>) -> DVec2;

    /// The stiffness in kg/s² and the friction in kg/(m s) of bodies that overlap, which the engine
    /// adds and keeps stable. By default those of Helbing, Farkas and Vicsek (2000).
    fn contact(&self) -> (f64, f64) {
        (
            crate::Parameters::HELBING_2000.stiffness,
            crate::Parameters::HELBING_2000.friction,
        )
    }
}

/// One person, and what they see within the law's reach.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// Of the centre, in m.
    pub position: DVec2,
    /// In m/s.
    pub velocity: DVec2,
    /// In m/s.
    pub desired_velocity: DVec2,
    /// In m.
    pub radius: f64,
    /// In kg.
    pub mass: f64,
    /// In no order.
    pub neighbours: &'a [Neighbour],
    /// Each locally nearest point of the walls, as a body at rest with no radius.
    pub walls: &'a [Neighbour],
}

impl View<'_> {
    /// The force in N that brings the person to their desired velocity in `relaxation_time` s.
    pub fn drive(&self, relaxation_time: f64) -> DVec2 {
        self.mass * (self.desired_velocity - self.velocity) / relaxation_time
    }
}

/// Any [`PersonLaw`] as a [`ForceModel`].
#[derive(Clone, Debug)]
pub struct Scalar<Law> {
    law: Law,
    contact: SocialForce,
}

impl<Law: PersonLaw> Scalar<Law> {
    /// Fails if the law's contact is out of range.
    pub fn new(law: Law) -> Result<Self, Error> {
        let (stiffness, friction) = law.contact();
        Ok(Self {
            contact: SocialForce::contact_only(stiffness, friction)?,
            law,
        })
    }
}

thread_local! {
    /// One person's neighbours and then their walls, kept so that a step allocates nothing.
    static SEEN: RefCell<Vec<Neighbour>> = const { RefCell::new(Vec::new()) };
}

impl<Law: PersonLaw> ForceModel for Scalar<Law> {
    fn reach(&self) -> Reach {
        Reach {
            people: self.law.reach(),
            walls: self.law.reach(),
            opposition: false,
        }
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        self.contact.forces(block, forces);
        let mut seen = SEEN.take();
        for lane in lanes_in(block.present) {
            let (velocity, radius) = (read(block.velocity, lane), f64::from(block.radius[lane]));
            let other = |row: &Encounters| {
                (row.gap[lane] < ABSENT).then(|| Neighbour {
                    offset: -read(&row.normal, lane)
                        * (f64::from(row.gap[lane] + row.radius[lane]) + radius),
                    velocity: velocity + read(&row.relative_velocity, lane),
                    radius: row.radius[lane].into(),
                    opposition: 0.0,
                    braced: false,
                })
            };
            seen.clear();
            seen.extend(block.people.iter().filter_map(other));
            let people = seen.len();
            seen.extend(block.walls.iter().filter_map(other));
            let force = self.law.force(&View {
                position: block.positions.at(lane),
                velocity,
                desired_velocity: read(block.heading, lane) * f64::from(block.desired_speed[lane]),
                radius,
                mass: block.mass[lane].into(),
                neighbours: &seen[..people],
                walls: &seen[people..],
            });
            forces.x[lane] += force.x as f32;
            forces.y[lane] += force.y as f32;
        }
        SEEN.set(seen);
    }
}
