use crate::error::{Error, check};

/// Nobody moves faster than this, in m/s, whatever a force law returns.
pub const MAX_SPEED: f64 = 15.0;
/// The most people that can be in one simulation at a time.
pub const MAX_PEOPLE: usize = 5_000_000;
/// The greatest width and height of a floor with its crowd, in m.
pub const MAX_EXTENT: f64 = 20_000.0;

/// How the equations of motion are integrated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The step, in s: 0.0001 to 0.05, by default 0.01.
    pub time_step: f64,
    /// The standard deviation of the random change in each velocity component over one second, in
    /// m/s, for people who want to walk. Its effect does not depend on the step. 0 (the default)
    /// to 20.
    pub noise: f64,
    /// Keys the noise, together with the person and the step.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            time_step: 0.01,
            noise: 0.0,
            seed: 0,
        }
    }
}

impl Settings {
    /// Checks each value against its range.
    pub fn check(&self) -> Result<(), Error> {
        check("time_step", self.time_step, 0.0001..=0.05)?;
        check("noise", self.noise, 0.0..=20.0)
    }
}
