//! The columns' ranges, which size new components.

use serde::{Deserialize, Serialize};

use crate::MAX_MAGNITUDE;

/// The range given to a constant column, as a share of its value (or of 1, at zero).
const CONSTANT_RANGE: f64 = 1e-3;

const UNSEEN: [f64; 2] = [MAX_MAGNITUDE, -MAX_MAGNITUDE];

/// The smallest and largest value seen in each column. Empty before the first sample.
/// A column that has had only gaps is [`UNSEEN`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extents(pub(crate) Vec<[f64; 2]>);

impl Extents {
    #[inline(always)]
    pub(crate) fn include(&mut self, sample: &[f64]) {
        if self.0.is_empty() {
            self.0 = vec![UNSEEN; sample.len()];
        }
        for ([low, high], &x) in self.0.iter_mut().zip(sample) {
            (*low, *high) = (low.min(x), high.max(x));
        }
    }

    pub(crate) fn ranges(&self) -> Vec<f64> {
        self.0
            .iter()
            .map(|[low, high]| (high - low).max(0.0))
            .collect()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let valid =
            |&[low, high]: &[f64; 2]| -MAX_MAGNITUDE <= low && low <= high && high <= MAX_MAGNITUDE;
        self.0
            .iter()
            .all(|extent| valid(extent) || *extent == UNSEEN)
    }
}

/// `range`, or a small positive stand-in if the column at `value` is constant.
pub(crate) fn floored(range: f64, value: f64) -> f64 {
    if range > 0.0 {
        range.max(value.abs() * 1e-12).max(1.0 / MAX_MAGNITUDE)
    } else if value == 0.0 {
        CONSTANT_RANGE
    } else {
        (CONSTANT_RANGE * value.abs()).max(1.0 / MAX_MAGNITUDE)
    }
}
