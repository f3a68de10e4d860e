use std::io::Write;
use std::path::{Path, PathBuf};

use evac::LearnedModel;
use evac_files::output::Output;
use evac_scenario::Scenario;
use evac_study::compare::{Comparison, compare};

use super::Outcome;
use crate::args::ScenarioArgs;
use crate::console;

/// Compare learned models with the scenario's own law
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Trained .json files, or rules as .fll
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// The number of runs of each law, on the same consecutive seeds
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    runs: u64,
    /// Write a report with charts
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let load =
            |path: &PathBuf| anyhow::Ok((self.name_of(path), crate::args::load_model(path)?));
        let models: Vec<_> = self.models.iter().map(load).collect::<Result<_, _>>()?;
        let scenario = self.scenario.load()?;
        let mut inputs = scenario.input_files();
        inputs.extend(self.models.iter().map(PathBuf::as_path));
        let report = self
            .report
            .as_ref()
            .map(|path| Output::create(path, &inputs))
            .transpose()?;

        let comparison = judge(&scenario, &models, self.runs)?;
        if self.json {
            console::print_json(&comparison)?;
        } else {
            console::print(table(&comparison))?;
        }
        if let Some(mut report) = report {
            report.write_all(comparison.to_html(scenario.name()).as_bytes())?;
            report.finish()?;
        }
        Ok(Outcome::Done)
    }

    /// The file's name, or the whole path if another model has that name too.
    fn name_of(&self, path: &Path) -> String {
        let namesakes = self
            .models
            .iter()
            .filter(|other| other.file_name() == path.file_name());
        let name = path.file_name().filter(|_| namesakes.count() == 1);
        name.unwrap_or(path.as_os_str())
            .to_string_lossy()
            .into_owned()
    }
}

/// Compares with a progress bar, and gives the warnings.
pub fn judge(
    scenario: &Scenario,
    models: &[(String, LearnedModel)],
    runs: u64,
) -> anyhow::Result<Comparison> {
    let bar = console::progress("runs", runs * (models.len() as u64 + 1));
    let comparison = compare(scenario, models, runs, |_, _| bar.inc(1))?;
    drop(bar);
    for warning in comparison.warnings() {
        console::note(format_args!("warning: {warning}"));
    }
    Ok(comparison)
}

pub fn table(comparison: &Comparison) -> String {
    format!(
        "{}\n\n{}",
        console::table(&comparison.rows()),
        comparison.caption()
    )
}
