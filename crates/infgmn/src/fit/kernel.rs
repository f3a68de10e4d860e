//! A draft's squared error and its gradient, one row per vector lane.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::data::Data;
use super::draft::Draft;
use crate::layers::output::LANES;

/// The sum of the lanes, in an order that no instruction set changes.
#[inline(always)]
pub(super) fn lane_sum<S: Simd>(lanes: f64x8<S>) -> f64 {
    lanes.as_slice().iter().sum()
}

struct Condition {
    input: usize,
    set: usize,
    centre: f64,
    half_precision: f64,
}

/// A draft laid out flat, with the working values of one block of rows.
pub(super) struct Pass<S: Simd> {
    simd: S,
    conditions: Vec<Condition>,
    /// Each rule's log-weight and its part of `conditions`.
    rules: Vec<(f64, std::ops::Range<usize>)>,
    /// Each rule's conclusion, output after output.
    conclusions: Vec<f64>,
    /// Their asinh, on which scale a distance is relative.
    levels: Vec<f64>,
    shares: Vec<f64x8<S>>,
    pub(super) outputs: Vec<f64x8<S>>,
}

impl<S: Simd> Pass<S> {
    /// The pass over all of `draft`'s rules but `without`.
    #[inline(always)]
    pub(super) fn new(simd: S, data: &Data, draft: &Draft, without: Option<usize>) -> Self {
        let kept = || (0..draft.rules.len()).filter(|&k| Some(k) != without);
        let mut conditions = Vec::with_capacity(draft.rules.len() * data.inputs);
        let mut rules = Vec::with_capacity(draft.rules.len());
        for rule in kept().map(|k| &draft.rules[k]) {
            let first = conditions.len();
            for (input, set) in rule.sets[..data.inputs].iter().enumerate() {
                if let &Some(set) = set {
                    let shape = draft.sets[input][set];
                    conditions.push(Condition {
                        input,
                        set,
                        centre: shape.centre,
                        half_precision: 0.5 * shape.sharpness.powi(2),
                    });
                }
            }
            rules.push((rule.log_weight, first..conditions.len()));
        }
        let conclusion = |k, output| {
            draft
                .set_of(k, data.inputs + output)
                .unwrap_or_default()
                .centre
        };
        let levels: Vec<f64> = (0..data.outputs)
            .flat_map(|output| kept().map(move |k| conclusion(k, output)))
            .collect();
        let zero = f64x8::splat(simd, 0.0);
        Self {
            simd,
            shares: vec![zero; rules.len()],
            outputs: vec![zero; data.outputs],
            conditions,
            rules,
            conclusions: levels.iter().map(|level| level.sinh()).collect(),
            levels,
        }
    }

    /// Sets the shares and outputs. Returns the largest log-firing, and the total firing beside it.
    #[inline(always)]
    pub(super) fn forward(&mut self, inputs: &[[f64; LANES]]) -> (f64x8<S>, f64x8<S>) {
        let simd = self.simd;
        let mut largest = f64x8::splat(simd, f64::MIN);
        for (share, (log_weight, conditions)) in self.shares.iter_mut().zip(&self.rules) {
            let mut log = f64x8::splat(simd, *log_weight);
            for condition in &self.conditions[conditions.clone()] {
                let offset =
                    f64x8::load_array_ref(simd, &inputs[condition.input]) - condition.centre;
                log -= offset * offset * condition.half_precision;
            }
            *share = log;
            largest = largest.max(log);
        }
        let mut total = f64x8::splat(simd, 0.0);
        for share in &mut self.shares {
            *share = lane_math::exp_f64(*share - largest);
            total += *share;
        }
        let inverse = f64x8::splat(simd, 1.0) / total;
        for share in &mut self.shares {
            *share *= inverse;
        }
        for (output, conclusions) in self
            .outputs
            .iter_mut()
            .zip(self.conclusions.chunks_exact(self.shares.len()))
        {
            *output = f64x8::splat(simd, 0.0);
            for (&share, &conclusion) in self.shares.iter().zip(conclusions) {
                *output += share * conclusion;
            }
        }
        (largest, total)
    }

    /// The asinh of `target`, and its squared distance to the levels of `output`, averaged by share.
    #[inline(always)]
    fn discord(&self, output: usize, target: &[f64; LANES]) -> (f64x8<S>, f64x8<S>) {
        let level = f64x8::load_array(self.simd, target.map(f64::asinh));
        let mut sum = f64x8::splat(self.simd, 0.0);
        for (&share, &own) in self
            .shares
            .iter()
            .zip(&self.levels[output * self.shares.len()..])
        {
            sum += share * (level - own) * (level - own);
        }
        (level, sum)
    }
}

