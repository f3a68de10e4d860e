//! Wild values, such as 999 for "unknown" or a slipped decimal point.

mod fences;
mod targets;

use ndarray::ArrayView1;

pub use fences::Fences;

use crate::Samples;
use crate::columns::Sorted;

/// Fewer rows do not show what is ordinary.
const MIN_ROWS: usize = 50;
/// The most of a column, at each end, that can be wild.
const WILD_SHARE: f64 = 0.02;

impl Samples<'_> {
    /// The numbers of the rows that hold a wild value, in rising order. Fewer than 50 rows have none.
    ///
    /// An input is wild if it is in the outer 2% of its column, beyond a gap that is wider than all
    /// the values before the gap span. A target is wild if it lies further out than an exponential
    /// tail of its column would reach, and beyond the targets of the most similar rows by three
    /// times their span.
    pub fn outliers(&self) -> Vec<usize> {
        let mut rows = self.counted_rows();
        if rows.len() < MIN_ROWS {
            return Vec::new();
        }
        let mut wild = vec![false; self.rows()];
        for column in self.inputs().columns() {
            let [low, high] = ordinary_extent(column, &rows);
            for &row in &rows {
                wild[row] |= column[row] < low || column[row] > high;
            }
        }
        rows.retain(|&row| !wild[row]);
        if rows.len() < self.counted_rows().len() / 2 {
            // In a very wide table of heavy tails, nearly every row is far out somewhere.
            wild.fill(false);
            rows = self.counted_rows();
        }
        for column in self.targets().columns() {
            for row in targets::wild_rows(self.inputs(), column, &rows) {
                wild[row] = true;
            }
        }
        (0..self.rows()).filter(|&row| wild[row]).collect()
    }
}

/// The smallest and largest value that no gap sets apart.
fn ordinary_extent(column: ArrayView1<f64>, rows: &[usize]) -> [f64; 2] {
    let sorted = Sorted::new(rows.iter().map(|&row| column[row]));
    let [mut low, mut high] = [WILD_SHARE, 1.0 - WILD_SHARE].map(|share| sorted.place(share));
    let values = &sorted.0;
    // A flag that is rarely set has nothing but its rare values.
    if values.len() < MIN_ROWS / 2 || values[low] == values[high] {
        return [f64::MIN, f64::MAX];
    }
    loop {
        let span = values[high] - values[low];
        if high + 1 < values.len() && values[high + 1] - values[high] <= span {
            high += 1;
        } else if low > 0 && values[low] - values[low - 1] <= span {
            low -= 1;
        } else {
            return [values[low], values[high]];
        }
    }
}
