//! Reading a variable's section.

use std::collections::{HashMap, HashSet};

use super::sections::{Entry, Kind, Section};
use super::{fault, number};
use crate::export::identifier::{RESERVED_MARK, identifier};
use crate::names::{find, unused};
use crate::{Result, Set, Shape, Variable};

/// An output term must lie within its range by this many widths, or other engines would cut it.
const WHOLE_WIDTHS: f64 = 4.0;

const SHAPES: [(&str, &str); 4] = [
    ("Gaussian", "CENTRE WIDTH"),
    ("Triangle", "LEFT PEAK RIGHT"),
    ("Trapezoid", "LEFT FROM TO RIGHT"),
    ("Ramp", "FOOT FULL"),
];

/// A variable, with what its file calls it and its terms.
pub(super) struct Declared<'a> {
    pub(super) line: usize,
    pub(super) identifier: &'a str,
    pub(super) variable: Variable,
    pub(super) terms: Vec<Term<'a>>,
    by_identifier: HashMap<&'a str, usize>,
}

pub(super) struct Term<'a> {
    line: usize,
    identifier: &'a str,
    pub(super) height: f64,
}

impl<'a> Declared<'a> {
    pub(super) fn read(section: &Section<'a>) -> Result<Self> {
        if section.name.split_whitespace().count() != 1 {
            return Err(fault(section.line, "a variable's name must be one word"));
        }
        section.choice("enabled", &["true"])?;
        if section.kind == Kind::Input {
            section.choice("lock-range", &["false"])?;
        } else {
            section.require("aggregation", "UnboundedSum")?;
            section.require("defuzzifier", "Centroid")?;
        }
        let (name, unit) = name_and_unit(section);
        let variable = Variable::new(name, range(section)?, []).unit(unit);
        let mut declared = Self {
            line: section.line,
            identifier: section.name,
            variable,
            terms: Vec::new(),
            by_identifier: HashMap::new(),
        };
        let mut words = HashSet::new();
        for entry in section.all("term") {
            let (term, mut set) = term(entry)?;
            if section.kind == Kind::Output {
                set = closed(set, declared.variable.range);
            }
            if declared
                .by_identifier
                .insert(term.identifier, declared.terms.len())
                .is_some()
            {
                return Err(fault(
                    entry.line,
                    format!(
                        "`{}` has two terms called `{}`",
                        section.name, term.identifier
                    ),
                ));
            }
            set.word = unused(&set.word, " ", |word| words.contains(word));
            words.insert(set.word.clone());
            declared.terms.push(term);
            declared.variable.sets.push(set);
        }
        declared
            .variable
            .check()
            .map_err(|error| fault(section.line, error))?;
        Ok(declared)
    }

    pub(super) fn term(&self, line: usize, identifier: &str) -> Result<usize> {
        let known = self.terms.iter().map(|term| term.identifier);
        let found = self
            .by_identifier
            .get(identifier)
            .map_or_else(|| find("term", identifier, known), |&index| Ok(index));
        found.map_err(|error| fault(line, format!("in `{}`, {error}", self.identifier)))
    }

    /// The log of the area of an output term, up to a constant.
    pub(super) fn log_area(&self, term: usize) -> Result<f64> {
        let (
            set,
            Term {
                line,
                identifier,
                height,
            },
        ) = (&self.variable.sets[term], &self.terms[term]);
        let reach = WHOLE_WIDTHS * set.width;
        let [low, high] = set.corners().map_or(
            [set.centre - reach, set.centre + reach],
            |[left, .., right]| [left, right],
        );
        // Corners are kept as lengths, so one on the end of the range may round past it.
        let slack = 1e-12 * (high - low);
        if self.variable.covers(low + slack) && self.variable.covers(high - slack) {
            return Ok(set.area().ln() + height.ln());
        }
        Err(fault(
            *line,
            format!(
                "the range of `{}` cuts off `{identifier}`: widen it to include {low:?} and {high:?}",
                self.identifier
            ),
        ))
    }
}

