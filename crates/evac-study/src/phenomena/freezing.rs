//! Noise, which melts a solid, jams a counterflow.

use super::trial::{Trial, mean};
use super::{Outcome, Phenomenon, Reading, snapshot};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "freezing",
    criterion: "noise cuts the speed along the corridor to under a third, from at least 0.5 m/s",
    control: "both groups walking east",
    control_change: ("groups.1.direction", "[1, 0]"),
    text: include_str!("../../phenomena/freezing.toml"),
    measure,
    draw: |trial| {
        Ok(snapshot::by_group(
            trial,
            "Freezing by heating: two lanes have become a jam",
            trial.scenario.max_time(),
        )?
        .to_svg())
    },
};

/// The noise of a calm crowd, in m/s.
const CALM: f64 = 0.05;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let headway = |trial: &Trial| {
        trial.settled_means(|crowd| {
            [mean(
                crowd
                    .iter()
                    .map(|(person, _)| person.velocity.dot(person.heading)),
            )]
        })
    };
    let ([calm], [heated]) = (headway(&trial.with("model.noise", CALM)?)?, headway(trial)?);
    Ok(Reading {
        present: calm >= 0.5 && heated < calm / 3.0,
        measured: format!("{calm:.2} m/s calm, {heated:.2} m/s heated"),
        figures: [("calm_speed", calm), ("heated_speed", heated)].into(),
    })
}
