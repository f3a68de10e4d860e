//! Learned, readable force laws for pedestrian crowds.
//!
//! This crate joins the simulator ([`sfm_core`]) to the learners. A [`train::Teacher`] is a law of
//! yours. It is watched in a crowd, and comes back as a few fuzzy rules, which run in its place:
//!
//! ```
//! use evac::sfm_core::PairLaw;
//! use evac::train::{Teacher, Training};
//!
//! /// People wear a cushion of 0.4 m, and reach their speed in about half a second.
//! struct Cushion;
//!
//! impl PairLaw for Cushion {
//!     fn reach(&self) -> f64 { 0.4 }
//!     fn push(&self, gap: f64) -> f64 { 1000.0 * (0.4 - gap) + 5e4 * (-gap).max(0.0) }
//!     fn friction(&self, overlap: f64, sliding: f64) -> f64 { 3e4 * overlap * sliding }
//!     fn drive(&self, deficit: f64) -> f64 { deficit / 0.5 }
//! }
//!
//! let rules = Teacher::from_pairs(&Cushion, "cushion")?.learn(&Training::default())?.model;
//! assert!(rules.describe()?.contains("IF gap is touching THEN push is gentle (about 400 N)"));
//! assert_eq!(rules.rule_count(), Some(8));
//! # Ok::<(), evac::Error>(())
//! ```
//!
//! The features `mlp` and `rbf` add those networks as learners. A law is made of [`Part`]s, and any
//! [`Regressor`] can play one. Here two rules, written by hand, are the push between people:
//!
//! ```
//! use evac::infgmn::{Rule, RuleBase, Set, Variable};
//! use evac::sfm_core::PairLaw;
//! use evac::{LearnedModel, Part, Predictor};
//!
//! let two_rules = |input: Variable, output: Variable| {
//!     let rules = vec![Rule::new([Some(0)], [0]), Rule::new([Some(1)], [1])];
//!     RuleBase::new(vec![input], vec![output], rules).map(Predictor::Rules)
//! };
//! let push = two_rules(
//!     Variable::new("gap", [-0.2, 0.8], [Set::new("touching", 0.0, 0.15), Set::new("wide", 0.3, 0.15)]),
//!     Variable::new("push", [0.0, 3000.0], [Set::new("strong", 3000.0, 500.0), Set::new("none", 0.0, 500.0)]),
//! )?;
//! let drive = two_rules(
//!     Variable::new("deficit", [0.0, 3.0], [Set::new("none", 0.0, 0.6), Set::new("large", 1.5, 0.6)]),
//!     Variable::new("drive", [0.0, 3.0], [Set::new("none", 0.0, 0.5), Set::new("firm", 3.0, 0.5)]),
//! )?;
//! let model = LearnedModel::new("by hand", [(Part::Push, push), (Part::Drive, drive)])?;
//! assert!((model.pair_law()?.push(0.15) - 1500.0).abs() < 1e-6);
//! assert!(model.engine()?.to_string().contains("IF gap is touching THEN push is strong"));
//!
//! // This is what `sfm_core::Simulation` takes.
//! let forces = model.force_model()?;
//! assert_eq!(forces.reach().people, 0.8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capture;
mod error;
mod features;
mod fitted;
mod model;
mod pairwise;
mod part;
mod per_axis;
pub mod train;
mod vocabulary;

pub use capture::{Encounter, Hurried, Observation, Sampler, force_r_squared, replay};
pub use error::{Error, Result};
pub use features::{AXIS_FEATURES, axis_features};
pub use fitted::Fitted;
pub use learn_core::Regressor;
#[cfg(feature = "mlp")]
pub use mlp;
pub use model::{Consequent, Layout, LearnedModel, Learner, Network, People, Predictor};
pub use pairwise::PairwiseLaw;
pub use part::Part;
pub use per_axis::PerAxisLaw;
#[cfg(feature = "rbf")]
pub use rbf;
pub use vocabulary::Quantity;
pub use {igmm, infgmn, learn_core, sfm_core};
