//! One run of a scenario, step by step.

mod agent;
mod arrivals;
mod barriers;
mod changes;
mod clearing;
mod deciding;
mod entrants;
mod following;
mod leaving;
mod observers;
mod occupancy;
mod placement;
mod planning;
mod steering;
mod summary;
mod tally;
mod waiting;

use std::sync::Arc;

use sfm_core::{Law, PersonState, Settings, Simulation};

pub use observers::{Observer, Trajectory};
pub use tally::Departure;

use crate::network::NONE;
use crate::setup::Setup;
use crate::wayfinding::{Crossing, Herd};
use crate::{Ending, Entrant, Error, Place, RunResult};
use agent::{Agent, State};
use arrivals::Arrivals;
use barriers::Barriers;
use clearing::Clearing;
use planning::Planner;

use tally::Tally;

/// Sources, pressures and routes are looked at this often, in s.
const TICK: f64 = 0.1;
/// Where anybody wants to run faster than this, in m/s, people are steered at [`RUSH_TICK`]: with
/// a longer delay a runner swings from post to post before a door and never enters it.
const RUSH: f64 = 3.0;
const RUSH_TICK: f64 = 0.02;
/// The queues are surveyed every so many ticks, and people in smoke look around every so many.
const SURVEY_TICKS: u32 = 20;
const LOOKING_TICKS: u32 = 3;
/// A run in which nobody has got any nearer to an exit for this long, in s, is stuck.
const PATIENCE: f64 = 60.0;

/// A scenario in progress. It owns what it needs, so it can be kept or sent to another thread.
pub struct Run {
    setup: Arc<Setup>,
    seed: u64,
    simulation: Simulation<Agent>,
    arrivals: Arrivals,
    barriers: Barriers,
    planner: Planner,
    /// Those that the gates have not been told of yet.
    crossings: Vec<Crossing>,
    needs_planning: bool,
    /// Those who are out, but still walk on.
    walking_on: usize,
    herd: Herd,
    tally: Tally,
    clearing: Clearing,
    /// When the next zone starts, in s.
    next_zone: f64,
    steps_per_steering: u64,
    /// Those who left in the last step, as they then were, with their groups.
    leavers: Vec<(PersonState, usize)>,
    steps: u64,
    last_progress: f64,
    injured: usize,
    peak_pressure: f64,
    ending: Option<Ending>,
}

impl Run {
    pub(crate) fn new(setup: Arc<Setup>, law: &Law, seed: u64) -> Result<Self, Error> {
        let settings = Settings {
            seed,
            ..setup.model.settings
        };
        Self::filled(setup, law, settings, |setup, simulation| {
            Arrivals::start(setup, seed, simulation)
        })
    }

    pub(crate) fn of_people(
        setup: Arc<Setup>,
        law: &Law,
        people: &[(usize, Entrant)],
    ) -> Result<Self, Error> {
        let settings = Settings {
            noise: 0.0,
            ..setup.model.settings
        };
        Self::filled(setup, law, settings, |setup, simulation| {
            Arrivals::of_people(setup, people, simulation)
        })
    }

    fn filled(
        shared: Arc<Setup>,
        law: &Law,
        settings: Settings,
        fill: impl FnOnce(&Setup, &mut Simulation<Agent>) -> Result<Arrivals, Error>,
    ) -> Result<Self, Error> {
        let (setup, seed) = (&*shared, settings.seed);
        let mut simulation = Simulation::new(
            setup.layout.floor.walls.clone(),
            law.model().clone(),
            settings,
        )?;
        let arrivals = fill(setup, &mut simulation).map_err(|error| setup.source.locate(error))?;
        let rushes = setup
            .layout
            .groups
            .iter()
            .any(|group| group.top_speed() > RUSH);
        Ok(Self {
            seed,
            simulation,
            arrivals,
            barriers: Barriers::new(setup),
            planner: Planner::new(setup, law.looks_ahead()),
            crossings: Vec::new(),
            needs_planning: true,
            walking_on: 0,
            herd: Herd::default(),
            steps_per_steering: ((if rushes { RUSH_TICK } else { TICK } / settings.time_step)
                .round() as u64)
                .max(1),
            tally: Tally::new(setup),
            clearing: Clearing::new(setup),
            next_zone: next_zone_after(setup, 0.0),
            leavers: Vec::new(),
            steps: 0,
            last_progress: 0.0,
            injured: 0,
            peak_pressure: 0.0,
            ending: (setup.max_time == 0.0).then_some(Ending::TimeLimit),
            setup: shared,
        })
    }

