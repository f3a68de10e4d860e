use std::path::PathBuf;

use evac_files::output::Output;
use evac_study::validate::validate;

use super::Outcome;
use crate::args::{ChangeArgs, ModelArgs, load};
use crate::console;

const EXAMPLES: &str = "\
Examples:
  evac validate recordings/*.toml --model measured-rules --report validation.html
  evac validate corridor.toml --set model.preset=measured";

/// Set recorded crowds beside their simulation
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Scenario files (TOML) with a group from a `recording`
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    changes: ChangeArgs,
    /// The number of runs of each, on consecutive seeds
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    runs: u64,
    /// Write one HTML file with both crowds replayed, and the fundamental diagrams
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let subject = self.model.subject(&self.changes)?;
        let scenarios: Vec<_> = self
            .scenarios
            .iter()
            .map(|path| load(path, &subject))
            .collect::<Result<_, _>>()?;
        let inputs = Vec::from_iter(
            scenarios
                .iter()
                .flat_map(|scenario| self.model.inputs(scenario)),
        );
        let report = self
            .report
            .as_ref()
            .map(|path| Output::create(path, &inputs))
            .transpose()?;
        let validation = validate(&scenarios, self.runs, console::progress_of("runs"))?;
        if self.json {
            console::print_json(&validation)?;
        } else {
            console::print(format_args!(
                "{}\n\n{}",
                console::table(&validation.rows()),
                validation.verdict()
            ))?;
        }
        if let Some(report) = report {
            report.finish_with(validation.to_html()?)?;
        }
        Ok(Outcome::done_if(validation.flow_error.is_some()))
    }
}
