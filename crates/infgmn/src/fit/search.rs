//! The stages of an attempt, from a surplus of free rules to a few short ones that share their words.

use super::draft::Draft;
use super::problem::Problem;
use super::tally::Tally;
use crate::evidence::LEAST_SHARE;

/// Adam's rate, and its steps in a short round of tuning.
pub(super) const RATE: f64 = 0.08;
const SHORT: usize = 100;
/// A condition with less [effect](super::draft::Term::effect) than this is not worth reading.
const IDLE: f64 = 0.1;
/// The blocks of rows on which rival drafts are first compared.
const FIRST_HEAT: usize = 4;

type Stage = fn(&Problem, &mut Draft);

/// Each stage with its strictness. A mild one lets the rules find their places first. Conclusions
/// get their words before conditions do, while those are still free to make up for it.
pub(super) const STAGES: [(Stage, f64); 6] = [
    (|problem, draft| problem.tune(draft, 3 * SHORT, RATE), 10.0),
    (|problem, draft| problem.keep_to_budget(draft), 10.0),
    (|problem, draft| problem.shorten_rules(draft), 10.0),
    (|problem, draft| problem.share_conclusions(draft), 15.0),
    (|problem, draft| problem.share_conditions(draft), 15.0),
    (|problem, draft| problem.settle(draft), 25.0),
];

impl Problem<'_> {
    fn settle(&self, draft: &mut Draft) {
        self.polish(draft);
        self.keep_to_budget(draft);
        for slower in [4.0, 12.0, 40.0] {
            let mut trial = draft.clone();
            self.tune(&mut trial, 3 * SHORT, RATE / slower);
            if self.score(&trial) < self.score(draft) {
                *draft = trial;
            }
        }
        self.remove_unsupported(draft);
    }

    /// Removes the weakest rules down to the budget, and on while that improves the score.
    fn keep_to_budget(&self, draft: &mut Draft) {
        loop {
            let excess = draft.rules.len().saturating_sub(self.fit.max_rules);
            let mut leaner = draft.clone();
            for _ in 0..(draft.rules.len() / 12).min(excess).max(1) {
                self.remove_weakest(&mut leaner);
            }
            if leaner.rules.len() == draft.rules.len() {
                return;
            }
            self.tune(&mut leaner, SHORT, RATE);
            if excess == 0 && self.score(&leaner) >= self.score(draft) {
                return;
            }
            *draft = leaner;
        }
    }

    /// Removes the rule whose absence hurts least, if one can be spared.
    pub(super) fn remove_weakest(&self, draft: &mut Draft) {
        let without = |k: usize| {
            let mut rest = draft.clone();
            rest.rules.remove(k);
            rest
        };
        let spare = (0..draft.rules.len()).filter(|&k| self.is_spare(draft, k));
        if let Some(rest) = self.best_of(spare.map(without)) {
            *draft = rest;
            draft.tidy();
        }
    }

    /// Fades out the conditions that matter least, until none is idle and no rule has too many.
    fn shorten_rules(&self, draft: &mut Draft) {
        loop {
            let mut fading = Vec::new();
            for rule in &draft.rules {
                let mut terms = rule.conditions.clone();
                terms.retain(|&term| !self.is_chained(&draft.terms[term]));
                let effect = |&term: &usize| draft.terms[term].effect();
                terms.sort_by(|a, b| effect(a).total_cmp(&effect(b)));
                let idle = terms.iter().take_while(|term| effect(term) < IDLE).count();
                let excess =
                    (rule.conditions.len() - idle).saturating_sub(self.fit.readability.conditions);
                fading.extend(terms.into_iter().take(idle + excess.div_ceil(3)));
            }
            if fading.is_empty() {
                return;
            }
            self.fade(draft, &fading, Vec::new());
        }
    }

    /// Removes the `fading` terms gradually, while others reach the given sharpness.
    pub(super) fn fade(
        &self,
        draft: &mut Draft,
        fading: &[usize],
        mut sharpness: Vec<(usize, f64)>,
    ) {
        sharpness.extend(fading.iter().map(|&term| (term, 0.0)));
        self.tune_towards(draft, &sharpness, 2 * SHORT, RATE);
        for rule in &mut draft.rules {
            rule.conditions.retain(|term| !fading.contains(term));
        }
        draft.tidy();
    }

    /// The draft with the lowest score. Most are plainly worse after a few rows, so only the best
    /// of each heat go on to see more.
    pub(super) fn best_of(&self, drafts: impl Iterator<Item = Draft>) -> Option<Draft> {
        let mut field: Vec<_> = drafts
            .map(|draft| (0.0, Tally::new(self.data, &draft), draft))
            .collect();
        let (mut seen, all) = (0, self.data.judged_blocks());
        while field.len() > 1 {
            let heat = (4 * seen).max(FIRST_HEAT);
            let end = if field.len() > 2 && 2 * heat <= all {
                heat
            } else {
                all
            };
            for (score, tally, draft) in &mut field {
                tally.add_blocks(self.data, draft, seen..end);
                *score = self.score_by(draft, tally);
            }
            field.sort_by(|a, b| a.0.total_cmp(&b.0));
            field.truncate(if end == all {
                1
            } else {
                field.len().div_ceil(3).max(2)
            });
            seen = end;
        }
        field.pop().map(|(.., draft)| draft)
    }

    /// Removes the rules that are the strongest in too few rows to be true.
    pub(super) fn remove_unsupported(&self, draft: &mut Draft) {
        loop {
            let Tally { rows, counts, .. } = Tally::of(self.data, draft);
            let rare = (0..counts.len())
                .filter(|&k| counts[k] < LEAST_SHARE * rows && self.is_spare(draft, k));
            let Some(rarest) = rare.min_by(|&a, &b| counts[a].total_cmp(&counts[b])) else {
                return;
            };
            self.remove(draft, rarest);
        }
    }

    pub(super) fn remove(&self, draft: &mut Draft, rule: usize) {
        draft.rules.remove(rule);
        if let [only] = &mut draft.rules[..] {
            only.conditions.clear();
        }
        draft.tidy();
        self.tune(draft, SHORT, RATE / 2.0);
    }
}
