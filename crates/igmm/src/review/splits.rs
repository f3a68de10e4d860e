//! Splitting the components whose rows several Gaussians explain better than one.

use learn_core::{SeededRng, extent};
use rand::distr::{Distribution, weighted::WeightedIndex};

use super::em::Em;
use crate::Component;
use crate::score::Scores;

/// A split is judged on the rows in which the component has at least this posterior.
const MEMBER: f64 = 0.05;
const LLOYD_STEPS: usize = 4;
/// The EM steps of every trial, and the further ones of the best.
const TRIAL_STEPS: usize = 2;
const FINAL_STEPS: usize = 6;

/// One component's rows.
struct Members<'a> {
    em: &'a Em<'a>,
    rows: Vec<f64>,
    weights: Vec<f64>,
}

impl Em<'_> {
    /// `components`, with each replaced by its parts if those gain more than they cost.
    pub(super) fn split(&self, components: &[Component], rng: &mut SeededRng) -> Vec<Component> {
        let posteriors = Scores::of(components, self.rows).posteriors;
        let mut result = Vec::new();
        for (index, whole) in components.iter().enumerate() {
            let mut members = Members {
                em: self,
                rows: Vec::new(),
                weights: Vec::new(),
            };
            let own = posteriors[index..].iter().step_by(components.len());
            for (row, &weight) in self
                .rows
                .chunks_exact(self.columns)
                .zip(own)
                .filter(|(_, w)| **w > MEMBER)
            {
                members.rows.extend(row);
                members.weights.push(weight);
            }
            result.extend(
                members
                    .parts(whole, rng)
                    .unwrap_or_else(|| vec![whole.clone()]),
            );
        }
        result
    }
}

impl Members<'_> {
    fn parts(&self, whole: &Component, rng: &mut SeededRng) -> Option<Vec<Component>> {
        self.weights.get(1)?;
        let one = self.fitted(&vec![0; self.weights.len()]);
        // Four parts find the curves and lattices of which each half is no more Gaussian than the whole.
        let trials = [
            self.k_means(2, rng),
            self.k_means(4, rng),
            self.along_a_column(),
            self.core_and_halo(&one),
        ];
        let trials = trials
            .iter()
            .map(|labels| self.improved(self.fitted(labels), TRIAL_STEPS));
        let (_, best) = trials.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (score, mut parts) = self.improved(best, FINAL_STEPS);
        let scale = whole.mass / self.weights.iter().sum::<f64>();
        parts.iter_mut().for_each(|part| part.mass *= scale);
        (parts.len() > 1 && score > self.improved(one, 0).0).then_some(parts)
    }

    fn fitted(&self, labels: &[usize]) -> Vec<Component> {
        let count = labels.iter().max().map_or(1, |last| last + 1);
        let hard = labels
            .iter()
            .flat_map(|&label| (0..count).map(move |part| f64::from(part == label)));
        self.em
            .maximised(&self.rows, &self.weights, &hard.collect::<Vec<_>>())
    }

    /// The parts after `steps` of EM, and their likelihood less their cost.
    fn improved(&self, mut parts: Vec<Component>, steps: usize) -> (f64, Vec<Component>) {
        let mut scores = Scores::of(&parts, &self.rows);
        for _ in 0..steps {
            parts = self
                .em
                .maximised(&self.rows, &self.weights, &scores.posteriors);
            scores = Scores::of(&parts, &self.rows);
        }
        let likelihood: f64 = scores
            .log_densities
            .iter()
            .zip(&self.weights)
            .map(|(l, w)| l * w)
            .sum();
        (likelihood - self.em.cost() * parts.len() as f64, parts)
    }

    fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.rows.chunks_exact(self.em.columns)
    }

    /// Labels by k-means from a k-means++ start, in typical standard deviations.
    fn k_means(&self, count: usize, rng: &mut SeededRng) -> Vec<usize> {
        let precisions: Vec<f64> = self
            .em
            .typical
            .iter()
            .map(|variance| variance.recip())
            .collect();
        let nearest = |centres: &[Vec<f64>], row: &[f64]| {
            let squares = centres.iter().map(|centre| {
                let offsets = centre.iter().zip(row).zip(&precisions);
                offsets
                    .map(|((c, x), precision)| (x - c) * (x - c) * precision)
                    .sum::<f64>()
            });
            let nearest = squares.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.unwrap_or((0, 1.0))
        };
        let mut centres: Vec<Vec<f64>> = Vec::new();
        while centres.len() < count {
            let chances = self
                .rows()
                .zip(&self.weights)
                .map(|(row, weight)| weight * nearest(&centres, row).1.min(1e200));
            let Ok(choice) = WeightedIndex::new(chances) else {
                break;
            };
            centres.extend(self.rows().nth(choice.sample(rng)).map(Vec::from));
        }
        let mut labels = vec![0; self.weights.len()];
        for _ in 0..LLOYD_STEPS {
            labels
                .iter_mut()
                .zip(self.rows())
                .for_each(|(label, row)| *label = nearest(&centres, row).0);
            let mut masses = vec![0.0; centres.len()];
            for ((row, &label), weight) in self.rows().zip(&labels).zip(&self.weights) {
                masses[label] += weight;
                let share = weight / masses[label];
                centres[label]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(c, x)| *c += share * (x - *c));
            }
        }
        labels
    }

    /// Labels by the one column that a cut at its mean or its middle explains best. Distances over
    /// many columns hide a gap in one, and the middle parts a wild cell from the rest.
    fn along_a_column(&self) -> Vec<usize> {
        let mut best = (f64::MIN, 0, 0.0);
        for column in 0..self.em.columns {
            let values = || self.rows().map(|row| row[column]);
            let ([low, high], mass) = (extent(values()), self.weights.iter().sum::<f64>());
            let mean = values().zip(&self.weights).map(|(x, w)| x * w).sum::<f64>() / mass;
            let likelihood = |cut: f64| {
                let mut sides = [[0.0; 3]; 2];
                for (x, w) in values().zip(&self.weights) {
                    let [mass, sum, squares] = &mut sides[usize::from(x > cut)];
                    (*mass, *sum, *squares) = (
                        *mass + w,
                        *sum + w * (x - mean),
                        *squares + w * (x - mean).powi(2),
                    );
                }
                let side = |&[mass, sum, squares]: &[f64; 3]| {
                    let scatter = (squares - sum * sum / mass).max(0.0);
                    mass * (mass.ln()
                        - 0.5 * ((scatter + self.em.typical[column]) / (mass + 1.0)).ln())
                };
                sides
                    .iter()
                    .filter(|side| side[0] > 0.0)
                    .map(side)
                    .sum::<f64>()
            };
            let uncut = likelihood(high);
            for cut in [mean, low.midpoint(high)] {
                let gain = likelihood(cut) - uncut;
                if gain > best.0 && low < high {
                    best = (gain, column, cut);
                }
            }
        }
        self.rows()
            .map(|row| usize::from(row[best.1] > best.2))
            .collect()
    }

    /// Labels that part the likelier rows from the others, for heavy tails.
    fn core_and_halo(&self, one: &[Component]) -> Vec<usize> {
        let logs = Scores::of(one, &self.rows).log_densities;
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        logs.iter().map(|&log| usize::from(log < mean)).collect()
    }
}
