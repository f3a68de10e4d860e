//! What a draft costs, in nats.
//!
//! Per row, that is ½ ln(error), a penalty on each rule that is not true, and priors over the row
//! count. So small, noisy tables are held to simple rules and large, clean ones are fitted closely,
//! with no rows set aside for validation.

use super::draft::{Draft, Term};
use super::gradient::Slopes;
use super::kernel::{Condition, Kernel};
use super::problem::Problem;
use super::tally::Tally;

/// A smaller table counts as this many rows, or the priors would flatten even a truth table.
const LEAST_EVIDENCE: f64 = 64.0;
/// Classes can be told apart without any error, which would make sets ever sharper.
const CLASS_ERROR_FLOOR: f64 = 0.06;

/// Below this error the penalties grow as the error falls, or its logarithm would overrule them.
const CLEAN: f64 = 0.012;
/// The priors, in nats: for a rule, a condition, a word in use, and a unit of a condition's sharpness.
const RULE_COST: f64 = 2.0;
const CONDITION_COST: f64 = 1.5;
const WORD_COST: f64 = 1.0;
const SHARPNESS_COST: f64 = 0.35;
/// The prior on squared sharpness, for classes and for tables of up to `SCARCE_ROWS` rows. The error
/// on those flatters a draft. Larger tables need it less and less.
const SQUARED_SHARPNESS_COST: f64 = 0.8;
const SCARCE_ROWS: f64 = 250.0;
/// Untruth and lack of rows are penalised from a little inside what a true rule must meet.
const SLACK: f64 = 0.43;
const WANTED_SHARE: f64 = 0.025;
const SHORTFALL_COST: f64 = 2.5;
/// The pull of each row on the words of its strongest rule, so that they describe it.
const MISFIT_COST: f64 = 0.01;

impl Problem<'_> {
    /// The mean squared error, with the floor below which it is not worth lowering.
    #[inline(always)]
    fn error(&self, tally: &Tally) -> f64 {
        let tolerated = self.fit.tolerance.powi(2) * self.data.outputs as f64;
        tally.error / tally.rows
            + if self.classes {
                tolerated.max(CLASS_ERROR_FLOOR)
            } else {
                tolerated
            }
    }

    /// The number of rows that the error counts for against the priors.
    fn evidence(&self) -> f64 {
        (self.data.judged_blocks() as f64 * self.data.rows_per_block()).max(LEAST_EVIDENCE)
    }

    /// The cost of a draft's error, untruth and size. Lower is better.
    pub(super) fn score(&self, draft: &Draft) -> f64 {
        self.score_by(draft, &Tally::of(self.data, draft))
    }

    /// The score, as far as the rows of `tally` show it.
    pub(super) fn score_by(&self, draft: &Draft, tally: &Tally) -> f64 {
        let (mut penalty, mut size) = (0.0, 0.0);
        for (k, rule) in draft.rules.iter().enumerate() {
            let share = tally.counts[k] / tally.rows;
            let untruths = rule.conclusions.iter().enumerate().map(|(o, &term)| {
                self.untruth(draft.terms[term].centre.sinh(), tally, k, o)
                    .0
                    .powi(2)
            });
            penalty += 0.5 * self.strictness * share * untruths.sum::<f64>();
            penalty += 0.5 * SHORTFALL_COST * WANTED_SHARE * shortfall(share).powi(2);
            size += RULE_COST
                + rule
                    .conditions
                    .iter()
                    .map(|&term| self.condition_cost(&draft.terms[term]))
                    .sum::<f64>();
        }
        let mut used = vec![false; draft.terms.len()];
        draft
            .rules
            .iter()
            .flat_map(|rule| rule.conditions.iter().chain(&rule.conclusions))
            .for_each(|&term| used[term] = true);
        let words = used
            .iter()
            .zip(&draft.terms)
            .filter(|(used, term)| **used && term.word.is_some());
        let error = self.error(tally);
        0.5 * (error + 2.0 * error.max(CLEAN) * penalty).ln() * self.evidence()
            + size
            + WORD_COST * words.count() as f64
    }

    fn condition_cost(&self, term: &Term) -> f64 {
        // A flag's crispness is not chosen, and so costs nothing.
        let sharpness = if self.limits[term.variable].crisp.is_some() {
            term.sharpness.min(1.0)
        } else {
            term.sharpness
        };
        CONDITION_COST + (SHARPNESS_COST + self.squared_sharpness_cost() * sharpness) * sharpness
    }

    fn squared_sharpness_cost(&self) -> f64 {
        let scarcity = if self.classes {
            1.0
        } else {
            (SCARCE_ROWS / self.data.rows as f64).min(1.0)
        };
        SQUARED_SHARPNESS_COST * scarcity * scarcity
    }

    /// How far a conclusion lies beyond the slack around the mean of its rule's rows, with its
    /// sign, in standard deviations; and that mean.
    #[inline(always)]
    fn untruth(&self, conclusion: f64, tally: &Tally, rule: usize, output: usize) -> (f64, f64) {
        if self.classes || tally.counts[rule] < 1e-3 {
            return (0.0, 0.0);
        }
        let mean = tally.sums[rule * self.data.outputs + output] / tally.counts[rule];
        let distance = (conclusion - mean) / self.data.spreads[output];
        (distance - distance.clamp(-SLACK, SLACK), mean)
    }

    /// Starts a step's `gradient` with the parts that need no rows, and sets the `slopes` by which
    /// its `rows` add the rest. `recent` stands in for all the rows.
    #[inline(always)]
    pub(super) fn prepare_step(
        &self,
        draft: &Draft,
        kernel: &Kernel,
        recent: &Tally,
        rows: f64,
        slopes: &mut Slopes,
        gradient: &mut [f64],
    ) {
        let (error, outputs) = (self.error(recent), self.data.outputs);
        slopes.error = (1.0 / (rows * error)) as f32;
        let urgency = error.max(CLEAN) / error;
        let per_row = urgency / rows;
        slopes.misfit = (per_row * MISFIT_COST) as f32;
        slopes.wanting.clear();
        gradient.fill(0.0);
        for (k, count) in recent.counts.iter().enumerate() {
            let share = count / recent.rows;
            let mut by_count = -SHORTFALL_COST * shortfall(share);
            let mut is_wanting = by_count != 0.0;
            for o in 0..outputs {
                let place = k * outputs + o;
                let (untruth, mean) = self.untruth(kernel.conclusions[place].into(), recent, k, o);
                slopes.sums[place] = 0.0;
                if untruth != 0.0 {
                    let pull = self.strictness * untruth / self.data.spreads[o];
                    slopes.sums[place] = (-per_row * pull) as f32;
                    by_count += pull * mean + 0.5 * self.strictness * untruth * untruth;
                    gradient[2 * kernel.concluded[place]] +=
                        urgency * share * pull * f64::from(kernel.stretches[place]);
                    is_wanting = true;
                }
            }
            slopes.counts[k] = (per_row * by_count) as f32;
            if is_wanting {
                slopes.wanting.push(k);
            }
        }
        let priors = [SHARPNESS_COST, 2.0 * self.squared_sharpness_cost()]
            .map(|cost| cost / self.evidence());
        for &Condition { term, .. } in &kernel.conditions {
            gradient[2 * term + 1] += priors[0] + priors[1] * draft.terms[term].sharpness;
        }
    }
}

/// How much of the share that it should win a rule lacks, from 0 to 1.
fn shortfall(share: f64) -> f64 {
    (1.0 - share / WANTED_SHARE).max(0.0)
}
