//! An incremental Gaussian mixture model (Engel and Heinen, 2010).
//!
//! An [`Igmm`] sees each sample once and keeps none. A sample that no component explains starts a
//! new one, and any other moves the components in proportion to their posteriors. The mixture is a
//! density, a clustering, and a regression of any columns on any others.
//!
//! ```
//! use igmm::{Igmm, Params};
//! use ndarray::array;
//!
//! // Learn y = x² from a stream, with at most eight components.
//! let params = Params::default().ranges([2.0, 1.0]).spread(0.05).max_components(8);
//! let mut model = Igmm::new(2, params)?;
//! for step in 0..5000 {
//!     let x = (f64::from(step) * 0.618_034).fract() * 2.0 - 1.0;
//!     model.learn(array![x, x * x].view())?;
//! }
//!
//! // A point on the curve is far more likely than one off it.
//! let density = model.log_density(array![[0.5, 0.25], [0.0, 0.9]].view())?;
//! assert!(density[0] > density[1] + 10.0);
//!
//! // Predict column 1 from column 0, or fill in whatever is NaN.
//! let prediction = model.predict(&[0], array![[0.5]].view(), &[1])?;
//! assert!((prediction.mean[[0, 0]] - 0.25).abs() < 0.05);
//! assert_eq!(model.impute(array![[0.5, f64::NAN]].view())?.mean[[0, 1]], prediction.mean[[0, 0]]);
//! # Ok::<(), igmm::Error>(())
//! ```

mod component;
mod condition;
mod factor;
mod learn;
mod merge;
mod model;
mod panel;
mod params;
mod ranges;
mod sample;
mod score;

pub use component::Component;
pub use condition::Prediction;
pub use learn_core::{Error, Result};
pub use model::Igmm;
pub use params::{Covariance, MAX_COLUMNS, MAX_COMPONENTS, MAX_MAGNITUDE, Params};
