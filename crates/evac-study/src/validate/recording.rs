//! A recorded crowd, and the same measures of it and of its simulation.

use evac_files::measure::crossing;
use evac_scenario::{Ending, Error, Scenario, Statistics, Trail};
use geo::{Intersects, LineString, Rect};
use sfm_core::DVec2;

/// Simulated people are noted this often, in s.
pub(super) const INTERVAL: f64 = 0.1;
/// Without a counting line, each person has one of their own where they were this long, in s,
/// before they were last seen. It reaches this far to each side, in m.
const FINISH: (f64, f64) = (0.5, 3.0);
/// Density and speed are taken in a square of this side, in m, that ends at the line.
const SQUARE: f64 = 2.0;
/// A simulation that is this many times as long as the recording, and this much more in s, has jammed.
const PATIENCE: (f64, f64) = (6.0, 60.0);

/// The recorded people of a scenario.
pub(crate) struct Recording {
    pub scenario: Scenario,
    /// Each with the index of their group and their row in its roster.
    pub(super) people: Vec<((usize, usize), Trail)>,
    /// Those who were seen to cross their line.
    crossers: Vec<Crosser>,
    pub(super) square: Rect,
    pub recorded: Passages,
    /// When the last was last seen, in s.
    pub duration: f64,
}

struct Crosser {
    person: usize,
    line: LineString,
}

/// One simulation of a recording.
pub(crate) struct Simulated {
    /// By recorded person; none for those who never appeared.
    pub(super) trails: Vec<Option<Trail>>,
    pub passages: Passages,
    pub finished: bool,
}

/// How a crowd passed its line.
#[derive(Clone, Debug)]
pub(crate) struct Passages {
    /// When each was due to appear and when they crossed, in s and in the order of appearing.
    times: Vec<[f64; 2]>,
    /// The time that a person spent in the square, in s.
    pub dwell: f64,
}

impl Passages {
    pub fn people(&self) -> usize {
        self.times.len()
    }
    /// The first and the ninth decile of the crossings, in s.
    pub fn deciles(&self) -> [f64; 2] {
        let mut times = Vec::from_iter(self.times.iter().map(|time| time[1]));
        times.sort_by(f64::total_cmp);
        [0.1, 0.9].map(|share| {
            let rank = share * times.len().saturating_sub(1) as f64;
            let [low, high] = [rank.floor(), rank.ceil()]
                .map(|rank| times.get(rank as usize).copied().unwrap_or(0.0));
            low + (high - low) * rank.fract()
        })
    }

    /// Between those deciles, per second.
    pub fn flow(&self) -> f64 {
        let [first, last] = self.deciles();
        0.8 * self.times.len() as f64 / (last - first).max(INTERVAL)
    }

    /// The mean time from appearing to crossing, in s, of this share of the people, the earliest first.
    pub fn passage(&self, share: f64) -> f64 {
        let count = (share * self.times.len() as f64).ceil() as usize;
        let spans = Vec::from_iter(
            self.times[..count]
                .iter()
                .map(|[due, crossed]| crossed - due),
        );
        Statistics::of(&spans).map_or(0.0, |spans| spans.mean)
    }
}

impl Recording {
    /// Fails if the scenario has no recording, or fewer than two of its people cross the first line.
    pub fn new(scenario: &Scenario) -> Result<Self, super::Error> {
        let (layout, name) = (scenario.layout(), scenario.name().to_owned());
        let mut people = Vec::new();
        for (index, group) in layout.groups.iter().enumerate() {
            people.extend(
                (0..)
                    .map(|row| (index, row))
                    .zip(group.roster.trails.iter().cloned()),
            );
        }
        if people.is_empty() {
            return Err(super::Error::NoRecording(name));
        }
        people.sort_by(|a, b| a.1.start().total_cmp(&b.1.start()));
        let (mut crossers, mut approaches) = (Vec::new(), Vec::new());
        for (person, (_, trail)) in people.iter().enumerate() {
            let line = layout
                .lines
                .first()
                .map_or_else(|| finish_of(trail), |line| line.line.clone());
            if let Some(time) = crossed_at(trail, &line) {
                let mut before = trail.points().iter().rev().filter(|point| point.0 < time);
                approaches.extend(
                    before
                        .find(|point| point.1.distance(trail.at(time)) >= SQUARE / 2.0)
                        .map(|point| point.1),
                );
                crossers.push(Crosser { person, line });
            }
        }
        if crossers.len() < 2 || approaches.is_empty() {
            return Err(super::Error::NoCrossings(name));
        }
        let centre = middle_of(approaches);
        let mut recording = Self {
            scenario: scenario.clone(),
            square: Rect::new(
                (centre - SQUARE / 2.0).to_array(),
                (centre + SQUARE / 2.0).to_array(),
            ),
            recorded: Passages {
                times: Vec::new(),
                dwell: 0.0,
            },
            duration: people
                .iter()
                .map(|(_, trail)| trail.end())
                .fold(0.0, f64::max),
            people,
            crossers,
        };
        recording.recorded = recording.passages(|person| Some(&recording.people[person].1), 0.0);
        Ok(recording)
    }

