//! Lists of people as CSV: a row of names, and then a person a row.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::table::{Numbers, Row, for_each_row_apart_by};
use crate::{Error, Result, limits, text_file};

const COLUMNS: [&str; 10] = [
    "x",
    "y",
    "time",
    "vx",
    "vy",
    "desired_speed",
    "radius",
    "premovement",
    "floor",
    "exit",
];
/// By column, the unit that may follow its name.
const UNITS: [&str; 8] = ["m", "m", "s", "m/s", "m/s", "m/s", "m", "s"];
/// Columns that only the reader of the file needs, also in the plural. Any other might be a trait misspelt.
const LABELS: [&str; 6] = ["id", "name", "label", "note", "remark", "comment"];

/// One person of a list. What is not given comes from their group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedPerson {
    /// Where they appear, in m.
    pub x: f64,
    /// Likewise.
    pub y: f64,
    /// When they appear, in s; by default at the start.
    pub time: Option<f64>,
    /// Their velocity then, in m/s; by default 0.
    pub vx: Option<f64>,
    /// Likewise.
    pub vy: Option<f64>,
    /// In m/s.
    pub desired_speed: Option<f64>,
    /// In m.
    pub radius: Option<f64>,
    /// How long they wait after they appear, in s.
    pub premovement: Option<f64>,
    /// The name of their floor.
    pub floor: Option<String>,
    /// The name of the exit that they take.
    pub exit: Option<String>,
}

/// Reads a list as spreadsheets save it. The columns are the fields of [`ListedPerson`], in any order.
pub fn read(path: &Path) -> Result<Vec<ListedPerson>> {
    let text = text_file::read(path, limits::TRAJECTORY_BYTES);
    text.and_then(|text| from_text(&text))
        .map_err(|error| error.in_file(path))
}

/// As [`read`], from the text.
pub fn from_text(text: &str) -> Result<Vec<ListedPerson>> {
    let is_preamble =
        |line: &&str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("sep=");
    let above = Vec::from_iter(text.split_inclusive('\n').take_while(is_preamble));
    let body = &text[above.iter().map(|line| line.len()).sum()..];
    let (mut header, mut people, mut numbers) = (None, Vec::new(), Numbers::default());
    // Names may hold spaces and cells may be empty, so white space separates only if nothing else does.
    let names = body.lines().next().unwrap_or_default();
    let separator = (*b";,\t")
        .into_iter()
        .find(|&mark| names.contains(char::from(mark)));
    for_each_row_apart_by(separator, body, above.len() as u64, |row| {
        match &header {
            None => header = Some(Header::of(row)?),
            Some(header) => people.push(header.person(row, &mut numbers)?),
        }
        Ok(())
    })?;
    if people.is_empty() {
        return Err(Error::malformed(
            "list of people",
            "there are no rows below the names, such as `x,y`",
        ));
    }
    Ok(people)
}

struct Header {
    /// Where each of [`COLUMNS`] is.
    places: [Option<usize>; COLUMNS.len()],
    width: usize,
}

impl Header {
    fn of(row: &Row) -> Result<Self, String> {
        let mut places = [None; COLUMNS.len()];
        for place in 0..row.width {
            let written = row.field(place).unwrap_or_default();
            let lower = written.to_lowercase();
            let (name, unit) = lower.split_once(['(', '[']).unwrap_or((&lower, ""));
            let (name, unit) = (
                name.trim().replace([' ', '-'], "_"),
                unit.trim_matches([')', ']', ' ']),
            );
            match COLUMNS.iter().position(|column| *column == name) {
                Some(column) if !unit.is_empty() && UNITS.get(column) != Some(&unit) => {
                    return Err(format!(
                        "the column `{written:.40}` has the wrong unit; use metres and seconds"
                    ));
                }
                Some(column) if places[column].replace(place).is_some() => {
                    return Err(format!("there are two columns `{name}`"));
                }
                None if !name.is_empty() && !LABELS.contains(&name.trim_end_matches('s')) => {
                    return Err(format!(
                        "`{written:.40}` is no column's name; the first row names them, from {}",
                        [&COLUMNS[..], &LABELS].concat().join(", ")
                    ));
                }
                _ => {}
            }
        }
        match places {
            [Some(_), Some(_), ..] => Ok(Self {
                places,
                width: row.width,
            }),
            _ => Err("the columns `x` and `y` are needed".to_owned()),
        }
    }

    fn person(&self, row: &Row, numbers: &mut Numbers) -> Result<ListedPerson, String> {
        if row.width > self.width {
            return Err(format!(
                "there are {} cells under {} names; with decimal commas, put semicolons between the cells",
                row.width, self.width
            ));
        }
        if row
            .field(0)
            .is_some_and(|first| ["total", "sum"].contains(&first.to_lowercase().as_str()))
        {
            return Err("a row of totals is no person; delete it".to_owned());
        }
        let cell = |column: usize| {
            row.field(self.places[column]?)
                .filter(|cell| !cell.is_empty())
        };
        let mut number = |column: usize| {
            cell(column)
                .map(|cell| numbers.number(cell, COLUMNS[column]))
                .transpose()
        };
        Ok(ListedPerson {
            x: number(0)?.ok_or("x is missing")?,
            y: number(1)?.ok_or("y is missing")?,
            time: number(2)?,
            vx: number(3)?,
            vy: number(4)?,
            desired_speed: number(5)?,
            radius: number(6)?,
            premovement: number(7)?,
            floor: cell(8).map(str::to_owned),
            exit: cell(9).map(str::to_owned),
        })
    }
}
