//! A DXF file as records: runs of group codes and values, each from one code 0 to the next.

use std::str::FromStr;

use geo::Coord;

use crate::error::check_limit;
use crate::{Error, Result, limits};

/// A group code and its value.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub code: i32,
    pub value: &'a [u8],
    line: u64,
}

/// An entity, a table entry, an object or the start of a section.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    kind: &'a [u8],
    /// The file from the record's first field on. Stored fields would outweigh the file.
    rest: Fields<'a>,
}

#[derive(Clone, Copy)]
struct Fields<'a> {
    bytes: &'a [u8],
    line: u64,
}

/// Every record before `EOF`.
pub(super) fn records(bytes: &[u8]) -> impl Iterator<Item = Result<Record<'_>>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut rest = Fields { bytes, line: 0 };
    let mut next = move || {
        for count in 0.. {
            check_limit(count, 8 * limits::CORNERS, "values in one entity")?;
            match rest.next().transpose()? {
                Some(Field { code: 0, value, .. }) => {
                    return Ok(
                        Some(Record { kind: value, rest }).filter(|record| !record.is("EOF"))
                    );
                }
                Some(_) => {}
                None => break,
            }
        }
        Err(malformed("the file is cut short: it does not end with EOF"))
    };
    std::iter::from_fn(move || next().transpose())
}

impl<'a> Fields<'a> {
    fn next_line(&mut self) -> Option<&'a [u8]> {
        let line = self.bytes.split_inclusive(|byte| *byte == b'\n').next()?;
        self.bytes = &self.bytes[line.len()..];
        self.line += 1;
        Some(line.trim_ascii())
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<Field<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let value = std::iter::from_fn(|| self.next_line()).find(|line| !line.is_empty())?;
        let line = self.line;
        match (Field {
            code: 0,
            value,
            line,
        })
        .parse("a group code", |_| true)
        {
            Ok(code) => self.next_line().map(|value| {
                Ok(Field {
                    code,
                    value,
                    line: line + 1,
                })
            }),
            Err(error) => Some(Err(error)),
        }
    }
}

impl<'a> Record<'a> {
    pub(super) fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind.as_bytes())
    }

    pub(super) fn kind(&self) -> String {
        format!("{:.40}", self.kind.escape_ascii().to_string())
    }

    /// Code 101 starts an embedded object, whose fields are not the record's own.
    pub(super) fn fields(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let fields = self.rest.map_while(Result::ok);
        fields.take_while(|field| field.code != 0 && field.code != 101)
    }

    /// The first field with this code.
    pub(super) fn field(&self, code: i32) -> Option<Field<'a>> {
        self.fields().find(|field| field.code == code)
    }

    /// The field after the one with this value, as in the header and in dictionaries.
    pub(super) fn entry(&self, name: &str) -> Option<Field<'a>> {
        let is_name = |field: &Field| field.value.eq_ignore_ascii_case(name.as_bytes());
        self.fields().skip_while(|field| !is_name(field)).nth(1)
    }

    /// The first number with this code, or 0.
    pub(super) fn number(&self, code: i32) -> Result<f64> {
        self.field(code).map_or(Ok(0.0), |field| field.number())
    }
}

impl Field<'_> {
    pub(super) fn number(&self) -> Result<f64> {
        self.parse("a number with a decimal point", |number: &f64| {
            number.is_finite()
        })
    }

    pub(super) fn integer(&self) -> Result<i16> {
        self.parse("a small whole number", |_| true)
    }

    fn parse<T: FromStr>(&self, expected: &str, is_valid: fn(&T) -> bool) -> Result<T> {
        let text = str::from_utf8(self.value).ok();
        let value = text.and_then(|text| text.parse().ok()).filter(is_valid);
        value.ok_or_else(|| {
            let found = self.value[..self.value.len().min(40)].escape_ascii();
            malformed(format!(
                "line {} is `{found}`, where {expected} belongs",
                self.line
            ))
        })
    }
}

/// The numbers with this code, in order.
pub(super) fn numbers(fields: &[Field], code: i32) -> Result<Vec<f64>> {
    let fields = fields.iter().filter(|field| field.code == code);
    fields.map(Field::number).collect()
}

/// The first number with this code, or 0.
pub(super) fn number(fields: &[Field], code: i32) -> Result<f64> {
    Ok(numbers(fields, code)?.first().copied().unwrap_or(0.0))
}

/// The points whose x has this code, in order.
pub(super) fn points(fields: &[Field], code: i32) -> Result<Vec<Coord>> {
    let pairs = numbers(fields, code)?
        .into_iter()
        .zip(numbers(fields, code + 10)?);
    Ok(pairs.map(Coord::from).collect())
}

/// The first point whose x has this code.
pub(super) fn point(fields: &[Field], code: i32) -> Result<Coord> {
    Ok((number(fields, code)?, number(fields, code + 10)?).into())
}

/// The runs of fields that each start with this code.
pub(super) fn groups<'a, 'b>(
    fields: &'b [Field<'a>],
    code: i32,
) -> impl Iterator<Item = &'b [Field<'a>]> {
    let runs = fields.chunk_by(move |_, next| next.code != code);
    runs.filter(move |run| run[0].code == code)
}

pub(super) fn malformed(cause: impl ToString) -> Error {
    Error::malformed("DXF", cause)
}
