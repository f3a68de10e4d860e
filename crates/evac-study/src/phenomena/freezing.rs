//! Noise, which melts a solid, jams a counterflow.

use evac_draw::Chart;

use super::trial::{Trial, mean};
use super::{Outcome, Phenomenon, Reading};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "freezing",
    criterion: "noise cuts the speed along the corridor to under a third, from at least 0.5 m/s",
    control: "both groups walking east",
    control_change: ("groups.1.direction", "[1, 0]"),
    text: include_str!("../../phenomena/freezing.toml"),
    measure,
    draw,
};

/// The noise of a calm crowd, in m/s.
const CALM: f64 = 0.05;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let (calm, heated) = (headway(&trial.with("model.noise", CALM)?)?, headway(trial)?);
    Ok(Reading {
        present: calm >= 0.5 && heated < calm / 3.0,
        measured: format!("{calm:.2} m/s calm, {heated:.2} m/s heated"),
        figures: [("calm_speed", calm), ("heated_speed", heated)].into(),
    })
}

/// The mean speed in the desired direction, in m/s.
fn headway(trial: &Trial) -> Outcome<f64> {
    let [speed] = trial.settled_means(|crowd| {
        [mean(
            crowd
                .iter()
                .map(|(person, _)| person.velocity.dot(person.heading)),
        )]
    })?;
    Ok(speed)
}

fn draw(trial: &Trial) -> Outcome<String> {
    let (key, value) = PHENOMENON.control_change;
    let title = format!("Freezing by heating: mean of {} runs", trial.runs);
    let mut chart = Chart::new(title, "noise (m/s)", "speed along the corridor (m/s)");
    for (name, trial) in [
        ("counterflow", trial),
        ("one way", &trial.with(key, value)?),
    ] {
        let point = |noise| Ok((noise, headway(&trial.with("model.noise", noise)?)?));
        let curve = [CALM, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0]
            .into_iter()
            .map(point)
            .collect::<Outcome<Vec<_>>>()?;
        chart = chart.line(name, curve.clone()).points(name, curve);
    }
    Ok(chart.y_range(0.0..f64::INFINITY).to_svg())
}