/// An export describes a variable as `name [unit]`. The name holds unless the variable was renamed.
fn name_and_unit<'a>(section: &Section<'a>) -> (&'a str, &'a str) {
    let description = section
        .get("description")
        .and_then(|entry| entry.value.strip_suffix(']')?.rsplit_once('['));
    let Some((name, unit)) = description.map(|(name, unit)| (name.trim(), unit)) else {
        return (section.name, "");
    };
    let unnumbered = section
        .name
        .rsplit_once('_')
        .filter(|(_, count)| count.parse::<usize>().is_ok())
        .map(|(stem, _)| stem);
    // Release 0.1.0 marked a reserved word with a bare underscore, and reserved fewer.
    let bare = |name: &str| {
        name.trim_end_matches(RESERVED_MARK)
            .trim_end_matches('_')
            .to_ascii_lowercase()
    };
    let same = [Some(section.name), unnumbered]
        .into_iter()
        .flatten()
        .any(|written| bare(written) == bare(&identifier(name)));
    (if same { name } else { section.name }, unit)
}

fn range(section: &Section) -> Result<[f64; 2]> {
    let Some(Entry { line, value, .. }) = section.get("range") else {
        return Err(fault(
            section.line,
            format!("`{}` needs the line `range: LOW HIGH`", section.name),
        ));
    };
    let numbers: Vec<f64> = value
        .split_whitespace()
        .map(|text| number(line, text))
        .collect::<Result<_>>()?;
    match numbers[..] {
        [low, high] if low <= high => Ok([low, high]),
        _ => Err(fault(
            line,
            "expected `range: LOW HIGH`, with the lower number first",
        )),
    }
}

/// A ramp on an output has the area that the range leaves it.
fn closed(set: Set, [low, high]: [f64; 2]) -> Set {
    match (set.shape, set.corners()) {
        (Shape::RampUp, Some([foot, full, ..])) => {
            Set::trapezoid(set.word, [foot, full, high.max(full), high.max(full)])
        }
        (Shape::RampDown, Some([.., full, foot])) => {
            Set::trapezoid(set.word, [low.min(full), low.min(full), full, foot])
        }
        _ => set,
    }
}

fn term(Entry { line, value, .. }: Entry<'_>) -> Result<(Term<'_>, Set)> {
    let words: Vec<&str> = value.split_whitespace().take(8).collect();
    let [identifier, shape, numbers @ ..] = &words[..] else {
        return Err(fault(
            line,
            "expected `term: NAME SHAPE NUMBERS`, with a name of one word",
        ));
    };
    let Some((shape, usage)) = SHAPES
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(shape))
    else {
        let known = SHAPES.map(|(known, _)| known).join(", ");
        return Err(fault(
            line,
            format!(
                "the term shape `{shape}` is not supported; use a name of one word and one of {known}"
            ),
        ));
    };
    let numbers: Vec<f64> = numbers
        .iter()
        .map(|text| number(line, text))
        .collect::<Result<_>>()?;
    let malformed = || fault(line, format!("expected `term: NAME {shape} {usage}`"));
    let (numbers, height) = match numbers.split_at_checked(usage.split(' ').count()) {
        Some((numbers, [])) => (numbers, 1.0),
        Some((numbers, &[height])) if 0.0 < height && height <= 1.0 => (numbers, height),
        _ => return Err(malformed()),
    };
    let word = identifier
        .trim_end_matches(RESERVED_MARK)
        .replace('_', " ")
        .trim()
        .to_owned();
    let set = match *numbers {
        [foot, full] if shape == "Ramp" => Set::ramp(word, foot, full),
        [centre, width] => Set::new(word, centre, width),
        [left, peak, right] => Set::triangle(word, [left, peak, right]),
        [left, from, to, right] => Set::trapezoid(word, [left, from, to, right]),
        _ => return Err(malformed()),
    };
    if !set.is_valid() {
        return Err(fault(
            line,
            format!(
                "`{identifier}` needs a width above 0, corners in rising order, and numbers of at most 1e100"
            ),
        ));
    }
    Ok((
        Term {
            line,
            identifier,
            height,
        },
        set,
    ))
}
