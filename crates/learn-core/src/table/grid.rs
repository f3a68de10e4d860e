//! Cuts text into the rows of a rectangular table, leaving out titles, blank rows and empty columns.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};

use super::{TableError, cell};
use crate::check;

/// The later one wins a tie, since `1,5;2,5` splits evenly at commas too.
const SEPARATORS: [u8; 4] = *b",|;\t";
/// The rows that decide the separator and the width.
const SURVEYED_ROWS: usize = 200;
const MAX_ROWS: usize = 2_000_000;
const MAX_COLUMNS: usize = 10_000;
const MAX_CELLS: usize = 10_000_000;

pub(super) struct Row {
    pub line: u64,
    record: StringRecord,
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.record.get(index).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.record.len()).map(|index| self.cell(index))
    }

    /// Whether this row, if it stands above a table of `width` columns, is a title or a note.
    fn is_title(&self, width: usize) -> bool {
        let first = self.cell(0);
        if self.record.len() != width {
            // A header that is one name short must be reported, not dropped.
            return first.starts_with('#')
                || (self.record.len() <= 2.max(width / 2) && !cell::is_number(first));
        }
        let filled = self.cells().filter(|cell| !cell.is_empty()).count();
        !first.is_empty()
            && !cell::is_number(first)
            && (filled == 1 || (filled == 2 && first.ends_with(':') && width > 2))
    }
}

/// At least one row, all of the same length.
pub(super) fn rows(text: &str) -> Result<Vec<Row>, TableError> {
    let text = text.trim_start_matches('\u{feff}');
    // Bounds the memory of a single row. Each cell may bring a separator and a decimal comma.
    let separators = text
        .bytes()
        .filter(|byte| SEPARATORS.contains(byte))
        .count();
    check::at_most("separators", separators, 2 * MAX_CELLS)?;
    let surveys = SEPARATORS
        .into_iter()
        .filter_map(|separator| Some((commonest_width(text, separator)?, separator)));
    let ((width, _), separator) = surveys
        .max_by_key(|&((_, rows), _)| rows)
        .ok_or(TableError::NoTable)?;
    check::at_most("columns", width, MAX_COLUMNS)?;

    let mut rows: Vec<Row> = Vec::new();
    for row in filled_rows(text, separator) {
        let mut row = row?;
        if rows.is_empty() && row.is_title(width) {
            continue;
        }
        if row.cells().skip(width).all(str::is_empty) {
            row.record.truncate(width);
        }
        if rows.is_empty() && row.record.len() + 1 == width {
            // The rows below may end in a separator that the header lacks; checked further down.
            rows.push(row);
            continue;
        }
        if row.record.len() != width {
            return Err(ragged(&row, width));
        }
        rows.push(row);
        check::at_most("rows", rows.len(), MAX_ROWS)?;
        check::at_most("cells", rows.len() * width, MAX_CELLS)?;
    }

    let used: Vec<usize> = (0..width)
        .filter(|&index| rows.iter().any(|row| !row.cell(index).is_empty()))
        .collect();
    let (Some(first), [_, .., last]) = (rows.first(), used.as_slice()) else {
        return Err(TableError::NoTable);
    };
    if first.record.len() <= *last {
        return Err(ragged(first, width));
    }
    if used.len() < width {
        for row in &mut rows {
            row.record = used.iter().map(|&index| row.cell(index)).collect();
        }
    }
    Ok(rows)
}

fn ragged(row: &Row, expected: usize) -> TableError {
    TableError::Ragged {
        line: row.line,
        found: row.record.len(),
        expected,
    }
}

/// The commonest number of cells, if above one, and how many rows have it.
fn commonest_width(text: &str, separator: u8) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for row in filled_rows(text, separator)
        .take(SURVEYED_ROWS)
        .map_while(Result::ok)
    {
        *counts.entry(row.record.len()).or_insert(0) += 1;
    }
    counts
        .into_iter()
        .filter(|&(width, _)| width > 1)
        .max_by_key(|&(_, rows)| rows)
}

fn filled_rows(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<Row>> {
    let mut reader = ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    let to_row = move |record: StringRecord| {
        // A record's position lies before any empty lines that lead up to it.
        let line = record.position().map_or(0, |start| {
            let gap = text
                .as_bytes()
                .iter()
                .skip(start.byte() as usize)
                .take_while(|byte| b"\r\n".contains(byte));
            start.line() + gap.filter(|&&byte| byte == b'\n').count() as u64
        });
        Row { line, record }
    };
    let rows = reader
        .from_reader(text.as_bytes())
        .into_records()
        .map(move |record| record.map(to_row));
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells().all(str::is_empty)))
}
