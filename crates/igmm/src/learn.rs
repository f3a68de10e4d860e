//! The one-pass algorithm: novelty, update and pruning.

use learn_core::{Result, check};
use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::component::normalise_logs;
use crate::factor::Factor;

use crate::ranges::{Extents, floored};
use crate::{Component, Igmm, Params};

/// Without given ranges, this many samples are kept and relearned as the estimate improves.
pub(crate) const WARM_UP: usize = 100;
/// Samples between searches for near-duplicates.
const MERGE_INTERVAL: u64 = 1000;

/// Buffers that one call reuses for all its samples.
#[derive(Default)]
struct Scratch {
    /// L⁻¹(x − μ) of every component, one after another.
    decorrelated: Vec<f64>,
    posteriors: Vec<f64>,
    /// Each component's `log_peak`, or NaN where it has changed.
    log_peaks: Vec<f64>,
    offset: Vec<f64>,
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
            for_each_row(data, |row| extents.include(row));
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
        let (early, rest) = data.split_at(Axis(0), warming.min(data.nrows()));
        let mut scratch = Scratch::default();
        if !early.is_empty() {
            self.relearn_warm_up(early, &mut scratch);
        }
        for_each_row(rest, |sample| self.step(sample, &mut scratch));
        Ok(())
    }

    fn relearn_warm_up(&mut self, early: ArrayView2<f64>, scratch: &mut Scratch) {
        let mut kept = std::mem::take(&mut self.state.warm_up);
        kept.extend(early);
        for_each_row(early, |sample| self.state.extents.include(sample));
        self.state.components.clear();
        self.state.samples = 0;
        for sample in kept.chunks_exact(self.columns()) {
            self.step(sample, scratch);
        }
        if self.state.samples < WARM_UP as u64 {
            self.state.warm_up = kept;
        }
    }

    fn step(&mut self, sample: &[f64], scratch: &mut Scratch) {
        self.state.extents.include(sample);
        self.state.samples = self.state.samples.saturating_add(1);
        if self.measure(sample, scratch) {
            self.update(sample, scratch);
            self.prune(scratch);
        } else {
            self.create(sample);
            self.merge_down(self.state.params.max_components);
            scratch.log_peaks.clear();
        }
        if let Some(distance) = self.state.params.merge_below
            && self.state.samples.is_multiple_of(MERGE_INTERVAL)
        {
            self.merge_closer_than(distance);
            scratch.log_peaks.clear();
        }
    }

    /// Finds each component's log-likelihood, and says whether any explains the sample.
    fn measure(&self, sample: &[f64], scratch: &mut Scratch) -> bool {
        let (count, columns) = (self.components().len(), sample.len());
        scratch.decorrelated.resize(count * columns, 0.0);
        scratch.posteriors.resize(count, 0.0);
        scratch.log_peaks.resize(count, f64::NAN);
        let mut explained = false;
        let offsets = scratch.decorrelated.chunks_exact_mut(columns);
        for (j, (component, p)) in self.components().iter().zip(offsets).enumerate() {
            for ((p, x), mean) in p.iter_mut().zip(sample).zip(&component.mean) {
                *p = x - mean;
            }
            component.factor.decorrelate(p);
            let distance = component.factor.distance(p);
            explained |= distance <= self.threshold;
            if scratch.log_peaks[j].is_nan() {
                scratch.log_peaks[j] = component.log_peak(columns);
            }
            scratch.posteriors[j] = scratch.log_peaks[j] - 0.5 * distance;
        }
        explained
    }

    fn update(&mut self, sample: &[f64], scratch: &mut Scratch) {
        normalise_logs(&mut scratch.posteriors);
        scratch.offset.resize(sample.len(), 0.0);
        scratch.gains.resize(sample.len(), 0.0);
        let offsets = scratch.decorrelated.chunks_exact(sample.len());
        for (j, (component, p)) in self.state.components.iter_mut().zip(offsets).enumerate() {
            component.age = component.age.saturating_add(1);
            let posterior = scratch.posteriors[j];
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
            component
                .factor
                .update(w, &scratch.offset, p, &mut scratch.gains);
            scratch.log_peaks[j] = f64::NAN;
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

    fn prune(&mut self, scratch: &mut Scratch) {
        let Some(pruning) = self.state.params.pruning else {
            return;
        };
        let spurious = |c: &Component| c.age > pruning.max_age && c.mass < pruning.min_mass;
        let components = &mut self.state.components;
        if components.iter().all(spurious) {
            components.sort_by(|a, b| b.mass.total_cmp(&a.mass));
            components.truncate(1);
        } else if components.iter().any(spurious) {
            components.retain(|c| !spurious(c));
        } else {
            return;
        }
        scratch.log_peaks.clear();
    }
}

fn for_each_row(data: ArrayView2<f64>, mut visit: impl FnMut(&[f64])) {
    for row in data.rows() {
        match row.as_slice() {
            Some(row) => visit(row),
            None => visit(&row.to_vec()),
        }
    }
}
