//! Turns a table into the arrays that learners take.

use ndarray::Array2;

use super::{Table, TableError, Values};
use crate::{Labels, Result, check};

const MAX_TEXTS: usize = 1000;
const MAX_VALUES: usize = 50_000_000;
/// With fewer rows, a column of different texts or rising integers may be so by chance.
const MIN_ROWS_FOR_IDS: usize = 20;

/// A table as inputs and a target.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Dataset {
    /// One row per sample. A text column becomes one column of 0 and 1 per text, all 0 where the
    /// cell is missing. A missing number is NaN: see [`Samples::with_gaps`](crate::Samples::with_gaps).
    pub inputs: Array2<f64>,
    /// The name of each column of `inputs`, such as `width` or `door=open`.
    pub input_names: Vec<String>,
    /// The table's last column.
    pub target: Target,
    /// That column's name.
    pub target_name: String,
    /// The number of rows left out because their target is missing.
    pub skipped_rows: usize,
    /// The columns left out because they only identify rows.
    pub skipped_columns: Vec<String>,
}

/// What is to be predicted.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    /// A number per row.
    Numbers(Vec<f64>),
    /// A class per row.
    Classes(Labels),
}

impl Table {
    /// Takes the last column as the target, and the others as inputs.
    pub fn dataset(&self) -> Result<Dataset, TableError> {
        let (last, others) = self.columns.split_last().ok_or(TableError::NoTable)?;
        let (target, known): (_, Vec<bool>) = match &last.values {
            Values::Numbers(cells) => (
                Target::Numbers(cells.iter().flatten().copied().collect()),
                cells.iter().map(Option::is_some).collect(),
            ),
            Values::Texts(cells) => {
                let labels = Labels::new(&cells.iter().flatten().collect::<Vec<_>>());
                check_texts(&last.name, &labels)?;
                check::at_least("classes in the last column", labels.names().len(), 2)?;
                (
                    Target::Classes(labels),
                    cells.iter().map(Option::is_some).collect(),
                )
            }
        };
        let rows: Vec<usize> = (0..known.len()).filter(|&row| known[row]).collect();
        check::at_least("rows with a value in the last column", rows.len(), 1)?;

        let (mut input_names, mut skipped_columns, mut values) =
            (Vec::new(), Vec::new(), Vec::new());
        for (index, column) in others.iter().enumerate() {
            let name = &column.name;
            match &column.values {
                Values::Numbers(cells)
                    if index == 0 && others.len() > 1 && is_row_number(name, cells) =>
                {
                    skipped_columns.push(name.clone());
                }
                Values::Numbers(cells) => {
                    values.extend(rows.iter().map(|&row| cells[row].unwrap_or(f64::NAN)));
                    input_names.push(name.clone());
                }
                Values::Texts(cells) => {
                    let texts: Vec<_> = rows
                        .iter()
                        .map(|&row| cells[row].as_deref().unwrap_or_default())
                        .collect();
                    let labels = Labels::new(&texts);
                    if labels.names().len() == rows.len() && rows.len() >= MIN_ROWS_FOR_IDS {
                        skipped_columns.push(name.clone());
                        continue;
                    }
                    check_texts(name, &labels)?;
                    check::at_most(
                        "input values",
                        values.len() + labels.names().len() * rows.len(),
                        MAX_VALUES,
                    )?;
                    for (class, text) in labels
                        .names()
                        .iter()
                        .enumerate()
                        .filter(|(_, text)| !text.is_empty())
                    {
                        values.extend(
                            labels
                                .classes()
                                .iter()
                                .map(|&found| f64::from(found == class)),
                        );
                        input_names.push(format!("{name}={text}"));
                    }
                }
            }
        }
        check::at_least("input columns", input_names.len(), 1)?;
        let shape = (rows.len(), input_names.len());
        let inputs =
            Array2::from_shape_fn(shape, |(row, column)| values[column * rows.len() + row]);
        Ok(Dataset {
            inputs,
            input_names,
            target,
            target_name: last.name.clone(),
            skipped_rows: known.len() - rows.len(),
            skipped_columns,
        })
    }
}

fn check_texts(column: &str, labels: &Labels) -> Result<(), TableError> {
    match labels.names().len() {
        ..=MAX_TEXTS => Ok(()),
        found => Err(TableError::TooManyTexts {
            column: column.into(),
            found,
            limit: MAX_TEXTS,
        }),
    }
}

/// Whether a first column only counts the rows. In a sorted table it would give the answer away.
fn is_row_number(name: &str, cells: &[Option<f64>]) -> bool {
    let counts_from = |start: u32| {
        cells
            .iter()
            .zip(start..)
            .all(|(&cell, row)| cell == Some(f64::from(row)))
    };
    ["1", "id", "index", "row", "no"].contains(&name.to_lowercase().as_str())
        && cells.len() >= MIN_ROWS_FOR_IDS
        && (counts_from(0) || counts_from(1))
}
