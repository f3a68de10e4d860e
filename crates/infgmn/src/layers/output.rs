//! Layer 5: the centroid, and with it the recalling mode.
//!
//! With product AND, product implication, sum aggregation and output sets of unit area, the centroid
//! is Σ aₖ cₖ / Σ aₖ, where aₖ is rule k's weight times its memberships and cₖ the centre of its
//! conclusion. The aₖ are compared as logarithms, so some rule always fires.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use learn_core::Regressor;
use ndarray::{Array2, ArrayView2, Axis, aview1, s};
use rayon::prelude::*;

use super::input::check_inputs;
use crate::{Result, Rule, RuleBase};

pub(crate) const LANES: usize = 8;
const ROWS_PER_TASK: usize = 4096;
/// Inputs are held within this many spans of their range. Further out, rounding would hide which
/// set is nearer.
const REACH: f64 = 1e6;

impl RuleBase {
    /// The outputs for each row of `inputs`. NaN marks a missing input.
    ///
    /// # Errors
    /// If the number of columns is wrong or a value is infinite.
    pub fn recall(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        Ok(self.predict(inputs)?)
    }

    /// The outputs for one row. [`recall`](Self::recall) is much faster per row.
    ///
    /// # Errors
    /// As [`recall`](Self::recall).
    pub fn recall_row(&self, row: &[f64]) -> Result<Vec<f64>> {
        Ok(self
            .recall(aview1(row).insert_axis(Axis(0)))?
            .into_iter()
            .collect())
    }

    /// Each rule's share of the total firing, for a checked row.
    pub(crate) fn shares(&self, row: &[f64]) -> Vec<f64> {
        let plan = Plan::new(self);
        dispatch!(Level::new(), simd => {
            let mut lanes = Lanes::new(simd, &plan);
            let total = plan.fire(simd, row, &mut lanes)[0];
            lanes.firings.iter().map(|firing| firing[0] / total).collect()
        })
    }
}

/// Unlike other regressors, a rule base takes NaN as a missing input.
impl Regressor for RuleBase {
    fn inputs(&self) -> usize {
        self.input_variables().len()
    }

    fn outputs(&self) -> usize {
        self.output_variables().len()
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> learn_core::Result<Array2<f64>> {
        check_inputs(inputs, self.inputs())?;
        let (plan, level, width) = (Plan::new(self), Level::new(), self.outputs());
        let mut outputs = Array2::zeros((inputs.nrows(), width));
        let tasks = outputs
            .as_slice_mut()
            .unwrap_or_default()
            .par_chunks_mut(ROWS_PER_TASK * width);
        tasks.enumerate().for_each(|(task, outputs)| {
            let first = task * ROWS_PER_TASK;
            let rows = inputs.slice(s![first..first + outputs.len() / width, ..]);
            let rows = rows.as_standard_layout();
            let rows = rows.as_slice().unwrap_or_default();
            dispatch!(level, simd => plan.centroids(simd, rows, outputs));
        });
        Ok(outputs)
    }
}

/// A rule base laid out for recall.
struct Plan<'a> {
    rules: &'a [Rule],
    inputs: Vec<Input>,
    /// Every input's sets, one input after another.
    terms: Vec<Term>,
    /// The centre of each rule's conclusion, output after output.
    centres: Vec<f64>,
}

struct Input {
    bounds: [f64; 2],
    /// What replaces a missing value; NaN to integrate it out.
    assumed: f64,
    first_term: usize,
}

struct Term {
    input: usize,
    centre: f64,
    steepness: f64,
    /// The log-membership of a missing value: the set's area, up to a factor that all rules share.
    missing: f64,
}

/// Working values for one row per lane.
struct Lanes<S: Simd> {
    values: Vec<f64x8<S>>,
    memberships: Vec<f64x8<S>>,
    firings: Vec<f64x8<S>>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new(simd: S, plan: &Plan) -> Self {
        let zeros = |count| vec![f64x8::splat(simd, 0.0); count];
        Self {
            values: zeros(plan.inputs.len()),
            memberships: zeros(plan.terms.len()),
            firings: zeros(plan.rules.len()),
        }
    }
}

