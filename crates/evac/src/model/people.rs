//! The people that go with a law that was fitted to recordings.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How fast they like to walk, and how large they are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct People {
    /// The mean and the standard deviation, in m/s.
    pub desired_speed: [f64; 2],
    /// In m.
    pub radius: f64,
}

impl People {
    /// How their sentence begins.
    pub(super) const OPENING: &str = "people walk at";

    /// Reads what `Display` wrote.
    pub(super) fn from_words(words: &str) -> Option<Self> {
        let numbers = words
            .split_whitespace()
            .filter_map(|word| word.parse().ok());
        let [mean, sd, radius] = Vec::from_iter(numbers).try_into().ok()?;
        Some(Self {
            desired_speed: [mean, sd],
            radius,
        })
    }
}

impl fmt::Display for People {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ([mean, sd], radius) = (self.desired_speed, self.radius);
        write!(
            f,
            "{} {mean} m/s, give or take {sd} m/s, and have a radius of {radius} m",
            Self::OPENING
        )
    }
}
