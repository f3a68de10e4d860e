//! The scenario file as it is written: its keys, overrides, and where each came from.

mod distribution;
mod overrides;
mod schema;
mod source;

pub(crate) use distribution::Bounded;
pub use distribution::Distribution;
pub use overrides::Override;
pub(crate) use schema::*;
pub(crate) use source::{Source, deserialize};
