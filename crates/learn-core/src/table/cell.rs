//! What a single cell means.

use std::borrow::Cow;

const MISSING: [&str; 9] = ["", "?", "-", "na", "n/a", "#n/a", "nan", "null", "<na>"];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether the cell is a number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point
        .number(cell)
        .or_else(|| DecimalMark::Comma.number(cell))
        .is_some()
}

/// Whether the cell is a number, or one dressed up as in `$5`, `12 kg`, `1 200` or `2024-01-31`.
pub(super) fn resembles_number(cell: &str) -> bool {
    let first = cell.chars().find(|letter| letter.is_alphanumeric());
    first.is_some_and(|letter| letter.is_ascii_digit()) || is_number(cell)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// A comma only if some cell proves it: `1,234` could also be a thousand and more.
    pub fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> Self {
        let proves_comma = |cell: &str| {
            cell.split_once(',').is_some_and(|(whole, decimals)| {
                let whole = whole.trim_start_matches(['-', '+', '−']);
                let grouped = decimals.len() == 3 && (1..=3).contains(&whole.len()) && whole != "0";
                !grouped && Self::Comma.number(cell).is_some()
            })
        };
        if cells.any(proves_comma) {
            Self::Comma
        } else {
            Self::Point
        }
    }

    pub fn number(self, cell: &str) -> Option<f64> {
        if self == Self::Comma && cell.contains('.') {
            return None;
        }
        let mut cell = Cow::Borrowed(cell);
        if self == Self::Comma {
            cell = cell.replace(',', ".").into();
        }
        if cell.starts_with('−') {
            cell = cell.replace('−', "-").into();
        }
        cell.parse().ok().filter(|number: &f64| number.is_finite())
    }
}
