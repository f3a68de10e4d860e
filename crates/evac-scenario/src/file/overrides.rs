use std::fmt;
use std::str::FromStr;

use toml::{Table, Value};

use super::values::{SYMBOLS, from_value, parse, spell_out, to_table};
use crate::Error;
use crate::spec::ScenarioSpec;

/// The top-level keys that hold lists.
const LISTS: [&str; 7] = [
    "floors", "stairs", "exits", "doors", "groups", "lines", "zones",
];

/// A value that replaces one in the scenario file, as `--set KEY=VALUE` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    key: String,
    value: Value,
}

impl Override {
    /// `key` is a dotted path in which a list's entry goes by its index or name, such as
    /// `groups.0.count` or `exits.east.closed`. `value` is TOML, or else a string.
    pub fn new(key: impl Into<String>, value: impl ToString) -> Self {
        let text = value.to_string();
        let value = text
            .trim()
            .parse()
            .unwrap_or_else(|_| Value::String(text.trim().to_owned()));
        Self {
            key: key.into().trim().to_owned(),
            value,
        }
    }

    /// One override for each value in a TOML text, such as the law that a calibration wrote.
    pub fn from_toml(text: &str, origin: &str) -> Result<Vec<Self>, Error> {
        let table = parse(text, origin)?;
        let entries = table.into_iter().flat_map(|(key, value)| match value {
            Value::Table(inner) => inner
                .into_iter()
                .map(|(name, value)| Self {
                    key: format!("{key}.{name}"),
                    value,
                })
                .collect(),
            value => vec![Self { key, value }],
        });
        Ok(entries.collect())
    }

    /// The dotted path.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub(super) fn value(&self) -> &Value {
        &self.value
    }

    /// The path, with a symbol such as `model.tau` by its name.
    pub(super) fn spelt_out(&self) -> String {
        let name = SYMBOLS
            .iter()
            .find(|(symbol, _)| self.key.strip_prefix("model.") == Some(symbol));
        name.map_or_else(|| self.key.clone(), |(_, name)| format!("model.{name}"))
    }

    fn apply(&self, root: &mut Value) -> Result<(), Error> {
        let origin = format!("--set {self}");
        let mut node = root;
        for (depth, part) in self.spelt_out().split('.').enumerate() {
            node = match node {
                Value::Table(table) => {
                    let is_list = depth == 0 && LISTS.contains(&part);
                    table.entry(part).or_insert_with(|| {
                        if is_list {
                            Value::Array(Vec::new())
                        } else {
                            Table::new().into()
                        }
                    })
                }
                Value::Array(list) => entry_of(list, part, &origin)?,
                other => {
                    return Err(Error::invalid(
                        origin,
                        format!("`{part}` cannot be set inside the value {other}"),
                    ));
                }
            };
        }
        *node = self.value.clone();
        if self.key == "model" {
            spell_out(node)
        } else {
            Ok(())
        }
    }
}

impl ScenarioSpec {
    /// This description with the overrides applied in order.
    pub fn with_overrides(&self, overrides: &[Override]) -> Result<Self, Error> {
        apply_all(to_table(self)?, overrides)
    }

    /// As a scenario file.
    pub fn to_toml(&self) -> Result<String, Error> {
        let mut table = to_table(self)?;
        table.retain(|_, value| {
            value.as_array().is_none_or(|list| !list.is_empty())
                && value.as_table().is_none_or(|table| !table.is_empty())
        });
        Ok(table.to_string())
    }
}

pub(super) fn apply_all(table: Table, overrides: &[Override]) -> Result<ScenarioSpec, Error> {
    let mut root = Value::Table(table);
    overrides
        .iter()
        .try_for_each(|change| change.apply(&mut root))?;
    from_value(root)
}

fn entry_of<'a>(
    list: &'a mut Vec<Value>,
    part: &str,
    origin: &str,
) -> Result<&'a mut Value, Error> {
    let name_of = |entry: &Value| entry.get("name").and_then(Value::as_str).map(str::to_owned);
    let index = match (
        part.parse::<usize>(),
        list.iter()
            .position(|entry| name_of(entry).as_deref() == Some(part)),
    ) {
        (Ok(index), _) if index < list.len() => index,
        (_, Some(index)) => index,
        (Ok(index), None) if index > list.len() => {
            return Err(Error::invalid(
                origin,
                format!(
                    "there is no entry {index}: the list has {}, counted from 0",
                    list.len()
                ),
            ));
        }
        (Err(_), None)
            if list
                .iter()
                .any(|entry| entry.as_table().is_none_or(defines_itself)) =>
        {
            let names: Vec<String> = list.iter().filter_map(name_of).collect();
            return Err(Error::unknown(
                origin,
                "name",
                part,
                names.iter().map(String::as_str),
            ));
        }
        // A new entry, or one that amends an exit of the drawing.
        (parsed, None) => {
            list.push(
                Table::from_iter(parsed.is_err().then(|| ("name".to_owned(), part.into()))).into(),
            );
            list.len() - 1
        }
    };
    Ok(&mut list[index])
}

fn defines_itself(entry: &Table) -> bool {
    [
        "area",
        "line",
        "count",
        "positions",
        "people",
        "recording",
        "elevation",
        "doors",
    ]
    .iter()
    .any(|key| entry.contains_key(*key))
}

impl FromStr for Override {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (key, value) = text
            .split_once('=')
            .ok_or_else(|| Error::invalid(text, "expected KEY=VALUE, such as groups.0.count=50"))?;
        Ok(Self::new(key, value))
    }
}

impl fmt::Display for Override {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.key, self.value)
    }
}
