//! Counterflow takes a narrow door in turns.

use std::collections::HashSet;

use evac_draw::Chart;
use evac_scenario::Run;

use super::trial::{Trial, advance, sign};
use super::{Outcome, Phenomenon, Reading};

pub(super) const PHENOMENON: Phenomenon = Phenomenon {
    name: "oscillation",
    criterion: "streaks in one direction at least 1.5 times as long as chance, and 4 or more turns",
    control: "no wall between the rooms",
    control_change: ("floor.obstacles", "[]"),
    text: include_str!("../../phenomena/oscillation.toml"),
    measure,
    draw,
};

/// Someone this far beyond the middle of the floor, in m, is through, and not just jostled over the threshold.
const THROUGH: f64 = 0.5;

fn measure(trial: &Trial) -> Outcome<Reading> {
    let [streak, chance, turns] = trial.means(|run| {
        let passages = passages(trial, run)?;
        let all = passages.len() as f64;
        let eastward = passages.iter().filter(|&&(_, group)| group == 0).count() as f64;
        let turns = passages
            .array_windows()
            .filter(|[earlier, later]| earlier.1 != later.1)
            .count() as f64;
        // The expectation for a random order, as in the runs test of Wald and Wolfowitz.
        let turns_by_chance = 2.0 * eastward * (all - eastward) / all;
        Ok([all / (turns + 1.0), all / (turns_by_chance + 1.0), turns])
    })?;
    Ok(Reading {
        // One crowd that waits for the whole of the other makes long streaks but no oscillation.
        present: streak >= 1.5 * chance && turns >= 4.0,
        measured: format!("streaks of {streak:.1} people, {chance:.1} by chance; {turns:.0} turns"),
        figures: [
            ("streak", streak),
            ("chance_streak", chance),
            ("turns", turns),
        ]
        .into(),
    })
}

/// The time and the group of each passage through the door, in order.
fn passages(trial: &Trial, mut run: Run) -> Outcome<Vec<(f64, usize)>> {
    let bounds = geo::BoundingRect::bounding_rect(&trial.scenario.layout().floor.walkable);
    let middle = bounds.map_or(0.0, |bounds| bounds.center().x);
    let (mut passages, mut passed) = (Vec::new(), HashSet::new());
    while advance(&mut run, 0.02)? {
        for (person, group) in run.people() {
            if (person.position.x - middle) * sign(group) > THROUGH && passed.insert(person.id) {
                passages.push((run.time(), group));
            }
        }
    }
    Ok(passages)
}

fn draw(trial: &Trial) -> Outcome<String> {
    let passages = passages(trial, trial.first_run()?)?;
    let mut chart = Chart::new(
        "Oscillation at a door",
        "time (s)",
        "people through the door",
    );
    for (index, group) in trial.scenario.layout().groups.iter().enumerate() {
        let own = passages
            .iter()
            .filter(|passage| passage.1 == index)
            .zip(0..);
        let steps = own.flat_map(|(&(time, _), before)| {
            [(time, f64::from(before)), (time, f64::from(before + 1))]
        });
        chart = chart.line(&group.name, std::iter::once((0.0, 0.0)).chain(steps));
    }
    Ok(chart.to_svg())
}
