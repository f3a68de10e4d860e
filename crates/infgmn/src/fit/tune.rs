//! Adam on a draft's centres and widths.

use fearless_simd::{Level, Simd, dispatch};
use learn_core::{Adam, cosine_decay};

use super::draft::Draft;
use super::gradient::{Gradient, Slopes};
use super::kernel::{Firings, Kernel};
use super::problem::{Problem, straighten};
use super::tally::Tally;

/// The blocks of rows that a step sees.
const BLOCKS_PER_STEP: usize = 2;
/// A table of more blocks than this can be fitted more closely, and gets more steps in proportion,
/// up to the rows that are judged.
const SHORT_TABLE: f64 = 21.0;
/// How much of the running tally each step keeps.
const RECENT: f64 = 0.93;
/// Adam's first steps are all of full size, which would shake a draft that is nearly right.
const WARM_UP: f64 = 20.0;
/// The share of a run by which a gradual change is complete.
const CHANGED_BY: f64 = 0.7;

impl Problem<'_> {
    /// Takes `steps` steps (times the effort) at a rate that decays from `rate` to zero.
    pub(super) fn tune(&self, draft: &mut Draft, steps: usize, rate: f64) {
        self.tune_towards(draft, &[], steps, rate);
    }

    /// Like [`tune`](Self::tune), while each term of `goals` gets its sharpness little by little, so
    /// that the rest of the draft can follow.
    pub(super) fn tune_towards(
        &self,
        draft: &mut Draft,
        goals: &[(usize, f64)],
        steps: usize,
        rate: f64,
    ) {
        let length = (self.data.judged_blocks() as f64 / SHORT_TABLE).max(1.0);
        let steps = ((steps as f64 * length * self.effort).ceil() as usize).max(1);
        dispatch!(Level::new(), simd => self.descend(simd, draft, goals, steps, rate));
    }

    #[inline(always)]
    fn descend<S: Simd>(
        &self,
        simd: S,
        draft: &mut Draft,
        goals: &[(usize, f64)],
        steps: usize,
        rate: f64,
    ) {
        let data = self.data;
        let bounds: Vec<[f64; 2]> = draft
            .terms
            .iter()
            .flat_map(|term| self.bounds(term))
            .collect();
        let start: Vec<f64> = draft
            .terms
            .iter()
            .flat_map(|term| [term.centre, term.sharpness])
            .collect();
        let (mut values, mut gradient) = (start.clone(), vec![0.0; start.len()]);
        let (mut adam, chains) = (Adam::new(start.len()), self.chains(draft));
        let (mut kernel, mut by_rows) = (Kernel::new(draft), Gradient::new(simd, draft));
        let blocks = BLOCKS_PER_STEP.min(data.blocks());
        let rows = blocks as f64 * data.rows_per_block();
        let mut firings = vec![Firings::new(simd, draft.rules.len(), data.outputs); blocks];
        let mut recent = Tally::of(data, draft);
        recent.fade(rows / (1.0 - RECENT) / recent.rows);
        let mut slopes = Slopes {
            error: 0.0,
            misfit: 0.0,
            wanting: Vec::new(),
            counts: vec![0.0; recent.counts.len()],
            sums: vec![0.0; recent.sums.len()],
        };
        for step in 0..steps {
            // Starting from a place that depends on the draft reaches all of a long table.
            let first = (step + 97 * start.len()) * blocks;
            kernel.load(simd, draft);
            recent.fade(RECENT);
            for (index, firings) in (first..).zip(&mut firings) {
                let block = data.block(index % data.blocks());
                kernel.forward(simd, &block, firings);
                recent.add(&block, firings);
            }
            self.prepare_step(draft, &kernel, &recent, rows, &mut slopes, &mut gradient);
            for (index, firings) in (first..).zip(&firings) {
                by_rows.add(
                    &kernel,
                    &data.block(index % data.blocks()),
                    firings,
                    &slopes,
                );
            }
            by_rows.take(draft, data.inputs, &mut gradient);
            let done = (step + 1) as f64;
            adam.step(
                &mut values,
                &gradient,
                (done / WARM_UP).min(1.0) * cosine_decay(rate, step, steps),
            );

            let left = (1.0 - done / steps as f64 / CHANGED_BY).max(0.0);
            for &(term, goal) in goals {
                let (value, slack) = (
                    &mut values[2 * term + 1],
                    left * (start[2 * term + 1] - goal).abs(),
                );
                *value = value.max(goal - slack).min(goal + slack);
            }
            for (value, [low, high]) in values.iter_mut().zip(&bounds) {
                *value = value.max(*low).min(*high);
            }
            for (term, &[centre, sharpness]) in draft.terms.iter_mut().zip(values.as_chunks().0) {
                (term.centre, term.sharpness) = (centre, sharpness);
            }
            for chain in &chains {
                straighten(&mut draft.terms, chain);
                for &term in chain {
                    (values[2 * term], values[2 * term + 1]) =
                        (draft.terms[term].centre, draft.terms[term].sharpness);
                }
            }
        }
    }
}
