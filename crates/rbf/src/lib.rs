//! Radial basis function networks for regression and classification.
