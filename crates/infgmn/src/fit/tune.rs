//! The objective, and Adam on it.
//!
//! The objective is the negative log-posterior per row: ½ ln(error) plus priors over the row count.
//! So small, noisy tables are held to simple rules and large, clean ones are fitted closely, with
//! no rows set aside for validation.

use learn_core::{Adam, cosine_decay};

use super::constraints::Stage;
use super::draft::{Draft, Problem};
use super::kernel;
use crate::layers::output::LANES;

const BATCH_BLOCKS: usize = 16;
/// The priors on a rule, in nats: for having it, per squared log-weight and per squared conclusion.
const RULE_COST: f64 = 2.0;
const WEIGHT_COST: f64 = 0.1;
const CONCLUSION_COST: f64 = 0.3;
/// The prior on a condition, in nats: for having it, per unit of sharpness, and per unit squared.
/// The linear part makes idle conditions fade out. Class boundaries need more conditions, and softer.
const REGRESSION_CONDITION_COSTS: [f64; 3] = [1.0, 1.75, 0.0];
const CLASS_CONDITION_COSTS: [f64; 3] = [0.3, 0.4, 1.2];
/// With fewer rows than this, the error on them flatters a draft, so sharpness costs more.
const AMPLE_ROWS: f64 = 1000.0;
/// A smaller table counts as this many rows, or the priors would flatten even a truth table.
const LEAST_EVIDENCE: usize = 64;
/// Classes can be told apart without any error, which would make sets ever sharper.
const CLASS_ERROR_FLOOR: f64 = 0.06;

impl Problem<'_> {
    fn error_floor(&self) -> f64 {
        let tolerated = self.fit.tolerance.powi(2) * self.data.outputs as f64;
        if self.classes {
            tolerated.max(CLASS_ERROR_FLOOR)
        } else {
            tolerated
        }
    }

    /// The number of rows that the error counts for against the priors.
    pub(super) fn evidence(&self) -> f64 {
        self.data.judged_rows().max(LEAST_EVIDENCE) as f64
    }

    /// What a mean squared error costs, in nats.
    pub(super) fn misfit(&self, error: f64) -> f64 {
        0.5 * (error + self.error_floor()).ln() * self.evidence()
    }

    /// What a condition of this sharpness costs, in nats.
    pub(super) fn condition_cost(&self, sharpness: f64) -> f64 {
        let [fixed, linear, square] = self.condition_costs();
        fixed + (linear + square * sharpness) * sharpness
    }

    fn condition_costs(&self) -> [f64; 3] {
        let [fixed, linear, square] = if self.classes {
            CLASS_CONDITION_COSTS
        } else {
            REGRESSION_CONDITION_COSTS
        };
        let scarcity = (AMPLE_ROWS / self.data.rows as f64).sqrt().clamp(1.0, 2.0);
        [fixed, linear * scarcity, square]
    }

    /// The cost of a draft's error and size, in nats. Lower is better.
    pub(super) fn score(&self, draft: &Draft) -> f64 {
        let conditions = (0..draft.rules.len())
            .flat_map(|k| (0..self.data.inputs).filter_map(move |i| draft.set_of(k, i)));
        let size: f64 = conditions
            .map(|set| self.condition_cost(set.sharpness))
            .sum();
        self.misfit(kernel::error(self.data, draft, None))
            + size
            + RULE_COST * draft.rules.len() as f64
    }

    /// Takes `steps` steps (times the effort) at a rate that decays from `rate` to zero.
    pub(super) fn tune(&self, draft: &mut Draft, stage: Stage, steps: usize, rate: f64) {
        let steps = (steps as f64 * self.fit.effort).ceil() as usize;
        let batch_size = BATCH_BLOCKS.min(self.data.blocks());
        let batch_rows = (batch_size * LANES).min(self.data.rows) as f64;
        let uses: Vec<Vec<usize>> = (0..draft.sets.len())
            .map(|variable| draft.uses(variable))
            .collect();
        let mut gradient = draft.clone();
        let mut values: Vec<f64> = draft.parameters().map(|value| *value).collect();
        let mut slopes = vec![0.0; values.len()];
        let mut adam = Adam::new(values.len());
        let (mut blocks, mut batch) = ((0..self.data.blocks()).cycle(), Vec::new());
        let mut recent_error = None;
        self.constrain(draft, stage);
        for step in 0..steps {
            batch.clear();
            batch.extend(blocks.by_ref().take(batch_size));
            gradient.parameters().for_each(|slope| *slope = 0.0);
            let error = kernel::add_gradient(self.data, draft, &batch, &mut gradient) / batch_rows;
            let recent = recent_error
                .insert(recent_error.map_or(error, |recent| 0.9 * recent + 0.1 * error));
            let factor = 1.0 / (batch_rows * (*recent + self.error_floor()));
            gradient.parameters().for_each(|slope| *slope *= factor);
            self.add_priors(draft, &uses, &mut gradient);
            self.steer(draft, stage, &mut gradient);

            draft
                .parameters()
                .enumerate()
                .for_each(|(i, value)| values[i] = *value);
            gradient
                .parameters()
                .enumerate()
                .for_each(|(i, slope)| slopes[i] = *slope);
            // Adam's first steps are all of full size, which would shake a draft that is nearly right.
            let warm_up = ((step + 1) as f64 / 20.0).min(1.0);
            adam.step(
                &mut values,
                &slopes,
                warm_up * cosine_decay(rate, step, steps),
            );
            draft
                .parameters()
                .enumerate()
                .for_each(|(i, value)| *value = values[i]);
            self.constrain(draft, stage);
        }
    }

    fn add_priors(&self, draft: &Draft, uses: &[Vec<usize>], gradient: &mut Draft) {
        let [_, linear, square] = self.condition_costs();
        let per_row = 1.0 / self.evidence();
        for (variable, slopes) in gradient.sets.iter_mut().enumerate() {
            for ((slope, set), &uses) in slopes
                .iter_mut()
                .zip(&draft.sets[variable])
                .zip(&uses[variable])
            {
                if variable < self.data.inputs {
                    slope.sharpness +=
                        per_row * uses as f64 * (linear + 2.0 * square * set.sharpness);
                } else {
                    slope.centre += per_row * uses as f64 * 2.0 * CONCLUSION_COST * set.centre;
                }
            }
        }
        for (slope, rule) in gradient.rules.iter_mut().zip(&draft.rules) {
            slope.log_weight += per_row * 2.0 * WEIGHT_COST * rule.log_weight;
        }
    }
}
