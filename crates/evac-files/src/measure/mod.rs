//! Flow, density and speed, by the same code for simulated and for recorded crowds.

mod line;

pub use line::{crossing, flow};
