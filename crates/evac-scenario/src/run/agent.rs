//! What the scenario remembers of each person.

use sfm_core::DVec2;

use crate::layout::Build;
use crate::network::NONE;
use crate::wayfinding::Bearing;

pub(super) const NO_EXIT: u16 = u16::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Agent {
    pub group: u16,
    /// The exit that they were told to take.
    pub assigned: u16,
    /// How many of their waypoints they have passed.
    pub waypoint: u16,
    pub build: Build,
    /// Whether they are still looking for an exit in the smoke.
    pub searching: bool,
    /// Ticks before they could be near an exit or a line.
    pub unwatched: u8,
    /// For how many more steerings they hold their course without looking it up.
    pub cruising: u8,
    /// The direction of their route when it was last worked out, in 127ths; zero once that is void.
    pub course: [i8; 2],
    /// The number of people close around them, or lately so.
    pub crowd: u8,
    /// Whether somebody who comes the other way, or who waits, holds them up.
    pub faces_oncomer: bool,
    /// Up and down standard steps, over the ground, in cm/s.
    pub stair_speeds: [u8; 2],
    pub triangle: u32,
    pub desired_speed: f32,
    /// In m, when they face forwards.
    pub radius: f32,
    /// When they set off, may next change their route, or are gone, in s. For someone who searches,
    /// when they last came somewhere new.
    pub time: f32,
    pub state: State,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum State {
    /// For their premovement to end, at a place that is given from the plan's corner.
    Waiting {
        home: [f32; 2],
    },
    /// In need of a route, to this exit if it can still be reached.
    Lost {
        exit: u32,
    },
    Walking(Progress),
    Searching(Bearing),
    /// With no way out, for now.
    Trapped,
    /// Out, and walking on to a place that is given from the plan's corner.
    Leaving {
        to: [f32; 2],
        angle: f32,
    },
}

/// How far somebody is along their route.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// The link of the next portal, of the last, and of the last that was an opening.
    pub link: u32,
    pub passed: u32,
    pub last_opening: u32,
    /// The least that was left of the route so far, in m.
    pub best: f32,
}

impl State {
    pub const LOST: Self = Self::Lost { exit: NONE };

    pub fn walking(link: u32) -> Self {
        Self::Walking(Progress {
            link,
            passed: NONE,
            last_opening: NONE,
            best: f32::NAN,
        })
    }
}

impl Agent {
    /// The narrowest gap that they get through, in m.
    pub fn narrowest_gap(&self) -> f64 {
        self.build.narrowest_gap(self.radius.into())
    }

    /// Their radius when they have turned sideways, in m.
    #[inline]
    pub fn least_radius(&self) -> f64 {
        self.build.least_radius(self.radius.into())
    }

    pub fn is_out(&self) -> bool {
        matches!(self.state, State::Leaving { .. })
    }
}

/// A place in single precision, from the plan's corner at `origin`.
pub(super) fn pack(point: DVec2, origin: DVec2) -> [f32; 2] {
    (point - origin).as_vec2().to_array()
}

pub(super) fn unpack(place: [f32; 2], origin: DVec2) -> DVec2 {
    origin + DVec2::from(place.map(f64::from))
}
