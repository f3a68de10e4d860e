//! Splitting .fll text into sections of `key: value` lines.

use super::fault;
use crate::names::find;
use crate::{MAX_RULES, MAX_VARIABLES, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Engine,
    Input,
    Output,
    Rules,
}

/// Each section's heading and keys.
const GRAMMAR: [(&str, Kind, &str); 4] = [
    ("Engine", Kind::Engine, "description"),
    (
        "InputVariable",
        Kind::Input,
        "description enabled range lock-range term",
    ),
    (
        "OutputVariable",
        Kind::Output,
        "description enabled range lock-range aggregation defuzzifier default lock-previous term",
    ),
    (
        "RuleBlock",
        Kind::Rules,
        "description enabled conjunction disjunction implication activation rule",
    ),
];

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) line: usize,
    key: &'static str,
    pub(super) value: &'a str,
}

pub(super) struct Section<'a> {
    pub(super) kind: Kind,
    pub(super) line: usize,
    pub(super) name: &'a str,
    keys: &'static str,
    entries: Vec<Entry<'a>>,
}

pub(super) fn split(text: &str) -> Result<Vec<Section<'_>>> {
    let mut sections: Vec<Section> = Vec::new();
    for (text, line) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        if text.trim_end().contains('\r') {
            return Err(fault(
                line,
                "lines end in a lone carriage return: save the file with LF or CRLF",
            ));
        }
        let text = text.split('#').next().unwrap_or_default().trim();
        if text.is_empty() {
            continue;
        }
        let Some((key, value)) = text
            .split_once(':')
            .map(|(key, value)| (key.trim(), value.trim()))
        else {
            let start: String = text.chars().take(60).collect();
            return Err(fault(
                line,
                format!("expected `key: value`, found `{start}`; a comment starts with #"),
            ));
        };
        if let Some(&(_, kind, keys)) = GRAMMAR
            .iter()
            .find(|(heading, ..)| heading.eq_ignore_ascii_case(key))
        {
            if sections.len() > MAX_VARIABLES + MAX_VARIABLES {
                return Err(fault(
                    line,
                    format!("too many variables and rule blocks: at most {MAX_VARIABLES} of each"),
                ));
            }
            sections.push(Section {
                kind,
                line,
                name: value,
                keys,
                entries: Vec::new(),
            });
        } else if let Some(section) = sections.last_mut() {
            section.push(line, key, value)?;
        } else {
            return Err(fault(
                line,
                format!("expected `Engine:`, found `{key}:`; a comment starts with #"),
            ));
        }
    }
    Ok(sections)
}

impl<'a> Section<'a> {
    fn push(&mut self, line: usize, key: &str, value: &'a str) -> Result<()> {
        let index = find("key", key, self.keys.split(' ')).map_err(|error| fault(line, error))?;
        let key = self.keys.split(' ').nth(index).unwrap_or_default();
        if !matches!(key, "term" | "rule")
            && let Some(first) = self.get(key)
        {
            return Err(fault(
                line,
                format!("`{key}` is already set on line {}", first.line),
            ));
        }
        if self.entries.len() > MAX_RULES + self.keys.split(' ').count() {
            return Err(fault(
                line,
                format!("too many terms or rules: at most {MAX_RULES}"),
            ));
        }
        self.entries.push(Entry { line, key, value });
        Ok(())
    }

    pub(super) fn all(&self, key: &'static str) -> impl Iterator<Item = Entry<'a>> {
        self.entries
            .iter()
            .copied()
            .filter(move |entry| entry.key == key)
    }

    pub(super) fn get(&self, key: &'static str) -> Option<Entry<'a>> {
        self.all(key).next()
    }

    /// If `key` is given, its first word must be one of `supported`. Returns which.
    pub(super) fn choice(&self, key: &'static str, supported: &[&str]) -> Result<Option<usize>> {
        let Some(Entry { line, value, .. }) = self.get(key) else {
            return Ok(None);
        };
        let word = value.split_whitespace().next().unwrap_or_default();
        match supported
            .iter()
            .position(|known| known.eq_ignore_ascii_case(word))
        {
            None => Err(fault(
                line,
                format!(
                    "`{key}: {value}` is not supported; use `{}`",
                    supported.join("` or `")
                ),
            )),
            index => Ok(index),
        }
    }

    /// `key` must be given as `supported`.
    pub(super) fn require(&self, key: &'static str, supported: &str) -> Result<()> {
        match self.choice(key, &[supported])? {
            Some(_) => Ok(()),
            None => Err(fault(
                self.line,
                format!("`{}` needs the line `{key}: {supported}`", self.name),
            )),
        }
    }
}
