//! Where each person heads and how fast, decided ten times a second.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use sfm_core::{DVec2, Intent, MAX_SPEED, Neighbours, PersonState};

use super::agent::{Agent, State, unpack};
use super::planning::Planner;
use super::{TICK, spread_evenly, waiting};
use crate::layout::{Build, Goal};
use crate::setup::Setup;
use crate::wayfinding::{Crossing, Herd};

/// The factor on the desired speed of someone who walks sideways.
const SIDEWAYS_SPEED: f64 = 0.5;
/// How quickly someone's radius grows as they turn to face forwards again, in m/s.
const TURNING_BACK: f64 = 0.1;
/// They nudge their neighbours aside by this much to do so, in m.
const NUDGE: f64 = 0.005;
/// They look for the room to do so every so many ticks.
const TURNING_TICKS: u64 = 3;
/// The factor on the desired speed of those who press on in a gridlock, and their turn in ticks.
const PRESSING: f64 = 2.0;
const GRIDLOCK_TURN: u32 = 20;
/// Someone who wants to go this fast, in m/s, pushes on whatever the pressure.
const RUNNING: f64 = 2.0;
/// Two who meet and advance at under this speed, in m/s, draw in their radii at this rate, in m/s.
const STALLED: f64 = 0.15;
pub(super) const SQUEEZING: f64 = 0.04;
/// Someone this close to a wall, in m, has no room to step aside.
const SINGLE_FILE: f64 = 0.3;
/// People count those within this distance, in m, every so many ticks.
const CLOSE: f64 = 1.2;
const COUNTING_TICKS: u64 = 5;
/// With nothing near ahead, people hold their course for up to this long, in s. With nothing within
/// this distance, in m, the crowd around them makes no difference to it.
const LONGEST_CRUISE: f64 = 1.0;
const FAR: f64 = 20.0;
/// Whoever is slower than this, in m/s, holds their course for this long, in s, however near things are.
const QUEUEING: (f64, f64) = (0.2, 0.25);
/// A push can add this much to the speed of someone who is not pressed, within a tick, in m/s.
const JOLT: f64 = 4.0;

pub(super) struct Steering<'a> {
    pub setup: &'a Setup,
    pub planner: &'a Planner,
    pub herd: &'a Herd,
    pub time: f64,
    pub tick: u32,
    /// Since the last steering, in s.
    pub elapsed: f64,
    /// Whether nobody at all has got any nearer for some time.
    pub gridlocked: bool,
    pub found: Findings,
}

/// What steering everybody has shown.
#[derive(Debug, Default)]
pub(super) struct Findings {
    /// Whether anybody is getting on, or has yet to set off.
    pub progress: Flag,
    pub needs_planning: Flag,
    pub crossings: Mutex<Vec<Crossing>>,
}

#[derive(Debug, Default)]
pub(super) struct Flag(AtomicBool);

