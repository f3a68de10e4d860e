//! A key and the values that it takes.

use std::str::FromStr;

use super::Error;

/// A scenario key with its values, parsed from `KEY=A,B,C`.
///
/// Each value is TOML, or else a string, as in an [`evac_scenario::Override`]. A comma inside
/// brackets or quotes belongs to its value: `floor.columns.0.centre=[13, 7],[13, 8]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

impl Axis {
    /// The dotted path.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// As they were typed; never empty.
    pub fn values(&self) -> &[String] {
        &self.values
    }
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let fault = |cause| Error::Axis {
            text: text.to_owned(),
            cause,
        };
        let (key, list) = text
            .split_once('=')
            .ok_or_else(|| fault("there is no `=`"))?;
        if key.trim().is_empty() {
            return Err(fault("the key is missing"));
        }
        let values = split(list).map_err(fault)?;
        if values.iter().any(|value| value.is_empty()) {
            return Err(fault("a value is empty"));
        }
        Ok(Self {
            key: key.trim().to_owned(),
            values: values.into_iter().map(String::from).collect(),
        })
    }
}

/// Splits at the commas outside brackets and quotes.
fn split(list: &str) -> Result<Vec<&str>, &'static str> {
    let (mut values, mut start) = (Vec::new(), 0);
    let (mut closers, mut quote) = (Vec::new(), None);
    let mut characters = list.char_indices();
    while let Some((index, character)) = characters.next() {
        match (quote, character) {
            (Some('"'), '\\') => _ = characters.next(),
            (Some(open), _) => quote = (open != character).then_some(open),
            // Inside a bare word, such as St John's, a quote is a letter.
            (None, '"' | '\'') if !list[..index].ends_with(char::is_alphanumeric) => {
                quote = Some(character)
            }
            (None, '[') => closers.push(']'),
            (None, '{') => closers.push('}'),
            (None, '(') => closers.push(')'),
            (None, ']' | '}' | ')') => {
                closers
                    .pop()
                    .filter(|&closer| closer == character)
                    .ok_or("the brackets do not match")?;
            }
            (None, ',') if closers.is_empty() => {
                values.push(list[start..index].trim());
                start = index + 1;
            }
            (None, _) => {}
        }
    }
    if quote.is_some() || !closers.is_empty() {
        return Err("a bracket or a quote is left open");
    }
    values.push(list[start..].trim());
    Ok(values)
}
