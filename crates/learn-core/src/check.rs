//! Checks on data and settings. Every one of them refuses NaN.

use std::ops::{Bound, RangeBounds};

use ndarray::ArrayView2;

use crate::{Error, Result};

/// Requires `found` to equal `expected`; `axis` is a plural such as "rows".
pub fn length(what: &'static str, axis: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        Ok(())
    } else {
        Err(Error::Shape {
            what,
            axis,
            expected,
            found,
        })
    }
}

/// Requires a count to be `needed` or more.
pub fn at_least(what: &'static str, found: usize, needed: usize) -> Result<()> {
    if found >= needed {
        Ok(())
    } else {
        Err(Error::TooFew {
            what,
            needed,
            found,
        })
    }
}

/// Requires a count to be `limit` or less.
pub fn at_most(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found <= limit {
        Ok(())
    } else {
        Err(Error::TooMany { what, limit, found })
    }
}

/// Requires every value to be finite.
pub fn finite(what: &'static str, values: ArrayView2<f64>) -> Result<()> {
    // Without an early exit the common, clean case vectorises.
    if values.fold(true, |clean, value| clean & value.is_finite()) {
        return Ok(());
    }
    match values.indexed_iter().find(|(_, value)| !value.is_finite()) {
        Some(((row, column), &value)) => Err(Error::NotFinite {
            what,
            row,
            column,
            value,
        }),
        None => Ok(()),
    }
}

/// Requires `columns` columns of finite values, in any number of rows.
pub fn matrix(what: &'static str, values: ArrayView2<f64>, columns: usize) -> Result<()> {
    length(what, "columns", values.ncols(), columns)?;
    finite(what, values)
}

/// Requires finite inputs and targets with at least one column each, and the same rows, at least one.
pub fn training_data(inputs: ArrayView2<f64>, targets: ArrayView2<f64>) -> Result<()> {
    length("targets", "rows", targets.nrows(), inputs.nrows())?;
    at_least("rows", inputs.nrows(), 1)?;
    at_least("input columns", inputs.ncols(), 1)?;
    at_least("target columns", targets.ncols(), 1)?;
    finite("inputs", inputs)?;
    finite("targets", targets)
}

/// Returns `value` if it is finite and within `range`, such as `0.0..1.0` or `0.0..`.
pub fn in_range(name: &'static str, value: f64, range: impl RangeBounds<f64>) -> Result<f64> {
    if value.is_finite() && range.contains(&value) {
        return Ok(value);
    }
    let lower = match range.start_bound() {
        Bound::Included(bound) => format!(", at least {bound}"),
        Bound::Excluded(bound) => format!(", above {bound}"),
        Bound::Unbounded => String::new(),
    };
    let upper = match range.end_bound() {
        Bound::Included(bound) => format!(", at most {bound}"),
        Bound::Excluded(bound) => format!(", below {bound}"),
        Bound::Unbounded => String::new(),
    };
    Err(Error::Parameter {
        name,
        value,
        allowed: format!("a finite number{lower}{upper}"),
    })
}

/// Returns `value` if it is finite and above zero.
pub fn positive(name: &'static str, value: f64) -> Result<f64> {
    in_range(name, value, (Bound::Excluded(0.0), Bound::Unbounded))
}

/// Returns `value` if it lies strictly between 0 and 1.
pub fn fraction(name: &'static str, value: f64) -> Result<f64> {
    in_range(name, value, (Bound::Excluded(0.0), Bound::Excluded(1.0)))
}
