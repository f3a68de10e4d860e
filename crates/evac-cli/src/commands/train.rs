mod recordings;
use std::path::{PathBuf, absolute};

use anyhow::{bail, ensure};
use evac::infgmn::Format;
use evac::{Layout, LearnedModel, Learner};
use evac_files::output::Output;
use evac_scenario::Scenario;
use evac_study::train::{Trained, Training, train, write_samples};

use super::Outcome;
use crate::args::{ChangeArgs, ModelArgs, load};
use crate::console;
use crate::paths::has_extension;

const EXAMPLES: &str = "\
Examples:
  evac train room.toml -o rules.json
  evac train recordings/*.toml --from-recordings -o rules.fll";

/// Learn a force law as fuzzy rules or a network, from a scenario's equations or from recorded people
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scenario file (TOML); several with --from-recordings
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    changes: ChangeArgs,
    /// Learn from the scenarios' recordings; with -o NAME.toml, fit the formula to them instead
    #[arg(long, conflicts_with_all = ["samples", "one_pass"])]
    from_recordings: bool,
    /// The rounds of that search [default: 40]
    #[arg(long, value_name = "N", requires = "from_recordings", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,
    /// Where to write the model: .json, or .fll for rules
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// infgmn (fuzzy rules), mlp or rbf
    #[arg(long, default_value_t)]
    learner: Learner,
    /// pairwise (small parts summed over the neighbours) or per-axis (the whole force along x and y)
    #[arg(long, default_value_t)]
    layout: Layout,
    /// The most rules in the whole model [default: 14; up to 24 for a law that looks ahead; 32 per-axis]
    #[arg(long, value_name = "N")]
    max_rules: Option<usize>,
    /// Keep the rules of one pass over the samples, as published, without tuning them
    #[arg(long)]
    one_pass: bool,
    /// Also write the training samples as CSV
    #[arg(long, value_name = "OUT.csv")]
    samples: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        self.check_output()?;
        ensure!(
            self.from_recordings || self.scenarios.len() == 1,
            "give one scenario, or add --from-recordings"
        );
        let subject = ModelArgs { model: None }.subject(&self.changes)?;
        let scenarios: Vec<_> = self
            .scenarios
            .iter()
            .map(|path| load(path, &subject))
            .collect::<Result<_, _>>()?;
        if let Some(samples) = &self.samples {
            ensure!(
                absolute(samples)? != absolute(&self.output)?,
                "{}: the samples and the model need a file each",
                samples.display()
            );
        }
        let mut taken = Vec::from_iter(scenarios.iter().flat_map(Scenario::input_files));
        let output = Output::create(&self.output, &taken)?;
        taken.push(&self.output);
        let samples = self
            .samples
            .as_ref()
            .map(|path| Output::create(path, &taken))
            .transpose()?;

        if self.from_recordings {
            self.learn_recordings(&scenarios, output)?;
            return Ok(Outcome::Done);
        }
        let Trained {
            model,
            sets,
            scores,
            ..
        } = learn(&scenarios[0], &self.training())?;
        self.write(&model, output)?;
        if let Some(mut samples) = samples {
            write_samples(&sets, &mut samples)?;
            samples.finish()?;
        }

        if self.json {
            console::print_json(&serde_json::json!({
                "rules": model.rule_count(),
                "parameters": model.parameter_count(),
                "learner": self.learner,
            "layout": self.layout,
                "teacher": model.teacher(),
                "parts": scores,
            }))?;
        } else {
            let mut rows = vec![
                ["part", "rules", "samples", "held-out error"]
                    .map(String::from)
                    .to_vec(),
            ];
            rows.extend(scores.iter().map(|score| {
                let rules = score.rules.map_or("–".into(), |rules| rules.to_string());
                vec![
                    score.part.to_string(),
                    rules,
                    score.samples.to_string(),
                    format!("{:.1}%", 100.0 * score.relative_error),
                ]
            }));
            let size = size_of(&model);
            let (table, path) = (console::table(&rows), self.output.display());
            console::print(format_args!(
                "{table}\n\nLearned {} in {size}, and wrote {path}.",
                model.teacher()
            ))?;
        }
        Ok(Outcome::Done)
    }

    fn training(&self) -> Training {
        Training {
            learner: self.learner,
            layout: self.layout,
            max_rules: self.max_rules,
            one_pass: self.one_pass,
        }
    }

    fn write(&self, model: &LearnedModel, output: Output) -> anyhow::Result<()> {
        let text = if has_extension(&self.output, "fll") {
            model.export(Format::Fll)?
        } else {
            model.to_json()?
        };
        Ok(output.finish_with(text)?)
    }

    fn check_output(&self) -> anyhow::Result<()> {
        let is = |wanted: &str| has_extension(&self.output, wanted);
        let fits_formula = self.from_recordings && self.training() == Training::default();
        if ["fis", "fcl", "svg"].into_iter().any(is) || (is("toml") && !fits_formula) {
            bail!(
                "{}: a model is written as .json or .fll; `evac rules` converts it",
                self.output.display()
            );
        }
        ensure!(
            !is("fll") || self.learner == Learner::Infgmn,
            "{}: only rules can be written as .fll, not an {}",
            self.output.display(),
            self.learner
        );
        Ok(())
    }
}

fn size_of(model: &LearnedModel) -> String {
    model.rule_count().map_or_else(
        || format!("{} weights", model.parameter_count()),
        |rules| format!("{rules} rules"),
    )
}

/// Trains with a progress bar.
pub fn learn(scenario: &Scenario, training: &Training) -> anyhow::Result<Trained> {
    let bar = console::progress("learning", 1);
    bar.tick();
    Ok(train(scenario, training, |_, steps| {
        bar.set_length(steps as u64);
        bar.inc(1);
    })?)
}
