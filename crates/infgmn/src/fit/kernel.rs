//! A draft's error, its rules' rows and its gradient, a batch at a time with a row per vector lane.

use fearless_simd::{f32x16, prelude::*};

use super::data::{BATCH_ROWS, Batch, Data, Strip};
use super::draft::Draft;

const LANES: usize = 16;
const VECTORS: usize = BATCH_ROWS / LANES;
/// Firings are compared down to this many nats below the strongest, which keeps their powers and
/// products clear of subnormal numbers.
const FAINTEST: f32 = -10.0;
/// The power of the firings that stands in for "the strongest" where a gradient is needed.
const SHARPENING: f32 = 4.0;

/// A value for each row of a batch.
type Rows<S> = [f32x16<S>; VECTORS];

/// Sums over the rows seen.
#[derive(Debug, Clone)]
pub(super) struct Tally {
    pub(super) rows: f64,
    /// The weighted squared error, over all outputs.
    pub(super) error: f64,
    /// For each rule, the rows in which it is the strongest.
    pub(super) counts: Vec<f64>,
    /// For each rule and output, the targets of those rows.
    pub(super) sums: Vec<f64>,
}

/// What the loss gains by each part of a batch.
pub(super) struct Slopes {
    /// By half the squared error.
    pub(super) error: f64,
    /// By the negative log-firing of the strongest rule.
    pub(super) misfit: f64,
    /// For each rule, by a row that it wins,
    pub(super) counts: Vec<f64>,
    /// and for each rule and output, by that row's target.
    pub(super) sums: Vec<f64>,
}

/// The working values of one batch.
pub(super) struct Pass<S: Simd> {
    simd: S,
    /// Each rule's firing relative to the strongest.
    firings: Vec<Rows<S>>,
    inverse_total: Rows<S>,
    outputs: Vec<Rows<S>>,
    /// Each rule's conclusions.
    conclusions: Vec<f32>,
    pulls: Vec<Rows<S>>,
}

/// The sum of the lanes, in an order that no instruction set changes.
#[inline(always)]
fn total<S: Simd>(lanes: f32x16<S>) -> f64 {
    let lanes = lanes.to_array();
    let quarters: [f32; 4] =
        std::array::from_fn(|i| (lanes[i] + lanes[i + 8]) + (lanes[i + 4] + lanes[i + 12]));
    ((quarters[0] + quarters[2]) + (quarters[1] + quarters[3])).into()
}

