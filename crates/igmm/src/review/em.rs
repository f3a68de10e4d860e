//! Expectation maximisation on rows without gaps, and what a component costs.

use learn_core::extent;

use crate::factor::Factor;
use crate::ranges::floored;
use crate::score::Scores;
use crate::{Component, Covariance};

const MAX_STEPS: usize = 12;
/// EM stops once a step gains less than this, in nats a row.
const SETTLED: f64 = 2e-3;
/// A row counts for a component only above this posterior.
const NEGLIGIBLE: f64 = 1e-3;
/// No standard deviation falls below this share of its column's ordinary range.
const LEAST_SPREAD: f64 = 1e-5;
/// This many rows do not share a value by chance.
const CONVINCING: f64 = 20.0;

pub(super) struct Em<'a> {
    pub(super) rows: &'a [f64],
    pub(super) columns: usize,
    pub(super) shape: Covariance,
    floors: Vec<f64>,
    /// Each column's typical variance within a component. Every component counts one extra row of
    /// it, which keeps those with few rows from collapsing.
    pub(super) typical: Vec<f64>,
}

/// What a component must gain to be worth having, in nats. Its parameters gain half a nat each by
/// chance and lose as much on new rows, and the search for it gains a little more.
pub(crate) fn component_cost(columns: usize, shape: Covariance) -> f64 {
    1.25 * parameters(columns, shape) + 6.0
}

fn parameters(columns: usize, shape: Covariance) -> f64 {
    let covariances = match shape {
        Covariance::Full => columns * (columns + 1) / 2,
        Covariance::Diagonal => columns,
    };
    (1 + columns + covariances) as f64
}

impl<'a> Em<'a> {
    pub(super) fn new(rows: &'a [f64], columns: usize, shape: Covariance) -> Self {
        let range = |column: usize| {
            let mut values: Vec<f64> = rows[column..].iter().step_by(columns).copied().collect();
            let [low, high] = extent(values.iter().copied());
            let [tenth, last] = [values.len() / 10, values.len() - 1];
            let [from, to] = [tenth, last - tenth]
                .map(|place| *values.select_nth_unstable_by(place, f64::total_cmp).1);
            floored(if from < to { to - from } else { high - low }, from)
        };
        let ranges: Vec<f64> = (0..columns).map(range).collect();
        let variances = |share: f64| ranges.iter().map(|range| (share * range).powi(2)).collect();
        Self {
            rows,
            columns,
            shape,
            floors: variances(LEAST_SPREAD),
            typical: variances(0.4),
        }
    }

    pub(super) fn cost(&self) -> f64 {
        component_cost(self.columns, self.shape)
    }

    /// The log-likelihood of the rows, less the cost of the components.
    pub(super) fn score(&self, components: &[Component]) -> f64 {
        let likelihood: f64 = Scores::of(components, self.rows).log_densities.iter().sum();
        likelihood - self.cost() * components.len() as f64
    }

    /// How much better components look on the rows that they were fitted to than on others.
    pub(super) fn optimism(&self, components: &[Component]) -> f64 {
        parameters(self.columns, self.shape) * components.len() as f64
    }

    pub(super) fn converged(&mut self, mut components: Vec<Component>) -> Vec<Component> {
        let (mut before, weights) = (f64::MIN, vec![1.0; self.rows.len() / self.columns]);
        for _ in 0..MAX_STEPS {
            let scores = Scores::of(&components, self.rows);
            let likelihood = scores.log_densities.iter().sum::<f64>() / weights.len() as f64;
            components = self.maximised(self.rows, &weights, &scores.posteriors);
            self.learn_typical(&components);
            if (likelihood - before).abs() < SETTLED {
                break;
            }
            before = likelihood;
        }
        components
    }

    /// The geometric mean, which a few wild components do not sway.
    fn learn_typical(&mut self, components: &[Component]) {
        let mass: f64 = components.iter().map(|c| c.mass).sum();
        for (i, typical) in self.typical.iter_mut().enumerate() {
            let logs = components
                .iter()
                .map(|c| c.mass * c.factor.entry(i, i).ln());
            *typical = (logs.sum::<f64>() / mass).exp();
        }
    }

    /// A component for each column of `posteriors` that holds half a row or more, and at least one.
    pub(super) fn maximised(
        &self,
        rows: &[f64],
        weights: &[f64],
        posteriors: &[f64],
    ) -> Vec<Component> {
        let count = posteriors.len() / weights.len();
        let mut members = vec![Vec::new(); count];
        for ((row, weight), posteriors) in rows
            .chunks_exact(self.columns)
            .zip(weights)
            .zip(posteriors.chunks_exact(count))
        {
            let least = NEGLIGIBLE.min(0.5 / count as f64);
            for (members, posterior) in members
                .iter_mut()
                .zip(posteriors)
                .filter(|(_, p)| **p > least)
            {
                members.push((row, weight * posterior));
            }
        }
        let mass = |members: &[(&[f64], f64)]| members.iter().map(|member| member.1).sum::<f64>();
        let least = members
            .iter()
            .map(|members| mass(members))
            .fold(0.0, f64::max)
            .min(0.5);
        members.retain(|members| mass(members) >= least);
        members
            .iter()
            .map(|members| self.gaussian(members, mass(members)))
            .collect()
    }

    fn gaussian(&self, members: &[(&[f64], f64)], mass: f64) -> Component {
        let size = self.columns;
        // Offsets from a member are exactly 0 in a constant column.
        let (origin, mut mean) = (members[0].0, vec![0.0; size]);
        for &(row, weight) in members {
            for ((mean, x), origin) in mean.iter_mut().zip(row).zip(origin) {
                *mean += weight * (x - origin);
            }
        }
        mean.iter_mut()
            .zip(origin)
            .for_each(|(mean, origin)| *mean = origin + *mean / mass);
        // Columns of weighted offsets make each entry of the scatter one long dot product.
        let mut offsets = ndarray::Array2::zeros((size, members.len()));
        for (mut offsets, &(row, weight)) in offsets.columns_mut().into_iter().zip(members) {
            let root = weight.sqrt();
            for ((offset, x), mean) in offsets.iter_mut().zip(row).zip(&mean) {
                *offset = root * (x - mean);
            }
        }
        let factor = Factor::of(size, self.shape, |i, j| {
            let scatter = offsets.row(i).dot(&offsets.row(j));
            match i == j {
                // Rows that agree exactly in a column, such as a count, have no spread to guess at.
                true if scatter == 0.0 && mass > CONVINCING => self.floors[i],
                true => (scatter + self.typical[i]) / (mass + 1.0) + self.floors[i],
                false => scatter / (mass + 1.0),
            }
        });
        Component {
            mass,
            age: 0,
            reviewed_mass: mass,
            mean,
            factor,
        }
    }
}
