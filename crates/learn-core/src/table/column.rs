//! Decides whether a column holds numbers or text.

use std::collections::HashMap;

use super::TableError;
use super::cell::{DecimalMark, is_missing, is_number, resembles_number};

/// A column such as `2, 3, 4, 5more` is text if it has no more values than this.
const MAX_GRADES: usize = 12;

/// One column of a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TableColumn {
    /// The header's cell, or else the column's number from 1.
    pub name: String,
    /// The cells below the header.
    pub values: Values,
}

/// A column's cells, from top to bottom. `None` is a missing cell.
#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Finite numbers.
    Numbers(Vec<Option<f64>>),
    /// Texts. Those that differ only in letter case all take the first spelling.
    Texts(Vec<Option<String>>),
}

impl TableColumn {
    pub(super) fn text<'a>(name: String, cells: impl Iterator<Item = (u64, &'a str)>) -> Self {
        let mut spellings = HashMap::new();
        let mut spell =
            |cell: &'a str| (*spellings.entry(cell.to_lowercase()).or_insert(cell)).to_owned();
        let texts = cells
            .map(|(_, cell)| (!is_missing(cell)).then(|| spell(cell)))
            .collect();
        Self {
            name,
            values: Values::Texts(texts),
        }
    }

    /// `cells` are paired with their lines.
    pub(super) fn infer<'a>(
        name: String,
        cells: impl Iterator<Item = (u64, &'a str)> + Clone,
        mark: DecimalMark,
    ) -> Result<Self, TableError> {
        let numbers: Vec<_> = cells.clone().map(|(_, cell)| mark.number(cell)).collect();
        let mut paired = cells.clone().zip(&numbers);
        let Some(((line, odd), _)) =
            paired.find(|((_, cell), number)| number.is_none() && !is_missing(cell))
        else {
            return Ok(Self {
                name,
                values: Values::Numbers(numbers),
            });
        };
        let problem = if !is_number(odd) {
            if holds_categories(cells.clone().map(|(_, cell)| cell)) {
                return Ok(Self::text(name, cells));
            }
            "is not a plain number: correct it, or mark the column as text"
        } else if mark == DecimalMark::Comma {
            "has a point, but other cells have decimal commas: use one mark, and no thousands separators"
        } else {
            "could hold a decimal comma or a thousands separator: use decimal points and no separators"
        };
        Err(TableError::BadCell {
            line,
            column: name,
            cell: odd.chars().take(60).collect(),
            problem,
        })
    }
}

/// Whether a column that is not all numbers is meant as text, and not as numbers with a fault.
fn holds_categories<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut counts = HashMap::new();
    for cell in cells.filter(|cell| !is_missing(cell)) {
        *counts.entry(cell).or_insert(0_usize) += 1;
    }
    let rows_with = |test: fn(&str) -> bool| {
        counts
            .iter()
            .filter(|(cell, _)| test(cell))
            .map(|(_, rows)| rows)
            .sum::<usize>()
    };
    let rows = rows_with(|_| true);
    let graded = counts.len() <= MAX_GRADES.min(rows / 3)
        && rows_with(|cell| !is_number(cell)) > (rows / 20).max(1);
    graded || 2 * rows_with(resembles_number) < rows
}
