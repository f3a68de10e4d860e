//! The pairwise parts of any force model, measured on one person with one neighbour or none.

use sfm_core::{ForceModel, PairLaw};

use crate::{Encounter, Observation, replay};

/// An ordinary body, in kg and m.
const MASS: f32 = 80.0;
const RADIUS: f32 = 0.25;

pub(super) struct Measured<'a>(pub &'a dyn ForceModel);

impl Measured<'_> {
    /// The force on somebody at rest who faces along x.
    fn force(&self, person: Observation) -> [f64; 2] {
        let person = Observation {
            heading: [1.0, 0.0],
            mass: MASS,
            radius: RADIUS,
            ..person
        };
        replay(self.0, &[person])[0]
    }
}

/// A body or a wall straight behind, which slides along y.
fn behind(gap: f64, sliding: f64, radius: f32) -> Vec<Encounter> {
    vec![Encounter {
        gap: gap as f32,
        normal: [1.0, 0.0],
        relative_velocity: [0.0, sliding as f32],
        radius,
        opposition: 0.0,
    }]
}

impl PairLaw for Measured<'_> {
    fn reach(&self) -> f64 {
        self.0.reach().people
    }
    fn push(&self, gap: f64) -> f64 {
        self.force(Observation {
            people: behind(gap, 0.0, RADIUS),
            ..Observation::default()
        })[0]
    }
    fn wall_reach(&self) -> f64 {
        self.0.reach().walls
    }
    fn wall_push(&self, gap: f64) -> f64 {
        self.force(Observation {
            walls: behind(gap, 0.0, 0.0),
            ..Observation::default()
        })[0]
    }
    fn friction(&self, overlap: f64, sliding: f64) -> f64 {
        self.force(Observation {
            people: behind(-overlap, sliding, RADIUS),
            ..Observation::default()
        })[1]
    }
    fn avoid(&self, time: f64, impact: f64) -> f64 {
        // A touch that is over is no collision to come.
        let gap = (time * impact).max(1e-4);
        let mut people = behind(gap, 0.0, RADIUS);
        people[0].relative_velocity = [impact as f32, 0.0];
        let approached = self.force(Observation {
            people,
            ..Observation::default()
        });
        (approached[0] - self.push(gap)) / f64::from(MASS)
    }
    fn drive(&self, deficit: f64) -> f64 {
        self.force(Observation {
            desired_speed: deficit as f32,
            ..Observation::default()
        })[0]
            / f64::from(MASS)
    }
}
