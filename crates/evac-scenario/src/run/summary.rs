//! A run's state as its result.

use evac_files::measure::flow;

use super::Run;
use crate::{Ending, LineResult, Remaining, RunResult};

impl Run<'_> {
    /// The result so far. Before the end, its ending is [`Ending::TimeLimit`].
    pub fn result(&self) -> RunResult {
        let layout = &self.setup.layout;
        let departures = self.departures();
        let exit_times = ascending(departures.iter().map(|departure| departure.time));
        let mut by_exit = vec![Vec::new(); layout.exits.len()];
        departures
            .iter()
            .for_each(|departure| by_exit[departure.exit].push(departure.time));
        let exits = || {
            layout
                .exits
                .iter()
                .map(|exit| exit.name.clone())
                .zip(&by_exit)
        };
        let lines = layout
            .lines
            .iter()
            .zip(&self.tally.crossings)
            .map(|(line, times)| {
                let times = ascending(times.iter().copied());
                (
                    line.name.clone(),
                    LineResult {
                        flow: flow(&times),
                        times,
                    },
                )
            });

        let mut remaining = Vec::from_iter(self.people().map(|(person, group)| Remaining {
            id: person.id,
            group: layout.groups[group].name.clone(),
            position: person.position.to_array().map(rounded),
            injured: person.pinned,
        }));
        remaining.sort_unstable_by_key(|person| person.id);
        let inside = remaining.iter().filter(|person| !person.injured).count();

        let ending = self.ending.unwrap_or(Ending::TimeLimit);
        let evacuation_time = exit_times
            .last()
            .copied()
            .filter(|_| ending == Ending::EveryoneOut);
        RunResult {
            seed: self.seed,
            people: layout.groups.iter().map(|group| group.count).sum(),
            evacuated: departures.len(),
            injured: self.injured,
            inside: inside + self.arrivals.waiting(),
            ending,
            evacuation_time,
            simulated_time: evacuation_time.unwrap_or(rounded(self.time())),
            exit_times,
            exits: exits().map(|(name, times)| (name, times.len())).collect(),
            times_by_exit: exits()
                .map(|(name, times)| (name, ascending(times.iter().copied())))
                .collect(),
            lines: lines.collect(),
            peak_pressure: rounded(self.peak_pressure),
            wall_stops: self.simulation.wall_stops(),
            out_of_range: self.simulation.out_of_range(),
            remaining,
        }
    }
}

/// To a thousandth, and never minus zero.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

fn ascending(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times: Vec<f64> = times.map(rounded).collect();
    times.sort_unstable_by(f64::total_cmp);
    times
}
