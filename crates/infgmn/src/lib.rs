//! A neuro-fuzzy learner whose whole model is a few rules that people can read.
//!
//! [`Fit`] turns a table into a [`RuleBase`] of at most so many rules. Each is
//! [true](RuleBase::true_of) of the rows that it decides, and prints with what those showed:
//!
//! ```
//! use infgmn::ndarray::Array2;
//! use infgmn::{Column, Engine, Fit, Format, Monotone, Schema};
//!
//! let speed = Array2::from_shape_fn((200, 1), |(row, _)| row as f64 * 0.2);
//! let distance = speed.mapv(|v| v * v / 14.0);
//!
//! let schema = Schema::new(
//!     [Column::new("speed").unit("m/s").words(["slow", "brisk", "fast"])],
//!     [Column::new("braking distance").unit("m")],
//! );
//! let fit = Fit::at_most(3).schema(schema).monotone(0, Monotone::Rising);
//! let rules = fit.regression(speed.view(), distance.view())?;
//!
//! assert!(rules.to_string().contains("IF speed is fast THEN braking distance is highest"));
//! assert!((rules.recall_row(&[20.0])?[0] - 400.0 / 14.0).abs() < 5.0);
//! println!("{}", rules.explain(&[20.0])?);
//!
//! // Other fuzzy engines run the same rules, and an edited file can be read back.
//! let fll = Engine::from(rules).export(Format::Fll);
//! let edited = Engine::from_fll(&fll)?.rule_base("braking distance", &["speed"])?;
//! assert_eq!(edited.rules().len(), 3);
//! # Ok::<(), infgmn::Error>(())
//! ```
//!
//! [`Infgmn`] is the published network (Mazzutti, Roisenberg and de Freitas Filho, 2017), which
//! learns from a stream in one pass. Its five layers are the modules of [`layers`]. The tuned rules
//! of [`Fit`] share only its way of recalling, as do those of [`Interpolation`], which has triangles
//! for a function of few inputs. All three fit and go on learning through [`Estimator`], and predict
//! through [`Regressor`].

mod classifier;
mod engine;
mod error;
mod evidence;
mod explain;
mod export;
mod fit;
mod import;
mod interpolation;
pub mod layers;
mod names;
mod number;
mod words;

pub use classifier::Classifier;
pub use engine::Engine;
pub use error::{Error, Result};
pub use evidence::Evidence;
pub use explain::{Explanation, Firing};
pub use export::Format;
pub use fit::{Fit, Monotone, Readability, SizeReport, SizeScore};
pub use import::MAX_FLL_BYTES;
pub use interpolation::Interpolation;
pub use layers::input::{Column, Schema};
pub use layers::mixture::Infgmn;
pub use layers::one_pass::OnePass;
pub use layers::rules::{MAX_VARIABLES, Rule, RuleBase};
pub use layers::set::{Set, Shape};
pub use layers::variables::{MAX_RULES, Memberships, Variable};
pub use learn_core::{Estimator, Labels, OnProgress, Progress, Regressor, Samples, silent};
pub use {igmm, learn_core, ndarray};
