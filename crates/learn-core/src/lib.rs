//! What the learners share: one trait to fit ([`Estimator`]) and one to predict ([`Regressor`]),
//! with input checks, outliers, scaling, Adam and metrics.
//!
//! Data is an `ndarray` matrix with one sample per row. Anything that maps rows to rows can be a
//! [`Regressor`], and is then scored like the trained learners:
//!
//! ```
//! use learn_core::{Regressor, Result, check, metrics};
//! use ndarray::{Array2, ArrayView2, array};
//!
//! struct Doubler;
//!
//! impl Regressor for Doubler {
//!     fn inputs(&self) -> usize { 1 }
//!     fn outputs(&self) -> usize { 1 }
//!     fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
//!         check::matrix("inputs", inputs, 1)?;
//!         Ok(&inputs * 2.0)
//!     }
//! }
//!
//! let model: Box<dyn Regressor> = Box::new(Doubler);
//! let predicted = model.predict(array![[1.0], [2.0]].view())?;
//! assert_eq!(metrics::rmse(array![[3.0], [5.0]].view(), predicted.view())?, 1.0);
//! assert!(model.predict(array![[f64::NAN]].view()).is_err());
//! # Ok::<(), learn_core::Error>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `least-squares` | the `least_squares` module, in pure Rust |
//! | `lapack` | a solver for it that links the system's OpenBLAS |
//! | `table` | the `table` module, which reads CSV files |

mod adam;
pub mod check;
mod columns;
mod error;
mod estimator;
mod labels;
#[cfg(feature = "least-squares")]
pub mod least_squares;
pub mod metrics;
mod outliers;
mod progress;
mod regressor;
mod samples;
mod scaler;
mod scratch;
mod split;
#[cfg(feature = "table")]
pub mod table;
mod version;

pub use adam::{Adam, cosine_decay};
pub use columns::{extent, fill_missing};
pub use error::{Error, Result};
pub use estimator::Estimator;
pub use labels::{Labels, argmax_rows, one_hot};
pub use outliers::Fences;
pub use progress::{OnProgress, Progress, silent};
pub use regressor::Regressor;
pub use samples::Samples;
pub use scaler::Scaler;
pub use scratch::with_scratch;
pub use split::{SeededRng, Split, scramble, seeded_rng, shuffled};
pub use version::FormatVersion;
