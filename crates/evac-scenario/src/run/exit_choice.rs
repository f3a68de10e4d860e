//! Which exit each person heads for.

use sfm_core::PersonState;

use super::mind::{Mind, NO_EXIT};
use super::steering::{RECONSIDER, Steering, turn_of};
use crate::file::ExitChoice;
use crate::routing::{NONE, Way};
use crate::setup::{Goal, Routes};

/// After a change of exit they keep to it for this long, in s.
const COMMITMENT: f32 = 15.0;
/// They change only for an exit that takes less than this share of the time, less [`SAVING`] s.
const SHARE_OF_TIME: f64 = 0.8;
const SAVING: f64 = 3.0;

impl Steering<'_> {
    #[inline]
    pub(super) fn choose_exit(&self, routes: &Routes, person: &PersonState, mind: &mut Mind) {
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
            if turn_of(person, self.tick) > readiness {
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

    pub(super) fn best_exit(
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

    #[inline]
    fn is_open(&self, exit: usize) -> bool {
        self.setup
            .layout
            .exits
            .get(exit)
            .is_some_and(|exit| self.time < exit.closes_at)
    }
}
