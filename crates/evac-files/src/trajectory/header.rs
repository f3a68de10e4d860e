//! What the lines above the first row of a trajectory table say.

use super::tracks::no_rows;
use crate::{Error, Result, Unit};

/// The position of each column, counted from 0.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub id: usize,
    pub frame: usize,
    pub x: usize,
    pub y: usize,
    pub time: Option<usize>,
    /// Whether these are the columns that we write, which are in metres by definition.
    pub are_ours: bool,
}

pub(super) struct Header {
    pub columns: Columns,
    pub unit: Option<Unit>,
    pub fps: Option<f64>,
    /// How many lines come before the first row.
    pub lines: u64,
}

impl Header {
    /// The header, and the text from the first row on.
    pub(super) fn split_off(text: &str) -> Result<(Self, &str)> {
        let columns = Columns {
            id: 0,
            frame: 1,
            x: 2,
            y: 3,
            time: None,
            are_ours: false,
        };
        let mut header = Self {
            columns,
            unit: None,
            fps: None,
            lines: 0,
        };
        let (mut offset, mut below_names) = (0, false);
        // A line of several names that are not the ones needed.
        let mut strange_names = None;
        for line in text
            .split_inclusive('\n')
            .flat_map(|line| line.split_inclusive('\r'))
        {
            let content = line.trim_matches(is_padding).to_lowercase();
            let is_comment = content.starts_with('#');
            if !content.is_empty() && !is_comment && (below_names || looks_like_row(&content)) {
                return match strange_names {
                    Some(line) => Err(Error::BadRow {
                        line,
                        cause: "the columns must include id, frame, x and y".into(),
                    }),
                    None => Ok((header, &text[offset..])),
                };
            }
            let is_crlf_half = line == "\n" && text[..offset].ends_with('\r');
            header.lines += u64::from(!is_crlf_half);
            offset += line.len();
            let names = column_names(&content);
            if let Some(columns) = columns_in(&names) {
                (header.columns, below_names, strange_names) = (columns, !is_comment, None);
            } else if !is_comment && ["x", "y"].iter().all(|axis| names.contains(axis)) {
                strange_names = Some(header.lines);
            }
            header.fps = header.fps.or_else(|| fps_in(&content));
            if let Some(unit) = unit_in(&content) {
                if let Some(earlier) = header.unit.filter(|earlier| *earlier != unit) {
                    let cause = format!("the unit is {unit} here, but {earlier} above");
                    return Err(Error::BadRow {
                        line: header.lines,
                        cause,
                    });
                }
                header.unit = Some(unit);
            }
        }
        Err(no_rows())
    }
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\u{feff}')
}

/// A title may hold a number or two, but a row is mostly numbers.
fn looks_like_row(line: &str) -> bool {
    let fields = line.split(is_padding).filter(|field| !field.is_empty());
    let numbers = fields
        .clone()
        .filter(|field| field.parse::<f64>().is_ok())
        .count();
    numbers >= 2 && 2 * numbers > fields.count()
}

/// The line's fields without their units, so that `x/m` and `X (m)` are both `x`.
fn column_names(line: &str) -> Vec<&str> {
    let line = line.trim_start_matches(['#', ' ', '\t']);
    let fields: Vec<&str> = match [';', ',', '\t']
        .into_iter()
        .find(|separator| line.contains(*separator))
    {
        Some(separator) => line.split(separator).collect(),
        None => line
            .split_whitespace()
            .filter(|word| !word.starts_with(['(', '[', '/']))
            .collect(),
    };
    fields
        .into_iter()
        .filter_map(|field| field.split(['/', '(', '[']).next())
        .map(|name| name.trim_matches(is_padding))
        .collect()
}

fn columns_in(names: &[&str]) -> Option<Columns> {
    let find = |spellings: &[&str]| {
        names
            .iter()
            .position(|name| spellings.contains(&name.replace([' ', '_', '-'], "").as_str()))
    };
    let time = find(&["time", "t"]);
    let columns = Columns {
        id: find(&["id", "persid", "pedid", "personid", "agentid"])?,
        frame: find(&["frame", "fr"])?,
        x: find(&["x", "posx"])?,
        y: find(&["y", "posy"])?,
        time,
        are_ours: time.and(find(&["vx"])).and(find(&["vy"])).is_some(),
    };
    // In a sentence such as "the columns are id frame x y", the words' positions mean nothing.
    let is_prose = names
        .first()
        .is_some_and(|first| first.ends_with(':') || ["the", "columns", "format"].contains(first));
    (!is_prose).then_some(columns)
}

/// Reads `framerate: 25`, `fps = 29,97` and `25 fps`.
fn fps_in(line: &str) -> Option<f64> {
    let in_number = |letter: char| letter.is_ascii_digit() || matches!(letter, '.' | ',' | '-');
    let number = |text: &str| text.trim_matches(',').replace(',', ".").parse().ok();
    [
        "framerate",
        "frame rate",
        "frame_rate",
        "fps",
        "frames per second",
    ]
    .into_iter()
    .find_map(|label| {
        let (before, after) = line.split_once(label)?;
        let after =
            after.trim_start_matches(|letter| is_padding(letter) || matches!(letter, ':' | '='));
        let leading = || {
            number(
                before
                    .trim_end()
                    .rsplit(|letter| !in_number(letter))
                    .next()?,
            )
        };
        let trailing = || number(after.split(|letter| !in_number(letter)).next()?);
        if label == "fps" {
            leading().or_else(trailing)
        } else {
            trailing().or_else(leading)
        }
    })
}

/// Reads `x/cm`, `x [cm]`, `unit: cm` and `coordinates (in metres)`.
fn unit_in(line: &str) -> Option<Unit> {
    let words: Vec<&str> = line
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let is_subject =
        |word: &&str| matches!(*word, "x" | "unit" | "units" | "coordinates" | "positions");
    let subject = words.iter().position(is_subject)?;
    // "4 x 5 m" is the size of a room, and "z in cm" says nothing about x.
    let is_filler = |word: &str| {
        matches!(
            word,
            "y" | "and" | "are" | "is" | "in" | "given" | "the" | "agents"
        )
    };
    let list_ends = subject
        + if words[subject..].starts_with(&["x", "y", "z"]) {
            3
        } else {
            1
        };
    let mut rest = words[list_ends..]
        .iter()
        .skip_while(|word| is_filler(word) || is_subject(word));
    rest.next()?.parse().ok()
}
