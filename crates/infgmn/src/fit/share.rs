//! Giving terms the words that their values mean, so that the terms of one word become one.

use std::ops::Range;

use super::draft::{Draft, Term};
use super::problem::Problem;
use super::search::RATE;

/// A condition on a flag is kept if it favours one value over the other by this many nats.
const DECISIVE: f64 = 1.0;
const INPUT_ROUNDS: usize = 10;
const OUTPUT_ROUNDS: usize = 3;
const STEPS_PER_ROUND: usize = 90;
/// How many words from its nearest a term may move.
const REACH: usize = 2;

impl Problem<'_> {
    pub(super) fn share_conditions(&self, draft: &mut Draft) {
        self.harden_flags(draft);
        self.share(draft, 0..self.data.inputs, INPUT_ROUNDS);
    }

    pub(super) fn share_conclusions(&self, draft: &mut Draft) {
        self.remove_unsupported(draft);
        if !self.classes {
            self.share(draft, self.data.inputs..self.limits.len(), OUTPUT_ROUNDS);
        }
    }

    /// Makes each condition on a flag all or nothing, or removes it.
    fn harden_flags(&self, draft: &mut Draft) {
        let (mut fading, mut hardening) = (Vec::new(), Vec::new());
        for (index, term) in draft.terms.iter_mut().enumerate() {
            let limits = &self.limits[term.variable];
            let Some(crisp) = limits.crisp else { continue };
            let [first, second] = limits
                .bounds
                .map(|value| 0.5 * (term.sharpness * (value - term.centre)).powi(2));
            if (first - second).abs() < DECISIVE && limits.chain.is_none() {
                fading.push(index);
            } else {
                term.centre = limits.bounds[usize::from(second < first)];
                hardening.push((index, crisp));
            }
        }
        if fading.len() + hardening.len() > 0 {
            self.fade(draft, &fading, hardening);
        }
    }

    /// Names a few terms of each variable at a time, and lets the others make up for it.
    fn share(&self, draft: &mut Draft, variables: Range<usize>, rounds: usize) {
        for chain in self.chains(draft) {
            if chain
                .first()
                .is_some_and(|&first| variables.contains(&draft.terms[first].variable))
            {
                self.name_apart(draft, &chain);
            }
        }
        for rounds_left in (1..=rounds).rev() {
            for variable in variables.clone() {
                let mut nameless: Vec<usize> = draft.terms_on(variable).collect();
                nameless.retain(|&term| draft.terms[term].word.is_none());
                // The sharpest go first, as the others can more easily give way.
                nameless
                    .sort_by(|&a, &b| draft.terms[b].effect().total_cmp(&draft.terms[a].effect()));
                nameless.truncate(nameless.len().div_ceil(rounds_left));
                for term in nameless {
                    if let Some(best) = self.best_of(self.namings(draft, term).into_iter()) {
                        *draft = best;
                    }
                }
            }
            draft.tidy();
            self.tune(draft, STEPS_PER_ROUND, RATE);
        }
    }

    /// Gives each term of a chain a word of its own, if there are enough. In a chain, terms that
    /// shared one would leave their rules nothing to differ in.
    fn name_apart(&self, draft: &mut Draft, chain: &[usize]) {
        let vocabulary = &self.limits[draft.terms[chain[0]].variable].vocabulary;
        let Some(spare) = vocabulary.words.len().checked_sub(chain.len()) else {
            return;
        };
        let mut skipped = 0;
        for (place, &index) in chain.iter().enumerate() {
            let term = draft.terms[index];
            skipped = vocabulary
                .nearest(term.centre)
                .saturating_sub(place)
                .clamp(skipped, spare);
            draft.terms[index] = self.bounded(Term {
                word: Some(place + skipped),
                ..term
            });
        }
    }

    /// The draft with `index` under each word near it: as that word's first term, or joined to the
    /// one that it has.
    fn namings(&self, draft: &Draft, index: usize) -> Vec<Draft> {
        let term = draft.terms[index];
        let limits = &self.limits[term.variable];
        let nearest = limits.vocabulary.nearest(term.centre);
        // The nearest word keeps a chain in order.
        let reach = if limits.chain.is_some() || limits.crisp.is_some() {
            0
        } else {
            REACH
        };
        let mut options = Vec::new();
        for word in
            nearest.saturating_sub(reach)..limits.vocabulary.words.len().min(nearest + reach + 1)
        {
            let mut option = draft.clone();
            let Some(holder) = draft.holder(term.variable, word) else {
                option.terms[index] = self.bounded(Term {
                    word: Some(word),
                    ..term
                });
                options.push(option);
                continue;
            };
            option
                .uses()
                .filter(|used| **used == index)
                .for_each(|used| *used = holder);
            options.push(option.clone());
            if reach > 0 {
                let held = draft.terms[holder];
                let (centre, sharpness) = (
                    held.centre.midpoint(term.centre),
                    held.sharpness.midpoint(term.sharpness),
                );
                option.terms[holder] = self.bounded(Term {
                    centre,
                    sharpness,
                    ..held
                });
                options.push(option);
            }
        }
        options
    }
}