/// The weight of discord in each lane: rows count alike, as the distance is relative already.
#[inline(always)]
fn candour<S: Simd>(simd: S, data: &Data, weights: &[f64; LANES]) -> f64x8<S> {
    f64x8::load_array(
        simd,
        weights.map(|weight| if weight > 0.0 { data.candour } else { 0.0 }),
    )
}

/// The mean over the judged rows of the weighted squared error, summed over the outputs.
pub(super) fn error(data: &Data, draft: &Draft, without: Option<usize>) -> f64 {
    dispatch!(Level::new(), simd => {
        let mut pass = Pass::new(simd, data, draft, without);
        let mut sum = f64x8::splat(simd, 0.0);
        for block in data.judged_blocks() {
            let (inputs, targets, weights) = data.block(block);
            pass.forward(inputs);
            for (&output, target) in pass.outputs.iter().zip(targets) {
                let miss = output - f64x8::load_array_ref(simd, target);
                sum += miss * miss * f64x8::load_array_ref(simd, weights);
            }
            for (output, target) in targets.iter().enumerate().filter(|_| data.candour > 0.0) {
                sum += pass.discord(output, target).1 * candour(simd, data, weights);
            }
        }
        lane_sum(sum) / data.judged_rows() as f64
    })
}

/// The squared error summed over `blocks`. Adds the gradient of half of it to `gradient`.
pub(super) fn add_gradient(
    data: &Data,
    draft: &Draft,
    blocks: &[usize],
    gradient: &mut Draft,
) -> f64 {
    dispatch!(Level::new(), simd => backward(simd, data, draft, blocks, gradient))
}

#[inline(always)]
fn backward<S: Simd>(
    simd: S,
    data: &Data,
    draft: &Draft,
    blocks: &[usize],
    gradient: &mut Draft,
) -> f64 {
    let mut pass = Pass::new(simd, data, draft, None);
    let (zero, count) = (f64x8::splat(simd, 0.0), draft.rules.len());
    let mut by_condition = vec![[zero; 2]; pass.conditions.len()];
    let mut by_conclusion = vec![zero; pass.conclusions.len()];
    let mut by_level = by_conclusion.clone();
    let (mut by_weight, mut pulls) = (vec![zero; count], vec![zero; count]);
    let mut sum = zero;
    for &block in blocks {
        let (inputs, targets, weights) = data.block(block);
        pass.forward(inputs);
        pulls.fill(zero);
        for (o, (&output, target)) in pass.outputs.iter().zip(targets).enumerate() {
            let miss = output - f64x8::load_array_ref(simd, target);
            let weighted = miss * f64x8::load_array_ref(simd, weights);
            sum += weighted * miss;
            for (k, (&share, pull)) in pass.shares.iter().zip(&mut pulls).enumerate() {
                let blame = weighted * share;
                by_conclusion[o * count + k] += blame;
                *pull -= blame * (output - pass.conclusions[o * count + k]);
            }
            if data.candour > 0.0 {
                let ((level, discord), weight) =
                    (pass.discord(o, target), candour(simd, data, weights));
                sum += weight * discord;
                for (k, (&share, pull)) in pass.shares.iter().zip(&mut pulls).enumerate() {
                    let short = level - pass.levels[o * count + k];
                    by_level[o * count + k] -= weight * share * short;
                    *pull += weight * share * (short * short - discord) * 0.5;
                }
            }
        }
        for ((&pull, by_weight), (_, range)) in pulls.iter().zip(&mut by_weight).zip(&pass.rules) {
            *by_weight += pull;
            for (condition, [first, second]) in pass.conditions[range.clone()]
                .iter()
                .zip(&mut by_condition[range.clone()])
            {
                let offset =
                    f64x8::load_array_ref(simd, &inputs[condition.input]) - condition.centre;
                *first += pull * offset;
                *second += pull * offset * offset;
            }
        }
    }
    for (condition, &[first, second]) in pass.conditions.iter().zip(&by_condition) {
        let slot = &mut gradient.sets[condition.input][condition.set];
        slot.centre += 2.0 * condition.half_precision * lane_sum(first);
        slot.sharpness -= draft.sets[condition.input][condition.set].sharpness * lane_sum(second);
    }
    for (k, rule) in draft.rules.iter().enumerate() {
        gradient.rules[k].log_weight += lane_sum(by_weight[k]);
        for (o, set) in rule.sets[data.inputs..].iter().flatten().enumerate() {
            let cosh = (1.0 + pass.conclusions[o * count + k].powi(2)).sqrt();
            gradient.sets[data.inputs + o][*set].centre +=
                cosh * lane_sum(by_conclusion[o * count + k]) + lane_sum(by_level[o * count + k]);
        }
    }
    lane_sum(sum)
}
