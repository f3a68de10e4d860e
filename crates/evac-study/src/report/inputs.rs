//! What it takes to repeat a case: its files and its command.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use evac_scenario::spec::ScenarioSpec;

use super::{Case, Error};

/// The bytes of all files in one report. Files beyond that are only named.
const MOST_ENCLOSED: u64 = 4 << 20;
/// A longer scenario is left to its download.
const LONGEST_SHOWN: usize = 20_000;

pub(super) struct Inputs {
    pub command: String,
    pub text: Option<String>,
    pub model_keys: String,
    /// Whether the first case shows the same text and parameters.
    pub is_repeat: bool,
    pub files: Vec<File>,
}

pub(super) struct File {
    pub name: String,
    /// In Base64; none if the file is too large.
    pub contents: Option<String>,
}

pub(super) fn of(cases: &[Case]) -> Result<Vec<Inputs>, Error> {
    let mut enclosures = Enclosures {
        room: MOST_ENCLOSED,
        names: Vec::new(),
    };
    let inputs = |case: &Case| {
        let paths = case.scenario.input_files().into_iter().chain(
            case.model_file
                .as_deref()
                .filter(|&path| path != Path::new(crate::law::MEASURED_RULES)),
        );
        Ok(Inputs {
            command: command(case, &mut enclosures),
            text: Some(case.scenario.text())
                .filter(|text| text.len() <= LONGEST_SHOWN)
                .map(str::to_owned),
            model_keys: ScenarioSpec::new()
                .model(case.scenario.model_spec().clone())
                .to_toml()
                .unwrap_or_default(),
            is_repeat: false,
            files: paths
                .map(|path| enclosures.enclose(path))
                .collect::<Result<_, _>>()?,
        })
    };
    let mut all = cases
        .iter()
        .map(inputs)
        .collect::<Result<Vec<_>, Error>>()?;
    for index in 1..all.len() {
        all[index].is_repeat =
            (&all[index].text, &all[index].model_keys) == (&all[0].text, &all[0].model_keys);
    }
    Ok(all)
}

struct Enclosures {
    room: u64,
    /// The name under which each file is offered.
    names: Vec<(PathBuf, String)>,
}

impl Enclosures {
    /// The file's own name, or `plan-2.dxf` if another file has taken `plan.dxf`.
    fn name_of(&mut self, path: &Path) -> String {
        let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some((_, name)) = self.names.iter().find(|(known, _)| *known == whole) {
            return name.clone();
        }
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extension) = own.split_at(own.rfind('.').unwrap_or(own.len()));
        let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
        // Many file systems take names in any letter case for the same.
        let is_free = |name: &String| {
            self.names
                .iter()
                .all(|(_, taken)| taken.to_lowercase() != name.to_lowercase())
        };
        let name = std::iter::once(own.to_string())
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default();
        self.names.push((whole, name.clone()));
        name
    }

    fn enclose(&mut self, path: &Path) -> Result<File, Error> {
        let mut bytes = Vec::new();
        // A pipe has been used up by now.
        if path.is_file() {
            std::fs::File::open(path)
                .and_then(|file| file.take(self.room + 1).read_to_end(&mut bytes))
                .map_err(|cause| Error::Input {
                    path: path.to_owned(),
                    cause,
                })?;
        }
        let fits = (1..=self.room).contains(&(bytes.len() as u64));
        if fits {
            self.room -= bytes.len() as u64;
        }
        Ok(File {
            name: self.name_of(path),
            contents: fits.then(|| BASE64_STANDARD.encode(&bytes)),
        })
    }
}

/// For a folder that holds the enclosed files, which keeps the author's folders out of the report.
fn command(case: &Case, enclosures: &mut Enclosures) -> String {
    let mut name_of = |path: &Path| enclosures.name_of(path);
    let (scenario, runs) = (&case.scenario, &case.ensemble.runs);
    let (file, named) = (scenario.path(), scenario.named_files());
    let mut words = vec![format!(
        "evac run {}",
        quoted(&file.map_or("scenario.toml".to_owned(), &mut name_of))
    )];
    let changes = scenario.overrides().iter().filter(|change| {
        change.key() != "run.seed" && named.iter().all(|(key, _)| key != change.key())
    });
    words.extend(changes.map(|change| set(&change.to_string())));
    words.extend(
        named
            .iter()
            .map(|(key, path)| set(&format!("{key}={}", name_of(path)))),
    );
    words.extend(
        case.model_file
            .as_deref()
            .map(|path| format!("--model {}", quoted(&name_of(path)))),
    );
    words.extend(
        runs.first()
            .map(|run| format!("--seed {} --runs {}", run.seed, runs.len())),
    );
    words.join(" \\\n  ")
}

fn set(change: &str) -> String {
    format!("--set {}", quoted(change))
}

/// As one word of a POSIX shell.
fn quoted(word: &str) -> String {
    // Quoting fails only for a NUL, which is allowed here.
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(word).unwrap_or_default().into_owned()
}
