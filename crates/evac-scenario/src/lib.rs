//! Evacuation scenarios: a floor plan, exits and people in one TOML file, run to the end.
//!
//! ```
//! use evac_scenario::{Override, Scenario};
//!
//! let room = r#"
//!     floor.wkt = "POLYGON ((0 0, 8 0, 8 2, 10 2, 10 3, 8 3, 8 5, 0 5, 0 0))"
//!     exits = [{ name = "door", area = "POLYGON ((9 2, 10 2, 10 3, 9 3, 9 2))" }]
//!     groups = [{ count = 30 }]
//! "#;
//! let scenario = Scenario::from_toml(room, &[])?;
//! let result = scenario.run(1)?;
//! assert_eq!(result.evacuated, 30);
//!
//! // Twice the crowd, on five seeds in parallel.
//! let full = scenario.with_overrides(&[Override::new("groups.0.count", "60")])?;
//! let ensemble = full.ensemble(1..6, |_finished| {})?;
//! assert!(ensemble.evacuation_time().unwrap().mean > result.evacuation_time.unwrap());
//! # Ok::<(), evac_scenario::Error>(())
//! ```
//!
//! [`Scenario::with_model`] replaces the equations by any [`sfm_core::ForceModel`], and
//! [`Scenario::start`] gives a [`Run`] to step and watch. The features `dxf` and `sqlite` add those
//! file formats.

mod ensemble;
mod error;
mod file;
mod geometry;
pub mod hand_calculation;
mod layout;
mod model;
mod network;
mod outline;
mod result;
mod run;
mod scenario;
mod setup;
mod statistics;
mod wayfinding;

pub use ensemble::{Batch, Ensemble, EnsembleError, Passage, Precision, Shard};
pub use error::Error;
pub use evac_files as files;
pub use file::{Distribution, Override};
pub use layout::{CountingLine, Door, Exit, Floor, Group, Layout, Schedule, Waypoint, Zone};
pub use model::PRESETS;
pub use result::{Ending, LineResult, OpeningResult, Remaining, RunResult};
pub use run::{Departure, Run};
pub use scenario::Scenario;
pub use setup::Sketch;
pub use sfm_core;
pub use statistics::Statistics;
