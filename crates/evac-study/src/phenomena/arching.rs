//! A rushing crowd arches before a door, leaves in bursts and crushes those at the front.

use evac_draw::Colour;
use evac_scenario::Statistics;
use sfm_core::DVec2;

use super::snapshot::snapshot;
use super::trial::{Trial, advance, mean};
use super::{Outcome, Phenomenon, Reading};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "arching",
    criterion: "gaps between exits vary by 0.7 of their mean, pressure peaks within 3 m of the door, and 10 kN/m injures",
    control: "a desired speed of 1 m/s",
    control_change: ("groups.0.desired_speed", "1"),
    text: include_str!("../../phenomena/arching.toml"),
    measure,
    draw,
};

/// The crowd has gathered at the door after this long, in s.
const GATHERED: f64 = 10.0;
/// In N/m. A crowd that never stops pushing reaches the published 1,600 at a walk.
const INJURY_PRESSURE: f64 = 10_000.0;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let [variation, peak, distance] = trial.means(|mut run| {
        let mut places = Vec::new();
        advance(&mut run, GATHERED)?;
        while advance(&mut run, 1.0)? {
            let most_pressed = run
                .people()
                .max_by(|a, b| a.0.pressure.total_cmp(&b.0.pressure));
            places.extend(most_pressed.map(|(person, _)| person.position));
        }
        let result = run.result();
        let busiest = result
            .openings
            .values()
            .max_by_key(|opening| opening.people);
        let door = busiest.map_or(DVec2::NAN, |door| {
            DVec2::from(door.line[0]).midpoint(door.line[1].into())
        });
        let gaps: Vec<f64> = result
            .exit_times
            .array_windows()
            .map(|[earlier, later]| later - earlier)
            .collect();
        let variation = Statistics::of(&gaps).and_then(|gaps| Some(gaps.sd? / gaps.mean));
        Ok([
            variation.unwrap_or(f64::NAN),
            result.peak_pressure,
            mean(places.iter().map(|place| place.distance(door))),
        ])
    })?;
    // The injured block the door, so they are counted in runs of their own.
    let [injured] = trial
        .with("model.injury_pressure", INJURY_PRESSURE)?
        .means(|mut run| {
            advance(&mut run, 3.0 * GATHERED)?;
            Ok([run.result().injured as f64])
        })?;
    Ok(Reading {
        present: variation >= 0.7 && distance <= 3.0 && injured >= 1.0,
        measured: format!(
            "gaps vary by {variation:.2}; {:.0} kN/m, {distance:.1} m from the door; {injured:.0} injured",
            peak / 1000.0
        ),
        figures: [
            ("gap_variation", variation),
            ("peak_pressure", peak),
            ("peak_distance", distance),
            ("injured", injured),
        ]
        .into(),
    })
}

fn draw(trial: &Trial) -> Outcome<String> {
    let mut run = trial.first_run()?;
    advance(&mut run, 2.0 * GATHERED)?;
    let peak = run
        .people()
        .map(|(person, _)| person.pressure)
        .fold(1.0, f64::max);
    let picture = snapshot(trial, "Arching and pressure", &run, |person, _| {
        Colour::ramp(person.pressure / peak)
    });
    Ok(picture
        .colour_bar("pressure (kN/m)", 0.0..peak / 1000.0)
        .to_svg())
}
