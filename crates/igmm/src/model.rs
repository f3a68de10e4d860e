//! The mixture's state, and its checks.

use learn_core::{Error, FormatVersion, Result, check};
use ndarray::{Array1, ArrayView2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use statrs::function::gamma::checked_gamma_ur;

use crate::memory::Rows;
use crate::ranges::Extents;
use crate::{Component, MAX_MAGNITUDE, Params};

/// Without given ranges, this many samples are kept and relearned as the estimate improves.
pub(crate) const WARM_UP: usize = 100;

/// An incremental Gaussian mixture. See the [crate's front page](crate) for a tutorial.
///
/// It can be saved with serde at any point, and learning resumes as if it had never stopped.
#[derive(Debug, Clone, PartialEq)]
pub struct Igmm {
    pub(crate) state: State,
    /// The squared Mahalanobis distance beyond which a sample is novel.
    pub(crate) threshold: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    version: FormatVersion<2>,
    pub(crate) columns: usize,
    pub(crate) params: Params,
    pub(crate) samples: u64,
    pub(crate) extents: Extents,
    /// The first samples, row after row, kept only while the ranges are being estimated.
    pub(crate) warm_up: Rows,
    pub(crate) components: Vec<Component>,
    /// Since version 2: the rows for reviews, and the count of samples at the last one.
    #[serde(default)]
    pub(crate) memory: Rows,
    #[serde(default)]
    pub(crate) reviewed: u64,
}

impl Igmm {
    /// An empty mixture over `columns` columns.
    ///
    /// # Errors
    /// If a parameter is out of range.
    pub fn new(columns: usize, params: Params) -> Result<Self> {
        Self::checked(State {
            version: FormatVersion,
            columns,
            params,
            samples: 0,
            extents: Extents::default(),
            warm_up: Rows::default(),
            memory: Rows::default(),
            reviewed: 0,
            components: Vec::new(),
        })
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.state.columns
    }

    /// The number of samples learned.
    pub fn samples(&self) -> u64 {
        self.state.samples
    }

    /// The smallest and largest value learned in each column. Empty before the first sample.
    /// In a column that has had only gaps, the first is the larger.
    pub fn extents(&self) -> &[[f64; 2]] {
        &self.state.extents.0
    }

    /// The components.
    pub fn components(&self) -> &[Component] {
        &self.state.components
    }

    /// Each component's share of the mass. They sum to 1.
    pub fn priors(&self) -> Array1<f64> {
        let total = self.total_mass();
        self.components().iter().map(|c| c.mass / total).collect()
    }

    pub(crate) fn total_mass(&self) -> f64 {
        self.components().iter().map(|c| c.mass).sum()
    }

    pub(crate) fn check_trained(&self) -> Result<()> {
        require(
            !self.components().is_empty(),
            "it has not learned any sample yet",
        )
    }

    pub(crate) fn check_learnable(&self, data: ArrayView2<f64>) -> Result<()> {
        check::matrix_with_gaps("samples", data, self.columns())?;
        check::magnitude(data, MAX_MAGNITUDE)
    }

    fn checked(state: State) -> Result<Self> {
        let State {
            columns,
            ref params,
            samples,
            ref extents,
            ref warm_up,
            ref components,
            ref memory,
            reviewed,
            ..
        } = state;
        params.check(columns)?;
        check::at_most("components", components.len(), params.max_components)?;
        let learnable = |values: &[f64]| values.iter().all(|x| x.abs() <= MAX_MAGNITUDE);
        for component in components {
            check::length("a mean", "values", component.mean.len(), columns)?;
            check::in_range("a component's mass", component.mass, 1e-30..1e30)?;
            check::in_range(
                "its mass at the last review",
                component.reviewed_mass,
                0.0..1e30,
            )?;
            require(learnable(&component.mean), "a mean is out of range")?;
            let valid = component.factor.is_valid(columns, params.covariance);
            require(
                valid,
                "a covariance has the wrong size or is not positive definite",
            )?;
        }
        require(
            components.is_empty() == (samples == 0),
            "the sample count contradicts the components",
        )?;
        check::length(
            "extents",
            "columns",
            extents.0.len(),
            if samples == 0 { 0 } else { columns },
        )?;
        require(extents.is_valid(), "a column's extent is out of order")?;
        let warming = params.warms_up() && samples < WARM_UP as u64;
        let kept = if warming {
            samples as usize * columns
        } else {
            0
        };
        let remembered = samples.min(params.capacity()) as usize * columns;
        for (rows, length) in [(warm_up, kept), (memory, remembered)] {
            let within = !rows.values().iter().any(|x| x.abs() > MAX_MAGNITUDE);
            require(
                rows.len() == length && within,
                "the kept samples are damaged",
            )?;
        }
        require(reviewed <= samples, "the last review lies ahead")?;
        let threshold = chi_squared_beyond(params.novelty, columns);
        Ok(Self { state, threshold })
    }
}

pub(crate) fn require(holds: bool, reason: &'static str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::InvalidModel { reason })
    }
}

/// The χ² value with `tail` above it. Bisecting the tail keeps tiny ones exact, as 1 − tail would not.
fn chi_squared_beyond(tail: f64, degrees: usize) -> f64 {
    if tail == 0.0 {
        return f64::INFINITY;
    }
    let (mut low, mut high) = (0.0, 4.0 * degrees as f64 + 4000.0);
    for _ in 0..64 {
        let middle = f64::midpoint(low, high);
        if checked_gamma_ur(degrees as f64 / 2.0, middle / 2.0).is_ok_and(|above| above > tail) {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

impl Serialize for Igmm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Igmm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(State::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[test]
fn the_threshold_matches_the_chi_squared_table() {
    approx::assert_abs_diff_eq!(chi_squared_beyond(0.05, 1), 3.841, epsilon = 1e-3);
    approx::assert_abs_diff_eq!(chi_squared_beyond(0.01, 7), 18.475, epsilon = 1e-3);
}
