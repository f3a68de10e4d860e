//! A run's state as its result.

use std::collections::BTreeMap;

use evac_files::measure::flow;

use super::Run;
use super::agent::State;
use crate::geometry::Segment;
use crate::layout::Goal;
use crate::{Ending, Level, LineResult, OpeningResult, Remaining, RunResult, hand_calculation};

/// An opening is busy if this many pass it, at this share of the hand calculation's flow or more. A
/// doorway is also busy if people stood before it for this long, in s.
const BUSY_PEOPLE: usize = 10;
const BUSY_SHARE: f64 = 0.6;
const JAMMED: f64 = 30.0;
const LISTED_OPENINGS: usize = 20;

impl Run {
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
        let lines = layout.lines.iter().map(|line| (&line.name, &line.spans));
        let doors = layout.doors.iter().map(|door| (&door.name, &door.spans));
        let counted = |((name, spans), times): ((&String, &Vec<Segment>), &Vec<f64>)| {
            let times = ascending(times.iter().copied());
            let is_door = !spans.is_empty()
                && spans
                    .iter()
                    .all(|span| layout.floor.outline.is_wall_to_wall(span));
            let hand_flow = is_door.then(|| hand_flow(spans.iter().map(Segment::length)));
            (
                name.clone(),
                LineResult {
                    flow: flow(&times),
                    hand_flow,
                    times,
                },
            )
        };
        let hand_flows = (0..layout.exits.len())
            .map(|exit| (layout.exits[exit].name.clone(), self.hand_flow_of(exit)));

        let mut remaining = Vec::from_iter(self.inside().map(|(person, agent)| {
            let (place, group) = (
                layout.place(person.position),
                &layout.groups[usize::from(agent.group)],
            );
            Remaining {
                id: person.id,
                group: group.name.clone(),
                position: place.position.to_array().map(rounded),
                level: (layout.storeys.len() > 1).then(|| {
                    Box::new(Level {
                        floor: layout.storeys[place.floor].name.clone(),
                        stair: place.stair.map(|stair| layout.stairs[stair].name.clone()),
                    })
                }),
                cut_off: matches!(agent.state, State::Trapped)
                    && !person.pinned
                    && !matches!(group.goal, Goal::Direction(_)),
                injured: person.pinned,
            }
        }));
        let (floors, stairs) = self.building_results();
        remaining.sort_unstable_by_key(|person| person.id);
        let inside = remaining.iter().filter(|person| !person.injured).count();

        let ending = self.ending.unwrap_or(Ending::TimeLimit);
        let evacuation_time = exit_times
            .last()
            .copied()
            .filter(|_| ending == Ending::EveryoneOut);
        RunResult {
            seed: self.seed,
            people: departures.len() + self.simulation.count() - self.walking_on
                + self.arrivals.waiting(),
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
            lines: lines.zip(&self.tally.lines).map(counted).collect(),
            doors: doors.zip(&self.tally.doors).map(counted).collect(),
            openings: self.busy_openings(),
            hand_flow_by_exit: hand_flows.collect(),
            floors,
            stairs,
            groups: self.group_results(),
            zones: self.zone_results(),
            peak_pressure: rounded(self.peak_pressure),
            wall_stops: self.simulation.wall_stops(),
            out_of_range: self.simulation.out_of_range(),
            remaining,
        }
    }

    fn hand_flow_of(&self, index: usize) -> f64 {
        let (exit, outline) = (
            &self.setup.layout.exits[index],
            &self.setup.layout.floor.outline,
        );
        // A door that can be entered from both sides is among the entries twice.
        let mut doors: Vec<&Segment> = Vec::new();
        for entry in exit
            .entries
            .iter()
            .filter(|entry| outline.is_wall_to_wall(entry))
        {
            if !doors.iter().any(|door| door.covers(entry, 0.5)) {
                doors.push(entry);
            }
        }
        let doors = doors.into_iter();
        let own = hand_flow(
            doors
                .map(Segment::length)
                .chain(Some(exit.open_width).filter(|&width| width > 0.0)),
        );
        let approaches = self.tally.approaches[index].iter();
        let widths: Option<Vec<f64>> = approaches
            .map(|&opening| Some(self.setup.network.openings.get(opening as usize)?.width))
            .collect();
        widths
            .filter(|widths| !widths.is_empty())
            .map_or(own, |widths| own.min(hand_flow(widths.into_iter())))
    }

    fn busy_openings(&self) -> BTreeMap<String, OpeningResult> {
        let openings = (0..)
            .zip(&self.setup.network.openings)
            .filter(|(_, opening)| !opening.is_named);
        let mut busy = Vec::from_iter(openings.filter_map(|(index, opening)| {
            let (gate, hand_flow) = (
                self.planner.gates.get(index),
                hand_flow([opening.width].into_iter()),
            );
            let flow = (gate.people as f64 - 1.0) / (gate.last - gate.first);
            let is_busy = gate.people >= BUSY_PEOPLE
                && flow.is_finite()
                && gate.people as f64 >= BUSY_SHARE * hand_flow * gate.busy;
            let (layout, place) = (
                &self.setup.layout,
                self.setup.layout.place(opening.span.at(0.5)),
            );
            let [x, y] = place.position.to_array();
            let line = opening
                .span
                .ends()
                .map(|end| layout.place(end).position.to_array().map(rounded));
            let floor = if layout.storeys.len() > 1 {
                format!(" on {}", layout.storeys[place.floor].name)
            } else {
                String::new()
            };
            let result = OpeningResult {
                line,
                people: gate.people,
                last: rounded(gate.last),
                flow: rounded(flow),
                hand_flow,
            };
            let is_jammed = gate.people >= BUSY_PEOPLE && opening.is_doorway && gate.busy > JAMMED;
            ((is_busy || is_jammed) && place.stair.is_none())
                .then(|| (format!("({x:.1}, {y:.1}){floor}"), result))
        }));
        let load = |result: &OpeningResult| result.people as f64 / result.hand_flow;
        busy.sort_by(|a, b| load(&b.1).total_cmp(&load(&a.1)));
        busy.into_iter().take(LISTED_OPENINGS).collect()
    }
}

fn hand_flow(widths: impl Iterator<Item = f64>) -> f64 {
    rounded(widths.map(hand_calculation::flow).sum())
}

/// To a thousandth, and never minus zero.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

fn ascending(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times: Vec<f64> = times.map(rounded).collect();
    times.sort_unstable_by(f64::total_cmp);
    times
}
