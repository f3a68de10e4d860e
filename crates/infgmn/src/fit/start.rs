//! The first draft: a rule per component of a one-pass mixture.

use igmm::{Covariance, Igmm, Params};
use learn_core::shuffled;
use ndarray::Array2;

use super::Monotone;
use super::draft::{Draft, DraftRule, DraftSet, Problem};
use crate::Result;

/// The most rows that one mixture sees.
const ROWS: usize = 1000;
/// The mixture's δ, tried in turn until it has enough components.
const SPREADS: [f64; 3] = [0.1, 0.03, 0.01];

impl Problem<'_> {
    /// A draft of about `count` rules, each with sets of its own.
    pub(super) fn start(&self, count: usize, attempt: usize) -> Result<Draft> {
        let (data, variables) = (self.data, self.limits.len());
        let rows = shuffled(data.rows, self.fit.seed.wrapping_add(attempt as u64));
        let mut centres = Vec::new();
        if self.classes {
            let members = |class| {
                rows.iter()
                    .copied()
                    .filter(|&row| data.value(row, class) > 0.5)
                    .collect()
            };
            let groups: Vec<Vec<usize>> = (data.inputs..variables)
                .map(members)
                .filter(|rows: &Vec<_>| !rows.is_empty())
                .collect();
            for group in &groups {
                centres.extend(self.cluster(group, count.div_ceil(groups.len()))?);
            }
        } else {
            centres = self.cluster(&rows, count)?;
        }
        centres.sort_by(|a, b| a[data.inputs].total_cmp(&b[data.inputs]));

        // Wide sets let every rule feel every row. Few inputs need narrower ones to tell rules apart.
        let dimensions = data.inputs as f64;
        let crowding = ((centres.len() as f64).powf(1.0 / dimensions) / 2.0).max(1.0);
        let sharpness = crowding * (8.0 / dimensions).sqrt().min(1.0);
        let rule = DraftRule {
            sets: vec![None; variables],
            log_weight: 0.0,
        };
        let mut draft = Draft {
            sets: vec![Vec::new(); variables],
            rules: vec![rule; centres.len()],
            mirrored: false,
        };
        for (variable, limits) in self.limits.iter().enumerate() {
            if variable < data.inputs && data.scales[variable].distinct_values < 2 {
                continue;
            }
            let mut order: Vec<usize> = (0..centres.len()).collect();
            if limits.chain == Some(Monotone::Falling) {
                order.reverse();
            }
            for (set, k) in order.into_iter().enumerate() {
                draft.rules[k].sets[variable] = Some(set);
                draft.sets[variable].push(DraftSet {
                    centre: centres[k][variable],
                    sharpness,
                });
            }
        }
        Ok(draft)
    }

    /// The means of at most `count` components over `rows`.
    fn cluster(&self, rows: &[usize], count: usize) -> Result<Vec<Vec<f64>>> {
        let table = Array2::from_shape_fn(
            (rows.len().min(ROWS), self.limits.len()),
            |(row, column)| {
                let value = self.data.value(rows[row], column);
                if column < self.data.inputs {
                    value
                } else {
                    value.asinh()
                }
            },
        );
        let mut means = Vec::new();
        for spread in SPREADS {
            let params = Params::default()
                .covariance(Covariance::Diagonal)
                .spread(spread)
                .novelty(0.1);
            let mut mixture =
                Igmm::fit(table.view(), params.max_components(count + count.min(16)))?;
            mixture.reduce_to(count)?;
            means = mixture
                .components()
                .iter()
                .map(|component| component.mean().to_vec())
                .collect();
            if means.len() == count {
                break;
            }
        }
        Ok(means)
    }
}
