//! Tests of the public interface.

mod basics;
#[cfg(feature = "least-squares")]
mod least_squares;
#[cfg(feature = "table")]
mod table;
