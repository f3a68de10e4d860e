//! What a reader of the result needs to be told.

use std::collections::HashMap;

use std::collections::{BTreeMap, BTreeSet};

use evac_files::measure::flow;

use super::Ensemble;
use super::merge::seeds_in_words;
use crate::{Ending, Level, LineResult, OpeningResult, Remaining, RunResult, Statistics};

/// A learned law that guesses more often than this deserves a warning.
const TOLERATED_OUT_OF_RANGE: f64 = 0.01;
/// Per person and run.
const TOLERATED_WALL_STOPS: f64 = 0.5;
/// People within this distance of one another, in m, are named together.
const SAME_PLACE: f64 = 3.0;
const NAMED_PLACES: usize = 5;

/// The use of an exit, a door, a counting line or an opening, over all runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// Its name, or for an opening its place.
    pub name: String,
    /// The mean number of people who passed.
    pub people: f64,
    /// In people per second, over the runs in which at least two passed.
    pub flow: Option<Statistics>,
    /// What the [hand calculation](crate::hand_calculation) gives for its width, per second.
    pub hand_flow: Option<f64>,
    /// When the last one passed, in s, over the runs in which anyone did.
    pub last: Option<Statistics>,
}

fn by_name(mut passages: Vec<Passage>) -> Vec<Passage> {
    passages.sort_by(|one, other| evac_files::natural_order(&one.name, &other.name));
    passages
}

impl Ensemble {
    /// The seeds that were run, such as `seeds 1 to 50`.
    pub fn seeds_in_words(&self) -> String {
        named_seeds(&self.runs.iter().collect::<Vec<_>>())
    }

    /// What made the result, such as `the design preset`.
    pub fn law_in_words(&self) -> String {
        match &self.model {
            Some(model) => format!("the {} preset and {model}", self.preset),
            None => format!("the {} preset", self.preset),
        }
    }

    /// Each exit's use, by name.
    pub fn exits(&self) -> Vec<Passage> {
        let names = self.runs.iter().take(1).flat_map(|run| run.exits.keys());
        let passage = |name: &String| {
            self.passage(name, |run| {
                Some(Use::of(
                    run.times_by_exit.get(name)?,
                    run.hand_flow_by_exit.get(name).copied(),
                ))
            })
        };
        by_name(names.map(passage).collect())
    }

    /// Each counting line's use, by name.
    pub fn lines(&self) -> Vec<Passage> {
        self.counted(|run| &run.lines)
    }

    /// The use of each door that the scenario names, by name.
    pub fn doors(&self) -> Vec<Passage> {
        self.counted(|run| &run.doors)
    }

    /// The use of the other openings that were busy in at least half of the runs, over those runs.
    /// The one that was in use longest comes first.
    pub fn openings(&self) -> Vec<Passage> {
        let places = BTreeSet::from_iter(self.runs.iter().flat_map(|run| run.openings.keys()));
        let is_usual = |place: &&String| {
            2 * self
                .runs_with(|run| run.openings.contains_key(*place))
                .len()
                >= self.runs.len()
        };
        let passage = |place: &String| {
            self.passage(place, |run| {
                let &OpeningResult {
                    people,
                    flow,
                    hand_flow,
                    last,
                    ..
                } = run.openings.get(place)?;
                Some(Use {
                    people,
                    flow: Some(flow),
                    hand_flow: Some(hand_flow),
                    last: Some(last),
                })
            })
        };
        let mut passages = Vec::from_iter(places.into_iter().filter(is_usual).map(passage));
        let load = |passage: &Passage| passage.people / passage.hand_flow.unwrap_or(1.0);
        passages.sort_by(|a, b| load(b).total_cmp(&load(a)));
        passages
    }

