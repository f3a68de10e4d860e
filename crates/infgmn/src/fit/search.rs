//! One attempt, from a surplus of free rules to a few that share ordered sets.

use super::constraints::{FINAL_STIFFNESS, Stage};
use super::draft::{Draft, Problem};
use super::kernel;
use crate::Result;

/// Adam's rate, and its steps in a short and a long round of tuning.
const RATE: f64 = 0.06;
const SHORT: usize = 300;
const LONG: usize = 1000;
/// The share of the surplus sets that each round of merging leaves.
const MERGING_ROUNDS: [f64; 4] = [0.7, 0.6, 0.5, 0.0];
/// Sets are pushed apart gently at first, so that the rest of the draft can follow.
const STIFFENING: [f64; 6] = [0.002, 0.006, 0.02, 0.06, 0.2, 0.6];
/// Rounds without a better score after which no more rules are removed.
const PATIENCE: usize = 2;

impl Problem<'_> {
    /// One or two finished drafts.
    pub(super) fn search(&self, attempt: usize) -> Result<Vec<Draft>> {
        // Tuning too many rules and removing the weakest ends better than starting with the budget.
        let budget = self.fit.max_rules;
        let mut draft = self.start(budget + budget.clamp(4, 16), attempt)?;
        self.tune(&mut draft, Stage::Free, LONG, RATE);
        while draft.rules.len() > budget {
            let count = (draft.rules.len() / 8).clamp(1, draft.rules.len() - budget);
            if !self.remove_weakest(&mut draft, count) {
                break;
            }
            self.tune(&mut draft, Stage::Free, SHORT, RATE);
        }
        // Fewer rules may manage only while their sets are free, so the full budget competes too.
        let lean = self.without_idle_rules(draft.clone());
        let full = (lean.rules.len() < draft.rules.len()).then_some(draft);
        Ok([lean]
            .into_iter()
            .chain(full)
            .map(|draft| self.made_readable(draft))
            .collect())
    }

    /// Removes up to `count` rules whose absence hurts least. Says whether any went.
    fn remove_weakest(&self, draft: &mut Draft, count: usize) -> bool {
        let spare = (0..draft.rules.len()).filter(|&k| self.is_spare(draft, k));
        let mut ranking: Vec<(f64, usize)> = spare
            .map(|k| (kernel::error(self.data, draft, Some(k)), k))
            .collect();
        ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranking.truncate(count);
        ranking.sort_by_key(|&(_, k)| std::cmp::Reverse(k));
        for &(_, k) in &ranking {
            if self.is_spare(draft, k) {
                draft.rules.remove(k);
            }
        }
        draft.tidy();
        !ranking.is_empty()
    }

    /// Goes on removing rules below the budget, and returns the draft that scores best.
    fn without_idle_rules(&self, mut draft: Draft) -> Draft {
        let mut best = (f64::INFINITY, draft.clone());
        let mut failures = 0;
        loop {
            self.choose_conditions(&mut draft, true);
            self.tune(&mut draft, Stage::Free, SHORT, RATE);
            let score = self.score(&draft);
            failures += 1;
            if score < best.0 {
                (best, failures) = ((score, draft.clone()), 0);
            }
            let count = (draft.rules.len() / 12).max(1);
            if failures == PATIENCE || !self.remove_weakest(&mut draft, count) {
                return best.1;
            }
            self.tune(&mut draft, Stage::Free, SHORT, RATE);
        }
    }

    /// Merges neighbours that resist their separation, while that costs less than pushing on.
    fn merge_crowded_sets(&self, draft: &mut Draft, stiffness: f64) {
        let rows = self.evidence();
        let cost =
            |draft: &Draft| self.score(draft) + 3.0 * stiffness * rows * self.crowding(draft);
        for input in 0..self.data.inputs {
            while let Some(upper) = self.most_crowded(&draft.sets[input]) {
                let mut merged = draft.clone();
                self.merge_pair(&mut merged, input, upper - 1, upper);
                self.tune(
                    &mut merged,
                    Stage::Ordered { stiffness },
                    SHORT / 2,
                    RATE / 2.0,
                );
                if cost(&merged) >= cost(draft) {
                    break;
                }
                *draft = merged;
            }
        }
    }

    fn made_readable(&self, mut draft: Draft) -> Draft {
        self.choose_conditions(&mut draft, true);
        while self.shorten_rules(&mut draft) {
            self.tune(&mut draft, Stage::Free, SHORT, RATE);
        }
        self.share_sets(&mut draft);
        if let Some(mirrored) = self.mirror(&draft) {
            draft = mirrored;
            for stiffness in STIFFENING {
                self.tune(&mut draft, Stage::Ordered { stiffness }, SHORT, RATE);
            }
            self.settle(&mut draft);
        }
        draft
    }

    fn share_sets(&self, draft: &mut Draft) {
        for keep in MERGING_ROUNDS {
            self.merge_sets(draft, keep);
            self.tune(draft, Stage::Free, SHORT, RATE);
            self.choose_conditions(draft, true);
        }
        for stiffness in STIFFENING {
            self.tune(draft, Stage::Ordered { stiffness }, SHORT, RATE);
            self.merge_crowded_sets(draft, stiffness);
            self.choose_conditions(draft, false);
            self.merge_twin_rules(draft);
        }
        if let [only] = &mut draft.rules[..] {
            only.sets[..self.data.inputs].fill(None);
            draft.tidy();
        }
        self.settle(draft);
    }

    fn settle(&self, draft: &mut Draft) {
        self.tune(
            draft,
            Stage::Ordered {
                stiffness: FINAL_STIFFNESS,
            },
            LONG,
            RATE / 2.0,
        );
        self.tune(draft, Stage::Final, SHORT, RATE / 10.0);
    }
}
