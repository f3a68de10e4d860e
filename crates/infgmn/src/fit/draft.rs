//! A rule base in the making, in standardised units, and the problem that it is to solve.

use super::data::Data;
use super::{Fit, Monotone};
use crate::Schema;

/// The least distance between an input's centres, in standard deviations.
const INPUT_GAP: f64 = 0.3;
/// The least distance between an output's centres, as a share of its span.
const OUTPUT_GAP: f64 = 0.05;

/// A set. On an input, the log-membership is −½ (sharpness · (x − centre))². On an output, the
/// conclusion is sinh(centre), so that one step size suits conclusions that span decades.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct DraftSet {
    pub(super) centre: f64,
    pub(super) sharpness: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct DraftRule {
    /// The set on each variable. Only inputs can be without one.
    pub(super) sets: Vec<Option<usize>>,
    pub(super) log_weight: f64,
}

/// Variables are numbered with the inputs first and the outputs after them.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Draft {
    /// Each variable's sets.
    pub(super) sets: Vec<Vec<DraftSet>>,
    pub(super) rules: Vec<DraftRule>,
    /// Whether the first rule mirrors the last, the second the last but one, and so on.
    pub(super) mirrored: bool,
}

impl Draft {
    pub(super) fn parameters(&mut self) -> impl Iterator<Item = &mut f64> {
        let sets = self
            .sets
            .iter_mut()
            .flatten()
            .flat_map(|set| [&mut set.centre, &mut set.sharpness]);
        sets.chain(self.rules.iter_mut().map(|rule| &mut rule.log_weight))
    }

    pub(super) fn set_of(&self, rule: usize, variable: usize) -> Option<DraftSet> {
        self.rules[rule].sets[variable].map(|set| self.sets[variable][set])
    }

    /// How many rules use each set of `variable`.
    pub(super) fn uses(&self, variable: usize) -> Vec<usize> {
        let mut uses = vec![0; self.sets[variable].len()];
        self.rules
            .iter()
            .filter_map(|rule| rule.sets[variable])
            .for_each(|set| uses[set] += 1);
        uses
    }

    /// Drops unused sets and sorts the others by centre.
    pub(super) fn tidy(&mut self) {
        (0..self.sets.len()).for_each(|variable| self.tidy_variable(variable));
    }

    pub(super) fn tidy_variable(&mut self, variable: usize) {
        let uses = self.uses(variable);
        let sets = &mut self.sets[variable];
        let mut order: Vec<usize> = (0..sets.len()).filter(|&set| uses[set] > 0).collect();
        order.sort_by(|&a, &b| (sets[a].centre + 0.0).total_cmp(&(sets[b].centre + 0.0)));
        *sets = order.iter().map(|&set| sets[set]).collect();
        for rule in &mut self.rules {
            rule.sets[variable] =
                rule.sets[variable].and_then(|old| order.iter().position(|&set| set == old));
        }
    }
}

/// What the sets of one variable must satisfy.
pub(super) struct Limits {
    pub(super) bounds: [f64; 2],
    pub(super) max_sets: usize,
    pub(super) gap: f64,
    /// Set when the sets must follow the order of the rules, for monotony.
    pub(super) chain: Option<Monotone>,
}

impl Limits {
    /// No set is wider than its variable's range.
    pub(super) fn least_sharpness(&self) -> f64 {
        1.0 / (self.bounds[1] - self.bounds[0]).max(1.0)
    }
}

pub(super) struct Problem<'a> {
    pub(super) fit: &'a Fit,
    pub(super) data: &'a Data,
    pub(super) limits: Vec<Limits>,
    /// Whether each rule concludes one class, which tuning leaves alone.
    pub(super) classes: bool,
}

impl<'a> Problem<'a> {
    pub(super) fn new(fit: &'a Fit, schema: &Schema, data: &'a Data, classes: bool) -> Self {
        let readability = &fit.readability;
        let limits =
            schema
                .columns()
                .zip(&data.scales)
                .enumerate()
                .map(|(variable, (column, scale))| {
                    let is_input = variable < data.inputs;
                    let usual = if is_input {
                        readability.input_sets.min(scale.distinct_values)
                    } else {
                        readability.output_sets
                    };
                    let max_sets = if column.words.is_empty() {
                        usual.max(1)
                    } else {
                        column.words.len()
                    };
                    let mut bounds = scale.range.map(|value| scale.standardise(value));
                    let (mut gap, mut chain) = (INPUT_GAP, fit.monotone.get(&variable).copied());
                    if !is_input {
                        let [low, high] = bounds.map(f64::asinh);
                        let (margin, zero) = (
                            readability.overshoot * (high - low),
                            scale.standardise(0.0).asinh(),
                        );
                        let floor = if scale.range[0] >= 0.0 {
                            zero
                        } else {
                            f64::MIN
                        };
                        let ceiling = if scale.range[1] <= 0.0 {
                            zero
                        } else {
                            f64::MAX
                        };
                        bounds = [(low - margin).max(floor), (high + margin).min(ceiling)];
                        gap = OUTPUT_GAP * (high - low);
                        chain = (!fit.monotone.is_empty()).then_some(Monotone::Rising);
                    }
                    let span = bounds[1] - bounds[0];
                    Limits {
                        bounds,
                        max_sets: if span > 0.0 { max_sets } else { 1 },
                        gap: gap.min(span / max_sets as f64),
                        chain,
                    }
                });
        Self {
            fit,
            data,
            limits: limits.collect(),
            classes,
        }
    }

    /// The variables whose sets are tuned.
    pub(super) fn tuned_variables(&self) -> std::ops::Range<usize> {
        0..if self.classes {
            self.data.inputs
        } else {
            self.limits.len()
        }
    }

    pub(super) fn conditions(&self, rule: &DraftRule) -> usize {
        rule.sets[..self.data.inputs].iter().flatten().count()
    }

    /// Whether `rule` can go without leaving no rule, or a class without one.
    pub(super) fn is_spare(&self, draft: &Draft, rule: usize) -> bool {
        let conclusions = |k: usize| self.data.inputs..draft.rules[k].sets.len();
        let same_class = |k: usize| {
            conclusions(k).all(|output| draft.set_of(k, output) == draft.set_of(rule, output))
        };
        (0..draft.rules.len()).any(|k| k != rule && (!self.classes || same_class(k)))
    }
}
