//! Between TOML and typed values.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

/// The symbols of the published equations, which `[model]` also takes.
pub(super) const SYMBOLS: [(&str, &str); 5] = [
    ("A", "strength"),
    ("B", "range"),
    ("k", "stiffness"),
    ("kappa", "friction"),
    ("tau", "relaxation_time"),
];

/// The text as a table, with the symbols spelt out. `origin` names it in an error.
pub(crate) fn parse(text: &str, origin: &str) -> Result<toml::Table, Error> {
    let syntax = |cause: toml::de::Error| Error::Syntax {
        origin: origin.to_owned(),
        cause: cause.to_string(),
    };
    let mut table: toml::Table = text.parse().map_err(syntax)?;
    if let Some(model) = table.get_mut("model") {
        spell_out(model)?;
    }
    Ok(table)
}

pub(super) fn spell_out(model: &mut toml::Value) -> Result<(), Error> {
    let Some(model) = model.as_table_mut() else {
        return Ok(());
    };
    for (symbol, name) in SYMBOLS {
        if model
            .remove(symbol)
            .is_some_and(|value| model.insert(name.to_owned(), value).is_some())
        {
            return Err(Error::invalid(
                format!("model.{symbol}"),
                format!("is another name for `{name}`; give only one"),
            ));
        }
    }
    Ok(())
}

pub(crate) fn to_table(value: &impl Serialize) -> Result<toml::Table, Error> {
    toml::Table::try_from(value).map_err(|cause| Error::invalid("the scenario", cause))
}

/// Reads a value, naming the key at fault and the nearest valid one.
pub(crate) fn from_value<T: DeserializeOwned>(value: toml::Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().to_string().replace('[', ".").replace(']', "");
        let key = Some(path.trim_matches('.'))
            .filter(|key| !key.is_empty())
            .unwrap_or("top level");
        let message = error.inner().message();
        let mut quoted = message.split('`').skip(1).step_by(2);
        match quoted.next() {
            Some(name) if message.starts_with("unknown field") => {
                Error::unknown(key, "key", name, quoted)
            }
            Some(name) if message.starts_with("unknown variant") => {
                Error::unknown(key, "value", name, quoted)
            }
            Some(name) if message.starts_with("missing field") => {
                Error::invalid(key, format!("the key `{name}` is missing"))
            }
            _ => Error::invalid(
                key,
                message
                    .replace("f64", "a number")
                    .replace("usize", "a whole number, 0 or more")
                    .replace("u64", "a whole number, 0 or more"),
            ),
        }
    })
}
