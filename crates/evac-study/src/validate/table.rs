//! A validation in rows and words.

use super::{Errors, Figures, Replication, Validation};

impl Validation {
    /// The headings, and then a row for each recording. A cell has the recorded figure, then the simulated one.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let head = [
            "recorded → simulated",
            "people",
            "flow (/s)",
            "error",
            "passage (s)",
            "error",
            "density (/m²)",
            "speed (m/s)",
            "2 s, kept → law (m)",
        ];
        std::iter::once(head.map(String::from).to_vec())
            .chain(self.scenarios.iter().map(row))
            .collect()
    }

    /// The result in a few sentences.
    pub fn verdict(&self) -> String {
        let law = self
            .model
            .as_ref()
            .map_or(String::new(), |model| format!(" with {model}"));
        let errors = |errors: Errors| {
            format!(
                "{:.1}% on average and {:.1}% at worst",
                100.0 * errors.mean,
                100.0 * errors.worst
            )
        };
        let mut text = format!(
            "The {} preset{law}, {} seeds a recording: ",
            self.preset, self.runs
        );
        text += &match self.flow_error.zip(self.passage_error) {
            Some((flow, passage)) => format!(
                "flows are off by {}, and passage times by {}.",
                errors(flow),
                errors(passage)
            ),
            None => "people were left inside, so there is no mean error.".to_owned(),
        };
        text.extend(self.prediction.map(|error| {
            format!(" After 2 s a person is {:.3} m from their real place, and {:.3} m if they keep their velocity.", error.law, error.keep_velocity)
        }));
        text
    }
}

fn row(one: &Replication) -> Vec<String> {
    let pair = |figure: fn(&Figures) -> f64, decimals: usize| {
        let simulated = one.simulated.as_ref().map_or("jams".to_owned(), |own| {
            format!("{:.decimals$}", figure(own))
        });
        format!("{:.decimals$} → {simulated}", figure(&one.recorded))
    };
    let percent = |error: Option<f64>| {
        error.map_or("–".to_owned(), |error| format!("{:+.1}%", 100.0 * error))
    };
    vec![
        one.name.clone(),
        one.people.to_string(),
        pair(|crowd| crowd.flow, 2),
        percent(one.flow_error),
        pair(|crowd| crowd.passage, 1),
        percent(one.passage_error),
        pair(|crowd| crowd.density, 2),
        pair(|crowd| crowd.speed, 2),
        one.prediction.map_or("–".to_owned(), |error| {
            format!("{:.2} → {:.2}", error.keep_velocity, error.law)
        }),
    ]
}
