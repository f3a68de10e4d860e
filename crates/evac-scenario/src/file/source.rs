use std::path::{Path, PathBuf};

use evac_files::text_file;
use toml::de::{DeTable, DeValue};

use super::overrides::{Override, apply_all};
use super::values::parse;
use crate::Error;
use crate::spec::ScenarioSpec;

/// The newest `version` of the scenario file.
const FORMAT_VERSION: u32 = 1;
const MAX_BYTES: u64 = 32 << 20;

/// Where a scenario came from. One that was made in code has no text.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub text: String,
    pub path: Option<PathBuf>,
    /// The file's name without its ending, and the folder that its plan's path starts from.
    pub stem: String,
    pub folder: PathBuf,
    pub overrides: Vec<Override>,
}

impl Default for Source {
    fn default() -> Self {
        Self::of_text("", &[])
    }
}

impl Source {
    pub fn of_text(text: &str, overrides: &[Override]) -> Self {
        Self {
            text: text.to_owned(),
            path: None,
            stem: "scenario".to_owned(),
            folder: PathBuf::new(),
            overrides: overrides.to_vec(),
        }
    }

    pub fn with_overrides(&self, more: &[Override]) -> Self {
        Self {
            overrides: [&self.overrides, more].concat(),
            ..self.clone()
        }
    }

    /// For a scenario that the text no longer describes.
    pub fn without_text(&self) -> Self {
        Self {
            stem: self.stem.clone(),
            folder: self.folder.clone(),
            ..Self::default()
        }
    }

    pub fn read(path: &Path, overrides: &[Override]) -> Result<Self, Error> {
        let text = text_file::read(path, MAX_BYTES).map_err(|error| match error {
            evac_files::Error::Io(cause) => Error::Read {
                path: path.to_owned(),
                cause,
            },
            _ => Error::invalid(
                path.display(),
                "a scenario file must be smaller than 32 MiB",
            ),
        })?;
        Ok(Self {
            text,
            path: Some(path.to_owned()),
            stem: path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            folder: path.parent().unwrap_or(path).to_owned(),
            overrides: overrides.to_vec(),
        })
    }

    pub fn spec(&self) -> Result<ScenarioSpec, Error> {
        let spec = parse(&self.text, &self.name()).and_then(|table| {
            // Before the other keys, which a newer version may have changed.
            let set = self.overrides.iter().rfind(|change| change.key() == "version").map(Override::value);
            match set.or(table.get("version")).and_then(toml::Value::as_integer) {
                Some(0) => Err(Error::invalid("version", "format versions count from 1")),
                Some(version) if version > FORMAT_VERSION.into() => {
                    Err(Error::invalid("version", format!("the file has format {version}, and this program reads up to {FORMAT_VERSION}; upgrade it")))
                }
                _ => apply_all(table, &self.overrides),
            }
        });
        spec.map_err(|error| self.locate(error))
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
                .rfind(|change| key.starts_with(&change.spelt_out()));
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
