use crate::error::{Error, within};

/// When a door or an exit is open. If it closes before it opens, it is closed only in between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schedule {
    /// In s; 0 if no time is given.
    pub opens_at: f64,
    /// In s; infinite if no time is given, and 0 if it is closed from the start.
    pub closes_at: f64,
}

impl Schedule {
    /// Open throughout.
    pub const OPEN: Self = Self {
        opens_at: 0.0,
        closes_at: f64::INFINITY,
    };

    pub(super) fn new(
        key: &str,
        closed: bool,
        opens_at: Option<f64>,
        closes_at: Option<f64>,
    ) -> Result<Self, Error> {
        let time = |name: &str, time: Option<f64>, most: f64| {
            time.map(|time| within(format!("{key}.{name}"), time, 0.0..=most))
                .transpose()
        };
        match (
            closed,
            time("opens_at", opens_at, 1e6)?,
            time("closes_at", closes_at, f64::INFINITY)?,
        ) {
            (true, Some(_), _) => Err(Error::invalid(
                format!("{key}.opens_at"),
                "`closed` means closed throughout; leave it out to be closed until `opens_at`, or leave `opens_at` out",
            )),
            (true, None, _) => Ok(Self {
                closes_at: 0.0,
                ..Self::OPEN
            }),
            (false, Some(opens), Some(closes)) if opens == closes => Err(Error::invalid(
                format!("{key}.opens_at"),
                "is the same as `closes_at`; give two different times",
            )),
            (false, opens, closes) => Ok(Self {
                opens_at: opens.unwrap_or(0.0),
                closes_at: closes.unwrap_or(f64::INFINITY),
            }),
        }
    }

    /// Whether it is open at a time, in s.
    #[inline]
    pub fn is_open(&self, time: f64) -> bool {
        let (has_opened, has_closed) = (time >= self.opens_at, time >= self.closes_at);
        if self.opens_at <= self.closes_at {
            has_opened && !has_closed
        } else {
            has_opened || !has_closed
        }
    }

    /// Whether it is open at any time.
    pub fn is_ever_open(&self) -> bool {
        self.closes_at > 0.0 || self.opens_at > 0.0
    }

    /// The time from which it stays closed, in s; infinite if there is none.
    pub fn closed_for_good(&self) -> f64 {
        if self.opens_at > self.closes_at {
            f64::INFINITY
        } else {
            self.closes_at
        }
    }
}

/// Such as `open from 20 s`; nothing if it is open throughout.
impl std::fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.opens_at, self.closes_at) {
            (0.0, f64::INFINITY) => Ok(()),
            (0.0, 0.0) => write!(formatter, "closed"),
            (0.0, closes) => write!(formatter, "open until {closes} s"),
            (opens, f64::INFINITY | 0.0) => write!(formatter, "open from {opens} s"),
            (opens, closes) if opens < closes => {
                write!(formatter, "open from {opens} to {closes} s")
            }
            (opens, closes) => write!(formatter, "closed from {closes} to {opens} s"),
        }
    }
}
