//! Merging sets so that rules share them, and merging rules that then say the same.

use super::draft::{Draft, DraftSet, Problem};

/// How many sets along, in order of centre, a set looks for its like.
const NEIGHBOURS: usize = 8;

impl Problem<'_> {
    /// Merges the most alike sets of each variable, until `keep` of those too many remain.
    pub(super) fn merge_sets(&self, draft: &mut Draft, keep: f64) {
        draft.tidy();
        for variable in self.tuned_variables() {
            let limit = self.limits[variable].max_sets;
            let excess = draft.sets[variable].len().saturating_sub(limit);
            for _ in 0..excess - (excess as f64 * keep) as usize {
                self.merge_closest(draft, variable);
            }
        }
        self.merge_twin_rules(draft);
    }

    /// Merges the two sets of `variable` that are closest by Ward's criterion.
    fn merge_closest(&self, draft: &mut Draft, variable: usize) {
        let (uses, sets) = (draft.uses(variable), &draft.sets[variable]);
        let cost = |&(a, b): &(usize, usize)| {
            let [first, second] = [a, b].map(|set| self.coordinates(variable, sets[set]));
            let distance = (first[0] - second[0]).powi(2) + (first[1] - second[1]).powi(2);
            distance * (uses[a] * uses[b]) as f64 / (uses[a] + uses[b]) as f64
        };
        let reach = if self.differ_in_centre_only(variable) {
            1
        } else {
            NEIGHBOURS
        };
        let pairs = (1..sets.len()).flat_map(|b| (b.saturating_sub(reach)..b).map(move |a| (a, b)));
        if let Some((a, b)) = pairs.min_by(|x, y| cost(x).total_cmp(&cost(y))) {
            self.merge_pair(draft, variable, a, b);
        }
    }

    /// Replaces two sets of `variable` by their mean, weighted by how many rules use them.
    pub(super) fn merge_pair(&self, draft: &mut Draft, variable: usize, a: usize, b: usize) {
        let (uses, sets) = (draft.uses(variable), &mut draft.sets[variable]);
        let share = uses[b] as f64 / (uses[a] + uses[b]) as f64;
        let [first, second] = [a, b].map(|set| self.coordinates(variable, sets[set]));
        let [precision, moment] = [0, 1].map(|i| first[i] + share * (second[i] - first[i]));
        sets[a].centre = moment / precision;
        if !self.differ_in_centre_only(variable) {
            sets[a].sharpness = precision.sqrt();
        }
        for rule in draft
            .rules
            .iter_mut()
            .filter(|rule| rule.sets[variable] == Some(b))
        {
            rule.sets[variable] = Some(a);
        }
        draft.tidy_variable(variable);
    }

    /// The precision and precision × centre, in which a log-membership is linear.
    fn coordinates(&self, variable: usize, set: DraftSet) -> [f64; 2] {
        let precision = if self.differ_in_centre_only(variable) {
            1.0
        } else {
            set.sharpness.powi(2).max(1e-12)
        };
        [precision, precision * set.centre]
    }

    fn differ_in_centre_only(&self, variable: usize) -> bool {
        variable >= self.data.inputs || self.limits[variable].chain.is_some()
    }

    /// Of rules with the same conditions, keeps the heaviest, with the weight of all.
    pub(super) fn merge_twin_rules(&self, draft: &mut Draft) {
        let inputs = self.data.inputs;
        for k in (0..draft.rules.len()).rev() {
            let own = &draft.rules[k];
            let outweighs = |&other: &usize| {
                let rule = &draft.rules[other];
                other != k
                    && rule.sets[..inputs] == own.sets[..inputs]
                    && rule.log_weight >= own.log_weight
            };
            if let Some(twin) = (0..draft.rules.len())
                .find(outweighs)
                .filter(|_| self.is_spare(draft, k))
            {
                draft.rules[twin].log_weight += (own.log_weight - draft.rules[twin].log_weight)
                    .exp()
                    .ln_1p();
                draft.rules.remove(k);
            }
        }
        draft.tidy();
    }
}
