//! The keys of a calibration file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evac_files::Unit;
use serde::Deserialize;

use super::{Error, Goal};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CalibrationKeys {
    pub set: Vec<String>,
    pub generations: usize,
    pub population: usize,
    pub runs: u64,
    pub step: f64,
    pub parameters: BTreeMap<String, [f64; 2]>,
    pub targets: Vec<TargetKeys>,
}

impl Default for CalibrationKeys {
    fn default() -> Self {
        Self {
            set: Vec::new(),
            generations: 30,
            population: 12,
            runs: 1,
            step: 0.15,
            parameters: BTreeMap::new(),
            targets: Vec::new(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TargetKeys {
    pub name: Option<String>,
    pub scenario: PathBuf,
    #[serde(default)]
    pub set: Vec<String>,
    /// The flow across this line of the scenario.
    pub line: Option<String>,
    /// The speed in this area, after `warm_up` seconds.
    pub area: Option<String>,
    #[serde(default)]
    pub warm_up: f64,
    pub value: Option<f64>,
    pub trajectory: Option<PathBuf>,
    pub units: Option<Unit>,
    pub fps: Option<f64>,
    pub frames: Option<[i64; 2]>,
    pub tolerance: Option<f64>,
    #[serde(default)]
    pub goal: Goal,
}

pub(super) fn read(path: &Path) -> Result<CalibrationKeys, Error> {
    let invalid = |cause: String| Error::File {
        path: path.to_owned(),
        cause,
    };
    let text =
        evac_files::text_file::read(path, u64::MAX).map_err(|error| invalid(error.to_string()))?;
    let keys: CalibrationKeys =
        toml::from_str(&text).map_err(|error| invalid(error.to_string()))?;
    if !(1..=1000).contains(&keys.runs)
        || !(4..=10_000).contains(&keys.population)
        || !(1e-4..=1.0).contains(&keys.step)
    {
        return Err(invalid(
            "`runs` must be 1 to 1000, `population` 4 to 10000, and `step` 0.0001 to 1".to_owned(),
        ));
    }
    Ok(keys)
}
