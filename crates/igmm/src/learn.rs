//! The one-pass algorithm: novelty, update, forgetting and pruning.

use fearless_simd::{Level, Simd, dispatch};
use learn_core::{OnProgress, Progress, Result, check, seeded_rng, silent};
use ndarray::{ArrayView1, ArrayView2, Axis, s};

use crate::component::normalise_logs;
use crate::factor::Factor;
use crate::gaps::has_gaps;
use crate::merge::{absorb_strays, merge_down};
use crate::model::WARM_UP;
use crate::panel::Panel;
use crate::ranges::{Extents, floored};
use crate::{Component, Igmm, Params};

/// Samples between searches for near-duplicates.
const MERGE_INTERVAL: u64 = 1000;
/// The rows between reports of progress, and the last of them that are scored for it.
const REPORT_INTERVAL: usize = 1000;
const REPORTED_ROWS: usize = 32;
/// A component is forgotten once it accounts for less than this much of a sample.
const FADED: f64 = 0.1;

/// Buffers that one call reuses for all its samples.
struct Scratch<S: Simd> {
    panel: Panel<S>,
    posteriors: Vec<f64>,
    offset: Vec<f64>,
    decorrelated: Vec<f64>,
    gains: Vec<f64>,
}

impl Igmm {
    /// Learns a whole table in one pass, and [reviews](Self::review) the result. Ranges that
    /// `params` lacks are taken from all its rows.
    ///
    /// # Errors
    /// As [`new`](Self::new) and [`learn_batch`](Self::learn_batch), or if there are no rows.
    pub fn fit(data: ArrayView2<f64>, params: Params) -> Result<Self> {
        Self::fit_with_progress(data, params, &mut silent)
    }

    /// Like [`fit`](Self::fit), reporting as [`learn_with_progress`](Self::learn_with_progress) does.
    pub fn fit_with_progress(
        data: ArrayView2<f64>,
        mut params: Params,
        on_progress: OnProgress,
    ) -> Result<Self> {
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
        model.learn_with_progress(data, on_progress)?;
        model.review();
        Ok(model)
    }

    /// Learns one sample.
    ///
    /// # Errors
    /// As [`learn_batch`](Self::learn_batch).
    pub fn learn(&mut self, sample: ArrayView1<f64>) -> Result<()> {
        self.learn_batch(sample.insert_axis(Axis(0)))
    }

    /// Learns the rows in order, with the same result as one [`learn`](Self::learn) each. NaN marks
    /// a missing value.
    ///
    /// # Errors
    /// If the number of columns is wrong, or a value is beyond
    /// [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE). The model is then left as it was.
    pub fn learn_batch(&mut self, data: ArrayView2<f64>) -> Result<()> {
        self.check_learnable(data)?;
        self.learn_checked(data);
        Ok(())
    }

    /// Like [`learn_batch`](Self::learn_batch), reporting after every 1,000 rows. The loss is the
    /// mean negative log-density of the last few. Breaking off leaves the later rows unlearned.
    pub fn learn_with_progress(
        &mut self,
        data: ArrayView2<f64>,
        on_progress: OnProgress,
    ) -> Result<()> {
        self.check_learnable(data)?;
        let steps = data.nrows().div_ceil(REPORT_INTERVAL);
        for (rows, step) in data.axis_chunks_iter(Axis(0), REPORT_INTERVAL).zip(1..) {
            self.learn_checked(rows);
            let last = rows.slice(s![rows.nrows().saturating_sub(REPORTED_ROWS).., ..]);
            let loss = -self.log_density(last)?.mean().unwrap_or_default();
            if on_progress(Progress {
                step,
                steps,
                loss,
                validation_loss: None,
            })
            .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn learn_checked(&mut self, data: ArrayView2<f64>) {
        let warm_up = if self.state.params.warms_up() {
            WARM_UP as u64
        } else {
            0
        };
        let warming = warm_up.saturating_sub(self.state.samples) as usize;
        let data = data.as_standard_layout();
        let values = data.as_slice().unwrap_or_default();
        let (early, rest) = values.split_at(values.len().min(warming * self.columns()));
        if !early.is_empty() {
            self.relearn_warm_up(early);
        }
        self.learn_rows(rest);
    }

    fn relearn_warm_up(&mut self, early: &[f64]) {
        let mut kept = std::mem::take(&mut self.state.warm_up);
        kept.extend(early);
        early
            .chunks_exact(self.columns())
            .for_each(|sample| self.state.extents.include(sample));
        self.state.components.clear();
        self.state.samples = 0;
        self.learn_rows(&kept.values());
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
        let (number, reviews) = (self.state.samples, self.state.params.memory > 0);
        if reviews {
            self.state.memory.offer(sample, number, &self.state.params);
        }
        let completed = has_gaps(sample).then(|| self.completed(sample, &mut seeded_rng(number)));
        let sample = completed.as_deref().unwrap_or(sample);

        let count = self.components().len();
        scratch.posteriors.resize(count, 0.0);
        let explained =
            count > 0 && scratch.panel.measure(sample, &mut scratch.posteriors) <= self.threshold;
        if explained {
            self.update(sample, scratch);
            self.prune();
        } else {
            self.create(sample, &scratch.posteriors);
        }
        let mut changed = !explained;
        if let Some(window) = self.state.params.forgetting {
            self.forget(window);
            changed = true;
        }
        if number.is_multiple_of(MERGE_INTERVAL) {
            self.tidy();
        }
        if reviews && self.is_review_due() {
            self.review();
            changed = true;
        }
        if changed || self.components().len() != count {
            scratch.panel.copy_all(self.components());
        }
    }

    fn tidy(&mut self) {
        if self.state.params.memory > 0 {
            absorb_strays(&mut self.state.components, self.state.params.covariance);
        }
        if let Some(distance) = self.state.params.merge_below {
            self.merge_closer_than(distance);
        }
    }

    fn forget(&mut self, window: u64) {
        let components = &mut self.state.components;
        let kept = 1.0 - 1.0 / window as f64;
        for component in components.iter_mut() {
            component.mass *= kept;
            component.reviewed_mass *= kept;
        }
        let least = components
            .iter()
            .map(|c| c.mass)
            .fold(0.0, f64::max)
            .min(FADED);
        components.retain(|c| c.mass >= least);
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

    /// `likelihoods` are those of the present components.
    fn create(&mut self, sample: &[f64], likelihoods: &[f64]) {
        let params = &self.state.params;
        let ranges = params
            .ranges
            .clone()
            .unwrap_or_else(|| self.state.extents.ranges());
        let variance = |i: usize| (params.spread * floored(ranges[i], sample[i])).powi(2);
        // In many columns, a component as small as δ would explain none of the rows that follow.
        let others = self.components().iter().zip(likelihoods);
        let likeliest = others
            .max_by(|a, b| a.1.total_cmp(b.1))
            .filter(|_| params.memory > 0);
        let factor = match likeliest {
            None => Factor::from_variances((0..sample.len()).map(variance), params.covariance),
            Some((other, _)) => Factor::of(sample.len(), params.covariance, |i, j| {
                other.factor.entry(i, j) + if i == j { variance(i) } else { 0.0 }
            }),
        };
        self.state.components.push(Component {
            mass: 1.0,
            age: 1,
            reviewed_mass: 0.0,
            mean: sample.to_vec(),
            factor,
        });
        merge_down(
            &mut self.state.components,
            params.covariance,
            params.max_components,
        );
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
