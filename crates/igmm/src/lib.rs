//! An incremental Gaussian mixture model (Engel and Heinen, 2010).
//!
//! An [`Igmm`] learns a stream sample by sample, in constant memory. A sample that no component
//! explains starts a new one, and any other moves the components in proportion to their posteriors.
//! Now and then it reviews its components against a bounded sample of the stream, so the order of
//! the stream does not matter; [`Params::published`] is the recursion without that. The mixture is a
//! density, a clustering, and a regression of any columns on any others. NaN marks a missing value.
//!
//! ```
//! use igmm::ndarray::array;
//! use igmm::{Igmm, Params};
//!
//! // Learn y = x² from a stream, with at most eight components.
//! let params = Params::default().max_components(8);
//! let mut model = Igmm::new(2, params)?;
//! for step in 0..5000 {
//!     let x = f64::from(step) / 2500.0 - 1.0;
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
mod gaps;
mod learn;
mod memory;
mod merge;
mod model;
mod panel;
mod params;
mod ranges;
mod regression;
mod review;
mod sample;
mod score;

pub use component::Component;
pub use condition::Prediction;
pub use learn_core::{Error, Estimator, OnProgress, Progress, Regressor, Result, Samples, silent};
pub use model::Igmm;
pub use ndarray;
pub use params::{Covariance, MAX_COLUMNS, MAX_COMPONENTS, MAX_MAGNITUDE, Params};
pub use regression::MixtureRegression;
