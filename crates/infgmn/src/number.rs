//! Numbers as people read them.

/// `value` to three significant digits, with thousands separated: 2,000 or 0.0125 or 1.5e12.
pub(crate) fn rounded(value: f64) -> String {
    let short: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    if short == 0.0 {
        return "0".into();
    }
    if !(1e-4..1e9).contains(&short.abs()) {
        return format!("{short:e}");
    }
    let mut text = short.abs().to_string();
    if short.abs() >= 1000.0 {
        for at in (1..text.len() - 2).rev().step_by(3) {
            text.insert(at, ',');
        }
    }
    if short < 0.0 {
        format!("-{text}")
    } else {
        text
    }
}

#[test]
fn numbers_are_rounded_and_grouped() {
    let cases = [
        (1999.6, "2,000"),
        (-1_234_567.0, "-1,230,000"),
        (0.012_549, "0.0125"),
        (-0.0, "0"),
        (1.5e12, "1.5e12"),
    ];
    for (value, text) in cases {
        assert_eq!(rounded(value), text);
    }
}
