//! One run of a scenario, step by step.

mod arrivals;
mod exit_choice;
mod frames;
mod herding;
mod mind;
mod placement;
mod queues;
mod steering;
mod summary;
mod tally;

use std::sync::atomic::AtomicBool;

use sfm_core::{PersonState, Settings, Simulation};

pub use tally::Departure;

use crate::setup::{Goal, Setup};
use crate::{Ending, Error, RunResult, Scenario};
use arrivals::Arrivals;
use herding::Herd;
use mind::Mind;
use queues::Queues;
use steering::Steering;
use tally::Tally;

/// Sources, pressures and routes are looked at this often, in s.
const TICK: f64 = 0.1;
/// Where anybody wants to run faster than this, in m/s, people are steered at [`RUSH_TICK`]: with
/// a longer delay a runner swings from post to post before a door and never enters it.
const RUSH: f64 = 3.0;
const RUSH_TICK: f64 = 0.02;
/// The queues are surveyed every so many ticks.
const SURVEY_TICKS: u32 = 5;
/// A run in which nobody has got any nearer to an exit for this long, in s, is stuck.
const PATIENCE: f64 = 60.0;
/// After this long without progress, in s, people who look ahead start to give way to each other.
const GRIDLOCK: f64 = 3.0;

/// A scenario in progress.
pub struct Run<'a> {
    setup: &'a Setup,
    seed: u64,
    simulation: Simulation<Mind>,
    arrivals: Arrivals,
    queues: Queues,
    herd: Herd,
    tally: Tally,
    steps_per_steering: u64,
    /// Those who left in the last step, as they then were.
    leavers: Vec<PersonState>,
    steps: u64,
    last_progress: f64,
    injured: usize,
    peak_pressure: f64,
    ending: Option<Ending>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(scenario: &'a Scenario, seed: u64) -> Result<Self, Error> {
        let setup = &*scenario.setup;
        let settings = Settings {
            seed,
            ..setup.model.settings
        };
        let mut simulation = Simulation::new(
            setup.layout.floor.walls.clone(),
            scenario.force_model().clone(),
            settings,
        )?;
        let arrivals = Arrivals::start(setup, seed, &mut simulation)
            .map_err(|error| setup.source.locate(error))?;
        let rushes = top_speed(setup) > RUSH;
        Ok(Self {
            setup,
            seed,
            simulation,
            arrivals,
            queues: Queues::default(),
            herd: Herd::default(),
            steps_per_steering: ((if rushes { RUSH_TICK } else { TICK } / settings.time_step)
                .round() as u64)
                .max(1),
            tally: Tally::new(&setup.layout),
            leavers: Vec::new(),
            steps: 0,
            last_progress: 0.0,
            injured: 0,
            peak_pressure: 0.0,
            ending: (setup.max_time == 0.0).then_some(Ending::TimeLimit),
        })
    }

    /// Advances by one time step and returns true, or returns false if the run has ended.
    pub fn step(&mut self) -> Result<bool, Error> {
        if self.ending.is_some() {
            return Ok(false);
        }
        let steps_per_tick = (TICK / self.time_step()).round() as u64;
        let tick = (self.steps / steps_per_tick) as u32;
        if self.steps.is_multiple_of(steps_per_tick) {
            self.tick(tick)?;
        }
        if (self.steps % steps_per_tick).is_multiple_of(self.steps_per_steering) {
            self.steer(tick);
        }
        self.simulation.step()?;
        self.steps += 1;
        self.count();
        self.ending = self.find_ending();
        Ok(true)
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<RunResult, Error> {
        while self.step()? {}
        Ok(self.result())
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
    /// in order, and then through those who enter from sources.
    pub fn people(&self) -> impl Iterator<Item = (PersonState, usize)> {
        self.simulation
            .people()
            .map(|(person, mind)| (person, usize::from(mind.group)))
    }

    /// Each person's id with the index of the exit that they are heading for, if they are.
    pub fn chosen_exits(&self) -> impl Iterator<Item = (u32, usize)> {
        self.simulation
            .people()
            .filter(|(_, mind)| mind.exit != mind::NO_EXIT)
            .map(|(person, mind)| (person.id, mind.exit.into()))
    }

    /// Those who are out so far, step by step.
    pub fn departures(&self) -> &[Departure] {
        &self.tally.departures
    }

    fn tick(&mut self, tick: u32) -> Result<(), Error> {
        let (setup, time) = (self.setup, self.time());
        if self.arrivals.feed(setup, &mut self.simulation)? {
            self.last_progress = time;
        }
        self.check_pressures();

        let (layout, people) = (&setup.layout, || self.simulation.people());
        let weighs_queues = |goal| match goal {
            Goal::Exit(exit) => layout.exits[exit].closes_at <= time,
            goal => goal == Goal::Choose(Default::default()),
        };
        if layout.exits.len() > 1
            && tick.is_multiple_of(SURVEY_TICKS)
            && layout.groups.iter().any(|group| weighs_queues(group.goal))
        {
            let ways = people().filter_map(|(person, mind)| {
                Some((
                    usize::from(mind.exit),
                    mind.way_out(setup, person.position)?,
                ))
            });
            self.queues.survey(
                layout.exits.len(),
                ways,
                top_speed(setup),
                &self.tally.departures,
                time,
            );
        }
        let herds = layout
            .groups
            .iter()
            .any(|group| group.smoke.is_some_and(|smoke| smoke.herding > 0.0));
        if herds {
            self.herd = Herd::new(people().map(|(person, _)| person));
        }
        Ok(())
    }

    fn steer(&mut self, tick: u32) {
        let (setup, time) = (self.setup, self.time());

        let steering = Steering {
            setup,
            time,
            tick,
            queues: &self.queues,
            herd: &self.herd,
            gridlocked: setup.model.law.parameters().look_ahead.is_some()
                && time - self.last_progress > GRIDLOCK,
            progress: AtomicBool::new(false),
        };
        self.simulation
            .steer(|person, mind| steering.decide(person, mind));
        if steering.progress.into_inner() {
            self.last_progress = time;
        }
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
                .for_each(|(person, _)| self.simulation.pin(person.handle));
        }
    }

    fn count(&mut self) {
        let (time, dt) = (self.time(), self.time_step());
        self.leavers.clear();
        for (person, mind) in self.simulation.watched() {
            if self
                .tally
                .observe(&self.setup.layout, &person, mind.group.into(), time, dt)
            {
                self.leavers.push(person);
            }
        }
        for leaver in &self.leavers {
            self.simulation.remove(leaver.handle);
            self.last_progress = time;
        }
    }

    fn find_ending(&self) -> Option<Ending> {
        if self.simulation.count() == self.injured && self.arrivals.waiting() == 0 {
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

/// The highest speed that anybody may want, in m/s.
fn top_speed(setup: &Setup) -> f64 {
    setup
        .layout
        .groups
        .iter()
        .flat_map(|group| &group.profiles)
        .map(|profile| profile.desired_speed.most)
        .fold(0.0, f64::max)
}
