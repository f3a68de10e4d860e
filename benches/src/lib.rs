//! What the benchmarks share.

pub mod fuzzy;
