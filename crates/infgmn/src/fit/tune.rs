//! Adam on a draft's centres and widths.

use fearless_simd::{Level, Simd, dispatch};
use learn_core::{Adam, cosine_decay};

use super::draft::Draft;
use super::kernel::{Pass, Slopes, Tally};
use super::problem::{Problem, straighten};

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
        let steps = ((steps as f64 * self.effort).ceil() as usize).max(1);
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
        let (mut adam, mut pass, chains) = (
            Adam::new(start.len()),
            Pass::new(simd, data, draft),
            self.chains(draft),
        );
        let mut recent = Tally::of(data, draft);
        recent.fade(data.rows_per_batch() / (1.0 - RECENT) / recent.rows);
        let mut slopes = Slopes {
            error: 0.0,
            misfit: 0.0,
            counts: recent.counts.clone(),
            sums: recent.sums.clone(),
        };
        for step in 0..steps {
            // Starting from a place that depends on the draft reaches all of a long table.
            let batch = data.batch((step + 97 * start.len()) % data.batches());
            recent.fade(RECENT);
            pass.conclude(draft);
            pass.forward(draft, &batch, &mut recent);
            self.prepare_step(draft, &recent, &mut slopes, &mut gradient);
            pass.backward(draft, &batch, &slopes, &mut gradient);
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
            for (term, values) in draft.terms.iter_mut().zip(values.chunks_exact(2)) {
                (term.centre, term.sharpness) = (values[0], values[1]);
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
