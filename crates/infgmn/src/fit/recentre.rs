//! Moving sets to where their rules are true, without changing the function.
//!
//! Equally wide sets of one input enter the rules' shares only through centre × sharpness² and the
//! weights. So the centres can be shifted and stretched freely, if widths and weights follow.

use super::draft::{Draft, DraftSet, Problem};

/// The places tried for the first and the last centre.
const PLACES: usize = 200;

impl Problem<'_> {
    /// For a candid, monotone fit of one input and one output, puts the centres where the output
    /// is nearest to what their rules conclude.
    pub(super) fn recentre(&self, draft: &mut Draft) {
        let ([sets, _], Some(_)) = (&draft.sets[..], self.limits[0].chain) else {
            return;
        };
        let rules = (0..draft.rules.len()).map(|k| {
            Some((
                draft.set_of(k, 0)?,
                draft.rules[k].log_weight,
                draft.set_of(k, 1)?.centre,
            ))
        });
        let (Some(rules), [first, .., last]) = (rules.collect::<Option<Vec<_>>>(), &sets[..])
        else {
            return;
        };
        if self.data.candour == 0.0 {
            return;
        }
        let (first, span) = (first.centre, last.centre - first.centre);
        let level_at = |input: f64| {
            let logs = || {
                rules.iter().map(|(set, weight, _)| {
                    weight - 0.5 * (set.sharpness * (input - set.centre)).powi(2)
                })
            };
            let largest = logs().fold(f64::MIN, f64::max);
            let shares = || logs().map(|log| (log - largest).exp());
            (shares()
                .zip(&rules)
                .map(|(share, rule)| share * rule.2.sinh())
                .sum::<f64>()
                / shares().sum::<f64>())
            .asinh()
        };
        let moved = |set: &DraftSet, (start, stretch): (f64, f64)| DraftSet {
            centre: start + stretch * (set.centre - first),
            sharpness: set.sharpness / stretch.sqrt(),
        };
        let untruth = |&to: &(f64, f64)| -> f64 {
            rules
                .iter()
                .map(|(set, _, level)| (level_at(moved(set, to).centre) - level).powi(2))
                .sum()
        };

        let offset = |set: DraftSet| 0.5 * (set.sharpness * set.centre).powi(2);
        let weights = |to| {
            rules
                .iter()
                .map(move |(set, weight, _)| weight + offset(moved(set, to)) - offset(*set))
        };
        let balanced = |to| {
            weights(to).fold(f64::MIN, f64::max) - weights(to).fold(f64::MAX, f64::min)
                <= self.fit.readability.weight_ratio.ln()
        };

        // Stretching only ever parts the sets further.
        let [low, high] = self.limits[0].bounds;
        let places = || (0..=PLACES).map(|place| low + (high - low) * place as f64 / PLACES as f64);
        let moves = places()
            .flat_map(|start| places().map(move |end| (start, (end - start) / span)))
            .filter(|&to| {
                to.1 >= 1.0
                    && balanced(to)
                    && (!draft.mirrored || (2.0 * to.0 + to.1 * span).abs() < 1e-9)
            });
        let scored = moves.chain([(first, 1.0)]).map(|to| (untruth(&to), to));
        let Some((_, to)) = scored.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };

        draft
            .rules
            .iter_mut()
            .zip(weights(to))
            .for_each(|(rule, weight)| rule.log_weight = weight);
        draft.sets[0]
            .iter_mut()
            .for_each(|set| *set = moved(set, to));
    }
}
