//! Reads the rows of Jülich text and of CSV.

use super::columns::Columns;
use super::header::Header;
use super::options::{FPS_TOLERANCE, NO_FPS, ReadOptions};
use super::plausibility::{check_order, check_speeds};
use super::tracks::{Rows, Trajectories};
use crate::{Error, Result, Unit};

const NO_UNIT: Error = Error::NotStated {
    what: "unit",
    options: "`--units` (m, cm, mm, ft or in)",
};
const NEITHER: Error = Error::NotStated {
    what: "unit or its frame rate",
    options: "`--units` (m, cm, mm, ft or in) and `--fps` (frames a second)",
};

/// Reads Jülich text or CSV, with fields apart by spaces, tabs, commas or semicolons.
pub fn from_text(text: &str, options: &ReadOptions) -> Result<Trajectories> {
    let (header, body) = Header::split_off(text.trim_start_matches('\u{feff}'))?;
    let named = options.agreed_columns(header.columns)?;
    if let (Some(line), None) = (header.unknown_columns, options.columns) {
        return Err(Error::UnknownColumns(format!(
            "line {line} seems to name the columns, but not as id, frame, x and y"
        )));
    }
    let columns = named.unwrap_or(Columns::JUELICH);
    let lacks_fps = options.agreed_fps(header.fps)?.is_none() && columns.time.is_none();
    let unit = match options
        .agreed_unit(header.unit.or(columns.unit))?
        .or(columns.are_ours.then_some(Unit::M))
    {
        None => return Err(if lacks_fps { NEITHER } else { NO_UNIT }),
        Some(_) if lacks_fps => return Err(NO_FPS),
        Some(unit) => unit,
    };
    let mut table = Table {
        columns,
        metres_per_unit: unit.metres(),
        rows: Rows::default(),
        width: None,
        decimal_comma: None,
        clock: None,
    };
    let on_line = |line: u64| {
        move |cause| Error::BadRow {
            line: header.lines + line,
            cause,
        }
    };
    if let Some(separator) = separator(body) {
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
            let field = |column| record.get(column).map(str::trim);
            let width = (0..record.len())
                .rfind(|column| field(*column) != Some(""))
                .map_or(0, |last| last + 1);
            table
                .add_row(width, field)
                .map_err(|cause| on_line(line_of(&record, body))(cause))?;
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
            table
                .add_row(fields.len(), |column| fields.get(column).copied())
                .map_err(on_line(line))?;
        }
    }
    let stated = header.fps.or_else(|| table.clock?.fps());
    let fps = options.agreed_fps(stated)?.ok_or(NO_FPS)?;
    let trajectories = table.rows.into_trajectories(fps)?;
    if named.is_none() {
        check_order(&trajectories, table.width > Some(4))?;
    }
    if !options.any_speed {
        let states_metres = unit == Unit::M && (header.unit.is_some() || columns.are_ours);
        check_speeds(&trajectories, states_metres && stated.is_some())?;
    }
    Ok(trajectories)
}

/// The separator of the first row; `None` for white space.
fn separator(body: &str) -> Option<u8> {
    let row = body.lines().next()?;
    if row.split('#').next()?.contains(';') {
        Some(b';')
    } else if row.split_whitespace().next()?.contains(',') || row.contains(" ,") {
        Some(b',')
    } else {
        (row.contains('\t') && (row.contains('"') || row.contains("\t\t"))).then_some(b'\t')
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

struct Table {
    columns: Columns,
    metres_per_unit: f64,
    rows: Rows,
    /// Fields in the first row.
    width: Option<usize>,
    /// Whether the first fraction was written with a comma.
    decimal_comma: Option<bool>,
    clock: Option<Clock>,
}

impl Table {
    fn add_row<'a>(
        &mut self,
        width: usize,
        field: impl Fn(usize) -> Option<&'a str>,
    ) -> Result<(), String> {
        // A full row that starts with `#` may be a spreadsheet's `#N/A`, so it is no comment.
        let is_comment =
            field(0).is_some_and(|first| first.starts_with('#')) && self.width != Some(width);
        if width == 0 || is_comment {
            return Ok(());
        }
        let expected = *self.width.get_or_insert(width);
        if width != expected {
            return Err(format!(
                "the first row has {expected} fields, but this one has {width}"
            ));
        }
        let field = |column, name| {
            field(column)
                .ok_or_else(|| format!("{name} is missing; a row needs id, frame, x and y"))
        };
        let Columns {
            id,
            frame,
            x,
            y,
            time,
            ..
        } = self.columns;
        let (id, frame) = (field(id, "id")?, field(frame, "frame")?);
        let position = [
            self.number(field(x, "x")?, "x")?,
            self.number(field(y, "y")?, "y")?,
        ];
        let (id, frame) = (
            self.whole_number(id, "id")?,
            self.whole_number(frame, "frame")?,
        );
        self.rows
            .push(
                id,
                frame,
                position.map(|length| length * self.metres_per_unit),
            )
            .map_err(|error| error.to_string())?;
        if let Some((time, seconds)) = time {
            let moment = (frame, self.number(field(time, "time")?, "time")? * seconds);
            self.clock
                .get_or_insert(Clock {
                    first: moment,
                    last: moment,
                })
                .observe(moment);
        }
        Ok(())
    }

    fn number(&mut self, text: &str, name: &str) -> Result<f64, String> {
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
    fn whole_number(&self, text: &str, name: &str) -> Result<i64, String> {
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

/// The earliest and the latest frame with their times, which give the frame rate.
#[derive(Clone, Copy)]
struct Clock {
    first: (i64, f64),
    last: (i64, f64),
}

impl Clock {
    fn observe(&mut self, moment: (i64, f64)) {
        if moment.0 < self.first.0 {
            self.first = moment;
        } else if moment.0 > self.last.0 {
            self.last = moment;
        }
    }

    fn fps(self) -> Option<f64> {
        let Self { first, last } = self;
        let fps = (last.0 > first.0).then(|| (last.0 - first.0) as f64 / (last.1 - first.1))?;
        // Rounding in the times must not turn 25 into 25.000001.
        let round = (fps * 1000.0).round() / 1000.0;
        Some(if (round / fps - 1.0).abs() < FPS_TOLERANCE / 1000.0 {
            round
        } else {
            fps
        })
    }
}
