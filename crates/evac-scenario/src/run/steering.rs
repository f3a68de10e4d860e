//! Where each person heads, decided ten times a second.

use std::sync::atomic::{AtomicBool, Ordering};

use sfm_core::{DVec2, Intent, MAX_SPEED, PersonState};

use super::TICK;
use super::herding::Herd;
use super::mind::{Mind, NO_EXIT};
use super::queues::Queues;
use crate::routing::{NONE, Way};
use crate::setup::{Goal, Routes, Setup};

/// Someone this much nearer to their target than ever before, in m, is making progress.
const PROGRESS: f32 = 0.1;
/// A waypoint's area counts as reached from this distance, in m.
const ARRIVED: f64 = 0.05;
/// People reconsider their exit this often, in ticks.
pub(super) const RECONSIDER: u32 = 20;
/// Someone who has got no nearer for this long, in s, looks for a way with more room.
const GIVING_UP: f32 = 5.0;
/// Such a way is another one if it is this much longer, in m, and starts within [`WITHIN_REACH`].
const DETOUR: f64 = 0.5;
const WITHIN_REACH: f64 = 0.3;
/// The factor on the desired speed of those who press on in a gridlock.
const PRESSING: f64 = 2.0;

pub(super) struct Steering<'a> {
    pub setup: &'a Setup,
    pub time: f64,
    pub tick: u32,
    pub queues: &'a Queues,
    pub herd: &'a Herd,
    /// Whether nobody at all has got any nearer for some time.
    pub gridlocked: bool,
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
        // In a gridlock, half give way while the others press on, and they swap every few seconds.
        let urgency = match self.gridlocked {
            false => 1.0,
            true if turn_of(person, self.tick) < 0.5 => 0.0,
            true => PRESSING,
        };
        let speed = urgency
            * f64::from(mind.desired_speed)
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
    fn note_progress(&self) {
        // Reading first keeps the threads from fighting over the cache line.
        if !self.progress.load(Ordering::Relaxed) {
            self.progress.store(true, Ordering::Relaxed);
        }
    }
}

/// A number from 0 to 1 that is spread evenly over people, and changes every [`RECONSIDER`] ticks.
pub(super) fn turn_of(person: &PersonState, tick: u32) -> f64 {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    (f64::from(person.id) * GOLDEN + f64::from(tick / RECONSIDER) * GOLDEN.sqrt()).fract()
}
