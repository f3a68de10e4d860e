//! An ensemble as JSON.

use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::{Ensemble, EnsembleError};
use crate::{Ending, RunResult};

const FORMAT_VERSION: u64 = 1;

#[derive(Serialize)]
struct Written<'a> {
    format_version: u64,
    scenario: &'a str,
    preset: &'a str,
    model: Option<&'a str>,
    fingerprint: &'a str,
    runs: &'a [RunResult],
    missing_seeds: &'a [u64],
    unfinished: usize,
    evacuation_time: serde_json::Value,
}

/// Read before the rest, which another version may have changed.
#[derive(Deserialize)]
struct Version {
    format_version: u64,
}

/// The statistics are left out, as they follow from the runs.
#[derive(Deserialize)]
struct Read {
    scenario: String,
    preset: String,
    model: Option<String>,
    fingerprint: String,
    runs: Vec<RunResult>,
    missing_seeds: Vec<u64>,
}

impl Serialize for Ensemble {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknown = || serde_json::json!({ "count": self.runs.len(), "mean": null, "sd": null, "p95": null, "ci95": null });
        let written = Written {
            format_version: FORMAT_VERSION,
            scenario: &self.scenario,
            preset: &self.preset,
            model: self.model.as_deref(),
            fingerprint: &self.fingerprint,
            runs: &self.runs,
            missing_seeds: &self.missing_seeds,
            unfinished: self.unfinished(),
            evacuation_time: self
                .evacuation_time()
                .map_or_else(unknown, |statistics| serde_json::json!(statistics)),
        };
        written.serialize(serializer)
    }
}

/// The results of several scenarios in one file.
#[derive(Serialize, Deserialize)]
struct Several<List> {
    scenarios: List,
}

impl Ensemble {
    /// Reads a saved result, and checks that its runs add up.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, EnsembleError> {
        read(path.as_ref(), Self::from_json)
    }

    /// Reads a file that [`Self::all_to_json`] wrote, of one scenario or of several.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>, EnsembleError> {
        read(path.as_ref(), |text| {
            match serde_json::from_str::<Several<Vec<serde_json::Value>>>(
                text.trim_start_matches('\u{feff}'),
            ) {
                Ok(several) => several
                    .scenarios
                    .iter()
                    .map(|one| Self::from_json(&one.to_string()))
                    .collect(),
                Err(_) => Ok(vec![Self::from_json(text)?]),
            }
        })
    }

    /// One ensemble as itself, and several as `{"scenarios": [...]}`.
    pub fn all_to_json(ensembles: &[Self]) -> Result<String, EnsembleError> {
        Ok(match ensembles {
            [only] => serde_json::to_string(only),
            scenarios => serde_json::to_string(&Several { scenarios }),
        }?)
    }

    /// As [`load`](Self::load), from the text.
    pub fn from_json(text: &str) -> Result<Self, EnsembleError> {
        let text = text.trim_start_matches('\u{feff}');
        let Version { format_version } = serde_json::from_str(text)?;
        if format_version != FORMAT_VERSION {
            return Err(EnsembleError::Version {
                found: format_version,
                known: FORMAT_VERSION,
            });
        }
        let read: Read = serde_json::from_str(text)?;
        for run in &read.runs {
            if let Some(cause) = damage(run, &read.runs[0]) {
                return Err(EnsembleError::Damaged {
                    seed: run.seed,
                    cause,
                });
            }
        }
        Ok(Self {
            scenario: read.scenario,
            preset: read.preset,
            model: read.model,
            fingerprint: read.fingerprint,
            runs: read.runs,
            missing_seeds: read.missing_seeds,
        })
    }
}

fn read<T>(
    path: &Path,
    parse: impl Fn(&str) -> Result<T, EnsembleError>,
) -> Result<T, EnsembleError> {
    let text = evac_files::text_file::read(path, u64::MAX).map_err(EnsembleError::from);
    text.and_then(|text| parse(&text))
        .map_err(|error| EnsembleError::InFile {
            path: path.to_owned(),
            error: Box::new(error),
        })
}

fn damage(run: &RunResult, first: &RunResult) -> Option<&'static str> {
    let last_out = run.exit_times.last().copied();
    let by_exit = run.times_by_exit.values().map(Vec::len);
    if run
        .evacuated
        .saturating_add(run.injured)
        .saturating_add(run.inside)
        != run.people
    {
        Some("its people do not add up")
    } else if run.exit_times.len() != run.evacuated || !run.exit_times.is_sorted() {
        Some("its exit times are not those of the evacuated, in order")
    } else if !by_exit.clone().eq(run.exits.values().copied())
        || by_exit.sum::<usize>() != run.evacuated
    {
        Some("its exits do not add up")
    } else if run.evacuation_time != last_out.filter(|_| run.ending == Ending::EveryoneOut) {
        Some("its evacuation time is not when the last person left")
    } else if run.people != first.people || !run.exits.keys().eq(first.exits.keys()) {
        Some("it has other people or exits than the first run")
    } else {
        None
    }
}
