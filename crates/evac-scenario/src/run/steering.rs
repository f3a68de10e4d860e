//! Where each person heads, decided ten times a second.

use std::sync::atomic::{AtomicBool, Ordering};

use sfm_core::{DVec2, Intent, MAX_SPEED, PersonState};

use super::TICK;
use super::herding::Herd;
use super::queues::Queues;
use crate::file::ExitChoice;
use crate::routing::{NONE, Way};
use crate::setup::{Goal, Routes, Setup};

pub(super) const NO_EXIT: u16 = u16::MAX;
/// Someone this much nearer to their target than ever before, in m, is making progress.
const PROGRESS: f32 = 0.1;
/// A waypoint's area counts as reached from this distance, in m.
const ARRIVED: f64 = 0.05;
/// People reconsider their exit this often, in ticks.
const RECONSIDER: u32 = 20;
/// After a change of exit they keep to it for this long, in s.
const COMMITMENT: f32 = 15.0;
/// They change only for an exit that takes less than this share of the time, less [`SAVING`] s.
const SHARE_OF_TIME: f64 = 0.8;
const SAVING: f64 = 3.0;
/// Someone who has got no nearer for this long, in s, looks for a way with more room.
const GIVING_UP: f32 = 5.0;
/// Such a way is another one if it is this much longer, in m, and starts within [`WITHIN_REACH`].
const DETOUR: f64 = 0.5;
const WITHIN_REACH: f64 = 0.3;
/// Its multiples spread evenly over 0 to 1, which stands in for a random draw.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// What the scenario remembers of each person.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mind {
    pub group: u16,
    pub exit: u16,
    waypoint: u16,
    /// Ticks before the person could be near an exit or a line.
    unwatched: u8,
    /// Whether they are still looking for an exit in the smoke.
    searching: bool,
    triangle: u32,
    desired_speed: f32,
    /// When they set off, and after that when they may next change their exit, in s.
    not_before: f32,
    /// The least distance to their target so far, in m.
    best: f32,
    /// When that was, in s; infinite once they have given up the shortest way.
    best_at: f32,
    /// Their own direction in the smoke, in radians.
    bearing: f32,
}

impl Mind {
    pub fn new(setup: &Setup, group: usize, desired_speed: f32, start: f32, bearing: f32) -> Self {
        let searching = setup.layout.groups[group].smoke.is_some();
        Self {
            group: group as u16,
            exit: NO_EXIT,
            waypoint: 0,
            unwatched: 0,
            searching,
            triangle: NONE,
            desired_speed,
            not_before: start,
            best: f32::NAN,
            best_at: 0.0,
            bearing,
        }
    }

    /// The way to the chosen exit, for someone who is on it.
    pub fn way_out(&self, setup: &Setup, position: DVec2) -> Option<Way> {
        setup.routes[usize::from(self.group)]
            .exits
            .get(usize::from(self.exit))?
            .as_ref()?
            .way(position, &mut { self.triangle })
    }

    fn has_started(&self) -> bool {
        !self.best.is_nan()
    }

    fn retarget(&mut self) {
        (self.triangle, self.best, self.best_at) = (NONE, f32::INFINITY, 0.0);
    }
}

pub(super) struct Steering<'a> {
    pub setup: &'a Setup,
    pub time: f64,
    pub tick: u32,
    pub queues: &'a Queues,
    pub herd: &'a Herd,
    /// Set if anybody is getting on, or has yet to set off.
    pub progress: AtomicBool,
}

