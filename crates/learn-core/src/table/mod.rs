//! Tables of numbers and text from CSV files, as people and spreadsheets save them.
//!
//! ```
//! use learn_core::table::{Target, TableReader};
//!
//! let table = TableReader::default().parse("door;width;flow\nopen;1,2;2,1\nshut;0,8;0\n")?;
//! let data = table.dataset()?;
//! assert_eq!(data.input_names, ["door=open", "door=shut", "width"]);
//! assert_eq!(data.inputs, ndarray::array![[1.0, 0.0, 1.2], [0.0, 1.0, 0.8]]);
//! assert_eq!(data.target, Target::Numbers(vec![2.1, 0.0]));
//! # Ok::<(), learn_core::table::TableError>(())
//! ```

mod cell;
mod column;
mod dataset;
mod error;
mod grid;
mod header;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::cell::DecimalMark;
pub use self::column::{TableColumn, Values};
pub use self::dataset::{Dataset, Target};
pub use self::error::TableError;

const MAX_BYTES: usize = 256 << 20;

/// Named columns of equal length.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    columns: Vec<TableColumn>,
}

impl Table {
    /// The columns, from left to right.
    pub fn columns(&self) -> &[TableColumn] {
        &self.columns
    }
}

/// Reads tables. By default it works out the separator, the header and each column's kind.
#[derive(Debug, Clone, Default)]
pub struct TableReader {
    header: Option<bool>,
    text_columns: Vec<String>,
}

impl TableReader {
    /// Says whether the first row holds the columns' names.
    pub fn header(mut self, present: bool) -> Self {
        self.header = Some(present);
        self
    }

    /// Reads a column as text, even if it holds numbers. Give its name, or its number from 1.
    pub fn text_column(mut self, column: impl Into<String>) -> Self {
        self.text_columns.push(column.into());
        self
    }

    /// Reads a file of up to 256 MiB as Notepad and Excel save it: in UTF-8 or, after a byte order
    /// mark, in UTF-16. What is not valid becomes U+FFFD.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table, TableError> {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        crate::check::at_most("bytes", bytes.len(), MAX_BYTES)?;
        self.parse(&encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// Reads a table from the text of a file.
    pub fn parse(&self, text: &str) -> Result<Table, TableError> {
        crate::check::at_most("bytes", text.len(), MAX_BYTES)?;
        let mut rows = grid::rows(text)?;
        let names = header::take_names(&mut rows, self.header)?;
        let forced = self
            .text_columns
            .iter()
            .map(|wanted| position(&names, wanted));
        let forced = forced.collect::<Result<Vec<_>, _>>()?;
        let mark = DecimalMark::of(rows.iter().flat_map(grid::Row::cells));

        let mut columns = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let cells = rows.iter().map(|row| (row.line, row.cell(index)));
            columns.push(if forced.contains(&index) {
                TableColumn::text(name, cells)
            } else {
                TableColumn::infer(name, cells, mark)?
            });
        }
        Ok(Table { columns })
    }
}

fn position(names: &[String], wanted: &str) -> Result<usize, TableError> {
    let named = names
        .iter()
        .position(|name| name.to_lowercase() == wanted.to_lowercase());
    let numbered = || {
        wanted
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
            .filter(|&index| index < names.len())
    };
    named
        .or_else(numbered)
        .ok_or_else(|| TableError::NoSuchColumn(wanted.into()))
}
