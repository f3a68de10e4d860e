//! Checks on data and settings. They refuse NaN, except as a gap where they say so.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use ndarray::{ArrayView2, Axis, aview1};

use crate::{Error, Result};

/// Requires `found` to equal `expected`; `axis` is a plural such as "rows".
#[inline]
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

/// Like [`matrix`], but NaN is allowed, as a missing value.
pub fn matrix_with_gaps(what: &'static str, values: ArrayView2<f64>, columns: usize) -> Result<()> {
    length(what, "columns", values.ncols(), columns)?;
    if values.fold(false, |found, value| found | value.is_infinite()) {
        finite(
            what,
            values.mapv(|x| if x.is_nan() { 0.0 } else { x }).view(),
        )?;
    }
    Ok(())
}

/// Like [`matrix`], for one row.
#[inline]
pub fn row(what: &'static str, values: &[f64], columns: usize) -> Result<()> {
    if values.len() == columns && values.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    matrix(what, aview1(values).insert_axis(Axis(0)), columns)
}

/// Like [`matrix_with_gaps`], for one row.
#[inline]
pub fn row_with_gaps(what: &'static str, values: &[f64], columns: usize) -> Result<()> {
    if values.len() == columns && !values.iter().any(|value| value.is_infinite()) {
        return Ok(());
    }
    matrix_with_gaps(what, aview1(values).insert_axis(Axis(0)), columns)
}

/// Requires no value to be further from 0 than `limit`. NaN is allowed, as a missing value.
pub fn magnitude<'a>(values: impl IntoIterator<Item = &'a f64>, limit: f64) -> Result<()> {
    let largest = values
        .into_iter()
        .fold(0.0, |largest, x| x.abs().max(largest));
    in_range("a value's magnitude", largest, ..=limit).map(drop)
}

/// Requires a count to be within `range`.
pub fn count(what: &'static str, found: usize, range: RangeInclusive<usize>) -> Result<()> {
    at_least(what, found, *range.start())?;
    at_most(what, found, *range.end())
}

/// Requires `index` to be below `length`.
pub fn index(name: &'static str, index: usize, length: usize) -> Result<()> {
    in_range(name, index as f64, 0.0..length as f64).map(drop)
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
