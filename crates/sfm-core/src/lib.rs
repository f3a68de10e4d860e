//! A fast, reproducible social force simulator for pedestrians, with pluggable force laws.
//!
//! You give it [`Walls`], a [`ForceModel`] and people, and tell each person where to head. It finds
//! neighbours, integrates, and keeps everybody on the floor. It knows nothing of files or routes:
//! `evac-scenario` adds those. Units are metres, seconds, kilograms and newtons.
//!
//! ```
//! use std::sync::Arc;
//! use sfm_core::{DVec2, Intent, Parameters, Person, Settings, Simulation, SocialForce, Walls};
//!
//! let corridor = [[0.0, 0.0], [30.0, 0.0], [30.0, 2.0], [0.0, 2.0]].map(DVec2::from);
//! let walls = Walls::builder().outline(&corridor).build()?;
//! let law = SocialForce::new(Parameters::HELBING_2000)?;
//! let mut simulation = Simulation::new(Arc::new(walls), Arc::new(law), Settings::default())?;
//!
//! // The last argument is yours: here, the speed at which the person likes to walk.
//! simulation.add(Person { position: DVec2::new(1.0, 1.0), ..Person::default() }, 1.3)?;
//! simulation.steer(|_person, speed| Intent::walk(DVec2::X, *speed));
//! while simulation.time() < 10.0 {
//!     simulation.step()?;
//! }
//!
//! let (walker, _) = simulation.people().next().unwrap();
//! assert!((walker.velocity.x - 1.3).abs() < 1e-3);
//! # Ok::<(), sfm_core::Error>(())
//! ```
//!
//! People can be added, looked up and removed by their id at any time, and walls can be put up and
//! taken down, so a simulation can run without end in a game loop.
//!
//! There are three ways to bring your own law:
//!
//! | trait | you write | it becomes a model by |
//! | --- | --- | --- |
//! | [`PersonLaw`] | the force on one person, from their neighbours and walls | [`Scalar`] |
//! | [`PairLaw`] | a few functions of the gap, which then run as fast as the built-in law | [`Tabulated`] |
//! | [`ForceModel`] | the forces on a [`Block`] of sixteen people | |
//!
//! The same seed gives the same bits on any number of threads and any instruction set.

mod engine;
mod error;
mod law;
mod model;
mod person;
mod settings;
mod simulation;
mod walls;

pub use engine::Neighbours;
pub use error::Error;
pub use glam::DVec2;
pub use law::{
    Law, LookAhead, LookAheadLaw, PairLaw, Parameters, PersonLaw, Scalar, SocialForce, Tabulated,
    TrainedRange, View,
};
pub use model::{ABSENT, Block, Encounters, ForceModel, Forces, LANES, Lanes, Positions, Reach};
pub use person::{Intent, Neighbour, Person, PersonState};
pub use settings::{MAX_EXTENT, MAX_PEOPLE, MAX_SPEED, Settings};
pub use simulation::Simulation;
pub use walls::{Period, RigidMove, SEAM_DEPTH, WALL_MARGIN, WallId, Walls, WallsBuilder};
