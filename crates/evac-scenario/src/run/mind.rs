use sfm_core::DVec2;

use crate::routing::{NONE, Way};
use crate::setup::Setup;

pub(super) const NO_EXIT: u16 = u16::MAX;

/// What the scenario remembers of each person.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mind {
    pub group: u16,
    pub exit: u16,
    pub waypoint: u16,
    /// Ticks before the person could be near an exit or a line.
    pub unwatched: u8,
    /// Whether they are still looking for an exit in the smoke.
    pub searching: bool,
    pub triangle: u32,
    pub desired_speed: f32,
    /// When they set off, and after that when they may next change their exit, in s.
    pub not_before: f32,
    /// The least distance to their target so far, in m.
    pub best: f32,
    /// When that was, in s; infinite once they have given up the shortest way.
    pub best_at: f32,
    /// Their own direction in the smoke, in radians.
    pub bearing: f32,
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

    pub fn has_started(&self) -> bool {
        !self.best.is_nan()
    }

    pub fn retarget(&mut self) {
        (self.triangle, self.best, self.best_at) = (NONE, f32::INFINITY, 0.0);
    }
}