impl Flag {
    #[inline]
    pub fn raise(&self) {
        // Reading first keeps the threads from fighting over the cache line.
        if !self.is_raised() {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How somebody wants to go on, before zones and gridlocks.
pub(super) struct Wish {
    pub direction: DVec2,
    /// The factor on their desired speed.
    pub pace: f64,
    /// The most that their radius may be, in m.
    pub radius: f64,
    /// How far it is to the next corner, portal or waypoint, in m.
    pub clear: f64,
}

impl Wish {
    pub fn towards(direction: DVec2) -> Self {
        Self {
            direction,
            pace: 1.0,
            radius: f64::INFINITY,
            clear: 0.0,
        }
    }
}

impl Steering<'_> {
    #[inline]
    pub fn decide(
        &self,
        person: &PersonState,
        neighbours: Neighbours<'_>,
        agent: &mut Agent,
    ) -> Intent {
        let (setup, speed) = (self.setup, f64::from(agent.desired_speed));
        match agent.state {
            _ if person.pinned => {
                agent.state = State::Trapped;
                return Intent::stand();
            }
            State::Leaving { angle, .. } => {
                return Intent::walk(DVec2::from_angle(angle.into()), speed).watched(true);
            }
            State::Waiting { home } => {
                self.found.progress.raise();
                if (self.time + 1.01 * self.elapsed) as f32 >= agent.time {
                    self.found.needs_planning.raise();
                }
                let home = unpack(home, setup.origin);
                let keeps_off_exits =
                    |point| setup.tripwires.distance(point) >= 0.7 * setup.tripwires.distance(home);
                let (intent, radius) =
                    waiting::make_way(person, neighbours, home, self.elapsed, keeps_off_exits);
                return intent.with_radius(self.radius(person, neighbours, agent, radius));
            }
            _ => {}
        }
        let mut wish = match agent.state {
            State::Walking(progress) if agent.cruising > 0 && !progress.best.is_nan() => {
                agent.cruising -= 1;
                Wish::towards(person.heading)
            }
            _ => self.look_up(person, neighbours, agent),
        };
        let cell = setup.network.cell_of(agent.triangle);
        if agent.faces_oncomer && agent.least_radius() < f64::from(agent.radius) {
            // Where two cannot pass even sideways, as in a row of seats, they squeeze past.
            let room = setup
                .layout
                .floor
                .outline
                .clearance_up_to(person.position, 2.0 * SINGLE_FILE);
            let least = if room < SINGLE_FILE {
                0.0
            } else {
                agent.least_radius()
            };
            wish.radius = wish
                .radius
                .min((person.radius - SQUEEZING * self.elapsed).max(least));
        }
        let radius = self.radius(person, neighbours, agent, wish.radius);
        let full = f64::from(agent.radius);
        let turned = if radius < full {
            (full - radius) / (full - agent.least_radius()).max(0.05)
        } else {
            0.0
        };
        // In a gridlock, half give way while the others press on, and they swap every few seconds.
        let urgency = match self.gridlocked {
            false => 1.0,
            true if spread_evenly(person.id, self.tick / GRIDLOCK_TURN) < 0.5 => 0.0,
            true => PRESSING,
        };
        let calm = if speed < RUNNING && person.pressure > 0.0 {
            1.0 / (1.0 + (person.pressure / setup.model.push_limit).powi(4))
        } else {
            1.0
        };
        let factor = urgency * calm * wish.pace * (1.0 - (1.0 - SIDEWAYS_SPEED) * turned.min(1.0));
        let intent = self.on_terrain(agent, cell, wish.direction, speed * factor);
        let intent = if wish.pace == 0.0 {
            intent.braced()
        } else {
            intent
        };
        intent
            .with_radius(radius)
            .watched(self.is_watched(person, agent))
    }

    /// Walking at `speed`, as zones and steps allow.
    #[inline]
    fn on_terrain(&self, agent: &Agent, cell: u32, direction: DVec2, speed: f64) -> Intent {
        let network = &self.setup.network;
        let Some(steps) = &network.cells[cell as usize].flight else {
            return Intent::walk(direction, speed * network.speed_factor(cell, direction));
        };
        // Where the gates hold a stair to its flow, slowing its crowd too would count the steps twice.
        let factor = if self.setup.model.specific_flow.is_some() {
            1.0
        } else {
            steps.crowd.factor(direction)
        };
        let own = agent.stair_speeds[usize::from(!steps.flow.climbs(direction))];
        Intent::walk(direction, speed * factor).at_most(steps.ease * f64::from(own) / 100.0)
    }

    /// Finds where the person is and what they want, and how long that will hold.
    fn look_up(&self, person: &PersonState, neighbours: Neighbours<'_>, agent: &mut Agent) -> Wish {
        let network = &self.setup.network;
        let before = network.cell_of(agent.triangle);
        agent.triangle = network.locate(person.position, agent.triangle);
        let cell = network.cell_of(agent.triangle);
        if cell != before {
            agent.course = [0; 2];
            self.change_cell(person, agent, before, cell);
        }
        let wish = self.wish(person, agent, cell);
        let speed = person
            .velocity
            .length()
            .max(0.3 * f64::from(agent.desired_speed));
        let is_queueing = person.velocity.length() < QUEUEING.0 && person.heading != DVec2::ZERO;
        let holds_for = ((wish.clear - CLOSE) / (3.0 * speed))
            .clamp(if is_queueing { QUEUEING.1 } else { 0.0 }, LONGEST_CRUISE);
        let is_plain = wish.pace == 1.0 && wish.radius >= agent.radius.into() && !self.gridlocked;
        agent.cruising = if is_plain {
            (holds_for / self.elapsed) as u8
        } else {
            0
        };

        let is_stalled =
            self.planner.is_considerate && person.velocity.dot(person.heading) < STALLED;
        let is_due = (u64::from(self.tick) + person.id) % COUNTING_TICKS <= agent.cruising.into();
        agent.faces_oncomer &= is_stalled;
        if is_due && (is_stalled || wish.clear < FAR) {
            count_crowd(person, neighbours, agent, is_stalled);
        }
        wish
    }

    #[inline]
    fn wish(&self, person: &PersonState, agent: &mut Agent, cell: u32) -> Wish {
        let group = &self.setup.layout.groups[usize::from(agent.group)];
        if let Goal::Direction(direction) = group.goal {
            if self.setup.layout.exits.is_empty() || person.velocity.dot(direction) > 0.05 {
                self.found.progress.raise();
            }
            return Wish::towards(direction);
        }
        match (&mut agent.state, &group.smoke) {
            (State::Searching(bearing), Some(smoke)) => {
                self.found.progress.raise();
                Wish::towards(self.herd.direction(
                    &self.setup.layout.floor,
                    smoke,
                    person,
                    bearing,
                    self.planner.is_considerate,
                ))
            }
            (&mut State::Walking(progress), _) => self.follow_route(person, agent, progress, cell),
            (State::Lost { .. }, _) => {
                self.found.needs_planning.raise();
                Wish::towards(person.heading)
            }
            _ => Wish::towards(DVec2::ZERO),
        }
    }

    /// Whether it is this person's turn for something that is done every so many ticks.
    #[inline]
    pub fn is_due(&self, person: &PersonState, ticks: u64) -> bool {
        (u64::from(self.tick) + person.id).is_multiple_of(ticks)
    }

    /// Someone who has turned sideways turns back as walls and neighbours allow. Growing into
    /// a packed crowd would be a crush.
    #[inline]
    fn radius(
        &self,
        person: &PersonState,
        neighbours: Neighbours<'_>,
        agent: &Agent,
        most: f64,
    ) -> f64 {
        let full = f64::from(agent.radius);
        if person.radius >= full || most <= person.radius {
            return full.min(most);
        }
        if person.pressure > 0.0 || !self.is_due(person, TURNING_TICKS) {
            return person.radius;
        }
        let room = (self
            .setup
            .layout
            .floor
            .outline
            .clearance_up_to(person.position, full + Build::SLACK)
            - Build::SLACK)
            .max(agent.least_radius());
        // Half of a gap, since neighbours may notice two turns at once.
        let among = neighbours.iter().map(|other| {
            person
                .radius
                .midpoint(other.offset.length() - other.radius + NUDGE)
        });
        let room = among.fold(room, f64::min);
        (person.radius + TURNING_BACK * self.elapsed * TURNING_TICKS as f64)
            .min(room.max(person.radius))
            .min(full)
            .min(most)
    }

    /// Whether the person could reach an exit or a line before the next tick.
    #[inline]
    fn is_watched(&self, person: &PersonState, agent: &mut Agent) -> bool {
        if agent.unwatched > 0 {
            agent.unwatched -= 1;
            return false;
        }
        let distance = self.setup.tripwires.distance(person.position);
        if self.setup.layout.floor.period().wraps() {
            return distance.is_finite();
        }
        agent.unwatched = (distance / (MAX_SPEED * 1.5 * TICK) - 1.0) as u8;
        let speed = if person.pressure > 0.0 {
            MAX_SPEED
        } else {
            person.velocity.length() + JOLT
        };
        distance < speed * 1.5 * TICK
    }
}

fn count_crowd(
    person: &PersonState,
    neighbours: Neighbours<'_>,
    agent: &mut Agent,
    is_stalled: bool,
) {
    let (mut crowd, mut faces_oncomer) = (0_u8, false);
    for other in neighbours
        .iter()
        .filter(|other| other.offset.length_squared() < CLOSE * CLOSE)
    {
        crowd = crowd.saturating_add(1);
        faces_oncomer |= is_stalled
            && (other.opposition > 0.7 || (other.braced && other.radius < waiting::TURNED + 0.01))
            && other.offset.dot(person.heading) > 0.0
            && other.offset.length() < person.radius + other.radius + Build::SLACK;
    }
    (agent.crowd, agent.faces_oncomer) = (crowd.max(agent.crowd.saturating_sub(1)), faces_oncomer);
}
