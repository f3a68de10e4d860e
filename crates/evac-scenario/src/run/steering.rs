//! Where each person heads and how fast, decided ten times a second.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use sfm_core::{DVec2, Intent, MAX_SPEED, Neighbours, PersonState};

use super::agent::{Agent, Progress, State, unpack};
use super::planning::Planner;
use super::{TICK, spread_evenly, waiting};
use crate::layout::{Build, Goal, Waypoint};
use crate::network::{Destination, NONE, Portal, Target, TargetKind};
use crate::setup::Setup;
use crate::wayfinding::{Bearing, Crossing, Herd, Link, Walker, heading};

/// Someone this much nearer to their target than ever before, in m, is making progress.
const PROGRESS: f32 = 0.1;
/// A waypoint's area counts as reached from this distance, in m.
const ARRIVED: f64 = 0.05;
/// From this far before a gate, in m, people mind its limit, its width and whose turn it is.
const AT_GATE: f64 = 1.0;
/// The factor on the desired speed of someone who walks sideways.
const SIDEWAYS_SPEED: f64 = 0.5;
/// How quickly someone's radius grows as they turn to face forwards again, in m/s.
const TURNING_BACK: f64 = 0.1;
/// The factor on the desired speed of those who press on in a gridlock, and their turn in ticks.
const PRESSING: f64 = 2.0;
const GRIDLOCK_TURN: u32 = 20;
/// Someone who wants to go this fast, in m/s, pushes on whatever the pressure.
const RUNNING: f64 = 2.0;
/// Two who meet and advance at under this speed, in m/s, draw in their radii at this rate, in m/s.
const STALLED: f64 = 0.15;
const SQUEEZING: f64 = 0.04;
/// Someone this close to a wall, in m, has no room to step aside.
const SINGLE_FILE: f64 = 0.3;
/// People count those within this distance, in m, every so many ticks.
const CLOSE: f64 = 1.2;
const COUNTING_TICKS: u64 = 5;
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
    fn raise(&self) {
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
struct Wish {
    direction: DVec2,
    /// The factor on their desired speed.
    pace: f64,
    /// The most that their radius may be, in m.
    radius: f64,
}

impl Wish {
    fn towards(direction: DVec2) -> Self {
        Self {
            direction,
            pace: 1.0,
            radius: f64::INFINITY,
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
                return intent.with_radius(self.radius(person, agent, radius));
            }
            _ => {}
        }
        let before = setup.network.cell_of(agent.triangle);
        agent.triangle = setup.network.locate(person.position, agent.triangle);
        let cell = setup.network.cell_of(agent.triangle);
        if cell != before {
            self.change_cell(person, agent, before, cell);
        }
        if (u64::from(self.tick) + person.id).is_multiple_of(COUNTING_TICKS) {
            let is_stalled = person.velocity.dot(person.heading) < STALLED;
            let before = std::mem::take(&mut agent.crowd);
            agent.faces_oncomer = false;
            for other in neighbours
                .iter()
                .filter(|other| other.offset.length_squared() < CLOSE * CLOSE)
            {
                agent.crowd = agent.crowd.saturating_add(1);
                agent.faces_oncomer |= is_stalled
                    && (other.opposition > 0.7
                        || (other.braced && other.radius < waiting::TURNED + 0.01))
                    && other.offset.dot(person.heading) > 0.0
                    && other.offset.length() < person.radius + other.radius + Build::SLACK;
            }
            agent.crowd = agent.crowd.max(before.saturating_sub(1));
        }

        let mut wish = self.wish(person, agent, cell);
        if agent.faces_oncomer && agent.least_radius() < f64::from(agent.radius) {
            // Where two cannot pass even sideways, as in a row of seats, they squeeze past.
            let room = setup.layout.floor.clearance(person.position);
            let least = if room < SINGLE_FILE {
                0.0
            } else {
                agent.least_radius()
            };
            wish.radius = wish
                .radius
                .min((person.radius - SQUEEZING * self.elapsed).max(least));
        }
        let radius = self.radius(person, agent, wish.radius);
        let turned = (f64::from(agent.radius) - radius)
            / (f64::from(agent.radius) - agent.least_radius()).max(0.05);
        // In a gridlock, half give way while the others press on, and they swap every few seconds.
        let urgency = match self.gridlocked {
            false => 1.0,
            true if spread_evenly(person.id, self.tick / GRIDLOCK_TURN) < 0.5 => 0.0,
            true => PRESSING,
        };
        let calm = if speed < RUNNING {
            1.0 / (1.0 + (person.pressure / setup.model.push_limit).powi(4))
        } else {
            1.0
        };
        let factor = urgency * calm * wish.pace * (1.0 - (1.0 - SIDEWAYS_SPEED) * turned.min(1.0));
        let intent = Intent::walk(
            wish.direction,
            speed * factor * setup.network.speed_factor(cell, wish.direction),
        );
        let intent = if wish.pace == 0.0 {
            intent.braced()
        } else {
            intent
        };
        intent
            .with_radius(radius)
            .watched(self.is_watched(person, agent))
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

    #[inline]
    fn follow_route(
        &self,
        person: &PersonState,
        agent: &mut Agent,
        progress: Progress,
        cell: u32,
    ) -> Wish {
        let (network, routes) = (&self.setup.network, &self.planner.routes);
        let waypoint = self.waypoint(agent);
        let aim = |cell, from| waypoint?.kind.aim(cell, from);
        let spread = 0.15 * f64::from(agent.crowd).powi(2);
        let mut length = routes.length_from(network, person.position, progress.link);
        let mut direction = {
            let Progress {
                link, last_opening, ..
            } = progress;
            heading(
                network,
                routes,
                &Walker {
                    position: person.position,
                    radius: person.radius,
                    link,
                    last_opening,
                    spread,
                    taste: spread_evenly(person.id, 0),
                },
                aim,
            )
            .0
        };
        let last_cell = || {
            routes
                .from(progress.link)
                .last()
                .map_or(cell, |(_, link)| network.portal(link.portal).to)
        };
        if let Some(point) = waypoint
            .filter(|_| length < 8.0)
            .and_then(|_| aim(last_cell(), person.position))
        {
            let way = point - person.position;
            let is_in_sight = progress.link == NONE
                || direction.normalize_or_zero().dot(way.normalize_or_zero()) > 0.95;
            let is_point = matches!(
                self.setup.layout.groups[usize::from(agent.group)].waypoints
                    [usize::from(agent.waypoint)],
                Waypoint::Point(_)
            );
            let reach = match is_point {
                true => Waypoint::REACH + (spread / 2.0).min(3.0),
                false if person.velocity.length() < 0.2 => person.radius + 3.0 * ARRIVED,
                false => ARRIVED,
            };
            if is_in_sight && way.length() <= reach {
                return self.arrive(person, agent, progress);
            }
            if progress.link == NONE {
                (direction, length) = (way, way.length() - 1e3);
            }
        } else if progress.link == NONE {
            return self.arrive(person, agent, progress);
        }
        if (length as f32) < progress.best - PROGRESS {
            self.found.progress.raise();
        }
        if (length as f32) < progress.best - PROGRESS || progress.best.is_nan() {
            agent.state = State::Walking(Progress {
                best: length as f32,
                ..progress
            });
        }
        let mut wish = Wish::towards(direction);
        self.mind_openings(person, agent, progress, &mut wish);
        wish
    }

    /// At the end of a route: a waypoint, or somewhere new in the smoke.
    fn arrive(&self, person: &PersonState, agent: &mut Agent, progress: Progress) -> Wish {
        let passed = self.planner.routes.get(progress.passed);
        let onward = passed.map_or(person.heading, |link| {
            self.setup.network.portal(link.portal).span.normal()
        });
        self.found.progress.raise();
        self.found.needs_planning.raise();
        agent.state = match self.waypoint(agent) {
            Some(_) => State::LOST,
            None if agent.searching => State::Searching(Bearing::new(onward.to_angle())),
            None => State::LOST,
        };
        agent.waypoint += u16::from(self.waypoint(agent).is_some());
        agent.time = self.time as f32;
        Wish::towards(person.heading)
    }

    /// Turns sideways for a narrow opening, and keeps to the limit and the turns of a gate.
    #[inline]
    fn mind_openings(
        &self,
        person: &PersonState,
        agent: &Agent,
        progress: Progress,
        wish: &mut Wish,
    ) {
        let (network, Planner { routes, gates, .. }) = (&self.setup.network, self.planner);
        let portal_of = |link: &Link| network.portal(link.portal);
        let is_near = |portal: &&Portal| {
            portal
                .span
                .nearest(person.position)
                .distance_squared(person.position)
                < AT_GATE * AT_GATE
        };
        let Some(link) = routes.get(progress.link) else {
            return;
        };
        if let Some(portal) = routes.get(link.opening).map(portal_of).filter(is_near) {
            wish.radius = (f64::from(portal.width) / 2.0 - Build::SLACK).max(agent.least_radius());
        }
        let is_shut = |portal: &&Portal| {
            let exit = self
                .setup
                .layout
                .exits
                .get(portal.exit as usize)
                .map(|exit| exit.schedule);
            let barriers = portal
                .barriers
                .iter()
                .map(|&barrier| network.barriers[barrier as usize].schedule);
            barriers
                .chain(exit.filter(|_| link.exit == portal.exit))
                .any(|schedule| !schedule.is_open(self.time))
        };
        let mut ahead = routes
            .from(progress.link)
            .take(4)
            .map(|(_, link)| portal_of(link));
        if self.setup.has_schedules && ahead.any(|portal| is_shut(&portal) && is_near(&portal)) {
            wish.pace = 0.0;
            return;
        }
        let Some(portal) = routes.get(link.gate).map(portal_of) else {
            return;
        };
        let behind = routes.get(progress.last_opening).map(portal_of);
        if is_near(&portal) {
            wish.pace = gates.get(portal.opening).throttle();
            if !gates.ask(network, portal) && self.planner.is_considerate {
                let aside = portal.span.along().normalize()
                    * (portal.span.share_at(person.position) - 0.5).signum();
                (wish.direction, wish.pace) = (aside - portal.span.normal(), 0.7);
            }
        }
        if gates.is_two_way(portal.opening)
            && (is_near(&portal) || behind.is_some_and(|behind| behind.width < 1.2))
        {
            wish.radius = agent.least_radius();
        }
    }

    /// Keeps track of the route, and of the gates that are passed.
    fn change_cell(&self, person: &PersonState, agent: &mut Agent, before: u32, cell: u32) {
        let (network, routes) = (&self.setup.network, &self.planner.routes);
        let note = |portal: u32, is_undone| {
            if network.is_gate(network.portal(portal))
                && let Ok(mut crossings) = self.found.crossings.lock()
            {
                crossings.push(Crossing {
                    person: person.id,
                    portal,
                    is_undone,
                });
            }
        };
        if let State::Walking(progress) = &mut agent.state {
            let ahead = || routes.from(progress.link).take(16);
            if let Some(steps) =
                ahead().position(|(_, link)| network.portal(link.portal).to == cell)
            {
                let mut moved = *progress;
                for (index, link) in ahead().take(steps + 1) {
                    note(link.portal, false);
                    (moved.link, moved.passed) = (link.next, index);
                    moved.last_opening = if link.opening == index {
                        index
                    } else {
                        moved.last_opening
                    };
                }
                *progress = moved;
                return;
            }
            if let Some(link) = routes
                .get(progress.passed)
                .filter(|link| network.portal(link.portal).from == cell)
            {
                note(link.portal, true);
                let last_opening = if progress.last_opening == progress.passed {
                    NONE
                } else {
                    progress.last_opening
                };
                *progress = Progress {
                    link: progress.passed,
                    passed: NONE,
                    last_opening,
                    ..*progress
                };
                return;
            }
            agent.state = State::Lost {
                exit: routes.get(progress.link).map_or(NONE, |link| link.exit),
            };
        }
        if let Some((portal, _)) = network
            .portals_of(before)
            .find(|(_, portal)| portal.to == cell)
        {
            note(portal, false);
        }
    }

    /// Someone who has turned sideways turns back as the walls allow.
    #[inline]
    fn radius(&self, person: &PersonState, agent: &Agent, most: f64) -> f64 {
        let full = f64::from(agent.radius);
        if person.radius >= full || most <= person.radius {
            return full.min(most);
        }
        if person.pressure > 0.0 {
            return person.radius;
        }
        let room = (self.setup.layout.floor.clearance(person.position) - Build::SLACK)
            .max(agent.least_radius());
        (person.radius + TURNING_BACK * self.elapsed)
            .min(room.max(person.radius))
            .min(full)
            .min(most)
    }

    #[inline]
    fn waypoint(&self, agent: &Agent) -> Option<&Target> {
        let target = self
            .setup
            .targets
            .waypoint(agent.group.into(), agent.waypoint.into())?;
        matches!(target.kind, TargetKind::Place(_) | TargetKind::Opening(_)).then_some(target)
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
