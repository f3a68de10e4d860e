//! Flow, density and speed, by the same code for simulated and for recorded crowds.

mod area;
mod line;

use std::ops::RangeInclusive;

use geo::{LineString, MultiPolygon};
use serde::{Deserialize, Serialize};

pub use area::{AreaMeasure, DiagramBin, area};
pub use line::{LineMeasure, crossing, flow, line};

use crate::Result;
use crate::trajectory::Trajectories;

/// Everything measured on one set of trajectories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// How many people appear at all.
    pub people: usize,
    /// One for each counting line, in the order given.
    pub lines: Vec<LineMeasure>,
    /// One for each area, in the order given.
    pub areas: Vec<AreaMeasure>,
}

/// Measures every [`line()`] over the whole recording, and every [`area()`] over `frames`.
pub fn all(
    trajectories: &Trajectories,
    lines: &[LineString],
    areas: &[MultiPolygon],
    frames: Option<RangeInclusive<i64>>,
) -> Result<Measures> {
    let areas = areas
        .iter()
        .map(|shape| area(trajectories, shape, frames.clone()));
    Ok(Measures {
        people: trajectories.tracks().len(),
        lines: lines
            .iter()
            .map(|shape| line(trajectories, shape))
            .collect(),
        areas: areas.collect::<Result<_>>()?,
    })
}
