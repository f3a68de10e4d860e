//! Multilayer perceptrons for regression and classification.
//!
//! A [`Trainer`] holds the settings and produces an [`Mlp`]. Data has one sample per row, in any
//! units: the network scales it. The same seed gives the same network on any number of threads.
//!
//! ```
//! use mlp::{Activation, Mlp, Optimiser, Regressor, Samples, Trainer};
//! use ndarray::{Array1, Axis, array};
//!
//! let x = Array1::<f64>::linspace(0.0, 3.0, 60).insert_axis(Axis(1));
//! let y = x.sin();
//! let network = Trainer::default()
//!     .hidden(&[6])
//!     .activation(Activation::Tanh)
//!     .optimiser(Optimiser::LevenbergMarquardt)
//!     .weight_decay(0.0)
//!     .fit(&Samples::new(x.view(), y.view())?)?;
//! let predicted = network.predict(array![[1.0]].view())?;
//! assert!((predicted[[0, 0]] - 1.0_f64.sin()).abs() < 1e-3);
//!
//! // Networks are saved and loaded through serde.
//! let loaded: Mlp = serde_json::from_str(&serde_json::to_string(&network)?)?;
//! assert_eq!(loaded.predict(array![[1.0]].view())?, predicted);
//!
//! // Classes are numbered from 0.
//! let corners = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
//! let xor = Trainer::default().fit_classes(corners.view(), &[0, 1, 1, 0])?;
//! assert_eq!(xor.classify(corners.view())?, [0, 1, 1, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod activation;
mod layers;
mod network;
mod pass;
mod saved;
mod trainer;
mod training;

pub use activation::Activation;
pub use layers::Task;
pub use learn_core::{Error, Estimator, OnProgress, Progress, Regressor, Result, Samples, silent};
pub use ndarray;
pub use network::Mlp;
pub use trainer::{Optimiser, Schedule, Trainer};
