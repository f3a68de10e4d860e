//! Reads the rows of Jülich text and of CSV.

use super::columns::Columns;
use super::header::Header;
use super::options::{FPS_TOLERANCE, NO_FPS, NO_UNIT, ReadOptions};
use super::plausibility::{check_order, check_speeds};
use super::read_timed;
use super::tracks::{Rows, Trajectories};
use crate::table::{Numbers, Row, for_each_row};
use crate::{Error, Result, Unit};

/// Nobody is taller, in m. A recording gives the heights of heads.
const TALLEST: f64 = 2.5;
const NEITHER: Error = Error::NotStated {
    what: "unit or its frame rate",
    options: "`--units` (m, cm, mm, ft or in) and `--fps` (frames a second)",
};

/// Reads Jülich text, CSV, or the output of Pathfinder or Vadere, with
/// fields apart by spaces, tabs, commas or semicolons.
pub fn from_text(text: &str, options: &ReadOptions) -> Result<Trajectories> {
    floor_from_text(text, options, None)
}

pub(super) fn floor_from_text(
    text: &str,
    options: &ReadOptions,
    floor: Option<&str>,
) -> Result<Trajectories> {
    let text = text.trim_start_matches('\u{feff}');
    if let Some(trajectories) = read_timed::read(text, options)? {
        return Ok(trajectories);
    }
    let (header, body) = Header::split_off(text)?;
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
        numbers: Numbers::default(),
        clock: None,
        floor: floor.map(str::to_owned),
        is_floor_chosen: floor.is_some(),
        heights: None,
    };
    for_each_row(body, header.lines, |row| table.add_row(row))?;
    let stated = header.fps.or_else(|| table.clock?.fps());
    let fps = options.agreed_fps(stated)?.ok_or(NO_FPS)?;
    let trajectories = table.rows.into_trajectories(fps)?;
    if named.is_none() {
        check_order(&trajectories, table.width > Some(4))?;
    }
    if let Some([low, high]) = table.heights.filter(|[low, high]| high - low > TALLEST) {
        return Err(Error::unusable(
            format_args!(
                "people are at heights from {low:.2} to {high:.2} m, and so on several floors"
            ),
            None,
            "keep the rows of one, or measure a CSV file with `--floor`",
        ));
    }
    if !options.any_speed {
        let states_metres = unit == Unit::M && (header.unit.is_some() || columns.are_ours);
        check_speeds(&trajectories, states_metres && stated.is_some())?;
    }
    Ok(trajectories)
}

struct Table {
    columns: Columns,
    metres_per_unit: f64,
    rows: Rows,
    /// Fields in the first row.
    width: Option<usize>,
    numbers: Numbers,
    clock: Option<Clock>,
    /// The one that is read, and whether the rows of others are passed over.
    floor: Option<String>,
    is_floor_chosen: bool,
    /// The least and the greatest z of Jülich text, in m.
    heights: Option<[f64; 2]>,
}

impl Table {
    /// Fails on a second named floor, since a line or an area would count them all.
    fn is_on_floor(&mut self, row: &Row) -> Result<bool, String> {
        if let Some(name) = self.columns.floor.and_then(|column| row.field(column)) {
            let own = self.floor.get_or_insert_with(|| name.to_owned());
            return match own == name {
                false if !self.is_floor_chosen => Err(format!(
                    "people are on `{own:.40}` and on `{name:.40}`; choose one with `--floor`"
                )),
                is_own => Ok(is_own),
            };
        }
        if self.is_floor_chosen {
            return Err("there is no column `floor`".to_owned());
        }
        let is_juelich = self.columns.order() == Columns::JUELICH.order()
            && self.columns.time.is_none()
            && row.width == 5;
        if let Some(z) = row
            .field(4)
            .filter(|&z| is_juelich && (z != "0" || self.heights.is_none()))
            .and_then(|z| z.parse::<f64>().ok())
        {
            let z = z * self.metres_per_unit;
            let [low, high] = self
                .heights
                .map_or([z; 2], |[low, high]| [low.min(z), high.max(z)]);
            self.heights = Some([low, high]);
        }
        Ok(true)
    }

    fn add_row(&mut self, row: &Row) -> Result<(), String> {
        let width = row.width;
        let expected = *self.width.get_or_insert(width);
        if width != expected {
            return Err(format!(
                "the first row has {expected} fields, but this one has {width}"
            ));
        }
        if !self.is_on_floor(row)? {
            return Ok(());
        }
        let field = |column, name| row.needed(column, name);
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
            self.numbers.number(field(x, "x")?, "x")?,
            self.numbers.number(field(y, "y")?, "y")?,
        ];
        let (id, frame) = (
            self.numbers.whole_number(id, "id")?,
            self.numbers.whole_number(frame, "frame")?,
        );
        self.rows
            .push(
                id,
                frame,
                position.map(|length| length * self.metres_per_unit),
            )
            .map_err(|error| error.to_string())?;
        if let Some((time, seconds)) = time {
            let moment = (
                frame,
                self.numbers.number(field(time, "time")?, "time")? * seconds,
            );
            self.clock
                .get_or_insert(Clock {
                    first: moment,
                    last: moment,
                })
                .observe(moment);
        }
        Ok(())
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
