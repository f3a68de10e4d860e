//! Shortest ways for a body of a given size.
//!
//! The floor, shrunk by the body's radius, is where its centre can be: gaps that are too narrow
//! close. That space is triangulated, and one sweep from the target leaves in each triangle the few
//! *windows* through which the target or the next corner is seen. The ways are exact, and the cost
//! depends on the number of corners, not on the floor's size.

mod corners;
mod field;
mod mesh;
mod sweep;

pub(crate) use field::{Field, Way};
pub(crate) use mesh::{Mesh, NONE};
