//! Choosing which set each condition uses, and dropping conditions that do not matter.

use super::draft::{Draft, DraftRule, Problem};
use super::probe::{Probe, Swap};

impl Problem<'_> {
    /// Gives each condition the set that scores best, or none. With `drop_only`, a condition
    /// keeps its set or goes. A rule's last condition stays.
    pub(super) fn choose_conditions(&self, draft: &mut Draft, drop_only: bool) {
        for k in (0..draft.rules.len())
            .filter(|_| draft.rules.len() > 1)
            .collect::<Vec<_>>()
        {
            let mut probe = Probe::new(self.data, draft, k);
            for input in self.unchained_inputs() {
                let (current, count) =
                    (draft.rules[k].sets[input], self.conditions(&draft.rules[k]));
                let may_choose =
                    !drop_only && (current.is_some() || count < self.fit.readability.conditions);
                let others = (0..draft.sets[input].len())
                    .filter(|_| may_choose)
                    .map(Some)
                    .chain((count > 1).then_some(None));
                let mut options: Vec<Option<usize>> =
                    others.filter(|&set| set != current).collect();
                if options.is_empty() {
                    continue;
                }
                options.insert(0, current);
                let choices = options
                    .into_iter()
                    .map(|set| self.try_set(&probe, draft, k, input, set));
                if let Some(best) = choices.min_by(|a, b| a.cost.total_cmp(&b.cost)) {
                    best.apply(&mut probe, &mut draft.rules[k]);
                }
            }
        }
        draft.tidy();
    }

    /// Drops the cheapest third of each rule's conditions beyond the limit. Says whether any went.
    pub(super) fn shorten_rules(&self, draft: &mut Draft) -> bool {
        let mut shortened = false;
        for k in 0..draft.rules.len() {
            let excess = self
                .conditions(&draft.rules[k])
                .saturating_sub(self.fit.readability.conditions);
            if excess == 0 || draft.rules.len() == 1 {
                continue;
            }
            let mut probe = Probe::new(self.data, draft, k);
            for _ in 0..excess.div_ceil(3) {
                let tested = self
                    .unchained_inputs()
                    .filter(|&input| draft.rules[k].sets[input].is_some());
                let choices = tested.map(|input| self.try_set(&probe, draft, k, input, None));
                let Some(best) = choices.min_by(|a, b| a.cost.total_cmp(&b.cost)) else {
                    break;
                };
                best.apply(&mut probe, &mut draft.rules[k]);
                shortened = true;
            }
        }
        draft.tidy();
        shortened
    }

    fn unchained_inputs(&self) -> impl Iterator<Item = usize> {
        (0..self.data.inputs).filter(|&input| self.limits[input].chain.is_none())
    }

    fn try_set(
        &self,
        probe: &Probe,
        draft: &Draft,
        rule: usize,
        input: usize,
        set: Option<usize>,
    ) -> Choice {
        let to = set.map(|set| draft.sets[input][set]);
        let swap = Swap {
            input,
            from: draft.set_of(rule, input).unwrap_or_default(),
            to: to.unwrap_or_default(),
        };
        let (error, shift) = probe.try_out(swap);
        Choice {
            set,
            swap,
            shift,
            cost: self.misfit(error) + to.map_or(0.0, |set| self.condition_cost(set.sharpness)),
        }
    }
}

struct Choice {
    set: Option<usize>,
    swap: Swap,
    shift: f64,
    cost: f64,
}

impl Choice {
    fn apply(self, probe: &mut Probe, rule: &mut DraftRule) {
        probe.apply(self.swap, self.shift);
        rule.sets[self.swap.input] = self.set;
        rule.log_weight += self.shift;
    }
}
