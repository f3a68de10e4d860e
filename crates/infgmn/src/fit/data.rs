//! The training rows: checked, standardised, shuffled and laid out for vector lanes.

use igmm::MAX_MAGNITUDE;
use learn_core::{Samples, Scaler, check, shuffled};
use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::layers::input::check_inputs;
use crate::layers::output::LANES;
use crate::{Result, Schema};

/// Drafts are compared on at most this many rows.
const JUDGED_ROWS: usize = 4096;
/// Distinct values are counted up to here.
const MANY_VALUES: usize = 256;

/// How one column maps to the units of the fit.
pub(super) struct Scale {
    pub(super) mean: f64,
    pub(super) deviation: f64,
    /// The smallest and largest value, in the column's own unit.
    pub(super) range: [f64; 2],
    pub(super) distinct_values: usize,
}

impl Scale {
    fn new(column: ArrayView1<f64>, mean: f64, deviation: f64) -> Self {
        let range = column.fold([f64::MAX, f64::MIN], |[low, high], &x| {
            [low.min(x), high.max(x)]
        });
        let mut distinct = Vec::new();
        for value in column.iter().filter(|value| !value.is_nan()) {
            if !distinct.contains(value) {
                distinct.push(*value);
            }
            if distinct.len() == MANY_VALUES {
                break;
            }
        }
        let range = if distinct.is_empty() { [0.0; 2] } else { range };
        Self {
            mean,
            deviation: deviation.max(1.0 / MAX_MAGNITUDE),
            range,
            distinct_values: distinct.len(),
        }
    }

    pub(super) fn standardise(&self, value: f64) -> f64 {
        (value - self.mean) / self.deviation
    }

    pub(super) fn restore(&self, standard: f64) -> f64 {
        // What is zero but for rounding should read as zero.
        let value = self.mean + standard * self.deviation;
        if value.abs() < 1e-12 * self.deviation {
            0.0
        } else {
            value
        }
    }
}

pub(super) struct Data {
    pub(super) rows: usize,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// [`Readability::candour`](super::Readability::candour), which is part of the error.
    pub(super) candour: f64,
    /// The inputs' scales, then the outputs'.
    pub(super) scales: Vec<Scale>,
    /// Per block of rows: the inputs, the targets and the weight, which is 0 in unused lanes.
    lanes: Vec<[f64; LANES]>,
}

impl Data {
    pub(super) fn new(
        schema: &Schema,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
        weights: Option<ArrayView1<f64>>,
        classes: bool,
        seed: u64,
    ) -> Result<Self> {
        check_inputs(inputs, schema.inputs.len())?;
        let filled = with_means_for_gaps(inputs);
        let joined = schema.join(filled.view(), targets)?;
        let largest = joined.fold(0.0, |largest: f64, x| largest.max(x.abs()));
        check::in_range("a value's magnitude", largest, 0.0..=MAX_MAGNITUDE)?;
        let mut samples = Samples::new(filled.view(), targets)?;
        if let Some(weights) = weights {
            samples = samples.weighted(weights)?;
        }
        let weights = samples.weights();
        let target_scaler = if classes {
            Scaler::identity(targets.ncols())
        } else {
            Scaler::fit_weighted(targets, weights)?
        };
        let mut scales = scales_of(inputs, &Scaler::fit(filled.view())?);
        scales.extend(scales_of(targets, &target_scaler));

        let mut order = shuffled(joined.nrows(), seed);
        order.retain(|&row| weights[row] > 0.0);
        let stride = scales.len() + 1;
        let mut lanes = vec![[0.0; LANES]; order.len().div_ceil(LANES) * stride];
        for (rows, block) in order.chunks(LANES).zip(lanes.chunks_exact_mut(stride)) {
            for (lane, &row) in rows.iter().enumerate() {
                for (column, scale) in scales.iter().enumerate() {
                    block[column][lane] = scale.standardise(joined[[row, column]]);
                }
                block[stride - 1][lane] = weights[row];
            }
        }
        Ok(Self {
            rows: order.len(),
            inputs: inputs.ncols(),
            outputs: targets.ncols(),
            candour: 0.0,
            scales,
            lanes,
        })
    }

    pub(super) fn blocks(&self) -> usize {
        self.rows.div_ceil(LANES)
    }

    pub(super) fn judged_rows(&self) -> usize {
        self.rows.min(JUDGED_ROWS)
    }

    pub(super) fn judged_blocks(&self) -> std::ops::Range<usize> {
        0..self.judged_rows().div_ceil(LANES)
    }

    /// A block's inputs, targets and weights.
    #[inline(always)]
    pub(super) fn block(&self, index: usize) -> (&[[f64; LANES]], &[[f64; LANES]], &[f64; LANES]) {
        let stride = self.scales.len() + 1;
        let block = &self.lanes[index * stride..][..stride];
        (
            &block[..self.inputs],
            &block[self.inputs..stride - 1],
            &block[stride - 1],
        )
    }

    pub(super) fn value(&self, row: usize, column: usize) -> f64 {
        self.lanes[row / LANES * (self.scales.len() + 1) + column][row % LANES]
    }
}

fn scales_of(values: ArrayView2<f64>, scaler: &Scaler) -> Vec<Scale> {
    let scale = |i| Scale::new(values.column(i), scaler.offsets()[i], scaler.scales()[i]);
    (0..values.ncols()).map(scale).collect()
}

fn with_means_for_gaps(inputs: ArrayView2<f64>) -> Array2<f64> {
    let mut filled = inputs.to_owned();
    for mut column in filled.columns_mut() {
        let known = column.iter().filter(|x| !x.is_nan());
        let mean = known.zip(1..).fold(0.0, |mean, (x, count): (_, u64)| {
            mean + (x - mean) / count as f64
        });
        column.mapv_inplace(|x| if x.is_nan() { mean } else { x });
    }
    filled
}
