//! What the error would be if one condition of one rule were another, at O(1) per row.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::data::Data;
use super::draft::{Draft, DraftSet};
use super::kernel::{Pass, lane_sum};
use crate::layers::output::LANES;

/// One rule against all the others, over the judged rows.
pub(super) struct Probe<'a> {
    data: &'a Data,
    conclusions: Vec<f64>,
    /// Per block, the log of the rule's firing over the others' total.
    odds: Vec<[f64; LANES]>,
    /// Per block and output, what the others predict.
    others: Vec<[f64; LANES]>,
}

/// A change of one condition. No condition is a set without sharpness.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    pub(super) input: usize,
    pub(super) from: DraftSet,
    pub(super) to: DraftSet,
}

impl Swap {
    #[inline(always)]
    fn log_change<S: Simd>(&self, simd: S, inputs: &[[f64; LANES]]) -> f64x8<S> {
        let x = f64x8::load_array_ref(simd, &inputs[self.input]);
        let old = (x - self.from.centre) * self.from.sharpness;
        let new = (x - self.to.centre) * self.to.sharpness;
        (old * old - new * new) * 0.5
    }
}

/// The share of a rule with these log-odds.
#[inline(always)]
fn share<S: Simd>(simd: S, odds: f64x8<S>) -> f64x8<S> {
    f64x8::splat(simd, 1.0) / (lane_math::exp_f64((-odds).min(f64x8::splat(simd, 600.0))) + 1.0)
}

impl<'a> Probe<'a> {
    /// `draft` must have another rule beside `rule`.
    pub(super) fn new(data: &'a Data, draft: &Draft, rule: usize) -> Self {
        let conclusion = |output| {
            draft
                .set_of(rule, data.inputs + output)
                .unwrap_or_default()
                .centre
                .sinh()
        };
        let mut probe = Self {
            data,
            conclusions: (0..data.outputs).map(conclusion).collect(),
            odds: Vec::new(),
            others: Vec::new(),
        };
        dispatch!(Level::new(), simd => {
            let mut pass = Pass::new(simd, data, draft, Some(rule));
            for block in data.judged_blocks() {
                let (largest, total) = pass.forward(data.block(block).0);
                probe.odds.push(std::array::from_fn(|lane| draft.rules[rule].log_weight - largest[lane] - total[lane].ln()));
                probe.others.extend(pass.outputs.iter().map(|output| output.to_array()));
            }
        });
        for input in 0..data.inputs {
            if let Some(to) = draft.set_of(rule, input) {
                probe.apply(
                    Swap {
                        input,
                        from: DraftSet::default(),
                        to,
                    },
                    0.0,
                );
            }
        }
        probe
    }

    /// The error after `swap`, and the change of log-weight that keeps the rule's total share.
    pub(super) fn try_out(&self, swap: Swap) -> (f64, f64) {
        dispatch!(Level::new(), simd => {
            let shift = self.balance(simd, swap);
            (self.error(simd, swap, shift), shift)
        })
    }

    pub(super) fn apply(&mut self, swap: Swap, shift: f64) {
        dispatch!(Level::new(), simd => {
            for (block, odds) in self.odds.iter_mut().enumerate() {
                let change = swap.log_change(simd, self.data.block(block).0) + shift;
                *odds = (f64x8::load_array_ref(simd, odds) + change).to_array();
            }
        });
    }

    /// Offsets the mean change on the rows where the rule competes with others.
    #[inline(always)]
    fn balance<S: Simd>(&self, simd: S, swap: Swap) -> f64 {
        let (mut change, mut total) = (
            f64x8::splat(simd, 0.0),
            f64x8::splat(simd, f64::MIN_POSITIVE),
        );
        for (block, odds) in self.odds.iter().enumerate() {
            let share = share(simd, f64x8::load_array_ref(simd, odds));
            let contested = share - share * share;
            change += contested * swap.log_change(simd, self.data.block(block).0);
            total += contested;
        }
        -lane_sum(change) / lane_sum(total)
    }

    #[inline(always)]
    fn error<S: Simd>(&self, simd: S, swap: Swap, shift: f64) -> f64 {
        let mut sum = f64x8::splat(simd, 0.0);
        for (block, (odds, others)) in self
            .odds
            .iter()
            .zip(self.others.chunks_exact(self.data.outputs))
            .enumerate()
        {
            let (inputs, targets, weights) = self.data.block(block);
            let share = share(
                simd,
                f64x8::load_array_ref(simd, odds) + swap.log_change(simd, inputs) + shift,
            );
            for ((others, target), &conclusion) in others.iter().zip(targets).zip(&self.conclusions)
            {
                let others = f64x8::load_array_ref(simd, others);
                let miss =
                    others - share * (others - conclusion) - f64x8::load_array_ref(simd, target);
                sum += miss * miss * f64x8::load_array_ref(simd, weights);
            }
        }
        lane_sum(sum) / self.data.judged_rows() as f64
    }
}
