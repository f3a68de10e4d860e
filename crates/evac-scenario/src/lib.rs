//! Evacuation scenarios: a floor plan, exits and people, run to the end.
//!
//! Describe one in code, with the types in [`spec`], or read it from a TOML file with
//! [`Scenario::load`]. Units are metres, seconds, kilograms and newtons.
//!
//! ```
//! use evac_scenario::Scenario;
//! use evac_scenario::spec::{ExitSpec, FloorSpec, GroupSpec, ScenarioSpec, Shape};
//!
//! let room = ScenarioSpec::new()
//!     .floor(FloorSpec::new().wkt(Shape::rectangle([0.0, 0.0], [8.0, 5.0])))
//!     .exits([ExitSpec::new().name("door").line(Shape::line([8.0, 2.0], [8.0, 3.0]))])
//!     .groups([GroupSpec::new().count(30)]);
//! let scenario = Scenario::new(room)?;
//! let result = scenario.run(1)?;
//! assert_eq!(result.evacuated, 30);
//!
//! // Twice the crowd, on five seeds in parallel.
//! let full = scenario.edit(|spec| spec.groups[0].count = Some(60))?;
//! let ensemble = full.ensemble(1..6, |_progress| {})?;
//! assert!(ensemble.evacuation_time().unwrap().mean > result.evacuation_time.unwrap());
//!
//! // One run, in which the door jams for ten seconds.
//! let mut run = scenario.start(1)?;
//! while run.time() < 5.0 && run.step()? {}
//! run.edit(|spec| spec.exits[0].opens_at = Some(15.0))?;
//! assert!(run.finish()?.evacuation_time > result.evacuation_time);
//! # Ok::<(), evac_scenario::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | replace the equations by a law of your own | [`Scenario::with_model`] |
//! | step, watch or change a run | [`Run`], [`Observer`] |
//! | run many seeds, share them out, resume or cancel | [`Scenario::batch`], [`Progress`] |
//! | see where it is dense or congested | [`maps`] |
//!
//! The features `dxf` and `sqlite` add those file formats.

mod ensemble;
mod error;
mod file;
mod geometry;
pub mod hand_calculation;
mod layout;
pub mod maps;
mod model;
mod network;
mod outline;
mod progress;
mod result;
mod run;
mod scenario;
mod setup;
pub mod spec;
mod statistics;
mod trail;
mod wayfinding;

pub use ensemble::{Batch, Cleared, Ensemble, EnsembleError, Observers, Passage, Precision, Shard};
pub use error::Error;
pub use evac_files as files;
pub use file::Override;
pub use layout::{
    Building, CountingLine, Door, Entrant, Exit, Floor, Group, Layout, Place, Roster, Schedule,
    Stair, StairDoor, Storey, Waypoint, Zone,
};
pub use model::PRESETS;
pub use progress::{Proceed, Progress, Tracker};
pub use result::{
    Clearance, Ending, Level, LineResult, OpeningResult, Remaining, RunResult, StairResult,
    ZoneResult,
};
pub use run::{Departure, Observer, Run, Trajectory};
pub use scenario::Scenario;
pub use setup::Sketch;
pub use sfm_core;
pub use statistics::Statistics;
pub use trail::Trail;
