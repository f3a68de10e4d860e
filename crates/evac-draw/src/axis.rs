//! An axis's range and ticks.

use std::ops::Range;

use crate::svg::{number_label, round_number_below};

/// Larger values count as infinite, so that no difference overflows.
pub(crate) const LARGEST: f64 = 1e150;

pub(crate) struct Axis {
    pub low: f64,
    pub high: f64,
    step: f64,
}

impl Axis {
    /// An axis over the values, or over the `fixed` ends, with at most about `most_ticks` ticks.
    pub(crate) fn fit(
        values: impl Iterator<Item = f64> + Clone,
        fixed: Option<&Range<f64>>,
        most_ticks: f64,
    ) -> Self {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.reduce(f64::max).unwrap_or(1.0);
        let margin = 0.03 * (most - least);
        // Counts and times start at the axis, not a little before it.
        let fitted_low = if least >= 0.0 && least <= 4.0 * margin {
            0.0
        } else {
            least - margin
        };
        let end = |end: Option<f64>| end.filter(|end| end.abs() < LARGEST);
        let fixed_low = end(fixed.map(|range| range.start));
        let mut low = fixed_low.unwrap_or(fitted_low);
        let mut high = end(fixed.map(|range| range.end)).unwrap_or(most + margin);
        if high - low <= (1e-9 * low.abs()).max(1.0 / LARGEST) {
            let room = if low.abs() > 1.0 / LARGEST {
                0.1 * low.abs()
            } else {
                1.0
            };
            high = low + room;
            low -= if fixed_low.is_some() { 0.0 } else { room };
        }
        Self {
            low,
            high,
            step: round_number_below(2.5 * (high - low) / most_ticks.max(5.0)),
        }
    }

    /// An axis from `low` to `high` whose ticks are `step` apart.
    pub(crate) fn stepped(low: f64, high: f64, step: f64) -> Self {
        Self { low, high, step }
    }

    /// Where the value lies, from 0 at the low end to 1 at the high end.
    pub(crate) fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// Each tick's share of the axis and its label.
    pub(crate) fn ticks(&self) -> Vec<(f64, String)> {
        let first = (self.low / self.step - 1e-6).ceil() as i64;
        let last = (self.high / self.step + 1e-6).floor() as i64;
        let values = (first..=last).map(|index| index as f64 * self.step);
        values
            .map(|value| (self.share(value), number_label(value, self.step)))
            .collect()
    }
}
