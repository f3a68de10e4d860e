use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use serde::{Deserialize, Serialize};
use simd_math::exp_f64;

/// What a hidden unit does to the weighted sum `z` of its inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    /// `tanh z`: smooth, and level outside the training range.
    Tanh,
    /// `1 / (1 + exp(−z))`.
    Logistic,
    /// `max(z, 0)`.
    Relu,
    /// `z` itself.
    Linear,
}

impl Activation {
    pub(crate) fn apply(self, sums: &mut [f64]) {
        dispatch!(Level::new(), simd => self.apply_in_lanes(simd, sums));
    }

    /// Multiplies each delta by the unit's slope, which follows from its output.
    pub(crate) fn chain(self, outputs: &[f64], deltas: &mut [f64]) {
        dispatch!(Level::new(), _simd => match self {
            Self::Tanh => scale(outputs, deltas, |output| 1.0 - output * output),
            Self::Logistic => scale(outputs, deltas, |output| output * (1.0 - output)),
            Self::Relu => scale(outputs, deltas, |output| if output > 0.0 { 1.0 } else { 0.0 }),
            Self::Linear => {}
        });
    }

    /// The variance of the first weights, times the number of inputs, that keeps a signal's size
    /// about the same from layer to layer.
    pub(crate) fn gain(self) -> f64 {
        match self {
            Self::Tanh | Self::Linear => 1.0,
            Self::Relu => 2.0,
            Self::Logistic => 4.0,
        }
    }

    #[inline(always)]
    fn apply_in_lanes<S: Simd>(self, simd: S, sums: &mut [f64]) {
        let (groups, rest) = sums.as_chunks_mut::<8>();
        let mut padded = [0.0; 8];
        padded[..rest.len()].copy_from_slice(rest);
        for group in groups {
            self.of(f64x8::from_slice(simd, group)).store_slice(group);
        }
        rest.copy_from_slice(&self.of(f64x8::from_slice(simd, &padded)).as_slice()[..rest.len()]);
    }

    #[inline(always)]
    fn of<S: Simd>(self, sum: f64x8<S>) -> f64x8<S> {
        let (zero, one) = (f64x8::splat(sum.simd, 0.0), f64x8::splat(sum.simd, 1.0));
        match self {
            Self::Tanh => one - (one + one) / (exp_f64(sum + sum) + one),
            Self::Logistic => one / (exp_f64(-sum) + one),
            Self::Relu => sum.simd_lt(zero).select(zero, sum),
            Self::Linear => sum,
        }
    }
}

#[inline(always)]
fn scale(outputs: &[f64], deltas: &mut [f64], slope: impl Fn(f64) -> f64) {
    for (delta, &output) in deltas.iter_mut().zip(outputs) {
        *delta *= slope(output);
    }
}
