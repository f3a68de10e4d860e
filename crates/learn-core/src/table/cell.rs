//! What a single cell means.

use std::borrow::Cow;

const MISSING: [&str; 9] = ["", "?", "-", "na", "n/a", "#n/a", "nan", "null", "<na>"];
/// Thousands separators that are nobody's decimal mark.
const GROUPERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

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

/// Whether the cell is a number, or one dressed up as in `$5`, `12 kg` or `2024-01-31`.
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
        let mut cell = self.ungrouped(cell).map_or(Cow::Borrowed(cell), Cow::Owned);
        if self == Self::Comma && cell.contains('.') {
            return None;
        }
        if self == Self::Comma {
            cell = cell.replace(',', ".").into();
        }
        if cell.starts_with('−') {
            cell = cell.replace('−', "-").into();
        }
        cell.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The cell without its thousands separators, if it has some that can be nothing else.
    fn ungrouped(self, cell: &str) -> Option<String> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (whole, decimals) = cell.split_at(cell.find(mark).unwrap_or(cell.len()));
        let digits = whole.trim_start_matches(['-', '+', '−']);
        let separator = digits.chars().find(|letter| !letter.is_ascii_digit())?;
        let (first, rest) = digits.split_once(separator)?;
        let is_group =
            |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        // `1,234` could be a fraction, and `192.168.100.200` an address.
        let is_clear = GROUPERS.contains(&separator)
            || separator == other && (!decimals.is_empty() || other == ',' && rest.len() > 3);
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        (is_clear && leads && rest.split(separator).all(is_group))
            .then(|| whole.replace(separator, "") + decimals)
    }
}
