//! Crossing streams sort themselves into bands.

use std::f64::consts::TAU;

use sfm_core::DVec2;

use super::trial::{Crowd, Trial, sign};
use super::{Outcome, Phenomenon, Reading, snapshot};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "stripes",
    criterion: "bands across the summed direction have a contrast of 0.4, and twice that of bands along it",
    control: "both groups walking east",
    control_change: ("groups.1.direction", "[1, 0]"),
    text: include_str!("../../phenomena/stripes.toml"),
    measure,
    draw: |trial| Ok(snapshot::by_group(trial, "Stripes", trial.scenario.max_time())?.to_svg()),
};

fn measure(trial: &Trial) -> Outcome<Reading> {
    let [across, along] = trial.settled_means(|crowd| {
        let summed = crowd
            .iter()
            .map(|(person, _)| person.heading)
            .sum::<DVec2>()
            .normalize();
        [contrast(crowd, summed), contrast(crowd, summed.perp())]
    })?;
    Ok(Reading {
        present: across >= 0.4 && across >= 2.0 * along,
        measured: format!("contrast {across:.2} across, {along:.2} along"),
        figures: [("contrast_across", across), ("contrast_along", along)].into(),
    })
}

/// The amplitude of the strongest wave of the two groups in a direction, 1.7 to 10 m long. It is
/// 1 for thin rows, and 2/π for bands that fill the floor.
fn contrast(crowd: &Crowd, direction: DVec2) -> f64 {
    let amplitude = |waves_per_metre: f64| {
        let phasors = crowd.iter().map(|(person, group)| {
            sign(*group) * DVec2::from_angle(TAU * waves_per_metre * person.position.dot(direction))
        });
        phasors.sum::<DVec2>().length() / crowd.len() as f64
    };
    (10..=60)
        .map(|step| amplitude(f64::from(step) / 100.0))
        .fold(0.0, f64::max)
}
