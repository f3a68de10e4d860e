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
//! There are two ways to bring your own law. A [`PairLaw`] is a few scalar functions, which
//! [`Tabulated`] runs on the fast path. A [`ForceModel`] sees a [`Block`] of people with everything
//! they sense, and may do anything with it.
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
pub use law::{LookAhead, LookAheadLaw, PairLaw, Parameters, SocialForce, Tabulated, TrainedRange};
pub use model::{ABSENT, Block, Encounters, ForceModel, Forces, LANES, Lanes, Reach};
pub use person::{Handle, Intent, Neighbour, Person, PersonState};
pub use settings::{MAX_EXTENT, MAX_PEOPLE, MAX_SPEED, Settings};
pub use simulation::Simulation;
pub use walls::{Period, WALL_MARGIN, WallId, Walls, WallsBuilder};