    /// The exits, doors, lines and openings, each kind that there is under its name.
    pub fn passages(&self) -> Vec<(&'static str, Vec<Passage>)> {
        let kinds = [
            ("exit", self.exits()),
            ("door", self.doors()),
            ("line", self.lines()),
            ("opening at", self.openings()),
        ];
        kinds
            .into_iter()
            .filter(|(_, passages)| !passages.is_empty())
            .collect()
    }

    /// Sentences on all that limits the result: runs not made or unfinished, who is left where,
    /// injuries, and signs that the force law was overstrained.
    pub fn warnings(&self) -> Vec<String> {
        let total = self.runs.len();
        let mut warnings = Vec::new();
        if !self.missing_seeds.is_empty() {
            warnings.push(format!(
                "This is only {total} of {} runs. Seeds not run: {}.",
                total + self.missing_seeds.len(),
                seeds_in_words(self.missing_seeds.iter().copied())
            ));
        }
        let reasons = [
            (Ending::Stuck, "people were stuck"),
            (
                Ending::TimeLimit,
                "people were still inside at run.max_time",
            ),
            (Ending::InjuredLeft, "only injured people were left"),
        ];
        for (ending, reason) in reasons {
            let runs = self.runs_with(|run| run.ending == ending);
            if let Some(run) = runs.first() {
                let injured = match run.injured {
                    0 => String::new(),
                    count => format!(" ({count} injured)"),
                };
                warnings.push(format!(
                    "In {}, {reason}. Seed {} ended at {:.1} s with {} of {} inside{injured}{}.",
                    self.share(&runs),
                    run.seed,
                    run.simulated_time,
                    run.left_inside(),
                    run.people,
                    whereabouts(run)
                ));
            }
        }
        let cut_off =
            |run: &RunResult| run.remaining.iter().filter(|person| person.cut_off).count();
        let trapping = self.runs_with(|run| cut_off(run) > 0);
        if let Some(most) = trapping.iter().map(|run| cut_off(run)).max() {
            warnings.push(format!(
                "In {}, up to {most} people were cut off from every exit.",
                self.share(&trapping)
            ));
        }
        for zone in self
            .clearances()
            .into_iter()
            .filter(|zone| zone.kind == "zone")
        {
            let exposed = zone.people.filter(|&exposed| exposed > 0.0);
            warnings.extend(exposed.map(|exposed| {
                format!(
                    "{:.*} people were in \"{}\" when it was blocked, or later.",
                    usize::from(total > 1),
                    exposed,
                    zone.name
                )
            }));
        }
        let hurtful = self.runs_with(|run| run.injured > 0);
        if let Some(most) = hurtful.iter().map(|run| run.injured).max() {
            warnings.push(format!(
                "In {}, pressure injured up to {most} people, who stayed as obstacles and did not get out.",
                self.share(&hurtful)
            ));
        }
        let highest =
            |figure: fn(&RunResult) -> f64| self.runs.iter().map(figure).fold(0.0, f64::max);
        let guessed = highest(|run| run.out_of_range);
        if guessed > TOLERATED_OUT_OF_RANGE {
            warnings.push(format!(
                "Up to {:.1}% of the learned law's calls were outside the range that it was trained on. Train it on a scenario like this one before relying on the result.",
                100.0 * guessed
            ));
        }
        if highest(|run| run.wall_stops as f64 / run.people as f64) > TOLERATED_WALL_STOPS {
            warnings.push(format!(
                "The forces did not keep people out of the walls, and the engine had to stop them up to {} times in a run. Flows and pressures may be wrong; check the law, or shorten run.time_step.",
                highest(|run| run.wall_stops as f64)
            ));
        }
        warnings
    }

    fn runs_with(&self, test: impl Fn(&RunResult) -> bool) -> Vec<&RunResult> {
        self.runs.iter().filter(|run| test(run)).collect()
    }

    fn share(&self, runs: &[&RunResult]) -> String {
        match self.runs.len() {
            1 => "this run".to_owned(),
            total => format!("{} of {total} runs ({})", runs.len(), named_seeds(runs)),
        }
    }

