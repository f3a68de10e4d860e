//! Tests of the public interface.

mod basics;
#[cfg(feature = "least-squares")]
mod least_squares;
mod outliers;
#[cfg(feature = "table")]
mod table;
