use std::ops::RangeInclusive;

/// Why a simulation could not be set up or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its allowed range, or is NaN.
    #[error("{name} is {value}, but must be between {min} and {max}")]
    OutOfRange {
        /// The parameter's name.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least allowed value.
        min: f64,
        /// The greatest allowed value.
        max: f64,
    },
    /// A law returned NaN or infinity while it was tabulated.
    #[error("the law's {part} is not a finite number at {input:.4}")]
    LawNotFinite {
        /// The function at fault.
        part: &'static str,
        /// Its first argument.
        input: f64,
    },
    /// The model returned NaN or infinity for a person.
    #[error(
        "the force on person {person} at ({x:.2}, {y:.2}) is not a finite number after {time:.2} s"
    )]
    ForceNotFinite {
        /// The person's id.
        person: u64,
        /// Where they stand, in m.
        x: f64,
        /// Where they stand, in m.
        y: f64,
        /// The simulated time, in s.
        time: f64,
    },
    /// A periodic floor is so short that a person would feel another one twice.
    #[error(
        "the periodic floor is {length} m long, but this force law needs at least {needed:.1} m"
    )]
    PeriodTooShort {
        /// The period, in m.
        length: f64,
        /// Twice the search distance, in m.
        needed: f64,
    },
}

/// Refuses NaN as well, because no range contains it.
pub(crate) fn check(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(Error::OutOfRange {
        name,
        value,
        min,
        max,
    })
}
