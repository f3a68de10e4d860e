//! `evac train --from-recordings`.

use evac_files::output::Output;
use evac_scenario::Scenario;
use evac_scenario::spec::ScenarioSpec;
use evac_study::law::with_people;
use evac_study::train::{Effort, fit_formula, train_from_recordings};
use evac_study::validate::validate;

use super::{Args, size_of};
use crate::console;
use crate::paths::has_extension;

/// The seeds on which the fit is reported.
const RUNS: u64 = 10;

impl Args {
    pub(super) fn learn_recordings(
        &self,
        scenarios: &[Scenario],
        output: Output,
    ) -> anyhow::Result<()> {
        let effort = self.rounds.map_or(Effort::default(), |rounds| Effort {
            rounds: rounds.into(),
        });
        let (model, fitted): (_, Result<Vec<Scenario>, _>) = if has_extension(&self.output, "toml")
        {
            let formula = fit_formula(scenarios, effort, console::progress_of("rounds"))?;
            output.finish_with(ScenarioSpec::new().model(formula.clone()).to_toml()?)?;
            (
                None,
                scenarios
                    .iter()
                    .map(|scenario| scenario.edit(|spec| spec.model = Some(formula.clone())))
                    .collect(),
            )
        } else {
            let model = train_from_recordings(
                scenarios,
                &self.training(),
                effort,
                console::progress_of("rounds"),
            )?;
            self.write(&model, output)?;
            let (forces, name) = (
                model.force_model()?,
                self.output
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy(),
            );
            let govern = |scenario| {
                Ok(with_people(scenario, model.people())?.with_model(forces.clone(), &*name))
            };
            let fitted = scenarios.iter().map(govern).collect();
            (Some(model), fitted)
        };
        let fit = validate(&fitted?, RUNS, console::progress_of("runs"))?;
        if self.json {
            return console::print_json(&serde_json::json!({
                "rules": model.as_ref().and_then(|model| model.rule_count()),
                "parameters": model.as_ref().map(|model| model.parameter_count()),
                "learner": model.as_ref().map(|model| model.learner()),
                "people": model.as_ref().and_then(|model| model.people()),
                "fit": fit,
            }));
        }
        console::print(format_args!(
            "{}\n\n{}\n\nFitted {} to these recordings, and wrote {}. Judge it on others with `evac validate`.",
            console::table(&fit.rows()),
            fit.verdict(),
            model.as_ref().map_or("the formula".to_owned(), size_of),
            self.output.display()
        ))
    }
}
