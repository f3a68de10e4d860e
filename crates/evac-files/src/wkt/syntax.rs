//! Guards the `wkt` crate's parser and explains its refusals.

use std::str::FromStr;

use wkt::Wkt;

use crate::error::check_limit;
use crate::{Error, Result, limits};

/// Parses one of the [`statements`].
pub(super) fn parse(statement: &str) -> Result<Wkt> {
    // Extended WKT starts with `SRID=25832;`, which changes no length.
    let statement = match statement.split_once(';') {
        Some((head, rest)) if head.to_ascii_uppercase().starts_with("SRID=") => rest,
        _ => statement,
    };
    Wkt::from_str(statement)
        .or_else(|cause| with_dimension_tags(statement).parse().map_err(|_| cause))
        .map_err(|cause| syntax_error(statement, &cause.to_string()))
}

/// Splits the text into its top-level shapes and applies the limits. The parser alone would
/// ignore all but the first shape.
pub(super) fn statements(text: &str) -> Result<Vec<&str>> {
    let corners = text.bytes().filter(|byte| *byte == b',').count();
    check_limit(corners, limits::CORNERS, "corners")?;
    let (mut depth, mut start, mut found) = (0_usize, 0, Vec::new());
    for (offset, byte) in text.bytes().enumerate() {
        if byte == b'(' {
            depth += 1;
            // A multipolygon has three levels of brackets of its own.
            check_limit(
                depth.saturating_sub(3),
                limits::NESTING,
                "levels of nested collections",
            )?;
        } else if byte == b')' {
            depth = depth
                .checked_sub(1)
                .ok_or_else(|| syntax_error(&text[start..], "a `)` too many"))?;
            if depth == 0 {
                found.push(text[start..=offset].trim());
                start = offset + 1;
            }
        }
    }
    let rest = text[start..].trim();
    if depth > 0 {
        return Err(syntax_error(rest, "a `)` is missing"));
    }
    if let Some(hidden) = found.iter().find(|statement| follows_empty(statement)) {
        return Err(syntax_error(hidden, "remove the EMPTY shape"));
    }
    found.extend((!rest.is_empty()).then_some(rest));
    if found.is_empty() {
        return Err(Error::malformed("WKT", "there is no text"));
    }
    Ok(found)
}

/// Whether the statement starts with an empty shape, at which the parser would stop.
fn follows_empty(statement: &str) -> bool {
    statement
        .split('(')
        .next()
        .is_some_and(|head| head.to_ascii_uppercase().contains("EMPTY"))
}

/// Older tools write three numbers a point without the `Z` that the parser insists on.
fn with_dimension_tags(statement: &str) -> String {
    let tag = |text: String, kind| text.replace(kind, &format!("{kind} Z"));
    ["POLYGON", "LINESTRING"]
        .into_iter()
        .fold(statement.to_ascii_uppercase(), tag)
}

/// The parser gives no position, so this names the first point that looks wrong, or the start.
fn syntax_error(statement: &str, cause: &str) -> Error {
    let is_point = |text: &str| {
        let numbers = text
            .split_whitespace()
            .map(|word| word.parse().is_ok_and(f64::is_finite));
        numbers.clone().all(|finite| finite) && (2..=4).contains(&numbers.count())
    };
    let lists = statement
        .split('(')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(')')?.0));
    let bad_point = lists
        .flat_map(|list| list.split(','))
        .find(|point| !is_point(point));
    let excerpt = |text: &str| text.trim().chars().take(50).collect::<String>();
    Error::malformed(
        "WKT",
        match bad_point {
            Some(point) => format!(
                "`{}` is not a point; write `x y`, with decimal points and a comma between points",
                excerpt(point)
            ),
            None => format!(
                "{cause} in `{}`; an area is written POLYGON ((0 0, 4 0, 4 3, 0 0))",
                excerpt(statement)
            ),
        },
    )
}
