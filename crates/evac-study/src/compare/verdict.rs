//! The result of a comparison in a sentence.

use super::Comparison;

impl Comparison {
    /// How each model's time until 90% are out stands to that of the equations.
    pub(super) fn verdict(&self) -> String {
        let Some(time) = self.equations.time_90 else {
            return "Under the equations 90% of the people never get out, so no times can be compared.".to_owned();
        };
        let models = self.models.iter().map(|model| {
            let name = &model.evacuations.name;
            let finding = match model.error.map(|error| 100.0 * error.mean) {
                Some(error) if error < 0.0 => format!("{name} is {:.1}% faster", -error),
                Some(error) => format!("{name} is {error:.1}% slower"),
                None => format!("{name} never gets that far"),
            };
            match model.evacuations.unfinished_runs {
                0 => format!("; {finding}"),
                runs => format!(
                    "; {finding} and leaves people inside in {runs} of {} runs",
                    self.runs
                ),
            }
        });
        format!(
            "Under the equations 90% of the people are out after {:.1} s{}.",
            time.mean,
            String::from_iter(models)
        )
    }
}
