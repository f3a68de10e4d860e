use std::io::Write;
use std::path::PathBuf;

use evac_files::output::Output;
use evac_study::calibrate::{Agreement, Calibrated, Calibration, Goal};

use super::Outcome;
use crate::args::{ChangeArgs, load_model};
use crate::console;
use crate::paths::has_extension;

const EXAMPLES: &str = "\
Examples:
  evac calibrate examples/calibration/measured.toml -o law.toml
  evac calibrate examples/calibration/measured.toml --model rules.json -o fitted.json
  evac calibrate examples/calibration/measured.toml --generations 0";

/// Fit a law's parameters, or a rule base, to measured experiments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The targets and the parameters' ranges (TOML)
    calibration: PathBuf,
    /// Where to write the law, for `evac run --model`: .toml for parameters, .json for rules
    #[arg(
        short,
        long,
        value_name = "FILE",
        required_unless_present = "generations"
    )]
    output: Option<PathBuf>,
    /// Fit the conclusions of these rules (.json or .fll) in place of the parameters
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Generations of the search; 0 only reports [default: the file's]
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    #[command(flatten)]
    changes: ChangeArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let calibration = Calibration::load(&self.calibration, &self.changes.overrides())?;
        let rules = self.model.as_deref().map(load_model).transpose()?;
        let generations = self.generations.unwrap_or(calibration.generations());
        let extension = if rules.is_some() { "json" } else { "toml" };
        let is_named_well = self
            .output
            .as_ref()
            .map_or(generations == 0, |path| has_extension(path, extension));
        anyhow::ensure!(
            is_named_well,
            "say where to write the law, with -o NAME.{extension}"
        );
        let inputs: Vec<_> = calibration
            .input_files()
            .into_iter()
            .chain(self.model.as_deref())
            .collect();
        let output = self
            .output
            .as_ref()
            .map(|path| Output::create(path, &inputs))
            .transpose()?;

        let (fitted, agreements) = calibration.fit(
            rules.as_ref(),
            generations,
            console::progress_of("generations"),
        )?;
        if let Some(mut output) = output {
            let text = match fitted {
                Calibrated::Parameters(model) => evac_scenario::spec::ScenarioSpec::new()
                    .model(*model)
                    .to_toml()?,
                Calibrated::Rules(rules) => rules.to_json()?,
            };
            output.write_all(text.as_bytes())?;
            output.finish()?;
        }
        if self.json {
            console::print_json(&serde_json::json!({ "targets": agreements }))?;
        } else {
            let header = ["target", "asked", "simulated", "tolerances off"]
                .map(String::from)
                .to_vec();
            console::print(console::table(
                &[vec![header], agreements.iter().map(row).collect()].concat(),
            ))?;
        }
        Ok(Outcome::Done)
    }
}

fn row(agreement: &Agreement) -> Vec<String> {
    let sign = match agreement.goal {
        Goal::Equal => "",
        Goal::AtMost => "≤ ",
        Goal::AtLeast => "≥ ",
    };
    let simulated = agreement
        .simulated
        .map_or("unfinished".to_owned(), |value| format!("{value:.3}"));
    vec![
        agreement.name.clone(),
        format!("{sign}{:.3}", agreement.target),
        simulated,
        format!("{:.1}", agreement.misfit),
    ]
}