impl<S: Simd> Pass<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, data: &Data, draft: &Draft) -> Self {
        let zeros = [f32x16::splat(simd, 0.0); VECTORS];
        Self {
            simd,
            firings: vec![zeros; draft.rules.len()],
            inverse_total: zeros,
            outputs: vec![zeros; data.outputs],
            conclusions: Vec::new(),
            pulls: vec![zeros; draft.rules.len()],
        }
    }

    #[inline(always)]
    fn load(&self, strip: &Strip, vector: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd, &strip[vector * LANES..][..LANES])
    }

    /// Takes in the draft's conclusions, for the passes that follow.
    #[inline(always)]
    pub(super) fn conclude(&mut self, draft: &Draft) {
        let terms = draft.rules.iter().flat_map(|rule| &rule.conclusions);
        self.conclusions.clear();
        self.conclusions
            .extend(terms.map(|&term| (draft.terms[term].centre as f32).sinh()));
    }

    /// Finds the firings and outputs, and adds the batch to `tally`.
    #[inline(always)]
    pub(super) fn forward(&mut self, draft: &Draft, batch: &Batch, tally: &mut Tally) {
        let (zero, width) = (f32x16::splat(self.simd, 0.0), self.outputs.len());
        let mut least = [f32x16::splat(self.simd, f32::MAX); VECTORS];
        for (k, rule) in draft.rules.iter().enumerate() {
            let mut squares = [zero; VECTORS];
            for term in rule.conditions.iter().map(|&term| &draft.terms[term]) {
                let (centre, sharpness) = (term.centre as f32, term.sharpness as f32);
                for (v, square) in squares.iter_mut().enumerate() {
                    let distance =
                        (self.load(&batch.inputs[term.variable], v) - centre) * sharpness;
                    *square += distance * distance;
                }
            }
            for v in 0..VECTORS {
                least[v] = least[v].min(squares[v]);
            }
            self.firings[k] = squares;
        }
        // Of equally strong rules the first takes the row.
        let mut unclaimed = [zero; VECTORS];
        for (v, unclaimed) in unclaimed.iter_mut().enumerate() {
            *unclaimed = self.load(batch.present, v);
        }
        let mut sum = [zero; VECTORS];
        self.outputs.fill([zero; VECTORS]);
        for k in 0..draft.rules.len() {
            let (mut won, mut count) = ([zero; VECTORS], zero);
            for v in 0..VECTORS {
                let log = (least[v] - self.firings[k][v]) * 0.5;
                won[v] = log.simd_lt(0.0).select(zero, unclaimed[v]);
                unclaimed[v] -= won[v];
                count += won[v];
                self.firings[k][v] = log
                    .simd_lt(FAINTEST)
                    .select(zero, simd_math::exp_f32(log.max(zero + FAINTEST)));
                sum[v] += self.firings[k][v];
            }
            tally.counts[k] += total(count);
            for (o, targets) in batch.targets.iter().enumerate() {
                let mut targets_won = zero;
                for (v, &won) in won.iter().enumerate() {
                    targets_won += won * self.load(targets, v);
                    self.outputs[o][v] += self.firings[k][v] * self.conclusions[k * width + o];
                }
                tally.sums[k * width + o] += total(targets_won);
            }
        }
        let (mut error, mut rows) = (zero, zero);
        for (v, &sum) in sum.iter().enumerate() {
            self.inverse_total[v] = (zero + 1.0) / sum;
            rows += self.load(batch.present, v);
            for (o, targets) in batch.targets.iter().enumerate() {
                self.outputs[o][v] *= self.inverse_total[v];
                let miss = self.outputs[o][v] - self.load(targets, v);
                error += miss * miss * self.load(batch.weights, v);
            }
        }
        tally.error += total(error);
        tally.rows += total(rows);
    }

    /// After [`forward`](Self::forward), adds each term's slopes by its centre and its sharpness.
    #[inline(always)]
    pub(super) fn backward(
        &mut self,
        draft: &Draft,
        batch: &Batch,
        slopes: &Slopes,
        gradient: &mut [f64],
    ) {
        let (zero, width) = (f32x16::splat(self.simd, 0.0), self.outputs.len());
        self.pull_by_rows_won(batch, slopes);
        for (k, rule) in draft.rules.iter().enumerate() {
            // The slope of the loss by this rule's log-firing.
            let mut pulls = self.pulls[k];
            for (o, (targets, &term)) in batch.targets.iter().zip(&rule.conclusions).enumerate() {
                let (conclusion, mut by_conclusion) = (self.conclusions[k * width + o], zero);
                for (v, pull) in pulls.iter_mut().enumerate() {
                    let miss =
                        (self.outputs[o][v] - self.load(targets, v)) * self.load(batch.weights, v);
                    let blame =
                        miss * self.firings[k][v] * self.inverse_total[v] * slopes.error as f32;
                    by_conclusion += blame;
                    *pull -= blame * (self.outputs[o][v] - conclusion);
                }
                gradient[2 * term] +=
                    total(by_conclusion) * f64::from(1.0 + conclusion * conclusion).sqrt();
            }
            for &index in &rule.conditions {
                let term = &draft.terms[index];
                let (mut first, mut second) = (zero, zero);
                for (v, &pull) in pulls.iter().enumerate() {
                    let offset = self.load(&batch.inputs[term.variable], v) - term.centre as f32;
                    first += pull * offset;
                    second += pull * offset * offset;
                }
                gradient[2 * index] += term.sharpness * term.sharpness * total(first);
                gradient[2 * index + 1] -= term.sharpness * total(second);
            }
        }
    }

    /// Sets the pulls to what the loss gains through which rule wins each row.
    #[inline(always)]
    fn pull_by_rows_won(&mut self, batch: &Batch, slopes: &Slopes) {
        let (zero, width) = (f32x16::splat(self.simd, 0.0), self.outputs.len());
        for v in 0..VECTORS {
            let (mut sum, mut gained) = (zero, zero);
            for k in 0..self.firings.len() {
                let mut gain = zero + slopes.counts[k] as f32;
                for (o, targets) in batch.targets.iter().enumerate() {
                    gain += self.load(targets, v) * slopes.sums[k * width + o] as f32;
                }
                let square = self.firings[k][v] * self.firings[k][v];
                sum += square * square;
                gained += square * square * gain;
                self.pulls[k][v] = gain;
            }
            let (mean, scale) = (gained / sum, self.load(batch.present, v) / sum);
            for (pulls, firings) in self.pulls.iter_mut().zip(&self.firings) {
                let square = firings[v] * firings[v];
                pulls[v] = square
                    * square
                    * scale
                    * ((pulls[v] - mean) * SHARPENING - slopes.misfit as f32);
            }
        }
    }
}

impl Tally {
    pub(super) fn new(data: &Data, draft: &Draft) -> Self {
        let rules = draft.rules.len();
        Self {
            rows: 0.0,
            error: 0.0,
            counts: vec![0.0; rules],
            sums: vec![0.0; rules * data.outputs],
        }
    }

    /// The draft over the judged rows.
    pub(super) fn of(data: &Data, draft: &Draft) -> Self {
        let mut tally = Self::new(data, draft);
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            let mut pass = Pass::new(simd, data, draft);
            pass.conclude(draft);
            for batch in 0..data.judged_batches() {
                pass.forward(draft, &data.batch(batch), &mut tally);
            }
        });
        tally
    }

    /// Makes what was seen so far count only `share` as much.
    #[inline(always)]
    pub(super) fn fade(&mut self, share: f64) {
        let sums = self.counts.iter_mut().chain(&mut self.sums);
        sums.chain([&mut self.rows, &mut self.error])
            .for_each(|sum| *sum *= share);
    }
}
