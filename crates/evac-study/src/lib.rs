//! Studies on evacuation scenarios.

pub mod calibrate;
pub mod check;
pub mod compare;
pub mod phenomena;
pub mod report;
pub mod sweep;
pub mod train;
pub mod verify;
