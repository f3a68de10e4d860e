//! The training rows: standardised, shuffled and laid out in blocks for vector lanes.

use igmm::MAX_MAGNITUDE;
use learn_core::{Fences, Samples, Scaler, check, extent, fill_missing, shuffled};
use ndarray::{Array2, Axis};

use super::lanes::{BLOCK_ROWS, Strip};
use crate::Result;

/// Drafts are compared on at most this many blocks.
const JUDGED_BLOCKS: usize = 64;

/// How one column maps to the units of the fit.
pub(super) struct Scale {
    pub(super) mean: f64,
    pub(super) deviation: f64,
    /// The smallest and largest value, in the column's own unit.
    pub(super) range: [f64; 2],
    /// Whether the column holds those two values and no other.
    pub(super) is_flag: bool,
}

impl Scale {
    pub(super) fn standardise(&self, value: f64) -> f64 {
        (value - self.mean) / self.deviation
    }

    /// The value within the range. One that is 0 or an end but for rounding is exactly that.
    pub(super) fn restore(&self, standard: f64) -> f64 {
        let ([low, high], value) = (self.range, self.mean + standard * self.deviation);
        let near = [low, high, 0.0]
            .into_iter()
            .find(|round| (value - round).abs() < 1e-5 * self.deviation);
        near.unwrap_or(value).clamp(low, high)
    }
}

pub(super) struct Data {
    pub(super) rows: usize,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// The inputs' scales, then the outputs'.
    pub(super) scales: Vec<Scale>,
    /// Each target's standard deviation without the weights, in the units of the fit.
    pub(super) spreads: Vec<f64>,
    pub(super) fences: Fences,
    strips: Vec<Strip>,
}

pub(super) struct Block<'a> {
    /// The lanes that hold a row, which are the first.
    pub(super) rows: usize,
    pub(super) inputs: &'a [Strip],
    pub(super) targets: &'a [Strip],
    pub(super) weights: &'a Strip,
    /// 1 in the lanes that hold a row, else 0.
    pub(super) present: &'a Strip,
}

impl Data {
    pub(super) fn new(samples: &Samples, classes: bool, seed: u64) -> Result<Self> {
        let counted = samples.counted_rows();
        let order: Vec<usize> = shuffled(counted.len(), seed)
            .iter()
            .map(|&row| counted[row])
            .collect();
        let gappy = samples.inputs().select(Axis(0), &order);
        let inputs = fill_missing(gappy.view(), gappy.view())?;
        let targets = samples.targets().select(Axis(0), &order);
        let weights = samples.weights().select(Axis(0), &order)
            * (order.len() as f64 / samples.rows() as f64);
        check::magnitude(inputs.iter().chain(&targets), MAX_MAGNITUDE)?;

        let target_scaler = match classes {
            true => Scaler::identity(targets.ncols()),
            false => Scaler::fit_weighted(targets.view(), weights.view())?,
        };
        let mut scales = scales_of(&gappy, &Scaler::fit(inputs.view())?);
        scales.extend(scales_of(&targets, &target_scaler));
        let even = Scaler::fit(targets.view())?;
        let spreads = even
            .scales()
            .iter()
            .zip(target_scaler.scales())
            .map(|(a, b)| a / b)
            .collect();

        // Dealing the rows out makes the blocks equally full.
        let (blocks, stride) = (order.len().div_ceil(BLOCK_ROWS), scales.len() + 2);
        let mut strips = vec![Strip([0.0; BLOCK_ROWS]); blocks * stride];
        for row in 0..order.len() {
            let values = inputs
                .row(row)
                .into_iter()
                .chain(targets.row(row))
                .zip(&scales);
            let values = values
                .map(|(&value, scale)| scale.standardise(value))
                .chain([weights[row], 1.0]);
            for (strip, value) in strips[row % blocks * stride..].iter_mut().zip(values) {
                strip.0[row / blocks] = value as f32;
            }
        }
        Ok(Self {
            rows: order.len(),
            inputs: inputs.ncols(),
            outputs: targets.ncols(),
            scales,
            spreads,
            fences: Fences::around(samples, 0.0),
            strips,
        })
    }

    pub(super) fn blocks(&self) -> usize {
        self.rows.div_ceil(BLOCK_ROWS)
    }

    pub(super) fn judged_blocks(&self) -> usize {
        self.blocks().min(JUDGED_BLOCKS)
    }

    pub(super) fn rows_per_block(&self) -> f64 {
        self.rows as f64 / self.blocks() as f64
    }

    #[inline(always)]
    pub(super) fn block(&self, index: usize) -> Block<'_> {
        let columns = self.scales.len();
        let strips = &self.strips[index * (columns + 2)..];
        Block {
            rows: (self.rows - index).div_ceil(self.blocks()),
            inputs: &strips[..self.inputs],
            targets: &strips[self.inputs..columns],
            weights: &strips[columns],
            present: &strips[columns + 1],
        }
    }

    /// A standardised value. The column after the last target is the weight.
    pub(super) fn value(&self, row: usize, column: usize) -> f64 {
        let block = row % self.blocks() * (self.scales.len() + 2);
        self.strips[block + column].0[row / self.blocks()].into()
    }
}

fn scales_of(values: &Array2<f64>, scaler: &Scaler) -> Vec<Scale> {
    let scale = |index: usize| {
        let (column, mean) = (values.column(index), scaler.offsets()[index]);
        let [low, high] = extent(column.iter().copied());
        Scale {
            mean,
            deviation: scaler.scales()[index].max(1.0 / MAX_MAGNITUDE),
            range: if low <= high { [low, high] } else { [mean; 2] },
            is_flag: low < high && !column.iter().any(|&value| low < value && value < high),
        }
    };
    (0..values.ncols()).map(scale).collect()
}
