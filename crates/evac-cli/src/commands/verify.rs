use evac_study::verify::{CaseResult, verify};

use super::Outcome;
use crate::args::{ChangeArgs, ModelArgs};
use crate::console;

const EXAMPLES: &str = "\
Examples:
  evac verify
  evac verify --preset measured
  evac verify --model rules.json
  evac verify --phenomena";

/// Run the verification cases and print each against its criterion
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Measure the seven crowd phenomena instead
    #[arg(long)]
    phenomena: bool,
    #[command(flatten)]
    phenomena_options: super::phenomena::Args,
    /// Short for --set model.preset=NAME
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    changes: ChangeArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(mut self) -> anyhow::Result<Outcome> {
        self.changes.set.extend(
            self.preset
                .map(|name| evac_scenario::Override::new("model.preset", name)),
        );
        let subject = self.model.subject(&self.changes)?;
        if self.phenomena {
            return self.phenomena_options.execute(subject, self.json);
        }
        let verification = verify(&subject, console::progress_of("cases"))?;
        if self.json {
            console::print_json(&verification)?;
        } else {
            let row = |case: &CaseResult| {
                [
                    if case.passed { "pass" } else { "FAIL" },
                    case.name,
                    case.criterion,
                    &case.measured,
                    if case.fitted { "(fitted)" } else { "" },
                ]
                .map(String::from)
                .to_vec()
            };
            let model = verification
                .model
                .as_ref()
                .map_or(String::new(), |model| format!(" with {model}"));
            console::print(format_args!(
                "Preset {}{model}, {} seeds a case, after RiMEA, ISO 20414 and IMO MSC.1/Circ.1533",
                verification.preset, subject.runs
            ))?;
            console::print(console::table(
                &verification.cases.iter().map(row).collect::<Vec<_>>(),
            ))?;
            if verification.cases.iter().any(|case| case.fitted) {
                console::print(
                    "(fitted): the preset was made to meet this case, so it is no independent check.",
                )?;
            }
        }
        Ok(Outcome::done_if(verification.passed))
    }
}
