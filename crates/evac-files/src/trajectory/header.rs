//! What the lines above the first row of a trajectory table say.

use super::columns::{Columns, names};
use super::tracks::no_rows;
use crate::{Error, Result, Unit};

#[derive(Default)]
pub(super) struct Header {
    pub columns: Option<Columns>,
    /// A line that seems to name the columns, but not the ones needed.
    pub unknown_columns: Option<u64>,
    pub unit: Option<Unit>,
    pub fps: Option<f64>,
    /// How many lines come before the first row.
    pub lines: u64,
}

impl Header {
    /// The header, and the text from the first row on.
    pub(super) fn split_off(text: &str) -> Result<(Self, &str)> {
        let mut header = Self::default();
        let (mut offset, mut below_names) = (0, false);
        let mut candidates: Vec<Candidate> = Vec::new();
        for line in text
            .split_inclusive('\n')
            .flat_map(|line| line.split_inclusive('\r'))
        {
            // A leading separator stands for a column without a name, such as a table's index.
            let content = line
                .trim_end_matches(is_padding)
                .trim_start()
                .to_lowercase();
            let is_comment = content.trim_start_matches(is_padding).starts_with('#');
            if !content.is_empty() && !is_comment && (below_names || looks_like_row(&content)) {
                let width = fields(&content).count();
                let unknown = candidates
                    .iter()
                    .rfind(|candidate| candidate.names_columns(width));
                header.unknown_columns = unknown.map(|candidate| candidate.line);
                return Ok((header, &text[offset..]));
            }
            let is_crlf_half = line == "\n" && text[..offset].ends_with('\r');
            header.lines += u64::from(!is_crlf_half);
            offset += line.len();
            let line = header.lines;
            let on_line = |cause| Error::BadRow { line, cause };
            let names = names(&content);
            let columns = Columns::named(&names).map_err(on_line)?;
            if columns.is_some() {
                (header.columns, below_names) = (columns, !is_comment);
                candidates.clear();
            } else if names.len() >= 3
                && (header.columns.is_none() || !is_comment)
                && !content.contains(": ")
            {
                let known_names = names.iter().filter(|name| name.is_known()).count();
                candidates.push(Candidate {
                    line,
                    is_comment,
                    names: names.len(),
                    known_names,
                });
            }
            header.fps = header.fps.or_else(|| fps_in(&content));
            if let Some(unit) = columns
                .and_then(|columns| columns.unit)
                .or_else(|| unit_in(&content))
            {
                if let Some(earlier) = header.unit.filter(|earlier| *earlier != unit) {
                    return Err(on_line(format!(
                        "the unit is {unit} here, but {earlier} above"
                    )));
                }
                header.unit = Some(unit);
            }
        }
        Err(no_rows())
    }
}

/// A line that is not the header we know, but may be one.
struct Candidate {
    line: u64,
    is_comment: bool,
    names: usize,
    known_names: usize,
}

impl Candidate {
    fn names_columns(&self, width: usize) -> bool {
        match (self.is_comment, self.names == width) {
            (true, fits) => fits && self.known_names > 0,
            (false, fits) => fits || self.known_names >= 2,
        }
    }
}

fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_padding).filter(|field| !field.is_empty())
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\u{feff}')
}

/// A title may hold a number or two, but a row is mostly numbers.
fn looks_like_row(line: &str) -> bool {
    let fields = fields(line);
    let numbers = fields
        .clone()
        .filter(|field| field.parse::<f64>().is_ok())
        .count();
    numbers >= 2 && 2 * numbers > fields.count()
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
