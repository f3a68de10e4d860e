//! A figure by cell, as a picture's colours.

use evac_draw::HeatMap;
use evac_scenario::maps::Grid;

/// Cells along a picture's longer side, which bounds its size.
const MOST_DRAWN: usize = 200;

pub(super) trait Heat {
    /// On a large floor each drawn cell shows the highest of several. Zero stays blank.
    fn heat_map(&self, label: &str, top: f64, value: impl Fn(usize) -> f64) -> HeatMap;
}

impl Heat for Grid {
    fn heat_map(&self, label: &str, top: f64, value: impl Fn(usize) -> f64) -> HeatMap {
        let rows = self.rows();
        let pool = self.columns.max(rows).div_ceil(MOST_DRAWN);
        let columns = self.columns.div_ceil(pool);
        let mut values = vec![f64::NAN; columns * rows.div_ceil(pool)];
        for index in (0..rows * self.columns).filter(|&index| value(index) > 0.0) {
            let drawn =
                &mut values[index / self.columns / pool * columns + index % self.columns / pool];
            *drawn = drawn.max(value(index));
        }
        HeatMap {
            label: label.to_owned(),
            origin: self.origin.into(),
            cell_size: self.cell * pool as f64,
            columns,
            values,
            range: Some(0.0..top),
        }
    }
}
