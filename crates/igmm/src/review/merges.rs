//! Merging the components that do not pay for themselves.

use super::em::Em;
use crate::Component;
use crate::merge::mergers;
use crate::score::Scores;

impl Em<'_> {
    /// Merges each component with its likest where the rows lose less than a component costs.
    /// Says whether any did.
    pub(super) fn merge(&self, components: &mut Vec<Component>) -> bool {
        let count = components.len();
        let (scores, mass) = (
            Scores::of(components, self.rows),
            components.iter().map(|c| c.mass).sum::<f64>(),
        );
        let loss = |(pair, merged): ([usize; 2], Component)| {
            let share = (merged.mass / mass).ln();
            let own = Scores::of(std::slice::from_ref(&merged), self.rows).log_densities;
            let rows = scores
                .posteriors
                .chunks_exact(count)
                .zip(&scores.log_densities)
                .zip(own);
            let changes = rows.map(|((posteriors, before), own)| {
                let (replaced, log_ratio) = (
                    posteriors[pair[0]] + posteriors[pair[1]],
                    own + share - before,
                );
                if replaced < 1e-9 && log_ratio < -20.0 {
                    return 0.0;
                }
                let rest = (1.0 - replaced).max(0.0).ln();
                rest.max(log_ratio) + (-(rest - log_ratio).abs()).exp().ln_1p()
            });
            (-changes.sum::<f64>(), pair, merged)
        };
        let mut cheap: Vec<_> = mergers(components, self.shape)
            .into_iter()
            .map(loss)
            .collect();
        cheap.retain(|(loss, ..)| *loss < self.cost());
        cheap.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut gone, mut added) = (vec![false; count], Vec::new());
        for (_, [first, second], merged) in cheap {
            if !gone[first] && !gone[second] {
                (gone[first], gone[second]) = (true, true);
                added.push(merged);
            }
        }
        let mut gone = gone.into_iter();
        components.retain(|_| gone.next() == Some(false));
        components.extend(added);
        components.len() < count
    }
}
