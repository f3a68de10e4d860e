//! Multilayer perceptrons for regression and classification.