    fn counted(&self, lines_of: fn(&RunResult) -> &BTreeMap<String, LineResult>) -> Vec<Passage> {
        let names = self
            .runs
            .iter()
            .take(1)
            .flat_map(|run| lines_of(run).keys());
        let passage = |name: &String| {
            self.passage(name, |run| {
                lines_of(run)
                    .get(name)
                    .map(|line| Use::of(&line.times, line.hand_flow))
            })
        };
        by_name(names.map(passage).collect())
    }

    fn passage(&self, name: &str, use_in: impl Fn(&RunResult) -> Option<Use>) -> Passage {
        let uses = Vec::from_iter(self.runs.iter().filter_map(use_in));
        let over_runs = |figure: fn(&Use) -> Option<f64>| {
            Statistics::of(&Vec::from_iter(uses.iter().filter_map(figure)))
        };
        Passage {
            name: name.to_owned(),
            people: uses.iter().map(|run| run.people).sum::<usize>() as f64 / uses.len() as f64,
            flow: over_runs(|run| run.flow),
            hand_flow: uses.iter().filter_map(|run| run.hand_flow).reduce(f64::min),
            last: over_runs(|run| run.last),
        }
    }
}

/// A passage in one run.
struct Use {
    people: usize,
    flow: Option<f64>,
    hand_flow: Option<f64>,
    last: Option<f64>,
}

impl Use {
    fn of(times: &[f64], hand_flow: Option<f64>) -> Self {
        Self {
            people: times.len(),
            flow: flow(times),
            hand_flow,
            last: times.last().copied(),
        }
    }
}

fn named_seeds(runs: &[&RunResult]) -> String {
    match runs {
        [] => "no seeds".to_owned(),
        [run] => format!("seed {}", run.seed),
        _ => format!("seeds {}", seeds_in_words(runs.iter().map(|run| run.seed))),
    }
}

/// Such as `: 12 of "staff" near (3.0, 4.5)`, fullest place first.
fn whereabouts(run: &RunResult) -> String {
    let mut places: Vec<(&Remaining, usize)> = Vec::new();
    // Places are filed by square, so that a large crowd is not compared pair by pair.
    let mut by_square: HashMap<[i64; 2], Vec<usize>> = HashMap::new();
    for person in &run.remaining {
        let [x, y] = person.position;
        let [column, row] = [x, y].map(|metres| (metres / SAME_PLACE).floor() as i32 as i64);
        let is_beside = |place: &&usize| {
            let (other, _) = places[**place];
            (&other.group, &other.level) == (&person.group, &person.level)
                && (other.position[0] - x).hypot(other.position[1] - y) < SAME_PLACE
        };
        let around = (0..9).map(|square| [column + square % 3 - 1, row + square / 3 - 1]);
        let near = around.filter_map(|square| by_square.get(&square)).flatten();
        match near.filter(is_beside).min() {
            Some(&place) => places[place].1 += 1,
            None => {
                by_square
                    .entry([column, row])
                    .or_default()
                    .push(places.len());
                places.push((person, 1));
            }
        }
    }
    places.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    places.truncate(NAMED_PLACES);
    let named = places.iter().map(
        |(
            Remaining {
                group,
                position: [x, y],
                level,
                ..
            },
            count,
        )| {
            let on = match level.as_deref() {
                Some(Level {
                    floor,
                    stair: Some(stair),
                }) => format!(" on stair \"{stair}\" below \"{floor}\""),
                Some(Level { floor, .. }) => format!(" on \"{floor}\""),
                None => String::new(),
            };
            format!("{count} of \"{group}\" near ({x:.1}, {y:.1}){on}")
        },
    );
    let named = named.collect::<Vec<_>>().join(", ");
    match places.iter().map(|(_, count)| count).sum::<usize>() {
        0 => String::new(),
        count if count == run.left_inside() => format!(": {named}"),
        _ => format!(", among them {named}"),
    }
}
