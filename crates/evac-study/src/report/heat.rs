//! A figure by cell, as a picture's colours.

use evac_draw::HeatMap;
use evac_scenario::maps::Grid;

use crate::check::Window;

/// Cells along a picture's longer side, which bounds its size.
const MOST_DRAWN: usize = 200;

pub(super) trait Heat {
    /// On a large floor each drawn cell shows the highest of several. Zero stays blank.
    fn heat_map(
        &self,
        window: Window,
        label: &str,
        top: f64,
        value: impl Fn(usize) -> f64,
    ) -> HeatMap;
}

impl Heat for Grid {
    fn heat_map(
        &self,
        window: Window,
        label: &str,
        top: f64,
        value: impl Fn(usize) -> f64,
    ) -> HeatMap {
        let (mut first, mut size) = ([0, 0], [self.columns, self.rows()]);
        if let Some(storey) = window.0 {
            let cell = |corner: geo::Coord| {
                (sfm_core::DVec2::from(corner.x_y()) - self.origin) / self.cell
            };
            let [low, high] = [storey.tile.min(), storey.tile.max()].map(cell);
            first = [low.x as usize, low.y as usize];
            size = [0, 1].map(|axis| {
                (high[axis] as usize + 1)
                    .min(size[axis])
                    .saturating_sub(first[axis])
            });
        }
        let pool = size[0].max(size[1]).div_ceil(MOST_DRAWN).max(1);
        let columns = size[0].div_ceil(pool);
        let mut values = vec![f64::NAN; columns * size[1].div_ceil(pool)];
        for (row, column) in
            (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (row, column)))
        {
            let value = value((first[1] + row) * self.columns + first[0] + column);
            let drawn = &mut values[row / pool * columns + column / pool];
            *drawn = if value > 0.0 {
                drawn.max(value)
            } else {
                *drawn
            };
        }
        let origin = self.origin
            - window
                .0
                .map_or(sfm_core::DVec2::ZERO, |storey| storey.shift);
        HeatMap {
            label: label.to_owned(),
            origin: [0, 1].map(|axis| origin[axis] + first[axis] as f64 * self.cell),
            cell_size: self.cell * pool as f64,
            columns,
            values,
            range: Some(0.0..top),
        }
    }
}
