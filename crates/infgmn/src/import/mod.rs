//! Reading .fll: the part of the fuzzylite language that has a closed-form centroid.
//!
//! Whatever would make fuzzylite compute something else is refused, with its line.

mod assemble;
mod rule;
mod sections;
mod variable;

use learn_core::check;

use crate::{Engine, Error, Result};

/// The largest .fll text that is read, in bytes.
pub const MAX_FLL_BYTES: usize = 64 << 20;

impl Engine {
    /// Reads an engine in the fuzzylite language, such as an edited [`export`](Self::export).
    ///
    /// It takes `Gaussian`, `Triangle`, `Trapezoid` and `Ramp` terms, `and`, rule weights, `AlgebraicProduct` conjunction and implication,
    /// `UnboundedSum` aggregation and the `Centroid`. Letter case does not matter.
    ///
    /// # Errors
    /// [`Error::Fll`], with the line, for any other operator or term, an unknown name, a malformed
    /// line, or an output term that its variable's range cuts off. [`Error::Data`] past the limits.
    pub fn from_fll(text: &str) -> Result<Self> {
        check::at_most("bytes", text.len(), MAX_FLL_BYTES)?;
        assemble::engine(&sections::split(text)?)
    }
}

fn fault(line: usize, fault: impl ToString) -> Error {
    Error::Fll {
        line,
        fault: fault.to_string(),
    }
}

fn number(line: usize, text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if text.contains(',') => Err(fault(
            line,
            format!("`{text}` has a comma: write a decimal point, and no thousands separator"),
        )),
        _ => Err(fault(line, format!("`{text}` is not a finite number"))),
    }
}
