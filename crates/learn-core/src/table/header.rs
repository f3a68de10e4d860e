//! Tells the rows that describe a table from its samples.

use super::TableError;
use super::cell::{is_missing, is_number, resembles_number};
use super::grid::Row;
use crate::check;

const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "average", "mean"];

/// Removes the header, if there is one, and names the columns. Unnamed ones get their number.
pub(super) fn take_names(
    rows: &mut Vec<Row>,
    present: Option<bool>,
) -> Result<Vec<String>, TableError> {
    let (first, rest) = rows.split_first().ok_or(TableError::NoTable)?;
    let present = present.map_or_else(|| is_header(first, rest), Ok)?;
    let name = |(index, cell): (usize, &str)| {
        if present && !cell.is_empty() {
            cell.to_owned()
        } else {
            (index + 1).to_string()
        }
    };
    let names = first.cells().enumerate().map(name).collect();
    if present {
        if let Some(row) = rest
            .iter()
            .find(|row| row.cells().eq(first.cells()) && !row.cells().all(is_number))
        {
            return Err(TableError::NotASample {
                line: row.line,
                kind: "the header again",
            });
        }
        rows.remove(0);
    }
    check::at_least("rows", rows.len(), 1)?;
    if let [others @ .., last] = rows.as_slice() {
        let is_summary = |row: &Row| {
            SUMMARIES
                .iter()
                .any(|word| row.cell(0).trim_end_matches(':').eq_ignore_ascii_case(word))
        };
        if is_summary(last) && !others.iter().any(is_summary) {
            return Err(TableError::NotASample {
                line: last.line,
                kind: "a total",
            });
        }
    }
    Ok(names)
}

fn is_header(first: &Row, rest: &[Row]) -> Result<bool, TableError> {
    let (mut names, mut numbers, mut new_texts, mut known_texts) = (0, 0, 0, 0);
    for (index, top) in first
        .cells()
        .enumerate()
        .filter(|(_, top)| !is_missing(top))
    {
        let below = rest
            .iter()
            .map(|row| row.cell(index))
            .filter(|cell| !is_missing(cell));
        let numeric =
            2 * below.clone().filter(|cell| resembles_number(cell)).count() > below.clone().count();
        if resembles_number(top) {
            numbers += 1;
        } else if numeric {
            names += 1;
        } else if below.clone().any(|cell| cell.eq_ignore_ascii_case(top)) {
            known_texts += 1;
        } else {
            new_texts += 1;
        }
    }
    // Data frames without names are saved with the header 0, 1, 2, …
    let filled = || first.cells().filter(|cell| !cell.is_empty());
    let counted = filled()
        .zip(0..)
        .take_while(|(cell, index)| *cell == index.to_string())
        .count();
    if counted >= 3 && counted == numbers && known_texts == 0 {
        return Ok(true);
    }
    match (names, numbers) {
        (0, 0) => Ok(new_texts > known_texts),
        (0, _) => Ok(false),
        _ if names > numbers => Ok(true),
        _ => Err(TableError::UnclearHeader { line: first.line }),
    }
}
