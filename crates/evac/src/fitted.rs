use std::sync::Arc;

use learn_core::Regressor;

use crate::{Error, Part, Result};

/// Any regressor, with the inputs that it was trained on.
#[derive(Clone)]
pub struct Fitted {
    /// Maps a [`Part`]'s inputs to its output.
    pub regressor: Arc<dyn Regressor>,
    /// The lowest and highest value of each input.
    pub ranges: Vec<[f64; 2]>,
}

impl Fitted {
    pub(crate) fn check(&self, part: Part) -> Result<()> {
        let (inputs, outputs) = (self.regressor.inputs(), self.regressor.outputs());
        let wanted = part.inputs().len();
        let fault = if (inputs, outputs) != (wanted, 1) {
            format!("needs {wanted} inputs and 1 output, but has {inputs} and {outputs}")
        } else if !are_ranges(&self.ranges, wanted) {
            "needs a finite, rising range for each input".into()
        } else {
            return Ok(());
        };
        Err(Error::Part { part, fault })
    }

    /// The output for one row, or NaN if the regressor refuses.
    pub fn at(&self, inputs: &[f64]) -> f64 {
        let mut output = [0.0];
        self.regressor
            .predict_row(inputs, &mut output)
            .map_or(f64::NAN, |()| output[0])
    }
}

pub(crate) fn are_ranges(ranges: &[[f64; 2]], count: usize) -> bool {
    ranges.len() == count
        && ranges
            .iter()
            .all(|[low, high]| low <= high && (high - low).is_finite())
}
