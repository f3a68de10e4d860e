use std::fmt::Display;
use std::path::PathBuf;

use sfm_core::DVec2;

/// Why a scenario could not be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scenario file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The text is not TOML.
    #[error("{origin}: {cause}")]
    Syntax {
        /// The file's name.
        origin: String,
        /// What is wrong, with the line.
        cause: String,
    },
    /// A key or its value is wrong, alone or together with the plan.
    #[error("{}{key}: {cause}", origin.as_ref().map_or(String::new(), |origin| format!("{origin}: ")))]
    Invalid {
        /// The file and line, or the override, that set the key.
        origin: Option<String>,
        /// Such as `groups.0.radius`.
        key: String,
        /// What is wrong, and what to change.
        cause: String,
        /// The point of the plan that it concerns, in m.
        place: Option<DVec2>,
    },
    /// The simulation failed, as with a force law that returns NaN.
    #[error(transparent)]
    Simulation(#[from] sfm_core::Error),
    /// A progress closure or an observer stopped the work.
    #[error("cancelled")]
    Cancelled,
    /// A trajectory could not be written.
    #[error(transparent)]
    File(#[from] evac_files::Error),
}

impl Error {
    /// The point of the plan that the error concerns, in m.
    pub fn place(&self) -> Option<DVec2> {
        match self {
            Self::Invalid { place, .. } => *place,
            _ => None,
        }
    }

    pub(crate) fn invalid(key: impl Display, cause: impl Display) -> Self {
        Self::Invalid {
            origin: None,
            key: key.to_string(),
            cause: cause.to_string(),
            place: None,
        }
    }

    pub(crate) fn invalid_at(key: impl Display, place: DVec2, cause: impl Display) -> Self {
        Self::Invalid {
            origin: None,
            key: key.to_string(),
            cause: cause.to_string(),
            place: Some(place),
        }
    }

    /// For a fault that was found in a floor's own coordinates.
    pub(crate) fn on_floor(mut self, floor: &str) -> Self {
        if let Self::Invalid { cause, .. } = &mut self {
            *cause = format!("on the floor `{floor}`: {cause}");
        }
        self
    }

    pub(crate) fn shifted(mut self, shift: DVec2) -> Self {
        if let Self::Invalid {
            place: Some(place), ..
        } = &mut self
        {
            *place += shift;
        }
        self
    }

    pub(crate) fn in_geometry(key: impl Display, error: &evac_files::Error) -> Self {
        let place = error.place().map(|place| place.x_y().into());
        Self::Invalid {
            origin: None,
            key: key.to_string(),
            cause: error.to_string(),
            place,
        }
    }

    pub(crate) fn unknown<'a>(
        key: impl Display,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let lower = name.to_lowercase();
        let slips = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
        // A slip for every three letters, or a part of the name, as `speed` is of `desired_speed`.
        let is_close = |other: &&&str| {
            let other = other.to_lowercase();
            let has_word = |whole: &str, part: &str| {
                whole
                    .split(|letter: char| !letter.is_alphabetic())
                    .any(|word| word == part)
            };
            slips(&other) <= (lower.chars().count() / 3).max(1)
                || has_word(&other, &lower)
                || has_word(&lower, &other)
        };
        let nearest = known
            .iter()
            .filter(is_close)
            .min_by_key(|other| slips(other));
        let choices = known.join(", ");
        let hint = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`? The choices are {choices}"),
            None if known.is_empty() => "the scenario defines none".to_owned(),
            None => format!("the choices are {choices}"),
        };
        Self::invalid(key, format!("unknown {kind} `{name}`; {hint}"))
    }
}

/// Refuses NaN as well, because no range contains it.
pub(crate) fn within(
    key: impl Display,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Result<f64, Error> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(
        key,
        format!(
            "{value} is not between {} and {}",
            range.start(),
            range.end()
        ),
    ))
}
