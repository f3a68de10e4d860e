//! TOML, as a layer over [`ScenarioSpec`](crate::spec::ScenarioSpec): files, overrides, and which
//! of them set a key.

mod overrides;
mod source;
mod values;

pub use overrides::Override;
pub(crate) use source::Source;
pub(crate) use values::{from_value, parse, to_table};
