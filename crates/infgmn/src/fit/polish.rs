//! A random local search among rules that share their words: gradient steps cannot change which.

use learn_core::{SeededRng, seeded_rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::{Draft, Term};
use super::problem::Problem;
use super::search::RATE;

/// The moves tried, the proposals of which each is the best, and the steps of tuning that it gets.
/// Effort buys more moves, not longer ones.
const MOVES: f64 = 60.0;
const PROPOSALS: usize = 12;
const STEPS: f64 = 80.0;

impl Problem<'_> {
    /// Tries changed and added rules, and keeps those that improve the score after a little tuning.
    pub(super) fn polish(&self, draft: &mut Draft) {
        let mut best = self.score(draft);
        let mut rng = seeded_rng(self.fit.seed ^ best.to_bits());
        for _ in 0..(MOVES * self.effort) as usize {
            let grows = rng.random_bool(if draft.rules.len() < self.fit.max_rules {
                0.5
            } else {
                0.2
            });
            let proposals = (0..PROPOSALS).filter_map(|_| self.proposal(draft, grows, &mut rng));
            let Some(mut trial) = self.best_of(proposals) else {
                continue;
            };
            if trial.rules.len() > self.fit.max_rules {
                self.remove_weakest(&mut trial);
            }
            trial.tidy();
            self.tune(&mut trial, (STEPS / self.effort) as usize, RATE / 4.0);
            let score = self.score(&trial);
            if score < best {
                (*draft, best) = (trial, score);
            }
        }
    }

    /// The draft with one rule, or if it `grows` a copy of one, changed in a condition or a conclusion.
    fn proposal(&self, draft: &Draft, grows: bool, rng: &mut SeededRng) -> Option<Draft> {
        let (mut trial, k) = (draft.clone(), rng.random_range(0..draft.rules.len()));
        if grows {
            trial.rules.insert(k, draft.rules[k].clone());
        }
        let may_conclude = !self.classes && self.fit.monotone.is_empty();
        let concludes = may_conclude && rng.random_bool(if grows { 0.7 } else { 0.25 });
        if concludes {
            let output = rng.random_range(0..self.data.outputs);
            let own = draft.terms[draft.rules[k].conclusions[output]];
            let word = own
                .word?
                .checked_add_signed(*[-2, -1, -1, 1, 1, 2].choose(rng)?)?;
            trial.rules[k].conclusions[output] = self.term_for(&mut trial, own, word)?;
        }
        if grows || !concludes {
            // Inputs come up as often as the rules use them, and the rule's own more often.
            let source = if rng.random_bool(0.4) {
                &draft.rules[k]
            } else {
                draft.rules.choose(rng)?
            };
            let like = draft.terms[*source.conditions.choose(rng)?];
            let words = self.limits[like.variable].vocabulary.words.len();
            let term = self.term_for(&mut trial, like, rng.random_range(0..=words));
            let conditions = &mut trial.rules[k].conditions;
            conditions.retain(|&term| draft.terms[term].variable != like.variable);
            if conditions.len() >= self.fit.readability.conditions {
                let gone = conditions.swap_remove(rng.random_range(0..conditions.len()));
                (!self.is_chained(&draft.terms[gone])).then_some(())?;
            }
            conditions.extend(term);
            (!self.is_chained(&like) && !conditions.is_empty()).then_some(())?;
        }
        (trial != *draft).then_some(trial)
    }

    /// The term that has `word` on the variable of `like`, made like that if there is none yet.
    fn term_for(&self, draft: &mut Draft, like: Term, word: usize) -> Option<usize> {
        let meaning = *self.limits[like.variable].vocabulary.meanings.get(word)?;
        draft.holder(like.variable, word).or_else(|| {
            draft.terms.push(self.bounded(Term {
                centre: meaning,
                word: Some(word),
                ..like
            }));
            Some(draft.terms.len() - 1)
        })
    }
}
