//! Studies on evacuation scenarios: everything that the `evac` command does beyond one run.
//!
//! | module | does |
//! | --- | --- |
//! | [`train`], [`compare`] | learn a force law from a scenario or from recordings, and judge it against the equations |
//! | [`check`], [`report`] | find a plan's faults, and write results as one HTML page |
//! | [`sweep`] | run an ensemble for each value of a key |
//! | [`verify`], [`phenomena`] | the verification cases, and the seven crowd phenomena |
//! | [`validate`], [`law`] | set recorded crowds beside their simulation; the rules learned from real ones
//! | [`calibrate`] | fit parameters or rules to measured crowds |
//!
//! This example walks a crowd out under the built-in rules, in place of the equations that were
//! fitted to the same recordings:
//!
//! ```
//! use evac_scenario::Scenario;
//!
//! let room = "
//!     floor.funnel_room = { size = [8, 5], door_width = 1 }
//!     groups = [{ count = 40, area = 'POLYGON ((0 0, 8 0, 8 5, 0 5, 0 0))' }]
//!     model.preset = 'measured'";
//! let equations = Scenario::from_toml(room, &[])?;
//! let model = evac_study::law::measured_rules()?;
//! let rules = evac_study::law::with_people(&equations, model.people())?.with_model(model.force_model()?, "rules");
//!
//! let ratio = rules.run(1)?.simulated_time / equations.run(1)?.simulated_time;
//! assert!((0.85..1.15).contains(&ratio));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod calibrate;
pub mod check;
pub mod compare;
pub mod law;
pub mod phenomena;
pub mod report;
mod search;
pub mod sweep;
pub mod train;
pub mod validate;
pub mod verify;
