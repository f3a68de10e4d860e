//! Incremental Gaussian mixture models that learn from a stream in one pass.
