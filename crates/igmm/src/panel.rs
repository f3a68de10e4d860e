//! A working copy of the components, one per vector lane, for measuring one sample against all.

use fearless_simd::{f64x8, prelude::*};

use crate::Component;
use crate::factor::substitute;
use crate::score::LANES;

pub(crate) struct Panel<S: Simd> {
    simd: S,
    groups: Vec<Group<S>>,
}

/// Up to [`LANES`] components.
#[derive(Clone)]
struct Group<S: Simd> {
    mean: Vec<f64x8<S>>,
    pivots: Vec<f64x8<S>>,
    lower: Vec<f64x8<S>>,
    log_peak: f64x8<S>,
    /// L⁻¹(x − μ) for the sample last measured.
    decorrelated: Vec<f64x8<S>>,
}

impl<S: Simd> Panel<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, components: &[Component]) -> Self {
        let mut panel = Self {
            simd,
            groups: Vec::new(),
        };
        panel.copy_all(components);
        panel
    }

    pub(crate) fn copy_all(&mut self, components: &[Component]) {
        let Some(first) = components.first() else {
            return;
        };
        let one = f64x8::splat(self.simd, 1.0);
        self.groups
            .resize_with(components.len().div_ceil(LANES), || Group {
                mean: vec![one; first.mean.len()],
                pivots: vec![one; first.mean.len()],
                lower: vec![one; first.factor.lower.len()],
                log_peak: one,
                decorrelated: vec![one; first.mean.len()],
            });
        components
            .iter()
            .enumerate()
            .for_each(|(index, component)| self.copy(index, component));
    }

    #[inline(always)]
    pub(crate) fn copy(&mut self, index: usize, component: &Component) {
        let (group, lane) = (&mut self.groups[index / LANES], index % LANES);
        let fill = |lanes: &mut [f64x8<S>], values: &[f64]| {
            lanes
                .iter_mut()
                .zip(values)
                .for_each(|(lanes, &value)| lanes[lane] = value)
        };
        fill(&mut group.mean, &component.mean);
        fill(&mut group.pivots, &component.factor.pivots);
        fill(&mut group.lower, &component.factor.lower);
        group.log_peak[lane] = component.log_peak(component.mean.len());
    }

    /// Writes each component's log-likelihood, and returns the least squared Mahalanobis distance.
    #[inline(always)]
    pub(crate) fn measure(&mut self, sample: &[f64], likelihoods: &mut [f64]) -> f64 {
        let mut least = f64::NAN;
        for (group, likelihoods) in self.groups.iter_mut().zip(likelihoods.chunks_mut(LANES)) {
            for ((offset, &x), &mean) in group.decorrelated.iter_mut().zip(sample).zip(&group.mean)
            {
                *offset = f64x8::splat(self.simd, x) - mean;
            }
            substitute(&group.lower, &mut group.decorrelated);
            let mut distances = f64x8::splat(self.simd, 0.0);
            for (&p, &pivot) in group.decorrelated.iter().zip(&group.pivots) {
                distances += p * p / pivot;
            }
            for (lane, likelihood) in likelihoods.iter_mut().enumerate() {
                let distance = distances[lane].min(f64::MAX);
                least = least.min(distance);
                *likelihood = group.log_peak[lane] - 0.5 * distance;
            }
        }
        least
    }

    /// Writes one component's L⁻¹(x − μ) for the sample last measured.
    #[inline(always)]
    pub(crate) fn read_decorrelated(&self, index: usize, into: &mut [f64]) {
        let lanes = &self.groups[index / LANES].decorrelated;
        into.iter_mut()
            .zip(lanes)
            .for_each(|(p, lanes)| *p = lanes[index % LANES]);
    }
}
