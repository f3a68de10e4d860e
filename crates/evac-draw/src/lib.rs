//! SVG charts and floor pictures for evacuation studies.

mod chart;
mod colour;
mod svg;

pub use chart::Chart;
pub use colour::Colour;