impl Steering<'_> {
    #[inline]
    pub fn decide(&self, person: &PersonState, mind: &mut Mind) -> Intent {
        if person.pinned {
            mind.exit = NO_EXIT;
            return Intent::stand();
        }
        let direction = self.direction(person, mind);
        let speed = f64::from(mind.desired_speed)
            * self.setup.layout.speed_factor(person.position, direction);
        Intent::walk(direction, speed).watched(self.is_watched(person.position, mind))
    }

    #[inline]
    fn direction(&self, person: &PersonState, mind: &mut Mind) -> DVec2 {
        if !mind.has_started() {
            self.note_progress();
            if (self.time as f32) < mind.not_before {
                return DVec2::ZERO;
            }
            mind.retarget();
        }
        let group = &self.setup.layout.groups[usize::from(mind.group)];
        let routes = &self.setup.routes[usize::from(mind.group)];
        if let Goal::Direction(direction) = group.goal {
            if self.setup.layout.exits.is_empty() || person.velocity.dot(direction) > 0.05 {
                self.note_progress();
            }
            return direction;
        }
        let mut way = self.way_to_waypoint(routes, person, mind);
        if let Some(smoke) = group.smoke.filter(|_| mind.searching && way.is_none()) {
            match self
                .best_exit(routes, person, |_, way| way.distance)
                .filter(|&(_, distance)| distance <= smoke.visibility)
            {
                Some((exit, _)) => (mind.exit, mind.searching) = (exit, false),
                None => {
                    self.note_progress();
                    return self.herd.direction(
                        &self.setup.layout.floor,
                        &smoke,
                        person,
                        &mut mind.bearing,
                    );
                }
            }
        }
        if way.is_none() {
            self.choose_exit(routes, person, mind);
            way = routes
                .exits
                .get(usize::from(mind.exit))
                .and_then(|field| field.as_ref()?.way(person.position, &mut mind.triangle));
            way = way.map(|shortest| {
                self.detour(routes, person, mind, &shortest)
                    .unwrap_or(shortest)
            });
        }
        let Some(way) = way else { return DVec2::ZERO };
        if (way.distance as f32) < mind.best - PROGRESS {
            (mind.best, mind.best_at) = (way.distance as f32, mind.best_at.max(self.time as f32));
            self.note_progress();
        }
        way.direction
    }

    /// For someone whom the walls of a narrow gap hold back, a wider way to the same exit.
    #[inline]
    fn detour(
        &self,
        routes: &Routes,
        person: &PersonState,
        mind: &mut Mind,
        shortest: &Way,
    ) -> Option<Way> {
        let has_given_up = mind.best_at.is_infinite();
        let is_held = mind.best.is_finite() && self.time as f32 - mind.best_at > GIVING_UP;
        let field = routes
            .detours
            .get(usize::from(mind.exit))
            .filter(|_| has_given_up || is_held)?
            .as_ref()?;
        if !has_given_up {
            mind.best_at = self.time as f32;
        }
        let way = field
            .way(person.position, &mut { NONE })
            .filter(|way| way.squeeze < WITHIN_REACH)?;
        if !has_given_up && way.distance > shortest.distance + DETOUR {
            (mind.best, mind.best_at) = (f32::INFINITY, f32::INFINITY);
        }
        mind.best_at.is_infinite().then_some(way)
    }

    #[inline]
    fn way_to_waypoint(
        &self,
        routes: &Routes,
        person: &PersonState,
        mind: &mut Mind,
    ) -> Option<Way> {
        while let Some(field) = routes.waypoints.get(usize::from(mind.waypoint)) {
            if let Some(way) = field
                .way(person.position, &mut mind.triangle)
                .filter(|way| way.distance > ARRIVED)
            {
                return Some(way);
            }
            mind.waypoint += 1;
            mind.retarget();
        }
        None
    }

    #[inline]
    fn choose_exit(&self, routes: &Routes, person: &PersonState, mind: &mut Mind) {
        let group = &self.setup.layout.groups[usize::from(mind.group)];
        let by_distance = match group.goal {
            Goal::Exit(exit) if self.is_open(exit) => return mind.exit = exit as u16,
            goal => goal == Goal::Choose(ExitChoice::Nearest) || group.smoke.is_some(),
        };
        let speed = f64::from(mind.desired_speed);
        let cost = |exit: usize, way: &Way| {
            if by_distance {
                way.distance
            } else {
                self.queues.time_to_leave(exit, way, speed)
            }
        };
        if !self.is_open(mind.exit.into()) {
            mind.exit = self
                .best_exit(routes, person, cost)
                .map_or(NO_EXIT, |(exit, _)| exit);
            return mind.retarget();
        }
        // People take turns, so that each sees what those before them chose.
        let has_turn = routes.exits.len() > 1
            && (self.tick + person.id).is_multiple_of(RECONSIDER)
            && self.time as f32 >= mind.not_before;
        if has_turn && group.smoke.is_none() {
            let way = mind.way_out(self.setup, person.position);
            // A queue dissolves from its tail. If its middle left as readily, they would be overtaken in the other queue and come back.
            let readiness = way.filter(|_| !by_distance).map_or(1.0, |way| {
                self.queues.place_in_queue(mind.exit.into(), &way).powi(4)
            });
            if (f64::from(person.id) * GOLDEN + f64::from(self.tick / RECONSIDER) * GOLDEN.sqrt())
                .fract()
                > readiness
            {
                return;
            }
            let current = way.map_or(f64::INFINITY, |way| cost(mind.exit.into(), &way));
            let is_better = |&(exit, other): &(u16, f64)| {
                exit != mind.exit && other < current * SHARE_OF_TIME - SAVING
            };
            if let Some((exit, _)) = self.best_exit(routes, person, cost).filter(is_better) {
                (mind.exit, mind.not_before) = (exit, self.time as f32 + COMMITMENT);
                mind.retarget();
            }
        }
    }

    fn best_exit(
        &self,
        routes: &Routes,
        person: &PersonState,
        cost: impl Fn(usize, &Way) -> f64,
    ) -> Option<(u16, f64)> {
        let open = routes
            .exits
            .iter()
            .enumerate()
            .filter(|&(exit, _)| self.is_open(exit));
        let costs = open.filter_map(|(exit, field)| {
            Some((
                exit as u16,
                cost(exit, &field.as_ref()?.way(person.position, &mut { NONE })?),
            ))
        });
        costs.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether the person could reach an exit or a line before the next tick.
    #[inline]
    fn is_watched(&self, position: DVec2, mind: &mut Mind) -> bool {
        let layout = &self.setup.layout;
        if mind.unwatched == 0 && !layout.floor.period().wraps() {
            let all = layout
                .exits
                .iter()
                .map(|exit| exit.bounds)
                .chain(layout.lines.iter().map(|line| line.bounds));
            let distance = all
                .map(|bounds| bounds.distance(position))
                .fold(f64::INFINITY, f64::min);
            mind.unwatched = (distance / (MAX_SPEED * 1.5 * TICK)) as u8;
        }
        let watched = mind.unwatched == 0 && layout.exits.len() + layout.lines.len() > 0;
        mind.unwatched = mind.unwatched.saturating_sub(1);
        watched
    }

    #[inline]
    fn is_open(&self, exit: usize) -> bool {
        self.setup
            .layout
            .exits
            .get(exit)
            .is_some_and(|exit| self.time < exit.closes_at)
    }

    #[inline]
    fn note_progress(&self) {
        // Reading first keeps the threads from fighting over the cache line.
        if !self.progress.load(Ordering::Relaxed) {
            self.progress.store(true, Ordering::Relaxed);
        }
    }
}
