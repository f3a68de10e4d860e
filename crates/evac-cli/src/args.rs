//! Arguments that several commands share.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use evac_scenario::sfm_core::Law;
use evac_scenario::{Override, Scenario};
use evac_study::law::{MEASURED_RULES, measured_rules};
use evac_study::verify::Subject;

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

impl ScenarioArgs {
    /// The scenario under its own law.
    pub fn load(&self) -> anyhow::Result<Scenario> {
        self.load_under(&ModelArgs { model: None }.subject(&self.changes)?)
    }

    pub fn load_under(&self, subject: &Subject) -> anyhow::Result<Scenario> {
        load(&self.scenario, subject)
    }
}

pub fn load(path: &Path, subject: &Subject) -> anyhow::Result<Scenario> {
    let scenario = Scenario::load(path, &subject.overrides)?;
    for note in &scenario.layout().floor.plan.notes {
        console::note(format_args!("note: {}", note.message));
    }
    Ok(subject.governing(&scenario)?)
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
    /// The law that `--model` names, with the changes.
    pub fn subject(&self, changes: &ChangeArgs) -> anyhow::Result<Subject> {
        let mut subject = Subject::default();
        if let Some(path) = self.learned() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let model = load_model(path)?;
            (subject.law, subject.people) =
                (Some(Law::new(name, model.force_model()?)), model.people());
        } else if let Some(path) = &self.model {
            let text = evac_files::text_file::read(path, u64::MAX)
                .map_err(|error| anyhow!("cannot read {}: {error}", path.display()))?;
            subject.overrides = Override::from_toml(&text, &path.display().to_string())?;
        }
        subject.overrides.extend(changes.overrides());
        Ok(subject)
    }

    /// The model's file, unless it holds calibrated parameters, which become keys of the scenario.
    pub fn learned(&self) -> Option<&Path> {
        self.model
            .as_deref()
            .filter(|path| !has_extension(path, "toml"))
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
