//! The rows of a table and the numbers in them, however they are set apart.

use crate::{Error, Result};

/// The fields of one line, without the empty ones at its end.
pub(crate) struct Row<'a> {
    pub width: usize,
    field: &'a dyn Fn(usize) -> Option<&'a str>,
}

impl<'a> Row<'a> {
    pub(crate) fn field(&self, column: usize) -> Option<&'a str> {
        (self.field)(column)
    }

    pub(crate) fn needed(&self, column: usize, name: &str) -> Result<&'a str, String> {
        self.field(column).ok_or_else(|| {
            format!(
                "{name} is missing, as the row has only {} fields",
                self.width
            )
        })
    }
}

/// Visits each row that is neither empty nor a comment. `above` lines of the file come before it.
pub(crate) fn for_each_row(
    body: &str,
    above: u64,
    visit: impl FnMut(&Row) -> Result<(), String>,
) -> Result<()> {
    let separator = separator(body.trim_start_matches(['\r', '\n']));
    for_each_row_apart_by(separator, body, above, visit)
}

/// The same with this between the fields; `None` for white space.
pub(crate) fn for_each_row_apart_by(
    separator: Option<u8>,
    body: &str,
    above: u64,
    mut visit: impl FnMut(&Row) -> Result<(), String>,
) -> Result<()> {
    let mut first_width = None;
    let mut visit = |row: Row| {
        // A full row that starts with `#` may be a spreadsheet's `#N/A`, so it is no comment.
        let is_comment = row.field(0).is_some_and(|first| first.starts_with('#'))
            && first_width != Some(row.width);
        if row.width == 0 || is_comment {
            return Ok(());
        }
        first_width.get_or_insert(row.width);
        visit(&row)
    };
    let on_line = |line: u64, cause| Error::BadRow {
        line: above + line,
        cause,
    };
    if let Some(separator) = separator {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(body.as_bytes());
        let mut record = csv::StringRecord::new();
        while reader
            .read_record(&mut record)
            .map_err(|cause| Error::malformed("CSV", cause))?
        {
            let field = &|column| record.get(column).map(str::trim);
            let width = (0..record.len())
                .rfind(|column| field(*column) != Some(""))
                .map_or(0, |last| last + 1);
            visit(Row { width, field }).map_err(|cause| on_line(line_of(&record, body), cause))?;
        }
    } else {
        let mut fields = Vec::new();
        let has_line_feeds = body.contains('\n');
        for (line, row) in (1..).zip(body.split(if has_line_feeds { '\n' } else { '\r' })) {
            fields.clear();
            fields.extend(
                row.split_ascii_whitespace()
                    .take_while(|field| !field.starts_with('#')),
            );
            let (width, field) = (fields.len(), &|column| fields.get(column).copied());
            visit(Row { width, field }).map_err(|cause| on_line(line, cause))?;
        }
    }
    Ok(())
}

/// The separator of the first row; `None` for white space.
fn separator(body: &str) -> Option<u8> {
    let row = body.lines().next()?;
    if row.split('#').next()?.contains(';') {
        Some(b';')
    } else if row.split_whitespace().next()?.contains(',') || row.contains(" ,") {
        Some(b',')
    } else {
        // Names between tabs may hold spaces, and the cells below them may be empty.
        let has_names = row
            .split('#')
            .next()?
            .trim_start()
            .starts_with(char::is_alphabetic);
        (row.contains('\t') && (has_names || row.contains('"') || row.contains("\t\t")))
            .then_some(b'\t')
    }
}

/// The record's own position is where reading began, before any blank lines.
fn line_of(record: &csv::StringRecord, body: &str) -> u64 {
    let Some(position) = record.position() else {
        return 1;
    };
    let breaks = body
        .bytes()
        .skip(position.byte() as usize)
        .take_while(|byte| matches!(byte, b'\r' | b'\n'));
    position.line() + breaks.filter(|byte| *byte == b'\n').count() as u64
}

/// Reads numbers, and holds a file to one decimal mark.
#[derive(Default)]
pub(crate) struct Numbers {
    /// Whether the first fraction was written with a comma.
    decimal_comma: Option<bool>,
}

impl Numbers {
    pub(crate) fn number(&mut self, text: &str, name: &str) -> Result<f64, String> {
        let (value, is_comma) = match text.parse::<f64>() {
            Ok(value) => (Some(value), false),
            Err(_) => (
                text.replace(',', ".").replace('−', "-").parse().ok(),
                text.contains(','),
            ),
        };
        let value = value
            .filter(|value| value.is_finite())
            .ok_or_else(|| format!("{name} is `{text:.40}`, not a number"))?;
        if self.decimal_comma != Some(is_comma)
            && text.contains(['.', ','])
            && *self.decimal_comma.get_or_insert(is_comma) != is_comma
        {
            return Err(format!(
                "{name} is `{text:.40}`, but the rows above use the other decimal mark"
            ));
        }
        Ok(value)
    }

    /// Also reads `12.0` and `1.2e1`, as numeric libraries write them. `1.000` is ambiguous unless
    /// the coordinates have the same decimal mark.
    pub(crate) fn whole_number(&self, text: &str, name: &str) -> Result<i64, String> {
        let written_as_fraction = || {
            let value: f64 = text.replace(',', ".").parse().ok()?;
            let may_be_thousands = (text.ends_with(".000") && self.decimal_comma != Some(false))
                || (text.ends_with(",000") && self.decimal_comma != Some(true));
            (value.fract() == 0.0 && value.abs() < 1e15 && !may_be_thousands)
                .then_some(value as i64)
        };
        let value = text.parse().ok().or_else(written_as_fraction);
        value.ok_or_else(|| {
            format!("{name} is `{text:.40}`; write a whole number, without separators")
        })
    }
}
