//! Reduces a DXF file to what a plan can use, before the `dxf` crate reads it.
//!
//! That crate drops entities of unknown kinds or with a bad number without a word, and fails on
//! tables and objects that have no bearing on a plan. Nothing may go missing from a plan unnoticed.

use dxf::Drawing;

use crate::error::check_limit;
use crate::{Error, Result, limits};

const KEPT: [&str; 15] = [
    "BLOCK",
    "ENDBLK",
    "INSERT",
    "LINE",
    "LWPOLYLINE",
    "POLYLINE",
    "VERTEX",
    "SEQEND",
    "CIRCLE",
    "ARC",
    "ELLIPSE",
    "SPLINE",
    "SOLID",
    "TEXT",
    "MTEXT",
];
const BINARY_SIGNATURE: &[u8] = b"AutoCAD Binary DXF";

/// The blocks and entities of a file. One of any other kind is a `SHAPE` named after that kind.
pub(super) struct Sifted {
    pub drawing: Drawing,
    /// The value of `$INSUNITS`, or 0.
    pub unit_code: i32,
}

#[derive(Clone, Copy)]
struct Pair<'a> {
    code: i32,
    value: &'a [u8],
    line: u64,
}

pub(super) fn load(bytes: &[u8]) -> Result<Sifted> {
    if bytes.starts_with(BINARY_SIGNATURE) || bytes.starts_with(b"AC10") {
        return Err(malformed(
            "this is a binary DXF or a DWG; save the drawing as ASCII DXF",
        ));
    }
    let mut sieve = Sieve::default();
    let mut record: Vec<Pair> = Vec::new();
    for pair in pairs(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)) {
        let pair = pair?;
        if pair.code == 0 {
            sieve.add(&record)?;
            record.clear();
            if pair.value.eq_ignore_ascii_case(b"EOF") {
                sieve.write(0, b"EOF");
                let drawing = Drawing::load(&mut sieve.kept.as_slice()).map_err(malformed)?;
                return Ok(Sifted {
                    drawing,
                    unit_code: sieve.unit_code,
                });
            }
        }
        record.push(pair);
        check_limit(record.len(), 8 * limits::CORNERS, "values in one entity")?;
    }
    Err(malformed("the file is cut short: it does not end with EOF"))
}

/// The file's lines in twos: a group code and its value.
fn pairs(bytes: &[u8]) -> impl Iterator<Item = Result<Pair<'_>>> {
    let mut lines = (1..).zip(bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii));
    std::iter::from_fn(move || {
        let (line, code) = lines.find(|(_, code)| !code.is_empty())?;
        let Some(code) = parse(code) else {
            return Some(Err(bad_line(line, code, "a group code")));
        };
        lines
            .next()
            .map(|(line, value)| Ok(Pair { code, value, line }))
    })
}

#[derive(Default)]
struct Sieve {
    kept: Vec<u8>,
    unit_code: i32,
    in_kept_section: bool,
    entities: usize,
}

impl Sieve {
    /// Takes the pairs from one code 0 up to the next.
    fn add(&mut self, record: &[Pair]) -> Result<()> {
        let Some((
            Pair {
                code: 0,
                value: kind,
                ..
            },
            fields,
        )) = record.split_first()
        else {
            return Ok(());
        };
        let kind = kind.to_ascii_uppercase();
        if kind == b"SECTION" {
            self.open_section(fields);
        } else if kind == b"ENDSEC" && self.in_kept_section {
            self.in_kept_section = false;
            self.write(0, &kind);
        } else if self.in_kept_section {
            self.entities += 1;
            check_limit(
                self.entities,
                limits::STORED_ENTITIES,
                "entities in the file",
            )?;
            self.add_entity(&kind, fields)?;
        }
        Ok(())
    }

    fn open_section(&mut self, fields: &[Pair]) {
        let name = fields
            .first()
            .map_or_else(Vec::new, |name| name.value.to_ascii_uppercase());
        self.in_kept_section = [&b"HEADER"[..], b"BLOCKS", b"ENTITIES"].contains(&name.as_slice());
        if self.in_kept_section {
            self.write(0, b"SECTION");
            self.write(2, &name);
        }
        for variable in fields
            .windows(2)
            .filter(|variable| name == b"HEADER" && variable[0].code == 9)
        {
            if variable[0].value.eq_ignore_ascii_case(b"$INSUNITS") {
                self.unit_code = parse(variable[1].value).unwrap_or(-1);
            } else if variable[0].value == b"$ACADVER" {
                // The version decides the encoding of the names.
                self.write(9, variable[0].value);
                self.write(1, variable[1].value);
            }
        }
    }

    fn add_entity(&mut self, kind: &[u8], fields: &[Pair]) -> Result<()> {
        if kind == b"ATTDEF" {
            return Ok(());
        }
        let is_kept = KEPT.iter().any(|kept| kept.as_bytes() == kind);
        // Code 101 starts an embedded object, whose codes would overwrite the entity's own.
        let fields = fields
            .split(|field| field.code == 101)
            .next()
            .unwrap_or(fields);
        if !is_kept {
            self.write(0, b"SHAPE");
            self.write(2, kind);
        } else {
            self.write(0, kind);
        }
        for field in fields {
            let is_text = kind.ends_with(b"TEXT");
            let (wanted, expected) = match field.code {
                8 => (true, None),
                1..=3 => (is_kept, None),
                10 | 20 => (true, Some(Number::Real)),
                67 => (true, Some(Number::Whole)),
                11..=59 => (
                    is_kept && (!is_text || field.code <= 31),
                    Some(Number::Real),
                ),
                210..=239 => (is_kept, Some(Number::Real)),
                70..=73 => (is_kept && kind != b"MTEXT", Some(Number::Whole)),
                _ => (false, None),
            };
            if wanted {
                expected.map_or(Ok(()), |number| number.check(field))?;
                self.write(field.code, field.value);
            }
        }
        Ok(())
    }

    fn write(&mut self, code: i32, value: &[u8]) {
        for line in [itoa::Buffer::new().format(code).as_bytes(), value] {
            self.kept.extend(line);
            self.kept.push(b'\n');
        }
    }
}

enum Number {
    Real,
    Whole,
}

impl Number {
    fn check(self, field: &Pair) -> Result<()> {
        match self {
            Self::Real if !parse(field.value).is_some_and(f64::is_finite) => Err(bad_line(
                field.line,
                field.value,
                "a number with a decimal point",
            )),
            Self::Whole if parse::<i16>(field.value).is_none() => {
                Err(bad_line(field.line, field.value, "a small whole number"))
            }
            _ => Ok(()),
        }
    }
}

fn parse<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    std::str::from_utf8(text).ok()?.parse().ok()
}

fn bad_line(line: u64, found: &[u8], expected: &str) -> Error {
    let found = &found[..found.len().min(40)];
    malformed(format!(
        "line {line} is `{}`, where {expected} belongs",
        found.escape_ascii()
    ))
}

fn malformed(cause: impl ToString) -> Error {
    Error::malformed("DXF", cause)
}