    /// The longest that a simulation is worth following, in s.
    pub fn patience(&self) -> f64 {
        PATIENCE.0 * self.duration + PATIENCE.1
    }

    /// Runs `scenario`, which is this recording's under some law, for at most `longest` s.
    pub fn simulate(
        &self,
        scenario: &Scenario,
        seed: u64,
        longest: f64,
    ) -> Result<Simulated, Error> {
        let mut run = scenario.start(seed)?;
        let stride = (INTERVAL / run.time_step()).round().max(1.0) as u64;
        let mut by_id: Vec<Vec<(f64, DVec2)>> = Vec::new();
        for step in 0_u64.. {
            let present = step
                .is_multiple_of(stride)
                .then(|| run.people().map(|(person, _)| person));
            for person in run.leavers().chain(present.into_iter().flatten()) {
                by_id.resize(by_id.len().max(person.id as usize + 1), Vec::new());
                by_id[person.id as usize].push((run.time(), person.position));
            }
            if run.time() >= longest || !run.step()? {
                break;
            }
        }
        let listed = (0..)
            .zip(by_id)
            .filter_map(|(id, points)| Some((run.listing(id)?, Trail::new(points)?)));
        let mut listed = std::collections::BTreeMap::from_iter(listed);
        let trails = Vec::from_iter(
            self.people
                .iter()
                .map(|(listing, _)| listed.remove(listing)),
        );
        Ok(Simulated {
            passages: self.passages(|person| trails[person].as_ref(), run.time()),
            finished: run.result().ending == Ending::EveryoneOut,
            trails,
        })
    }

    /// Whoever does not cross their line counts from when they were last seen, or else from `end`.
    fn passages<'a>(&self, trail_of: impl Fn(usize) -> Option<&'a Trail>, end: f64) -> Passages {
        let times = self.crossers.iter().map(|Crosser { person, line }| {
            let due = self.people[*person].1.start();
            let crossed =
                trail_of(*person).map(|trail| crossed_at(trail, line).unwrap_or(trail.end()));
            [due, crossed.unwrap_or(end).max(due)]
        });
        let steps = (0..self.people.len())
            .filter_map(&trail_of)
            .flat_map(|trail| trail.points().windows(2));
        let inside = steps.filter(|step| {
            self.square
                .intersects(&geo::Coord::from(step[0].1.to_array()))
        });
        Passages {
            times: times.collect(),
            dwell: inside.map(|step| step[1].0 - step[0].0).sum::<f64>() / self.people.len() as f64,
        }
    }
}

fn crossed_at(trail: &Trail, line: &LineString) -> Option<f64> {
    trail.points().windows(2).find_map(|step| {
        let share = crossing(step[0].1.into(), step[1].1.into(), line)?;
        Some(step[0].0 + share * (step[1].0 - step[0].0))
    })
}

fn finish_of(trail: &Trail) -> LineString {
    let time = trail.end() - FINISH.0;
    let way = trail.at(trail.end()) - trail.at(trail.end() - 4.0 * FINISH.0);
    let ends =
        [-FINISH.1, FINISH.1].map(|side| trail.at(time) + way.perp().normalize_or_zero() * side);
    ends.into_iter().map(|end| end.to_array()).collect()
}

/// The mean of the points around the one that is nearest to the mean of all. Two streams come from
/// two sides, and the mean of all would lie between them.
fn middle_of(mut points: Vec<DVec2>) -> DVec2 {
    let mean = |points: &[DVec2]| points.iter().sum::<DVec2>() / points.len() as f64;
    let all = mean(&points);
    points.sort_by(|a, b| a.distance(all).total_cmp(&b.distance(all)));
    let nearest = points[0];
    points.retain(|point| point.distance(nearest) < 0.75 * SQUARE);
    mean(&points)
}
