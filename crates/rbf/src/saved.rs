//! The form in which a network is saved.

use learn_core::{Error, Fences, FormatVersion, Result, check};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{Rbf, Units};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Saved {
    format_version: FormatVersion<2>,
    centres: Vec<Vec<f64>>,
    widths: Vec<Vec<f64>>,
    weights: Vec<Vec<f64>>,
    /// Since version 2.
    #[serde(default)]
    fences: Fences,
}

impl From<Rbf> for Saved {
    fn from(network: Rbf) -> Self {
        let rows =
            |matrix: ArrayView2<f64>| matrix.rows().into_iter().map(|row| row.to_vec()).collect();
        Self {
            format_version: FormatVersion,
            centres: rows(network.units().centres()),
            widths: rows(network.units().widths()),
            weights: rows(network.weights()),
            fences: network.fences,
        }
    }
}

impl TryFrom<Saved> for Rbf {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let units = Units::new(
            matrix("centres", &saved.centres)?.view(),
            matrix("widths", &saved.widths)?.view(),
        )?;
        saved.fences.check(units.inputs())?;
        let mut network = Self::new(units, matrix("weights", &saved.weights)?.view())?;
        network.fences = saved.fences;
        Ok(network)
    }
}

fn matrix(what: &'static str, rows: &[Vec<f64>]) -> Result<Array2<f64>> {
    let columns = rows.first().map_or(0, Vec::len);
    rows.iter()
        .try_for_each(|row| check::length(what, "columns", row.len(), columns))?;
    Ok(Array2::from_shape_fn(
        (rows.len(), columns),
        |(row, column)| rows[row][column],
    ))
}
