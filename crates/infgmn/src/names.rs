//! Looking names up, and keeping them distinct.

use crate::{Error, Result};

/// `name`, with the first number from 2 after it if it is `taken`.
pub(crate) fn unused(name: &str, joint: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u64..).map(|number| format!("{name}{joint}{number}"));
    std::iter::once(name.to_owned())
        .chain(numbered)
        .find(|name| !taken(name))
        .unwrap_or_default()
}

/// The index of `name` among `known`: as spelt, or else in another letter case.
pub(crate) fn find<'a>(
    kind: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<usize> {
    let known: Vec<&str> = known.collect();
    let exact = known.iter().position(|known| *known == name);
    exact
        .or_else(|| {
            known
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
        })
        .ok_or_else(|| Error::Unknown {
            kind,
            name: name.into(),
            known: known.iter().take(30).map(|&name| name.into()).collect(),
        })
}