impl<'a> Plan<'a> {
    fn new(base: &'a RuleBase) -> Self {
        let rules = base.rules();
        let (mut inputs, mut terms) = (Vec::new(), Vec::new());
        for (input, variable) in base.input_variables().iter().enumerate() {
            let [low, high] = variable.extent();
            // A rule without a condition has no area to integrate, so the middle has to stand in.
            let integrable = rules.iter().all(|rule| rule.conditions[input].is_some());
            inputs.push(Input {
                bounds: [low - REACH * (high - low), high + REACH * (high - low)],
                assumed: variable.assumed.unwrap_or(if integrable {
                    f64::NAN
                } else {
                    f64::midpoint(low, high)
                }),
                first_term: terms.len(),
            });
            terms.extend(variable.sets.iter().map(|set| Term {
                input,
                centre: set.centre,
                steepness: std::f64::consts::FRAC_1_SQRT_2 / set.width,
                missing: set.width.ln(),
            }));
        }
        let outputs = base.output_variables().iter().enumerate();
        let centres = outputs.flat_map(|(o, output)| {
            rules
                .iter()
                .map(move |rule| output.sets[rule.conclusions[o]].centre)
        });
        Self {
            rules,
            inputs,
            terms,
            centres: centres.collect(),
        }
    }

    /// Layers 3 and 4 for up to [`LANES`] rows. Returns the sum of the firings, which is at least 1.
    #[inline(always)]
    fn fire<S: Simd>(&self, simd: S, rows: &[f64], lanes: &mut Lanes<S>) -> f64x8<S> {
        for (lane, row) in rows.chunks_exact(self.inputs.len()).enumerate() {
            for ((value, &x), input) in lanes.values.iter_mut().zip(row).zip(&self.inputs) {
                value[lane] = if x.is_nan() {
                    input.assumed
                } else {
                    x.max(input.bounds[0]).min(input.bounds[1])
                };
            }
        }
        for (membership, term) in lanes.memberships.iter_mut().zip(&self.terms) {
            let value = lanes.values[term.input];
            let distance = (value - term.centre) * term.steepness;
            *membership = value
                .is_nan()
                .select(f64x8::splat(simd, term.missing), -(distance * distance));
        }
        let floor = f64x8::splat(simd, f64::MIN);
        let mut largest = floor;
        for (firing, rule) in lanes.firings.iter_mut().zip(self.rules) {
            let mut log = f64x8::splat(simd, rule.log_weight);
            for (condition, input) in rule.conditions.iter().zip(&self.inputs) {
                if let Some(set) = condition {
                    log += lanes.memberships[input.first_term + set];
                }
            }
            *firing = log.max(floor);
            largest = largest.max(*firing);
        }
        let mut total = f64x8::splat(simd, 0.0);
        for firing in &mut lanes.firings {
            *firing = lane_math::exp_f64(*firing - largest);
            total += *firing;
        }
        total
    }

    #[inline(always)]
    fn centroids<S: Simd>(&self, simd: S, rows: &[f64], outputs: &mut [f64]) {
        let width = self.centres.len() / self.rules.len();
        let mut lanes = Lanes::new(simd, self);
        for (rows, outputs) in rows
            .chunks(LANES * self.inputs.len())
            .zip(outputs.chunks_mut(LANES * width))
        {
            let total = self.fire(simd, rows, &mut lanes);
            for (output, centres) in self.centres.chunks_exact(self.rules.len()).enumerate() {
                let mut moment = f64x8::splat(simd, 0.0);
                for (&firing, &centre) in lanes.firings.iter().zip(centres) {
                    moment += firing * centre;
                }
                let centroid = moment / total;
                for (lane, row) in outputs.chunks_exact_mut(width).enumerate() {
                    row[output] = centroid[lane];
                }
            }
        }
    }
}
