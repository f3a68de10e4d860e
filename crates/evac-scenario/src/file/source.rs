use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::{Override, ScenarioKeys};
use crate::Error;

/// The newest `version` of the scenario file.
const FORMAT_VERSION: u32 = 1;
const MAX_BYTES: u64 = 32 << 20;

/// A scenario's text with its overrides.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub text: String,
    pub path: Option<PathBuf>,
    pub overrides: Vec<Override>,
}

impl Source {
    pub fn read(path: &Path, overrides: &[Override]) -> Result<Self, Error> {
        let mut text = String::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_string(&mut text));
        if read.map_err(|cause| Error::Read {
            path: path.to_owned(),
            cause,
        })? as u64
            == MAX_BYTES
        {
            return Err(Error::invalid(
                path.display(),
                "a scenario file must be smaller than 32 MiB",
            ));
        }
        Ok(Self {
            text,
            path: Some(path.to_owned()),
            overrides: overrides.to_vec(),
        })
    }

    pub fn keys(&self) -> Result<ScenarioKeys, Error> {
        let table: toml::Table = self.text.parse().map_err(|cause| Error::Syntax {
            origin: self.name(),
            cause: Box::new(cause),
        })?;
        let mut root = toml::Value::Table(table);
        for change in &self.overrides {
            change.apply(&mut root)?;
        }
        // Before the other keys, which a newer version may have changed.
        if let Some(version) = root
            .get("version")
            .and_then(toml::Value::as_integer)
            .filter(|&version| version > FORMAT_VERSION.into())
        {
            return Err(Error::invalid(
                "version",
                format!(
                    "the file has format {version}, and this program reads up to {FORMAT_VERSION}; upgrade it"
                ),
            ));
        }
        let keys: ScenarioKeys = deserialize("", root)?;
        if keys.version == Some(0) {
            return Err(Error::invalid("version", "format versions count from 1"));
        }
        Ok(keys)
    }

    /// A path in the file, which is relative to the file's folder.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.path
            .as_deref()
            .and_then(Path::parent)
            .map_or_else(|| path.to_owned(), |folder| folder.join(path))
    }

    /// Adds the file and line, or the override, to an error about a key.
    pub fn locate(&self, mut error: Error) -> Error {
        if let Error::Invalid {
            origin: origin @ None,
            key,
            ..
        } = &mut error
        {
            let key = key.split(' ').next().unwrap_or_default();
            let change = self
                .overrides
                .iter()
                .rfind(|change| key.starts_with(change.key()));
            *origin = Some(match (change, self.line_of(key)) {
                (Some(change), _) => format!("--set {change}"),
                (None, Some(line)) => format!("{}, line {line}", self.name()),
                (None, None) => self.name(),
            });
        }
        error
    }

    fn name(&self) -> String {
        self.path.as_ref().map_or_else(
            || "the scenario".to_owned(),
            |path| path.display().to_string(),
        )
    }

    /// The line of the key, or of the nearest table around it.
    fn line_of(&self, key: &str) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut node, mut offset) = (&root, None);
        for part in key.split('.') {
            let Some(child) = node
                .get(part)
                .or_else(|| node.get(part.parse::<usize>().ok()?))
            else {
                break;
            };
            (node, offset) = (child.get_ref(), Some(child.span().start));
        }
        Some(self.text.get(..offset?)?.matches('\n').count() + 1)
    }
}

/// Reads a value whose own key is `prefix`, naming the key at fault and the nearest valid one.
pub(crate) fn deserialize<T: DeserializeOwned>(
    prefix: &str,
    value: toml::Value,
) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = format!("{prefix}.{}", error.path())
            .replace('[', ".")
            .replace(']', "");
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