    /// Advances by one time step and returns true, or returns false if the run has ended.
    pub fn step(&mut self) -> Result<bool, Error> {
        if self.ending.is_some() {
            return Ok(false);
        }
        let steps_per_tick = (TICK / self.time_step()).round() as u64;
        let tick = (self.steps / steps_per_tick) as u32;
        let is_tick = self.steps.is_multiple_of(steps_per_tick);
        self.leavers.clear();
        if self.time() >= self.next_zone {
            self.start_zones()?;
        }

        if self.barriers.update(&self.setup, &mut self.simulation)? {
            self.reconsider_all();
        }
        if is_tick {
            self.tick()?;
        }
        if (self.steps % steps_per_tick).is_multiple_of(self.steps_per_steering) {
            self.plan(is_tick && tick.is_multiple_of(LOOKING_TICKS));
            self.steer(tick);
        }
        if is_tick && self.setup.offers_choices && (tick.is_multiple_of(SURVEY_TICKS) || tick == 5)
        {
            let time = self.time();
            self.planner.survey(&self.setup, &mut self.simulation, time);
        }
        self.simulation.step()?;
        self.steps += 1;
        self.note_crossings();
        self.count();
        self.ending = self.find_ending();
        Ok(true)
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<RunResult, Error> {
        while self.step()? {}
        Ok(self.into_result())
    }

    fn into_result(mut self) -> RunResult {
        self.simulation.shrink();
        self.result()
    }

    /// Whether everybody is out, the rest are stuck, or the time is up.
    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// The simulated time, in s.
    pub fn time(&self) -> f64 {
        self.simulation.time()
    }

    /// The length of a step, in s.
    pub fn time_step(&self) -> f64 {
        self.setup.model.settings.time_step
    }

    /// Everybody on the floor with the index of their group. Ids count from 0 through the groups
    /// in order, and then through those who enter later. Positions are those of
    /// pictures, in which several floors lie side by side.
    pub fn people(&self) -> impl Iterator<Item = (PersonState, usize)> {
        self.inside()
            .map(|(person, agent)| (self.setup.layout.pictured(person), usize::from(agent.group)))
    }

    /// Each person's id with the index of the exit that they are heading for, if they are.
    pub fn chosen_exits(&self) -> impl Iterator<Item = (u64, usize)> {
        self.simulation.people().filter_map(|(person, agent)| {
            let exit = match agent.state {
                State::Walking(progress) => self.planner.routes.get(progress.link)?.exit,
                State::Lost { exit } => exit,
                _ => NONE,
            };
            (exit != NONE).then_some((person.id, exit as usize))
        })
    }

    /// Those who got out in the last step, as they then were.
    pub fn leavers(&self) -> impl Iterator<Item = PersonState> {
        self.leavers.iter().map(|(person, _)| *person)
    }

    /// Each person's id with where they are in the building, in the order of [`Self::people`].
    pub fn places(&self) -> impl Iterator<Item = (u64, Place)> {
        self.inside()
            .map(|(person, _)| (person.id, self.setup.layout.place(person.position)))
    }

    /// Everybody who is not out, where they are simulated.
    fn inside(&self) -> impl Iterator<Item = (PersonState, &Agent)> {
        self.simulation
            .people()
            .filter(|(_, agent)| !agent.is_out())
    }

    /// For somebody from a [`Roster`](crate::Roster), the index of their group and their place in it.
    pub fn listing(&self, id: u64) -> Option<(usize, usize)> {
        self.arrivals.entrants.listing(id)
    }

    /// Those who are out so far, step by step.
    pub fn departures(&self) -> &[Departure] {
        &self.tally.departures
    }

    fn tick(&mut self) -> Result<(), Error> {
        let (setup, time, before) = (&self.setup.clone(), self.time(), self.simulation.count());
        if self.arrivals.feed(setup, &mut self.simulation)? || time < self.barriers.last_opening {
            self.last_progress = time;
        }
        self.needs_planning |= self.simulation.count() > before;
        self.check_pressures();
        self.watch_zones();
        if setup.has_herding {
            self.herd = Herd::new(self.inside().map(|(person, _)| person));
        }
        Ok(())
    }

    fn check_pressures(&mut self) {
        let peak = self.simulation.peak_pressure();
        self.peak_pressure = self.peak_pressure.max(peak);
        if let Some(limit) = self
            .setup
            .model
            .injury_pressure
            .filter(|&limit| peak > limit)
        {
            let hurt: Vec<_> = self
                .people()
                .filter(|(person, _)| person.pressure > limit && !person.pinned)
                .collect();
            self.injured += hurt.len();
            hurt.into_iter()
                .for_each(|(person, _)| self.simulation.pin(person.id));
        }
    }

    fn find_ending(&self) -> Option<Ending> {
        if self.simulation.count() == self.injured + self.walking_on && self.arrivals.waiting() == 0
        {
            Some(if self.injured == 0 {
                Ending::EveryoneOut
            } else {
                Ending::InjuredLeft
            })
        } else if self.time() - self.last_progress > PATIENCE {
            Some(Ending::Stuck)
        } else {
            (self.time() >= self.setup.max_time - 1e-9).then_some(Ending::TimeLimit)
        }
    }
}

fn next_zone_after(setup: &Setup, time: f64) -> f64 {
    let starts = setup.layout.zones.iter().map(|zone| zone.starts_at);
    starts
        .filter(|&start| start > time)
        .fold(f64::INFINITY, f64::min)
}

/// A number from 0 to 1 that is spread evenly over people, and is another in each round.
fn spread_evenly(person: u64, round: u32) -> f64 {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    (person as f64 * GOLDEN + f64::from(round) * GOLDEN.sqrt()).fract()
}
