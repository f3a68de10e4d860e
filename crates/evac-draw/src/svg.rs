//! What charts and floor pictures share: text and round numbers.

/// The text as XML, without the characters that XML forbids.
pub(crate) fn escape(text: &str) -> String {
    let forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A generous guess at the text's width in a sans-serif font, as no font is at hand.
pub(crate) fn text_width(text: &str, font_size: f64) -> f64 {
    let ems = text.chars().map(|letter| match letter {
        ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' | '.' | ',' | '(' | ')' | '/' => 0.38,
        'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 1.0,
        'A'..='Z' => 0.72,
        _ => 0.62,
    });
    ems.sum::<f64>() * font_size
}

/// The text, cut short with an ellipsis if it is wider than `width`.
pub(crate) fn shortened(text: &str, font_size: f64, width: f64) -> String {
    if text_width(text, font_size) <= width {
        return text.to_owned();
    }
    let mut used = font_size;
    let fitting = text.chars().take_while(|letter| {
        used += text_width(letter.encode_utf8(&mut [0; 4]), font_size);
        used <= width
    });
    fitting.chain(['…']).collect()
}

/// Flows items of these widths into rows, and gives each one's offset and row.
pub(crate) fn flow_into_rows(
    widths: impl Iterator<Item = f64>,
    row_width: f64,
) -> Vec<(f64, usize)> {
    let (mut offset, mut row) = (0.0, 0);
    let place = |width: f64| {
        if offset > 0.0 && offset + width > row_width {
            (offset, row) = (0.0, row + 1);
        }
        offset += width;
        (offset - width, row)
    };
    widths.map(place).collect()
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
pub(crate) fn round_number_below(limit: f64) -> f64 {
    let power = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|round| *round <= limit)
        .unwrap_or(power)
}

/// A number as a label among others that are `step` apart.
pub(crate) fn number_label(value: f64, step: f64) -> String {
    if value.abs() < step * 1e-6 {
        return "0".to_owned();
    }
    let label = if (1e-4..1e6).contains(&step) {
        format!(
            "{value:.*}",
            (-step.log10() - 1e-9).ceil().max(0.0) as usize
        )
    } else {
        let decimals = (value.abs().log10() + 1e-9).floor() - (step.log10() + 1e-9).floor();
        format!("{value:.*e}", decimals.clamp(0.0, 15.0) as usize)
    };
    label.replace('-', "−")
}

/// The text broken into lines of at most `width` pixels.
pub(crate) fn wrapped(text: &str, font_size: f64, width: f64) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace() {
        // A word that fills more than a line, as Chinese text does, breaks anywhere.
        let fits = text_width(word, font_size) <= width;
        let spaced = format!(" {word}");
        for piece in spaced.split_inclusive(|_| !fits) {
            match lines.last_mut() {
                Some(line) if line.is_empty() => *line += piece.trim_start(),
                Some(line)
                    if text_width(line, font_size) + text_width(piece, font_size) <= width =>
                {
                    *line += piece
                }
                _ => lines.push(piece.trim_start().to_owned()),
            }
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}
