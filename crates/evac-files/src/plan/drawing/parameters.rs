//! Reads texts such as `number=20` into the groups that they stand in.

use geo::{Area, Intersects};

use super::flatten::Label;
use super::notes::Notes;
use crate::plan::contents::DrawnGroup;
use crate::{Error, Result};

pub(super) fn apply(label: &Label, groups: &mut [DrawnGroup], notes: &mut Notes) -> Result<()> {
    let text = plain_text(&label.text);
    let around = groups
        .iter_mut()
        .filter(|group| group.area.intersects(&label.place));
    let Some(group) =
        around.min_by(|a, b| a.area.unsigned_area().total_cmp(&b.area.unsigned_area()))
    else {
        let text = text.replace('\n', " ");
        if text.contains('=') {
            return Err(Error::BadParameter {
                text: text.chars().take(60).collect(),
                place: label.place,
                cause: "it starts in no distribution; move its insertion point into one",
            });
        }
        notes.skipped(
            label.layer,
            Some(label.place),
            format_args!("the text `{text:.60}`, which starts in no distribution,"),
        );
        return Ok(());
    };
    for setting in settings(&text) {
        let refuse = |cause| Error::BadParameter {
            text: setting.chars().take(60).collect(),
            place: label.place,
            cause,
        };
        let (key, value) = setting.split_once(['=', ':']).unwrap_or_default();
        let value = value.trim();
        let measure = |unit: &str, most: f64| {
            let number: f64 = value
                .trim_end_matches(unit)
                .trim()
                .replace(',', ".")
                .parse()
                .ok()?;
            (number > 0.0 && number <= most).then_some(number)
        };
        match key.trim().to_lowercase().as_str() {
            "number" | "count" => set(
                &mut group.count,
                value.parse().ok(),
                "it must be a whole number, without separators",
            ),
            "radius" => set(
                &mut group.radius,
                measure("m", 1.0),
                "a radius is in metres, above 0 and at most 1",
            ),
            "desired_speed" | "speed" | "v0" => set(
                &mut group.desired_speed,
                measure("m/s", 10.0),
                "a speed is in m/s, above 0 and at most 10",
            ),
            _ if setting.contains('=') => {
                Err("a drawing can set only number, radius and desired_speed; put any other key in the scenario")
            }
            _ => {
                notes.skipped(
                    label.layer,
                    Some(label.place),
                    format_args!(
                        "`{setting:.60}`, which sets none of number, radius and desired_speed,"
                    ),
                );
                Ok(())
            }
        }
        .map_err(refuse)?;
    }
    Ok(())
}

fn set<T: PartialEq>(
    slot: &mut Option<T>,
    value: Option<T>,
    rule: &'static str,
) -> Result<(), &'static str> {
    if value.is_none() {
        return Err(rule);
    }
    if slot.is_some() && *slot != value {
        return Err("this distribution already has another value for it");
    }
    *slot = value;
    Ok(())
}

/// The text's lines, split again before each further `key=` on a line.
fn settings(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for line in text.split(['\n', ';']) {
        let line = line.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        for (index, word) in line.split_whitespace().enumerate() {
            match found.last_mut() {
                Some(setting) if index > 0 && !word.contains('=') => setting.extend([" ", word]),
                _ => found.push(word.to_owned()),
            }
        }
    }
    found
        .iter()
        .map(|setting| setting.trim_end_matches(',').to_owned())
        .collect()
}

/// An `MTEXT` without its codes for fonts, colours and the like.
pub(super) fn plain_text(formatted: &str) -> String {
    let mut plain = String::new();
    let formatted = formatted.replace("^J", "\n");
    let mut letters = formatted.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '{' | '}' => {}
            '\\' => match letters.next() {
                Some('P' | 'N' | 'X') => plain.push('\n'),
                Some('~') => plain.push(' '),
                Some(escaped @ ('\\' | '{' | '}')) => plain.push(escaped),
                Some('A' | 'C' | 'c' | 'F' | 'f' | 'H' | 'Q' | 'T' | 'W' | 'p') => {
                    letters.find(|letter| *letter == ';');
                }
                _ => {}
            },
            _ => plain.push(letter),
        }
    }
    plain
}
