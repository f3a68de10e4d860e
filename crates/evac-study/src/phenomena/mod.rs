//! The seven phenomena that the social force model is trusted for, measured under any law.
//!
//! Each has a scenario, a measure with a criterion, and a control: a change to the scenario that
//! takes the cause away. A law shows a phenomenon if it meets the criterion and its control does not.
//!
//! ```
//! use evac_study::phenomena::{Phenomenon, Subject};
//!
//! let stripes: Phenomenon = "stripes".parse()?;
//! let finding = stripes.study(&Subject { runs: 2, ..Subject::default() })?;
//! assert!(finding.scenario.present && !finding.control.present);
//! # Ok::<(), evac_study::phenomena::Error>(())
//! ```

mod arching;
mod faster_is_slower;
mod freezing;
mod herding;
mod lanes;
mod oscillation;
mod snapshot;
mod stripes;
mod trial;

use std::collections::BTreeMap;
use std::str::FromStr;

use evac_scenario::Scenario;
use serde::Serialize;

pub use crate::verify::Subject;
use trial::Trial;

/// Why a phenomenon could not be studied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text names none of [`Phenomenon::ALL`].
    #[error("`{0}` is no phenomenon; choose from {names}", names = Phenomenon::ALL.map(|known| known.name).join(", "))]
    Unknown(String),
    /// An override does not fit the scenario, or a run failed.
    #[error("{phenomenon}: {cause}")]
    Scenario {
        /// Its name.
        phenomenon: &'static str,
        /// What went wrong.
        cause: Box<evac_scenario::Error>,
    },
}

type Outcome<T> = Result<T, evac_scenario::Error>;

/// A crowd phenomenon with the means to measure and draw it.
#[derive(Clone, Copy, Debug)]
pub struct Phenomenon {
    /// Also the name of its scenario file.
    pub name: &'static str,
    /// What must hold, of the means over the seeds unless it says otherwise.
    pub criterion: &'static str,
    /// How the control differs, in words.
    pub control: &'static str,
    control_change: (&'static str, &'static str),
    text: &'static str,
    measure: fn(&Trial) -> Outcome<Reading>,
    draw: fn(&Trial) -> Outcome<String>,
}

/// A phenomenon's measure in one scenario.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    /// Whether the criterion holds.
    pub present: bool,
    /// The figures in words.
    pub measured: String,
    /// The figures by name; NaN (null in JSON) for one that was not reached.
    pub figures: BTreeMap<&'static str, f64>,
}

/// Whether a law shows a phenomenon.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The phenomenon's.
    pub name: &'static str,
    /// See [`Phenomenon::criterion`].
    pub criterion: &'static str,
    /// Present in the scenario, and absent in the control.
    pub shown: bool,
    /// The measure where the phenomenon should be.
    pub scenario: Reading,
    /// See [`Phenomenon::control`].
    pub control_setup: &'static str,
    /// The measure where it should not be.
    pub control: Reading,
}

impl Phenomenon {
    /// All seven.
    pub const ALL: [Self; 7] = [
        lanes::PHENOMENON,
        oscillation::PHENOMENON,
        stripes::PHENOMENON,
        herding::PHENOMENON,
        freezing::PHENOMENON,
        faster_is_slower::PHENOMENON,
        arching::PHENOMENON,
    ];

    /// The built-in scenario under the subject's overrides and model.
    pub fn scenario(&self, subject: &Subject) -> Result<Scenario, Error> {
        Ok(self.trial(subject)?.scenario)
    }

    /// Measures the scenario and its control, on the subject's number of seeds.
    pub fn study(&self, subject: &Subject) -> Result<Verdict, Error> {
        let trial = self.trial(subject)?;
        let (key, value) = self.control_change;
        let control = trial.with(key, value).map_err(|cause| self.error(cause))?;
        let (scenario, control) =
            rayon::join(|| (self.measure)(&trial), || (self.measure)(&control));
        let scenario = scenario.map_err(|cause| self.error(cause))?;
        let control = control.map_err(|cause| self.error(cause))?;
        Ok(Verdict {
            name: self.name,
            criterion: self.criterion,
            shown: scenario.present && !control.present,
            scenario,
            control_setup: self.control,
            control,
        })
    }

    /// A picture of the phenomenon, as SVG.
    pub fn picture(&self, subject: &Subject) -> Result<String, Error> {
        (self.draw)(&self.trial(subject)?).map_err(|cause| self.error(cause))
    }

    fn trial(&self, subject: &Subject) -> Result<Trial, Error> {
        Trial::new(self.text, subject).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: evac_scenario::Error) -> Error {
        Error::Scenario {
            phenomenon: self.name,
            cause: Box::new(cause),
        }
    }
}

impl FromStr for Phenomenon {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |known: &Self| known.name.eq_ignore_ascii_case(name.trim());
        Self::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| Error::Unknown(name.to_owned()))
    }
}
