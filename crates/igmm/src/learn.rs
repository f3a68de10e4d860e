//! The one-pass algorithm: novelty, update and pruning.

use fearless_simd::{Level, Simd, dispatch};
use learn_core::{Result, check};
use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::component::normalise_logs;
use crate::factor::Factor;

use crate::panel::Panel;
use crate::ranges::{Extents, floored};
use crate::{Component, Igmm, Params};

/// Without given ranges, this many samples are kept and relearned as the estimate improves.
pub(crate) const WARM_UP: usize = 100;
/// Samples between searches for near-duplicates.
const MERGE_INTERVAL: u64 = 1000;

/// Buffers that one call reuses for all its samples.
struct Scratch<S: Simd> {
    panel: Panel<S>,
    posteriors: Vec<f64>,
    offset: Vec<f64>,
    decorrelated: Vec<f64>,
    gains: Vec<f64>,
}

impl Igmm {
    /// Learns a whole table in one pass. Ranges that `params` lacks are taken from all its rows.
    ///
    /// # Errors
    /// As [`new`](Self::new) and [`learn_batch`](Self::learn_batch), or if there are no rows.
    pub fn fit(data: ArrayView2<f64>, mut params: Params) -> Result<Self> {
        check::at_least("rows", data.nrows(), 1)?;
        Self::new(data.ncols(), params.clone())?.check_learnable(data)?;
        params.ranges.get_or_insert_with(|| {
            let mut extents = Extents::default();
            let data = data.as_standard_layout();
            let rows = data
                .as_slice()
                .unwrap_or_default()
                .chunks_exact(data.ncols());
            rows.for_each(|row| extents.include(row));
            extents.ranges()
        });
        let mut model = Self::new(data.ncols(), params)?;
        model.learn_batch(data)?;
        Ok(model)
    }

    /// Learns one sample.
    ///
    /// # Errors
    /// As [`learn_batch`](Self::learn_batch).
    pub fn learn(&mut self, sample: ArrayView1<f64>) -> Result<()> {
        self.learn_batch(sample.insert_axis(Axis(0)))
    }

    /// Learns the rows in order, with the same result as one [`learn`](Self::learn) each.
    ///
    /// # Errors
    /// If the number of columns is wrong, or a value is NaN or beyond
    /// [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE). The model is then left as it was.
    pub fn learn_batch(&mut self, data: ArrayView2<f64>) -> Result<()> {
        self.check_learnable(data)?;
        let warming = match self.state.params.ranges {
            Some(_) => 0,
            None => (WARM_UP as u64).saturating_sub(self.state.samples) as usize,
        };
        let data = data.as_standard_layout();
        let values = data.as_slice().unwrap_or_default();
        let (early, rest) = values.split_at(values.len().min(warming * self.columns()));
        if !early.is_empty() {
            self.relearn_warm_up(early);
        }
        self.learn_rows(rest);
        Ok(())
    }

    fn relearn_warm_up(&mut self, early: &[f64]) {
        let mut kept = std::mem::take(&mut self.state.warm_up);
        kept.extend(early);
        early
            .chunks_exact(self.columns())
            .for_each(|sample| self.state.extents.include(sample));
        self.state.components.clear();
        self.state.samples = 0;
        self.learn_rows(&kept);
        if self.state.samples < WARM_UP as u64 {
            self.state.warm_up = kept;
        }
    }

    fn learn_rows(&mut self, values: &[f64]) {
        let row = vec![0.0; self.columns()];
        dispatch!(Level::new(), simd => {
            let panel = Panel::new(simd, self.components());
            let mut scratch = Scratch { panel, posteriors: Vec::new(), offset: row.clone(), decorrelated: row.clone(), gains: row };
            for sample in values.chunks_exact(self.columns()) {
                self.step(sample, &mut scratch);
            }
        });
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, sample: &[f64], scratch: &mut Scratch<S>) {
        self.state.extents.include(sample);
        self.state.samples = self.state.samples.saturating_add(1);
        let count = self.components().len();
        scratch.posteriors.resize(count, 0.0);
        let explained =
            count > 0 && scratch.panel.measure(sample, &mut scratch.posteriors) <= self.threshold;
        if explained {
            self.update(sample, scratch);
            self.prune();
        } else {
            self.create(sample);
            self.merge_down(self.state.params.max_components);
        }
        if let Some(distance) = self.state.params.merge_below
            && self.state.samples.is_multiple_of(MERGE_INTERVAL)
        {
            self.merge_closer_than(distance);
        }
        if !explained || self.components().len() != count {
            scratch.panel.copy_all(self.components());
        }
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, sample: &[f64], scratch: &mut Scratch<S>) {
        normalise_logs(&mut scratch.posteriors);
        for (j, (component, &posterior)) in self
            .state
            .components
            .iter_mut()
            .zip(&scratch.posteriors)
            .enumerate()
        {
            component.age = component.age.saturating_add(1);
            if posterior == 0.0 {
                continue;
            }
            component.mass += posterior;
            let w = posterior / component.mass;
            for ((e, x), mean) in scratch
                .offset
                .iter_mut()
                .zip(sample)
                .zip(&mut component.mean)
            {
                *e = x - *mean;
                *mean += w * *e;
            }
            scratch
                .panel
                .read_decorrelated(j, &mut scratch.decorrelated);
            component.factor.update(
                w,
                &scratch.offset,
                &scratch.decorrelated,
                &mut scratch.gains,
            );
            scratch.panel.copy(j, component);
        }
    }

    fn create(&mut self, sample: &[f64]) {
        let params = &self.state.params;
        let ranges = params
            .ranges
            .clone()
            .unwrap_or_else(|| self.state.extents.ranges());
        let variances = ranges
            .iter()
            .zip(sample)
            .map(|(&range, &x)| (params.spread * floored(range, x)).powi(2));
        let factor = Factor::from_variances(variances, params.covariance);
        self.state.components.push(Component {
            mass: 1.0,
            age: 1,
            mean: sample.to_vec(),
            factor,
        });
    }

    fn prune(&mut self) {
        let Some(pruning) = self.state.params.pruning else {
            return;
        };
        let spurious = |c: &Component| c.age > pruning.max_age && c.mass < pruning.min_mass;
        let components = &mut self.state.components;
        if components.iter().all(spurious) {
            components.sort_by(|a, b| b.mass.total_cmp(&a.mass));
            components.truncate(1);
        } else {
            components.retain(|c| !spurious(c));
        }
    }
}
