//! The slopes of the loss by a draft's terms, a block at a time.

use fearless_simd::{f32x16, prelude::*};

use super::data::Block;
use super::draft::Draft;
use super::kernel::{Firings, Kernel};
use super::lanes::{Rows, Sums, VECTORS};

/// The power of the firings that stands in for "the strongest" where a gradient is needed.
const SHARPENING: f32 = 4.0;

/// What the loss gains by each part of a block.
pub(super) struct Slopes {
    /// By half the squared error.
    pub(super) error: f32,
    /// By the negative log-firing of the strongest rule.
    pub(super) misfit: f32,
    /// The rules that lack rows or truth. For the others, what follows is 0.
    pub(super) wanting: Vec<usize>,
    /// For each rule, by a row that it wins,
    pub(super) counts: Vec<f32>,
    /// and for each rule and output, by that row's target.
    pub(super) sums: Vec<f32>,
}

/// The gradient of the blocks seen.
pub(super) struct Gradient<S: Simd> {
    simd: S,
    /// The slope of the loss by each rule's log-firing.
    pulls: Vec<Rows<S>>,
    /// For each term, the first and second moment of its pulls about its centre; or for a
    /// conclusion, the slope by its centre and nothing.
    moments: Sums<S>,
}

impl<S: Simd> Gradient<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, draft: &Draft) -> Self {
        Self {
            simd,
            pulls: vec![[f32x16::splat(simd, 0.0); VECTORS]; draft.rules.len()],
            moments: Sums::new(simd, 2 * draft.terms.len()),
        }
    }

    /// Adds a block, given the `firings` that `kernel` found in it.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        kernel: &Kernel,
        block: &Block,
        firings: &Firings<S>,
        slopes: &Slopes,
    ) {
        self.pull_by_rows_won(block, firings, slopes);
        self.pull_by_error(kernel, block, firings, slopes);
        let moments = self.moments.lanes.as_chunks_mut::<2>().0;
        for (rule, &pulls) in kernel.rules.iter().zip(&self.pulls) {
            for condition in &kernel.conditions[rule.clone()] {
                let values = &block.inputs[condition.variable];
                let [mut first, mut second] = moments[condition.term];
                for (v, &pull) in pulls.iter().enumerate() {
                    let offset = values.load(self.simd, v) - condition.centre;
                    first += pull * offset;
                    second += pull * offset * offset;
                }
                moments[condition.term] = [first, second];
            }
        }
    }

    /// Adds each term's slopes by its centre and its sharpness to `gradient`, and starts again.
    #[inline(always)]
    pub(super) fn take(&mut self, draft: &Draft, inputs: usize, gradient: &mut [f64]) {
        let moments = self.moments.take().as_chunks().0;
        let slopes = gradient.as_chunks_mut().0.iter_mut().zip(moments);
        for (term, ([by_centre, by_sharpness], &[first, second])) in draft.terms.iter().zip(slopes)
        {
            let factor = if term.variable < inputs {
                term.sharpness.powi(2)
            } else {
                1.0
            };
            *by_centre += factor * f64::from(first);
            *by_sharpness -= term.sharpness * f64::from(second);
        }
    }

    /// Sets the pulls to what the loss gains through which rule wins each row.
    #[inline(always)]
    fn pull_by_rows_won(&mut self, block: &Block, firings: &Firings<S>, slopes: &Slopes) {
        let (simd, zero) = (self.simd, f32x16::splat(self.simd, 0.0));
        let mut total = [zero; VECTORS];
        for firing in &firings.rules {
            for v in 0..VECTORS {
                let square = firing[v] * firing[v];
                total[v] += square * square;
            }
        }
        // Until the end, a wanting rule's pulls hold its sharpened firing times its gain.
        let mut gained = [zero; VECTORS];
        for &k in &slopes.wanting {
            let mut gains = [f32x16::splat(simd, slopes.counts[k]); VECTORS];
            for (targets, &slope) in block
                .targets
                .iter()
                .zip(&slopes.sums[k * block.targets.len()..])
            {
                for (v, gain) in gains.iter_mut().enumerate() {
                    *gain += targets.load(simd, v) * slope;
                }
            }
            let (firing, pulls) = (&firings.rules[k], &mut self.pulls[k]);
            for v in 0..VECTORS {
                let square = firing[v] * firing[v];
                pulls[v] = square * square * gains[v];
                gained[v] += pulls[v];
            }
        }
        let (mut shared, mut own) = ([zero; VECTORS], [zero; VECTORS]);
        for v in 0..VECTORS {
            let scale = block.present.load(simd, v) / total[v];
            shared[v] = scale * (gained[v] * scale * -SHARPENING - slopes.misfit);
            own[v] = scale * SHARPENING;
        }
        let mut wanting = &slopes.wanting[..];
        for (k, (pulls, firing)) in self.pulls.iter_mut().zip(&firings.rules).enumerate() {
            if wanting.first() == Some(&k) {
                wanting = &wanting[1..];
                for v in 0..VECTORS {
                    let square = firing[v] * firing[v];
                    pulls[v] = pulls[v] * own[v] + square * square * shared[v];
                }
            } else {
                for v in 0..VECTORS {
                    let square = firing[v] * firing[v];
                    pulls[v] = square * square * shared[v];
                }
            }
        }
    }

    /// Adds what the error gains to the pulls and to the conclusions' slopes.
    #[inline(always)]
    fn pull_by_error(
        &mut self,
        kernel: &Kernel,
        block: &Block,
        firings: &Firings<S>,
        slopes: &Slopes,
    ) {
        let (simd, width) = (self.simd, block.targets.len());
        for (o, (targets, &output)) in block.targets.iter().zip(&firings.outputs).enumerate() {
            let mut misses = output;
            for (v, miss) in misses.iter_mut().enumerate() {
                let weight = block.weights.load(simd, v) * firings.inverse_total[v] * slopes.error;
                *miss = (*miss - targets.load(simd, v)) * weight;
            }
            for (k, (pulls, firing)) in self.pulls.iter_mut().zip(&firings.rules).enumerate() {
                let conclusion = f32x16::splat(simd, kernel.conclusions[k * width + o]);
                let slope = &mut self.moments.lanes[2 * kernel.concluded[k * width + o]];
                let mut by_conclusion = f32x16::splat(simd, 0.0);
                for v in 0..VECTORS {
                    let blame = misses[v] * firing[v];
                    by_conclusion += blame;
                    pulls[v] += blame * (conclusion - output[v]);
                }
                *slope += by_conclusion * kernel.stretches[k * width + o];
            }
        }
    }
}
