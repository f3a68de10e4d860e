//! A draft's outputs and its rules' rows, a block at a time with a row per vector lane.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::data::Block;
use super::draft::Draft;
use super::lanes::{BLOCK_ROWS, LANES, Rows, VECTORS, exp2};

/// Firings are compared down to this many halvings below the strongest, which keeps their powers
/// and products clear of subnormal numbers.
const FAINTEST: f32 = -14.5;
/// √(½ log₂ e): distances on this scale square to halvings of the membership.
const TO_HALVINGS: f64 = 0.849_321_800_288_019;

/// A rule's use of a term.
#[derive(Clone, Copy, Default)]
pub(super) struct Condition {
    pub(super) term: usize,
    pub(super) variable: usize,
    pub(super) centre: f32,
    steepness: f32,
}

/// A draft in single precision, laid out flat.
pub(super) struct Kernel {
    /// One rule's after another's.
    pub(super) conditions: Vec<Condition>,
    /// Each rule's part of `conditions`.
    pub(super) rules: Vec<Range<usize>>,
    /// For each rule and output, the term that it concludes,
    pub(super) concluded: Vec<usize>,
    /// its value, padded to whole vectors,
    pub(super) conclusions: Vec<f32>,
    /// and the slope of that by the term's centre.
    pub(super) stretches: Vec<f32>,
}

/// What the rules make of one block.
#[derive(Clone)]
pub(super) struct Firings<S: Simd> {
    /// Each rule's firing relative to the strongest.
    pub(super) rules: Vec<Rows<S>>,
    pub(super) inverse_total: Rows<S>,
    pub(super) outputs: Vec<Rows<S>>,
    /// Each row's strongest rule.
    pub(super) winners: [u32; BLOCK_ROWS],
    /// The weighted squared error, over all outputs.
    pub(super) error: f32,
}

impl<S: Simd> Firings<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, rules: usize, outputs: usize) -> Self {
        let zeros = [f32x16::splat(simd, 0.0); VECTORS];
        Self {
            rules: vec![zeros; rules],
            inverse_total: zeros,
            outputs: vec![zeros; outputs],
            winners: [0; BLOCK_ROWS],
            error: 0.0,
        }
    }
}

impl Kernel {
    /// The draft's structure. Its values come with [`load`](Self::load).
    pub(super) fn new(draft: &Draft) -> Self {
        let uses = draft.rules.iter().map(|rule| rule.conditions.len()).sum();
        let mut conditions = Vec::with_capacity(uses);
        let mut rules = Vec::with_capacity(draft.rules.len());
        let mut concluded = Vec::with_capacity(draft.rules.len());
        for rule in &draft.rules {
            rules.push(conditions.len()..conditions.len() + rule.conditions.len());
            conditions.extend(rule.conditions.iter().map(|&term| Condition {
                term,
                variable: draft.terms[term].variable,
                ..Condition::default()
            }));
            concluded.extend(&rule.conclusions);
        }
        Self {
            conditions,
            rules,
            conclusions: vec![0.0; concluded.len().next_multiple_of(LANES)],
            stretches: vec![0.0; concluded.len().next_multiple_of(LANES)],
            concluded,
        }
    }

    /// Takes in the draft's centres and sharpnesses.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&mut self, simd: S, draft: &Draft) {
        for condition in &mut self.conditions {
            let term = &draft.terms[condition.term];
            condition.centre = term.centre as f32;
            condition.steepness = (term.sharpness * TO_HALVINGS) as f32;
        }
        for (conclusion, &term) in self.conclusions.iter_mut().zip(&self.concluded) {
            *conclusion = draft.terms[term].centre as f32;
        }
        let conclusions = self.conclusions.as_chunks_mut::<LANES>().0;
        let stretches = self.stretches.as_chunks_mut::<LANES>().0;
        for (lanes, stretches) in conclusions.iter_mut().zip(stretches) {
            let power = simd_math::exp_f32(f32x16::from_slice(simd, lanes));
            let (rising, falling) = (power * 0.5, f32x16::splat(simd, 0.5) / power);
            (rising - falling).store_slice(lanes);
            (rising + falling).store_slice(stretches);
        }
    }

    /// Finds a block's `firings`.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(&self, simd: S, block: &Block, firings: &mut Firings<S>) {
        let (zero, width) = (f32x16::splat(simd, 0.0), block.targets.len());
        let (least, winners) = self.distances(simd, block, &mut firings.rules);
        for firing in &mut firings.rules {
            for v in 0..VECTORS {
                firing[v] = exp2(least[v] - firing[v], FAINTEST);
            }
        }
        let mut total = [zero; VECTORS];
        for firing in &firings.rules {
            for v in 0..VECTORS {
                total[v] += firing[v];
            }
        }
        for (inverse, total) in firings.inverse_total.iter_mut().zip(total) {
            *inverse = f32x16::splat(simd, 1.0) / total;
        }
        let mut error = zero;
        for (o, (targets, output)) in block.targets.iter().zip(&mut firings.outputs).enumerate() {
            let mut moment = [zero; VECTORS];
            for (k, firing) in firings.rules.iter().enumerate() {
                for v in 0..VECTORS {
                    moment[v] += firing[v] * self.conclusions[k * width + o];
                }
            }
            for v in 0..VECTORS {
                output[v] = moment[v] * firings.inverse_total[v];
                let miss = output[v] - targets.load(simd, v);
                error += miss * miss * block.weights.load(simd, v);
            }
        }
        (firings.winners, firings.error) = (winners, error.reduce_sum());
    }

    /// Writes each rule's squared distance from each row. Returns the least, and the first rule
    /// that has it.
    #[inline(always)]
    fn distances<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        distances: &mut [Rows<S>],
    ) -> (Rows<S>, [u32; BLOCK_ROWS]) {
        // With the rule's number in place of a square's last bits, one minimum finds both.
        let numbers = self.rules.len().next_power_of_two() as u32 - 1;
        let mut keys = [u32x16::splat(simd, u32::MAX); VECTORS];
        for (k, (rule, distances)) in self.rules.iter().zip(distances).enumerate() {
            let mut squares = [f32x16::splat(simd, 0.0); VECTORS];
            for condition in &self.conditions[rule.clone()] {
                let values = &block.inputs[condition.variable];
                for (v, square) in squares.iter_mut().enumerate() {
                    let distance = (values.load(simd, v) - condition.centre) * condition.steepness;
                    *square += distance * distance;
                }
            }
            for v in 0..VECTORS {
                let bits = squares[v].bitcast::<u32x16<S>>() & !numbers;
                distances[v] = bits.bitcast();
                keys[v] = keys[v].min(bits | k as u32);
            }
        }
        let (mut least, mut winners) = ([f32x16::splat(simd, 0.0); VECTORS], [0; BLOCK_ROWS]);
        for (v, winners) in winners.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            least[v] = (keys[v] & !numbers).bitcast();
            (keys[v] & numbers).store_slice(winners);
        }
        (least, winners)
    }
}
