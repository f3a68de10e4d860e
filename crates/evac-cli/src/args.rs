//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use evac_scenario::sfm_core::ForceModel;
use evac_scenario::{Override, Scenario};
use evac_study::calibrate::{MEASURED_RULES, measured_rules};

use crate::console;
use crate::paths::has_extension;

#[derive(clap::Args)]
pub struct ScenarioArgs {
    /// The scenario file (TOML)
    pub scenario: PathBuf,
    #[command(flatten)]
    pub changes: ChangeArgs,
}

#[derive(Clone, clap::Args)]
pub struct ChangeArgs {
    /// Override a scenario key, such as groups.0.desired_speed=5; the value is TOML
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub set: Vec<Override>,
    /// The first seed [default: the scenario's, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 62))]
    pub seed: Option<u64>,
}

#[derive(clap::Args)]
pub struct ModelArgs {
    /// Replace the equations: a trained .json, rules as .fll, calibrated parameters as .toml,
    /// or `measured-rules` for the rules that are built in
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
}

/// What `--model` gave.
#[derive(Default)]
pub struct Law {
    pub overrides: Vec<Override>,
    pub replacement: Option<(Arc<dyn ForceModel>, String)>,
}

impl ScenarioArgs {
    /// The scenario under its own law.
    pub fn load(&self) -> anyhow::Result<Scenario> {
        self.load_with(&Law::default())
    }

    pub fn load_with(&self, law: &Law) -> anyhow::Result<Scenario> {
        let scenario = Scenario::load(
            &self.scenario,
            &[law.overrides.clone(), self.changes.overrides()].concat(),
        )?;
        for note in &scenario.layout().floor.plan.notes {
            console::note(format_args!("note: {}", note.message));
        }
        Ok(match &law.replacement {
            Some((model, label)) => scenario.with_model(model.clone(), label),
            None => scenario,
        })
    }
}

impl ChangeArgs {
    pub fn overrides(&self) -> Vec<Override> {
        self.set
            .iter()
            .cloned()
            .chain(self.seed.map(|seed| Override::new("run.seed", seed)))
            .collect()
    }
}

impl ModelArgs {
    pub fn load(&self) -> anyhow::Result<Law> {
        let Some(path) = &self.model else {
            return Ok(Law::default());
        };
        if has_extension(path, "toml") {
            let text = std::fs::read_to_string(path)
                .map_err(|error| anyhow!("cannot read {}: {error}", path.display()))?;
            return Ok(Law {
                overrides: Override::from_toml(&text, &path.display().to_string())?,
                replacement: None,
            });
        }
        let label = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Law {
            overrides: Vec::new(),
            replacement: Some((load_model(path)?.force_model()?, label)),
        })
    }

    /// The scenario's files and the model's, which no output may replace.
    pub fn inputs<'a>(&'a self, scenario: &'a Scenario) -> Vec<&'a Path> {
        scenario
            .input_files()
            .into_iter()
            .chain(self.model.as_deref())
            .collect()
    }
}

/// A model file, or the rules that are built in.
pub fn load_model(path: &Path) -> anyhow::Result<evac::LearnedModel> {
    Ok(if path == Path::new(MEASURED_RULES) {
        measured_rules()?
    } else {
        evac::LearnedModel::load(path)?
    })
}

/// The bytes that [`load_model`] reads, on which a result depends.
pub fn model_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path == Path::new(MEASURED_RULES) {
        return Ok(load_model(path)?.to_json()?.into_bytes());
    }
    std::fs::read(path).map_err(|error| anyhow!("cannot read {}: {error}", path.display()))
}
