//! A rule base laid out for recall, with layers 3 to 5 for one row and for a row per vector lane.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use crate::{Rule, Set, Shape, Variable};

pub(super) const LANES: usize = 8;
/// Inputs are held within this many spans of their range. Further out, rounding would hide which
/// set is nearer.
const REACH: f64 = 1e6;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Plan {
    pub(super) inputs: Vec<Input>,
    /// Every input's sets, one input after another.
    pub(super) terms: Vec<Term>,
    /// The terms that the rules test, one rule after another.
    conditions: Vec<usize>,
    /// Each rule's log-weight and its part of `conditions`.
    rules: Vec<(f64, Range<usize>)>,
    /// The centroid of each rule's conclusion, output after output.
    centroids: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Input {
    bounds: [f64; 2],
    plausible: [f64; 2],
    /// What replaces a missing value, unless it is integrated out.
    assumed: Option<f64>,
    pub(super) terms: Range<usize>,
}

impl Input {
    #[inline(always)]
    fn admit(&self, value: f64) -> f64 {
        if self.plausible[0] <= value && value <= self.plausible[1] {
            value.max(self.bounds[0]).min(self.bounds[1])
        } else {
            self.assumed.unwrap_or(f64::NAN)
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Term {
    set: Set,
    steepness: f64,
    /// The log-membership of a missing value: the set's area, up to a factor that all rules share.
    missing: f64,
}

impl Term {
    #[inline(always)]
    fn log_membership(&self, value: f64) -> f64 {
        if value.is_nan() {
            self.missing
        } else if matches!(self.set.shape, Shape::Gaussian) {
            let distance = (value - self.set.centre) * self.steepness;
            -(distance * distance)
        } else {
            self.set.log_membership(value)
        }
    }

    #[inline(always)]
    fn log_memberships<S: Simd>(&self, values: f64x8<S>) -> f64x8<S> {
        if !matches!(self.set.shape, Shape::Gaussian) {
            let logs = values.to_array().map(|value| self.log_membership(value));
            return f64x8::load_array(values.simd, logs);
        }
        let distance = (values - self.set.centre) * self.steepness;
        let missing = f64x8::splat(values.simd, self.missing);
        values.is_nan().select(missing, -(distance * distance))
    }
}

impl Plan {
    pub(super) fn new(inputs: &[Variable], outputs: &[Variable], rules: &[Rule]) -> Self {
        let mut plan = Self::default();
        for (index, input) in inputs.iter().enumerate() {
            let [low, high] = input.extent();
            // A ramp or an absent condition has no area to integrate, so the middle has to stand in.
            let integrable = rules.iter().all(|rule| rule.conditions[index].is_some())
                && input.sets.iter().all(|set| set.shape == Shape::Gaussian);
            plan.inputs.push(Input {
                bounds: [low - REACH * (high - low), high + REACH * (high - low)],
                plausible: input.plausible.unwrap_or([f64::MIN, f64::MAX]),
                assumed: input.assumed.or((!integrable).then(|| low.midpoint(high))),
                terms: plan.terms.len()..plan.terms.len() + input.sets.len(),
            });
            plan.terms.extend(input.sets.iter().map(|set| Term {
                steepness: std::f64::consts::FRAC_1_SQRT_2 / set.width,
                missing: set.width.ln(),
                set: Set {
                    word: String::new(),
                    ..*set
                },
            }));
        }
        for rule in rules {
            let first = plan.conditions.len();
            let terms = rule
                .tests()
                .map(|(input, set)| plan.inputs[input].terms.start + set);
            plan.conditions.extend(terms);
            plan.rules
                .push((rule.log_weight, first..plan.conditions.len()));
        }
        for (index, output) in outputs.iter().enumerate() {
            let sets = rules
                .iter()
                .map(|rule| &output.sets[rule.conclusions[index]]);
            plan.centroids.extend(sets.map(Set::centroid));
        }
        plan
    }

    /// The length that [`fire`](Self::fire) needs of its firings.
    pub(super) fn padded_rules(&self) -> usize {
        self.rules.len().next_multiple_of(LANES)
    }

    /// Layer 3: the logarithm of each term's membership.
    #[inline]
    pub(super) fn fuzzify(&self, row: &[f64], logs: &mut [f64]) {
        for (input, &value) in self.inputs.iter().zip(row) {
            let (value, terms) = (input.admit(value), &self.terms[input.terms.clone()]);
            for (log, term) in logs[input.terms.clone()].iter_mut().zip(terms) {
                *log = term.log_membership(value);
            }
        }
    }

    /// Layer 4: each rule's firing, relative to the strongest.
    #[inline]
    pub(super) fn fire(&self, logs: &[f64], firings: &mut [f64]) {
        let mut largest = f64::MIN;
        for (firing, (log_weight, conditions)) in firings.iter_mut().zip(&self.rules) {
            let conditions = self.conditions[conditions.clone()].iter();
            *firing = conditions
                .fold(*log_weight, |sum, &term| sum + logs[term])
                .max(f64::MIN);
            largest = largest.max(*firing);
        }
        dispatch!(Level::new(), simd => for lanes in firings.as_chunks_mut::<LANES>().0 {
            simd_math::exp_f64(f64x8::from_slice(simd, lanes) - largest).store_slice(lanes);
        });
    }

    /// Layer 5: the centroids.
    #[inline]
    pub(super) fn defuzzify(&self, firings: &[f64], outputs: &mut [f64]) {
        let total: f64 = firings[..self.rules.len()].iter().sum();
        for (output, centroids) in outputs
            .iter_mut()
            .zip(self.centroids.chunks_exact(self.rules.len()))
        {
            let moments = firings
                .iter()
                .zip(centroids)
                .map(|(firing, centroid)| firing * centroid);
            *output = moments.sum::<f64>() / total;
        }
    }

    /// All three layers for many rows, with the same results.
    #[inline(always)]
    pub(super) fn recall<S: Simd>(&self, simd: S, rows: &[f64], outputs: &mut [f64]) {
        let zero = f64x8::splat(simd, 0.0);
        let mut values = vec![zero; self.inputs.len()];
        let (mut logs, mut firings) = (vec![zero; self.terms.len()], vec![zero; self.rules.len()]);
        let width = self.centroids.len() / self.rules.len();
        for (rows, outputs) in rows
            .chunks(LANES * values.len())
            .zip(outputs.chunks_mut(LANES * width))
        {
            for (lane, row) in rows.chunks_exact(self.inputs.len()).enumerate() {
                for ((values, &value), input) in values.iter_mut().zip(row).zip(&self.inputs) {
                    values[lane] = input.admit(value);
                }
            }
            for (input, &values) in self.inputs.iter().zip(&values) {
                let terms = &self.terms[input.terms.clone()];
                for (log, term) in logs[input.terms.clone()].iter_mut().zip(terms) {
                    *log = term.log_memberships(values);
                }
            }
            let total = self.fire_lanes(simd, &logs, &mut firings);
            for (output, centroids) in self.centroids.chunks_exact(self.rules.len()).enumerate() {
                let mut moment = zero;
                for (&firing, &centroid) in firings.iter().zip(centroids) {
                    moment += firing * centroid;
                }
                let centroid = moment / total;
                for (lane, row) in outputs.chunks_exact_mut(width).enumerate() {
                    row[output] = centroid[lane];
                }
            }
        }
    }

    /// Returns the sum of the firings, which is at least 1.
    #[inline(always)]
    fn fire_lanes<S: Simd>(
        &self,
        simd: S,
        logs: &[f64x8<S>],
        firings: &mut [f64x8<S>],
    ) -> f64x8<S> {
        let floor = f64x8::splat(simd, f64::MIN);
        let mut largest = floor;
        for (firing, (log_weight, conditions)) in firings.iter_mut().zip(&self.rules) {
            let mut log = f64x8::splat(simd, *log_weight);
            for &term in &self.conditions[conditions.clone()] {
                log += logs[term];
            }
            *firing = log.max(floor);
            largest = largest.max(*firing);
        }
        let mut total = f64x8::splat(simd, 0.0);
        for firing in firings {
            *firing = simd_math::exp_f64(*firing - largest);
            total += *firing;
        }
        total
    }
}
