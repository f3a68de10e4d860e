//! Fuzzy sets and their shapes.

use serde::{Deserialize, Serialize};

/// The largest magnitude of a centre, width or range, and the inverse of the smallest width.
pub(super) const LARGEST: f64 = 1e100;
/// The log-membership just outside a straight-sided set. It counts as 0 beside any rule that fires,
/// and falls on with distance so that the nearest rule decides where none does.
const OUTSIDE: f64 = -1e4;

/// How membership falls away from a [`Set`]'s centre. Lengths are in the variable's unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// exp(−½ ((x − centre) / width)²).
    #[default]
    Gaussian,
    /// Rises over the set's width to the centre, and falls again.
    Triangle {
        /// The length of the falling side.
        fall: f64,
    },
    /// Rises over the set's width, stays at 1 around the centre, and falls again.
    Trapezoid {
        /// The length of the top.
        top: f64,
        /// The length of the falling side.
        fall: f64,
    },
    /// Rises over the set's width to the centre, and stays at 1.
    RampUp,
    /// Is 1 up to the centre, and falls over the set's width.
    RampDown,
}

/// A fuzzy set. On an output it counts with unit area, so only its centroid affects the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Set {
    /// What the rules call it.
    pub word: String,
    /// Where the membership is 1, in the variable's unit. Changing it moves the whole set.
    pub centre: f64,
    /// A Gaussian's standard deviation, or the length of the first sloping side.
    pub width: f64,
    /// Its shape. Format version 1 has only Gaussians.
    #[serde(default)]
    pub shape: Shape,
}

impl Set {
    /// A Gaussian. Like all sets, it is checked when it joins a [`RuleBase`](crate::RuleBase).
    pub fn new(word: impl Into<String>, centre: f64, width: f64) -> Self {
        Self {
            word: word.into(),
            centre,
            width,
            shape: Shape::Gaussian,
        }
    }

    /// A triangle through its left foot, peak and right foot.
    pub fn triangle(word: impl Into<String>, [left, peak, right]: [f64; 3]) -> Self {
        let shape = Shape::Triangle { fall: right - peak };
        Self {
            shape,
            ..Self::new(word, peak, peak - left)
        }
    }

    /// A trapezoid through its four corners, from left to right.
    pub fn trapezoid(word: impl Into<String>, [left, from, to, right]: [f64; 4]) -> Self {
        let shape = Shape::Trapezoid {
            top: to - from,
            fall: right - to,
        };
        Self {
            shape,
            ..Self::new(word, from.midpoint(to), from - left)
        }
    }

    /// A ramp that is 0 at `foot` and 1 from `full` onwards, in either direction.
    pub fn ramp(word: impl Into<String>, foot: f64, full: f64) -> Self {
        let shape = if foot < full {
            Shape::RampUp
        } else {
            Shape::RampDown
        };
        Self {
            shape,
            ..Self::new(word, full, (full - foot).abs())
        }
    }

    /// The corners of a straight-sided set as a trapezoid's. Those on a ramp's open side are infinite.
    pub fn corners(&self) -> Option<[f64; 4]> {
        let Self { centre, width, .. } = *self;
        let closed = |top: f64, fall: f64| {
            let [from, to] = [centre - top / 2.0, centre + top / 2.0];
            [from - width, from, to, to + fall]
        };
        Some(match self.shape {
            Shape::Gaussian => return None,
            Shape::Triangle { fall } => closed(0.0, fall),
            Shape::Trapezoid { top, fall } => closed(top, fall),
            Shape::RampUp => [centre - width, centre, f64::INFINITY, f64::INFINITY],
            Shape::RampDown => [-f64::INFINITY, -f64::INFINITY, centre, centre + width],
        })
    }

    /// How far `value` belongs to the set, from 0 to 1.
    pub fn membership(&self, value: f64) -> f64 {
        self.log_membership(value).exp()
    }

    /// What a rule concludes with this set: its centre of gravity, or a ramp's centre.
    pub fn centroid(&self) -> f64 {
        match self.shape {
            Shape::Triangle { .. } | Shape::Trapezoid { .. } => {
                let (rise, [top, fall]) = (self.width, self.top_and_fall());
                let moment = |side: f64| side / 2.0 * (top / 2.0 + side / 3.0);
                self.centre + (moment(fall) - moment(rise)) / self.area()
            }
            _ => self.centre,
        }
    }

    /// The area under the set; under a ramp's slope alone.
    pub(crate) fn area(&self) -> f64 {
        let [top, fall] = self.top_and_fall();
        match self.shape {
            Shape::Gaussian => self.width * std::f64::consts::TAU.sqrt(),
            _ => top + (self.width + fall) / 2.0,
        }
    }

    /// The values that belong to the set at least half.
    pub(crate) fn half_true(&self) -> [f64; 2] {
        let reach = self.width * (2.0 * std::f64::consts::LN_2).sqrt();
        self.corners().map_or(
            [self.centre - reach, self.centre + reach],
            |[a, b, c, d]| [a.midpoint(b), c.midpoint(d)],
        )
    }

    pub(crate) fn log_membership(&self, value: f64) -> f64 {
        let Some([left, from, to, right]) = self.corners() else {
            return -0.5 * ((value - self.centre) / self.width).powi(2);
        };
        let (inside, side) = if value < from {
            (value - left, from - left)
        } else if value > to {
            (right - value, right - to)
        } else {
            return 0.0;
        };
        if inside > 0.0 {
            (inside / side).ln()
        } else {
            OUTSIDE * (1.0 - inside / self.area())
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let [top, fall] = self.top_and_fall();
        let lengths = [self.width, top, fall];
        self.centre.abs() <= LARGEST
            && lengths
                .iter()
                .all(|length| (0.0..=LARGEST).contains(length))
            && lengths.iter().sum::<f64>() >= 1.0 / LARGEST
    }

    fn top_and_fall(&self) -> [f64; 2] {
        match self.shape {
            Shape::Triangle { fall } => [0.0, fall],
            Shape::Trapezoid { top, fall } => [top, fall],
            _ => [0.0; 2],
        }
    }
}
