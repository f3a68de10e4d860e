/// Why a table was refused. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum TableError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The text is not CSV.
    #[error(transparent)]
    Csv(#[from] csv::Error),
    /// The table is too large or too small.
    #[error(transparent)]
    Size(#[from] crate::Error),
    /// There is no row with two cells.
    #[error(
        "no table found: it needs rows of two or more cells, separated by commas, semicolons, tabs or bars"
    )]
    NoTable,
    /// A row is longer or shorter than the others.
    #[error("line {line} has {found} cells, but the table has {expected} columns")]
    Ragged {
        line: u64,
        found: usize,
        expected: usize,
    },
    /// The first row could be names or data.
    #[error(
        "line {line} has text above numbers in only some columns: correct it, or say whether it is a header"
    )]
    UnclearHeader { line: u64 },
    /// A row repeats the header or sums up the others.
    #[error("line {line} is {kind}, not a sample: remove it")]
    NotASample { line: u64, kind: &'static str },
    /// A cell in a column of numbers is something else.
    #[error("line {line}, column {column:?}: {cell:?} {problem}")]
    BadCell {
        line: u64,
        column: String,
        cell: String,
        problem: &'static str,
    },
    /// A column was asked for that the table lacks.
    #[error("there is no column {0:?}")]
    NoSuchColumn(String),
    /// A text column has too many different values to encode.
    #[error("column {column:?} has {found} different texts, but at most {limit} are allowed")]
    TooManyTexts {
        column: String,
        found: usize,
        limit: usize,
    },
}
