//! A bounded, even sample of the stream, against which the mixture is reviewed.

use learn_core::scramble;
use serde::{Deserialize, Serialize};

use crate::Params;

/// Rows one after another. `None` is a gap, which JSON could not hold as NaN.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Rows(Vec<Option<f64>>);

impl Rows {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn extend(&mut self, values: &[f64]) {
        self.0.extend(values.iter().copied().map(known));
    }

    pub(crate) fn values(&self) -> Vec<f64> {
        self.0
            .iter()
            .map(|value| value.unwrap_or(f64::NAN))
            .collect()
    }

    /// Gives the `number`th sample, from 1, the same chance of being kept as all others that count.
    #[inline]
    pub(crate) fn offer(&mut self, sample: &[f64], number: u64, params: &Params) {
        let window = params.forgetting.unwrap_or(u64::MAX);
        let capacity = params.capacity();
        if number <= capacity {
            return self.extend(sample);
        }
        let slot = if window == capacity {
            (number - 1) % window
        } else {
            scramble(number) % number.min(window)
        };
        if slot < capacity {
            let row = &mut self.0[slot as usize * sample.len()..];
            row.iter_mut()
                .zip(sample)
                .for_each(|(kept, &value)| *kept = known(value));
        }
    }
}

fn known(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}
