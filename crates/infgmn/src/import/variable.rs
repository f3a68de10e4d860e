//! Reading a variable's section.

use std::collections::{HashMap, HashSet};

use super::sections::{Entry, Kind, Section};
use super::{fault, number};
use crate::export::identifier::identifier;
use crate::names::{find, unused};
use crate::{Result, Set, Variable};

/// An output term must lie within its range by this many widths, or other engines would cut it.
const WHOLE_WIDTHS: f64 = 4.0;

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
            Set { centre, width, .. },
            Term {
                line,
                identifier,
                height,
            },
        ) = (&self.variable.sets[term], &self.terms[term]);
        let [low, high] = [centre - WHOLE_WIDTHS * width, centre + WHOLE_WIDTHS * width];
        if self.variable.covers(low) && self.variable.covers(high) {
            return Ok(width.ln() + height.ln());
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
    let same = [Some(section.name), unnumbered]
        .into_iter()
        .flatten()
        .any(|written| written.eq_ignore_ascii_case(&identifier(name)));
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

fn term(Entry { line, value, .. }: Entry<'_>) -> Result<(Term<'_>, Set)> {
    let malformed = || {
        fault(
            line,
            "expected `term: NAME Gaussian CENTRE WIDTH`, with a name of one word",
        )
    };
    let words: Vec<&str> = value.split_whitespace().take(6).collect();
    let [identifier, shape, numbers @ ..] = &words[..] else {
        return Err(malformed());
    };
    if !shape.eq_ignore_ascii_case("Gaussian") {
        return Err(fault(
            line,
            format!(
                "the term shape `{shape}` is not supported; use `term: NAME Gaussian CENTRE WIDTH`"
            ),
        ));
    }
    let numbers: Vec<f64> = numbers
        .iter()
        .map(|text| number(line, text))
        .collect::<Result<_>>()?;
    let (centre, width, height) = match numbers[..] {
        [centre, width] => (centre, width, 1.0),
        [centre, width, height] if 0.0 < height && height <= 1.0 => (centre, width, height),
        _ => return Err(malformed()),
    };
    let set = Set::new(identifier.replace('_', " ").trim(), centre, width);
    if !set.is_valid() {
        return Err(fault(
            line,
            format!("`{identifier}` needs a width above 0, and numbers of at most 1e100"),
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
