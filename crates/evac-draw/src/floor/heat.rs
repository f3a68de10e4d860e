//! A quantity on a grid over the floor.

use std::ops::Range;

use geo_types::coord;

use super::frame::Frame;
use crate::Colour;
use crate::sheet::{Sheet, path_through};

/// Cells are grouped into this many shades, each one path, which keeps the picture small.
pub(super) const SHADES: usize = 32;

/// Values on a grid of square cells. Cells that are NaN stay blank.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The quantity and its unit, for the colour bar.
    pub label: String,
    /// The south-west corner of the first cell, in metres.
    pub origin: [f64; 2],
    /// The side of a cell, in metres.
    pub cell_size: f64,
    /// Cells in each row.
    pub columns: usize,
    /// Row by row from the south, each row from the west.
    pub values: Vec<f64>,
    /// The values at the two ends of the scale. By default it spans zero and all the values.
    pub range: Option<Range<f64>>,
}

impl HeatMap {
    pub(super) fn scale(&self) -> Range<f64> {
        let finite = self
            .values
            .iter()
            .copied()
            .filter(|value| value.is_finite());
        let fitted = || finite.clone().fold(0.0, f64::min)..finite.clone().fold(0.0, f64::max);
        let Range { start, end } = self.range.clone().unwrap_or_else(fitted);
        start..if end > start { end } else { start + 1.0 }
    }

    pub(super) fn draw(&self, frame: &Frame, sheet: &mut Sheet) {
        let Range { start, end } = self.scale();
        let shade = |value: f64| {
            (!value.is_nan()).then(|| {
                (((value - start) / (end - start) * SHADES as f64) as usize).min(SHADES - 1)
            })
        };
        let corner = |(column, row): (usize, usize)| {
            let [x, y] = self.origin;
            frame.pixel(coord! { x: x + column as f64 * self.cell_size, y: y + row as f64 * self.cell_size })
        };
        let mut paths = vec![String::new(); SHADES];
        for (row, values) in self.values.chunks(self.columns.max(1)).enumerate() {
            let mut west = 0;
            for run in values.chunk_by(|one, next| shade(*one) == shade(*next)) {
                let east = west + run.len();
                if let Some(shade) = shade(run[0]) {
                    let corners = [(west, row), (east, row), (east, row + 1), (west, row + 1)];
                    paths[shade] += &path_through(corners.into_iter().filter_map(corner));
                }
                west = east;
            }
        }
        for (shade, path) in paths.iter().enumerate() {
            sheet.path(
                path,
                format_args!(
                    "fill=\"{}\" shape-rendering=\"crispEdges\"",
                    colour_of(shade)
                ),
            );
        }
    }
}

pub(super) fn colour_of(shade: usize) -> Colour {
    Colour::ramp((shade as f64 + 0.5) / SHADES as f64)
}
