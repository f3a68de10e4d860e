//! From a draft to true rules in the data's own units and words.

use learn_core::Samples;

use super::draft::Draft;
use super::problem::Problem;
use crate::evidence::{LEAST_SHARE, LEEWAY};
use crate::words::NO_YES;
use crate::{Column, Evidence, Result, Rule, RuleBase, Schema, Set, Variable};

/// Conclusions keep this much of the leeway in hand, so that they stay true when rounded for print.
const MARGIN: f64 = 0.02;

impl Problem<'_> {
    /// Checks the rules against all of `samples`, exactly as they will be recalled. It moves the
    /// conclusions that are not yet true, and removes the rules for which that is not enough.
    pub(super) fn finish(
        &self,
        schema: &Schema,
        mut draft: Draft,
        samples: &Samples,
    ) -> Result<RuleBase> {
        loop {
            let order = reading_order(&draft);
            let evidence = self
                .rule_base(schema, &draft, &order)?
                .evidence_in(samples)?;
            let least = LEAST_SHARE * samples.rows() as f64 / self.data.rows as f64;
            let least = least.min(1.1 * LEAST_SHARE);
            let untrue = (0..order.len()).filter(|&place| {
                let Evidence { share, means, .. } = &evidence[place];
                let conclusions = draft.rules[order[place]].conclusions.iter().zip(means);
                let own: f64 = conclusions
                    .map(|(&term, mean)| draft.terms[term].centre.sinh() * mean)
                    .sum();
                let outvoted = self.classes && means.iter().any(|&mean| mean > own + 1e-9);
                // The only rule of a rare class stays, as long as it is mostly right.
                let is_needed =
                    self.classes && *share > 0.0 && !self.is_spare(&draft, order[place]);
                order.len() > 1 && (outvoted || *share < least && !is_needed)
            });
            let untrue = untrue.min_by(|&a, &b| evidence[a].share.total_cmp(&evidence[b].share));
            match untrue.or_else(|| self.make_true(&mut draft, &order, &evidence)) {
                Some(place) => self.remove(&mut draft, order[place]),
                None => {
                    return self
                        .rule_base(schema, &draft, &order)?
                        .with_evidence(evidence);
                }
            }
        }
    }

    /// Moves each conclusion into the leeway of its rules, which does not change where they are the
    /// strongest. Returns the place of a rule that this takes out of a monotone order.
    fn make_true(
        &self,
        draft: &mut Draft,
        order: &[usize],
        evidence: &[Evidence],
    ) -> Option<usize> {
        let mut allowed: Vec<[f64; 2]> = draft
            .terms
            .iter()
            .map(|term| self.limits[term.variable].bounds)
            .collect();
        for (&k, evidence) in order.iter().zip(evidence).filter(|_| !self.classes) {
            for (output, &mean) in evidence.means.iter().enumerate() {
                let (variable, mut term) = (
                    self.data.inputs + output,
                    draft.rules[k].conclusions[output],
                );
                let leeway = (LEEWAY - MARGIN) * self.data.spreads[output];
                let [low, high] = [-leeway, leeway]
                    .map(|side| (self.data.scales[variable].standardise(mean) + side).asinh());
                if low > allowed[term][1] || high < allowed[term][0] {
                    // The rules of one word disagree, so this one gets a set of its own.
                    term = draft.add(variable, draft.terms[term].centre, 0.0);
                    draft.rules[k].conclusions[output] = term;
                    allowed.push(self.limits[variable].bounds);
                }
                allowed[term] = [allowed[term][0].max(low), allowed[term][1].min(high)];
                draft.terms[term].centre = draft.terms[term]
                    .centre
                    .max(allowed[term][0])
                    .min(allowed[term][1]);
            }
        }
        draft.tidy();
        let levels = |k: usize| {
            draft.rules[k]
                .conclusions
                .iter()
                .map(|&term| draft.terms[term].centre)
        };
        let falls = |&k: &usize| {
            k > 0
                && levels(k)
                    .zip(levels(k - 1))
                    .any(|(own, before)| own < before)
        };
        order
            .iter()
            .position(falls)
            .filter(|_| !self.fit.monotone.is_empty())
    }

    fn rule_base(&self, schema: &Schema, draft: &Draft, order: &[usize]) -> Result<RuleBase> {
        let ramps = self.flags_leave_no_hole(draft, &Vec::from_iter(0..draft.rules.len()), 0);
        let (mut variables, mut places) = (Vec::new(), vec![0; draft.terms.len()]);
        for (variable, column) in schema.columns().enumerate() {
            let mut terms: Vec<usize> = draft.terms_on(variable).collect();
            terms.sort_by(|&a, &b| draft.terms[a].centre.total_cmp(&draft.terms[b].centre));
            for (place, &term) in terms.iter().enumerate() {
                let is_class = self.classes && variable >= self.data.inputs;
                places[term] = if is_class {
                    usize::from(draft.terms[term].centre > 0.0)
                } else {
                    place
                };
            }
            variables.push(self.variable(draft, variable, column, &terms, ramps));
        }
        let rules = order.iter().map(|&k| {
            let rule = &draft.rules[k];
            let conditions = (0..self.data.inputs)
                .map(|input| draft.term_of(rule, input).map(|term| places[term]));
            let conclusions = rule.conclusions.iter().map(|&term| places[term]);
            Rule::new(Vec::from_iter(conditions), Vec::from_iter(conclusions))
        });
        let outputs = variables.split_off(self.data.inputs);
        RuleBase::new(variables, outputs, rules.collect())
    }

    fn variable(
        &self,
        draft: &Draft,
        variable: usize,
        column: &Column,
        terms: &[usize],
        ramps: bool,
    ) -> Variable {
        let (scale, limits) = (&self.data.scales[variable], &self.limits[variable]);
        let [low, high] = scale.range;
        let words = limits
            .vocabulary
            .name(terms.iter().map(|&term| draft.terms[term].centre));
        let named = words
            .into_iter()
            .zip(terms.iter().map(|&term| draft.terms[term]));
        let plain = Variable::new(&column.name, scale.range, []).unit(&column.unit);
        if variable >= self.data.inputs {
            return match self.classes {
                true => plain.concluding(NO_YES.map(String::from).into_iter().zip([0.0, 1.0])),
                false => plain.concluding(
                    named.map(|(word, term)| (word, scale.restore(term.centre.sinh()))),
                ),
            };
        }
        let sets = named.map(|(word, term)| match scale.restore(term.centre) {
            centre if ramps && limits.crisp.is_some() => {
                Set::ramp(word, if centre == low { high } else { low }, centre)
            }
            centre => Set::new(word, centre, scale.deviation / term.sharpness),
        });
        Variable {
            sets: sets.collect(),
            assumed: Some(scale.mean),
            // Monotony is promised for all values.
            plausible: self
                .data
                .fences
                .plausible(variable)
                .filter(|_| limits.chain.is_none()),
            ..plain
        }
    }

    /// Whether, for any values of the flags from `first` on, one of `rules` accepts them all. Only
    /// then can flags have ramps, which are 0 where narrow Gaussians are merely tiny.
    fn flags_leave_no_hole(&self, draft: &Draft, rules: &[usize], first: usize) -> bool {
        let word = |k: usize, input: usize| {
            draft
                .term_of(&draft.rules[k], input)
                .and_then(|term| draft.terms[term].word)
        };
        let mut flags =
            (first..self.data.inputs).filter(|&input| self.limits[input].crisp.is_some());
        if rules
            .iter()
            .any(|&k| flags.clone().all(|input| word(k, input).is_none()))
        {
            return true;
        }
        flags
            .find(|&input| rules.iter().any(|&k| word(k, input).is_some()))
            .is_some_and(|input| {
                (0..2).all(|value| {
                    let accepting = rules
                        .iter()
                        .copied()
                        .filter(|&k| word(k, input).is_none_or(|word| word == value));
                    self.flags_leave_no_hole(draft, &Vec::from_iter(accepting), input + 1)
                })
            })
    }
}

/// The rules from the highest conclusion to the lowest.
fn reading_order(draft: &Draft) -> Vec<usize> {
    let levels = |k: usize| {
        draft.rules[k]
            .conclusions
            .iter()
            .map(|&term| draft.terms[term].centre)
    };
    let mut order = Vec::from_iter(0..draft.rules.len());
    order.sort_by(|&a, &b| {
        levels(b)
            .partial_cmp(levels(a))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    order
}
