//! Merging components: near-duplicates, and the cheapest pair once there are too many.

use std::collections::BTreeSet;

use learn_core::{Result, check};
use ndarray::Array2;

use crate::factor::Factor;
use crate::review::component_cost;
use crate::{Component, Covariance, Igmm};

impl Igmm {
    /// Merges components until at most `count` remain. Each merger keeps the mixture's mean and
    /// variances, and takes the pair that loses least by Runnalls' bound on the divergence.
    ///
    /// Learning with room to spare and reducing afterwards fits better than a tight cap.
    ///
    /// # Errors
    /// If `count` is 0.
    pub fn reduce_to(&mut self, count: usize) -> Result<()> {
        check::at_least("components", count, 1)?;
        merge_down(
            &mut self.state.components,
            self.state.params.covariance,
            count,
        );
        Ok(())
    }

    /// Merges pairs whose Bhattacharyya distance is below `distance`, closest first.
    pub fn merge_closer_than(&mut self, distance: f64) {
        let (components, shape) = (&mut self.state.components, self.state.params.covariance);
        merge_while(components, shape, Candidate::bhattacharyya, 1, distance);
    }
}

pub(crate) fn merge_down(components: &mut Vec<Component>, shape: Covariance, count: usize) {
    merge_while(components, shape, Candidate::loss, count, f64::INFINITY);
}

/// Makes the mergers that are sure to lose less than a component costs.
pub(crate) fn absorb_strays(components: &mut Vec<Component>, shape: Covariance) {
    let columns = components.first().map_or(0, |first| first.mean.len());
    merge_while(
        components,
        shape,
        Candidate::loss,
        1,
        2.0 * component_cost(columns, shape),
    );
}

/// Each component paired with the one that it loses least by joining, and what they would become.
pub(crate) fn mergers(components: &[Component], shape: Covariance) -> Vec<([usize; 2], Component)> {
    let pool: Vec<Candidate> = components
        .iter()
        .map(|c| Candidate::new(c.clone(), shape))
        .collect();
    let likest = |own: usize| {
        let (mut best, mut limit) = (None, f64::INFINITY);
        for other in (0..pool.len()).filter(|&other| other != own) {
            let loss = pool[own].loss(&pool[other], limit);
            if loss < limit {
                (best, limit) = (Some([own.min(other), own.max(other)]), loss);
            }
        }
        best
    };
    let pairs: BTreeSet<[usize; 2]> = (0..pool.len()).filter_map(likest).collect();
    pairs
        .into_iter()
        .map(|[a, b]| ([a, b], pool[a].merged(&pool[b])))
        .collect()
}

/// Merges the pair of least `cost` while that is below `limit` and more than `count` remain.
fn merge_while(
    components: &mut Vec<Component>,
    shape: Covariance,
    cost: Cost,
    count: usize,
    limit: f64,
) {
    if components.len() <= count {
        return;
    }
    let mut pool: Vec<Candidate> = components
        .drain(..)
        .map(|c| Candidate::new(c, shape))
        .collect();
    while pool.len() > count {
        let Some((first, second)) = cheapest_pair(&pool, cost, limit) else {
            break;
        };
        let absorbed = pool.remove(second);
        pool[first] = Candidate::new(pool[first].merged(&absorbed), shape);
    }
    components.extend(pool.into_iter().map(|candidate| candidate.component));
}

/// The cost of merging a pair. It may return infinity once it knows that the cost reaches the limit.
type Cost = fn(&Candidate, &Candidate, f64) -> f64;

/// The indices, in rising order, of the pair of least cost below `limit`.
fn cheapest_pair(pool: &[Candidate], cost: Cost, mut limit: f64) -> Option<(usize, usize)> {
    let mut best = None;
    // The newest component is the lightest, so starting there soon gives a limit that skips the rest.
    for second in (1..pool.len()).rev() {
        for first in 0..second {
            let cost = cost(&pool[first], &pool[second], limit);
            if cost < limit {
                (best, limit) = (Some((first, second)), cost);
            }
        }
    }
    best
}

/// A component with what comparisons need of it.
struct Candidate {
    component: Component,
    shape: Covariance,
    /// The covariance matrix, or one row of variances when diagonal.
    covariance: Array2<f64>,
    log_det: f64,
}

impl Candidate {
    fn new(component: Component, shape: Covariance) -> Self {
        let covariance = match shape {
            Covariance::Full => component.covariance(),
            Covariance::Diagonal => component.variances().insert_axis(ndarray::Axis(0)),
        };
        let log_det = component.factor.log_det(component.mean.len());
        Self {
            component,
            shape,
            covariance,
            log_det,
        }
    }

    fn entry(&self, i: usize, j: usize) -> f64 {
        self.covariance[[if self.shape == Covariance::Full { i } else { 0 }, j]]
    }

    fn offset(&self, other: &Self, i: usize) -> f64 {
        other.component.mean[i] - self.component.mean[i]
    }

    /// (1 − share) C + share C′ + stretch e eᵀ, where e joins the means.
    fn blend(&self, other: &Self, share: f64, stretch: f64) -> Factor {
        Factor::of(self.component.mean.len(), self.shape, |i, j| {
            let between = stretch * self.offset(other, i) * self.offset(other, j);
            (1.0 - share) * self.entry(i, j) + share * other.entry(i, j) + between
        })
    }

    /// The largest squared distance between the means along one column, in blended variances.
    /// It is a lower bound of the Mahalanobis distance, at O(D).
    fn least_distance(&self, other: &Self, share: f64) -> f64 {
        let along = |i| {
            self.offset(other, i).powi(2)
                / ((1.0 - share) * self.entry(i, i) + share * other.entry(i, i))
        };
        (0..self.component.mean.len())
            .map(along)
            .fold(0.0, f64::max)
    }

    fn merged(&self, other: &Self) -> Component {
        let mass = self.component.mass + other.component.mass;
        let share = other.component.mass / mass;
        let means = self.component.mean.iter().enumerate();
        Component {
            mass,
            reviewed_mass: self.component.reviewed_mass + other.component.reviewed_mass,
            age: self.component.age.max(other.component.age),
            mean: means
                .map(|(i, mean)| mean + share * self.offset(other, i))
                .collect(),
            factor: self.blend(other, share, share * (1.0 - share)),
        }
    }

    /// Twice the log-likelihood that a merger loses at most.
    fn loss(&self, other: &Self, limit: f64) -> f64 {
        let mass = self.component.mass + other.component.mass;
        let share = other.component.mass / mass;
        let stretch = share * (1.0 - share);
        if mass * (stretch * self.least_distance(other, share)).ln_1p() >= limit {
            return f64::INFINITY;
        }
        let merged = self
            .blend(other, share, stretch)
            .log_det(self.component.mean.len());
        self.component.mass * (merged - self.log_det)
            + other.component.mass * (merged - other.log_det)
    }

    fn bhattacharyya(&self, other: &Self, limit: f64) -> f64 {
        if self.least_distance(other, 0.5) / 8.0 >= limit {
            return f64::INFINITY;
        }
        let columns = self.component.mean.len();
        let average = self.blend(other, 0.5, 0.0);
        let mut offset: Vec<f64> = (0..columns).map(|i| self.offset(other, i)).collect();
        average.decorrelate(&mut offset);
        let shapes = average.log_det(columns) - f64::midpoint(self.log_det, other.log_det);
        average.distance(&offset) / 8.0 + shapes / 2.0
    }
}
