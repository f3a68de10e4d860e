//! Where one person was, from moment to moment.

use sfm_core::DVec2;

/// A path in time, recorded or simulated. Between its points the person walks straight, so gaps
/// in a recording are bridged.
#[derive(Clone, Debug, PartialEq)]
pub struct Trail {
    /// At least one, in rising order of time.
    points: Vec<(f64, DVec2)>,
}

impl Trail {
    /// Velocities are taken over this long, in s: one step, which evens out much of the sway.
    pub const STEP: f64 = 0.5;

    /// From times in s, which must rise, with places in m. None without any.
    pub fn new(points: impl IntoIterator<Item = (f64, DVec2)>) -> Option<Self> {
        let points = Vec::from_iter(points);
        (!points.is_empty() && points.is_sorted_by(|a, b| a.0 < b.0)).then_some(Self { points })
    }

    /// The times and places.
    pub fn points(&self) -> &[(f64, DVec2)] {
        &self.points
    }

    /// When they were first seen, in s.
    pub fn start(&self) -> f64 {
        self.points[0].0
    }

    /// When they were last seen, in s.
    pub fn end(&self) -> f64 {
        self.points[self.points.len() - 1].0
    }

    /// Whether they were in view at a time.
    pub fn covers(&self, time: f64) -> bool {
        (self.start()..=self.end()).contains(&time)
    }

    /// Where they were at a time, or at the nearest at which they were seen.
    pub fn at(&self, time: f64) -> DVec2 {
        let next = self.points.partition_point(|point| point.0 <= time);
        let (before, from) = self.points[next.saturating_sub(1)];
        match self.points.get(next).filter(|_| next > 0) {
            Some(&(after, to)) => from.lerp(to, (time - before) / (after - before)),
            None => from,
        }
    }

    /// Their velocity over the [`STEP`](Self::STEP) before a time, or over their first, in m/s.
    pub fn velocity(&self, time: f64) -> DVec2 {
        let from = (time.min(self.end()) - Self::STEP).max(self.start());
        let to = (from + Self::STEP).min(self.end());
        (self.at(to) - self.at(from)) / (to - from).max(f64::MIN_POSITIVE)
    }
}
