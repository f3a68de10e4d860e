//! Radial basis function networks for regression and classification.
//!
//! Each output is `w₀ + Σ wⱼ φⱼ(x)`, with Gaussian [`Units`] φ. A [`Trainer`] places the units by
//! one of four [`Method`]s and finds the weights by least squares. Data has one sample per row, on
//! any scale. The same seed gives the same network on any number of threads.
//!
//! ```
//! use ndarray::{Array1, Axis, array};
//! use rbf::{Rbf, Regressor, Samples, Trainer, Units};
//!
//! let x = Array1::<f64>::linspace(0.0, 3.0, 60).insert_axis(Axis(1));
//! let y = x.sin();
//! let network = Trainer::default().centres(10).fit(&Samples::new(x.view(), y.view())?)?;
//! let predicted = network.predict(array![[1.0]].view())?;
//! assert!((predicted[[0, 0]] - 1.0_f64.sin()).abs() < 1e-3);
//!
//! // Networks are saved and loaded through serde.
//! let loaded: Rbf = serde_json::from_str(&serde_json::to_string(&network)?)?;
//! assert_eq!(loaded.predict(array![[1.0]].view())?, predicted);
//!
//! // Units can also be placed by hand. Two solve XOR.
//! let corners = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
//! let xor = array![[0.0], [1.0], [1.0], [0.0]];
//! let units = Units::round(array![[0.25, 0.25], [0.75, 0.75]].view(), &[0.5_f64.sqrt(); 2])?;
//! let network = Trainer::default().fit_units(units, &Samples::new(corners.view(), xor.view())?)?;
//! assert!((network.weights()[[0, 0]] - 8.835396).abs() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod kernel;
mod network;
mod saved;
mod trainer;
mod training;
mod units;

pub use learn_core::least_squares::{Ridge, Solver};
pub use learn_core::{Error, Estimator, OnProgress, Progress, Regressor, Result, Samples, silent};
pub use ndarray;
pub use network::Rbf;
pub use trainer::{Method, Trainer, Widths};
pub use units::Units;
