//! Floor plans and pedestrian trajectories: reading, writing and measuring.
//!
//! Geometry is [`geo`] types in metres, in the plan's own coordinates.

mod error;
mod geometry;
pub mod limits;
pub mod measure;
pub mod output;
pub mod plan;
mod text_file;
pub mod trajectory;
mod unit;
pub mod wkt;

pub use error::{Error, Result};
pub use geo;
pub use unit::Unit;
