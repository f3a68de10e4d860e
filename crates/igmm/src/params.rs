//! The settings of a mixture, and its limits.

use learn_core::{Result, check};
use serde::{Deserialize, Serialize};

/// The most columns that a mixture takes.
pub const MAX_COLUMNS: usize = 4096;
/// The most components that a mixture can be allowed.
pub const MAX_COMPONENTS: usize = 100_000;
/// The largest magnitude that can be learned, so that ratios of squares stay finite.
pub const MAX_MAGNITUDE: f64 = 1e50;

const MAX_MEMORY: usize = 1_000_000;

/// The shape of the components.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Covariance {
    /// Columns may be correlated within a component. O(D²) per component and sample.
    Full,
    /// Columns are independent within a component. O(D) per component and sample.
    Diagonal,
}

/// How an [`Igmm`](crate::Igmm) learns. The values are checked when the model is made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Params {
    pub(crate) covariance: Covariance,
    pub(crate) spread: f64,
    pub(crate) novelty: f64,
    pub(crate) pruning: Option<Pruning>,
    pub(crate) merge_below: Option<f64>,
    pub(crate) max_components: usize,
    pub(crate) ranges: Option<Vec<f64>>,
    /// These two are absent from format version 1, which is the published recursion.
    #[serde(default)]
    pub(crate) memory: usize,
    #[serde(default)]
    pub(crate) forgetting: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pruning {
    pub(crate) max_age: u64,
    pub(crate) min_mass: f64,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            covariance: Covariance::Full,
            spread: 0.05,
            novelty: 1e-4,
            pruning: None,
            merge_below: None,
            max_components: 32,
            ranges: None,
            memory: 4096,
            forgetting: None,
        }
    }
}

impl Params {
    /// The recursion of Engel and Heinen alone, which keeps no rows and never reviews. It needs a
    /// shuffled stream, and a [`spread`](Self::spread) that suits the data.
    pub fn published() -> Self {
        Self::default().memory(0)
    }

    /// How many rows are kept, as an even sample of the stream, to review the mixture against. Up
    /// to a million. Default: 4,096.
    pub fn memory(self, rows: usize) -> Self {
        Self {
            memory: rows,
            ..self
        }
    }

    /// Follows a stream that changes, by counting only about its last `window` samples, at least
    /// 10. Default: nothing is forgotten.
    pub fn forgetting(self, window: u64) -> Self {
        Self {
            forgetting: Some(window),
            ..self
        }
    }

    /// The most rows that are kept.
    pub(crate) fn capacity(&self) -> u64 {
        (self.memory as u64).min(self.forgetting.unwrap_or(u64::MAX))
    }

    /// Whether the first samples are relearned as the estimate of the ranges improves.
    pub(crate) fn warms_up(&self) -> bool {
        self.ranges.is_none() && self.memory == 0
    }

    /// The shape of the components. Default: full.
    pub fn covariance(self, covariance: Covariance) -> Self {
        Self { covariance, ..self }
    }

    /// δ: a new component's standard deviation as a share of each column's range, from 1e-6 to
    /// 100. Smaller values give more components, until a review decides their number. Default: 0.05.
    pub fn spread(self, spread: f64) -> Self {
        Self { spread, ..self }
    }

    /// τ_nov: a sample starts a component if it lies in the outermost `novelty` share of every
    /// existing one. At least 0 (never) and below 1. Default: 1e-4.
    pub fn novelty(self, novelty: f64) -> Self {
        Self { novelty, ..self }
    }

    /// Removes a component older than `max_age` samples (t_max) whose accumulated posterior is
    /// below `min_mass` (sp_min), but never the last one. Default: no pruning.
    pub fn pruning(self, max_age: u64, min_mass: f64) -> Self {
        let pruning = Some(Pruning { max_age, min_mass });
        Self { pruning, ..self }
    }

    /// Every 1,000 samples, merges components whose Bhattacharyya distance is below `distance`.
    /// Equal components one standard deviation apart are at 0.125. Default: no merging.
    pub fn merge_below(self, distance: f64) -> Self {
        let merge_below = Some(distance);
        Self {
            merge_below,
            ..self
        }
    }

    /// The cap on components, from 1 to [`MAX_COMPONENTS`]. Past it, the pair whose merger loses
    /// least is merged. Default: 32.
    pub fn max_components(self, max_components: usize) -> Self {
        Self {
            max_components,
            ..self
        }
    }

    /// Each column's largest value less its smallest. Default: estimated from the stream.
    pub fn ranges(self, ranges: impl Into<Vec<f64>>) -> Self {
        let ranges = Some(ranges.into());
        Self { ranges, ..self }
    }

    pub(crate) fn check(&self, columns: usize) -> Result<()> {
        check::count("columns", columns, 1..=MAX_COLUMNS)?;
        check::at_most("rows of memory", self.memory, MAX_MEMORY)?;
        if let Some(window) = self.forgetting {
            check::in_range("the forgetting window", window as f64, 10.0..)?;
        }
        check::in_range("spread", self.spread, 1e-6..=100.0)?;
        check::in_range("novelty", self.novelty, 0.0..1.0)?;
        check::count("components", self.max_components, 1..=MAX_COMPONENTS)?;
        if let Some(pruning) = self.pruning {
            check::in_range("the pruning mass", pruning.min_mass, 0.0..)?;
        }
        if let Some(distance) = self.merge_below {
            check::positive("the merging distance", distance)?;
        }
        if let Some(ranges) = &self.ranges {
            check::length("ranges", "values", ranges.len(), columns)?;
            for &range in ranges {
                check::in_range("a range", range, 0.0..=2.0 * MAX_MAGNITUDE)?;
            }
        }
        Ok(())
    }
}
