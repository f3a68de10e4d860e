//! What it takes to repeat a case: its files and its command.

use std::io::Read;
use std::path::Path;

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
    };
    let inputs = |case: &Case| {
        let paths = case.scenario.input_files().into_iter().chain(
            case.model_file
                .as_deref()
                .filter(|&path| path != Path::new(crate::calibrate::MEASURED_RULES)),
        );
        Ok(Inputs {
            command: command(case),
            text: Some(case.scenario.text())
                .filter(|text| text.len() <= LONGEST_SHOWN)
                .map(str::to_owned),
            model_keys: ScenarioSpec::new()
                .model(case.scenario.model_spec().clone())
                .to_toml()
                .unwrap_or_default(),
            files: paths
                .map(|path| enclosures.enclose(path))
                .collect::<Result<_, _>>()?,
        })
    };
    cases.iter().map(inputs).collect()
}

struct Enclosures {
    room: u64,
}

impl Enclosures {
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
            name: name_of(path),
            contents: fits.then(|| BASE64_STANDARD.encode(&bytes)),
        })
    }
}

/// For a folder that holds the enclosed files, which keeps the author's folders out of the report.
fn command(case: &Case) -> String {
    let (scenario, runs) = (&case.scenario, &case.ensemble.runs);
    let plan = scenario.layout().floor.file.as_deref();
    let file = scenario
        .input_files()
        .into_iter()
        .find(|&path| Some(path) != plan);
    let mut words = vec![format!(
        "evac run {}",
        quoted(&file.map_or("scenario.toml".to_owned(), name_of))
    )];
    let changes = scenario
        .overrides()
        .iter()
        .filter(|change| !["run.seed", "floor.file"].contains(&change.key()));
    words.extend(changes.map(|change| format!("--set {}", quoted(&change.to_string()))));
    words.extend(
        plan.map(|path| format!("--set {}", quoted(&format!("floor.file={}", name_of(path))))),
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

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// As one word of a POSIX shell.
fn quoted(word: &str) -> String {
    // Quoting fails only for a NUL, which is allowed here.
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(word).unwrap_or_default().into_owned()
}
