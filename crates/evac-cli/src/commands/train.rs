use std::io::Write;
use std::path::{PathBuf, absolute};

use anyhow::{bail, ensure};
use evac::infgmn::Format;
use evac::{Layout, Learner};
use evac_files::output::Output;
use evac_scenario::Scenario;
use evac_study::train::{Trained, Training, train, write_samples};

use super::Outcome;
use crate::args::ScenarioArgs;
use crate::console;
use crate::paths::has_extension;

/// Learn the scenario's force law as fuzzy rules or a network
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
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
        let as_fll = self.writes_fll()?;
        let scenario = self.scenario.load()?;
        if let Some(samples) = &self.samples {
            ensure!(
                absolute(samples)? != absolute(&self.output)?,
                "{}: the samples and the model need a file each",
                samples.display()
            );
        }
        let mut taken = scenario.input_files();
        let mut output = Output::create(&self.output, &taken)?;
        taken.push(&self.output);
        let samples = self
            .samples
            .as_ref()
            .map(|path| Output::create(path, &taken))
            .transpose()?;

        let Self {
            learner,
            layout,
            max_rules,
            one_pass,
            ..
        } = self;
        let Trained {
            model,
            sets,
            scores,
            ..
        } = learn(
            &scenario,
            &Training {
                learner,
                layout,
                max_rules,
                one_pass,
            },
        )?;
        let text = if as_fll {
            model.engine()?.export(Format::Fll)
        } else {
            model.to_json()?
        };
        output.write_all(text.as_bytes())?;
        output.finish()?;
        if let Some(mut samples) = samples {
            write_samples(&sets, &mut samples)?;
            samples.finish()?;
        }

        if self.json {
            console::print_json(&serde_json::json!({
                "rules": model.rule_count(),
                "parameters": model.parameter_count(),
                "learner": learner,
                "layout": layout,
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
            let size = model.rule_count().map_or_else(
                || format!("{} weights", model.parameter_count()),
                |rules| format!("{rules} rules"),
            );
            let (table, path) = (console::table(&rows), self.output.display());
            console::print(format_args!(
                "{table}\n\nLearned {} in {size}, and wrote {path}.",
                model.teacher()
            ))?;
        }
        Ok(Outcome::Done)
    }

    fn writes_fll(&self) -> anyhow::Result<bool> {
        let is = |wanted: &str| has_extension(&self.output, wanted);
        if ["fis", "fcl", "svg", "toml"].into_iter().any(is) {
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
        Ok(is("fll"))
    }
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
