//! Learned, readable force laws for pedestrian crowds.
//!
//! This crate joins the simulator ([`sfm_core`]) to the learners ([`infgmn`], [`mlp`], [`rbf`]).
//! A law is made of [`Part`]s, and any [`Regressor`] can play one. `evac-study` trains whole laws
//! from a scenario. Here two rules, written by hand, replace the push between people:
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
//! // This is what `sfm_core::Simulation` and `evac-scenario` take.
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
mod vocabulary;

pub use capture::{Encounter, Hurried, Observation, Recorder, replay};
pub use error::{Error, Result};
pub use features::{AXIS_FEATURES, axis_features};
pub use fitted::Fitted;
pub use learn_core::Regressor;
pub use model::{Consequent, Layout, LearnedModel, Learner, Network, Predictor};
pub use pairwise::PairwiseLaw;
pub use part::Part;
pub use per_axis::PerAxisLaw;
pub use vocabulary::Quantity;
pub use {igmm, infgmn, learn_core, mlp, rbf, sfm_core};
