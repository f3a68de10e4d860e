//! The units' responses, for eight rows at a time.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use ndarray::{ArrayView2, ArrayViewMut2, Axis, aview1};
use simd_math::exp_f64;

use crate::Units;

pub(crate) const LANES: usize = 8;
/// Past this squared distance a response is below 1e-30. Calling it zero keeps subnormal numbers,
/// which are slow, out of the least squares.
const REACH: f64 = 140.0;

/// One column's values in a group of rows.
pub(crate) type Lanes = [f64; LANES];

/// Rearranges a matrix into groups of `N` rows, each with an array per column. The last group is
/// filled up with zeros.
pub(crate) fn in_groups<T: Copy + Default, const N: usize>(matrix: ArrayView2<T>) -> Vec<[T; N]> {
    let columns = matrix.ncols();
    let mut groups = vec![[T::default(); N]; matrix.nrows().div_ceil(N) * columns];
    for (row, values) in matrix.rows().into_iter().enumerate() {
        for (lanes, &value) in groups[row / N * columns..].iter_mut().zip(values) {
            lanes[row % N] = value;
        }
    }
    groups
}

/// One unit's response to one group of rows.
#[inline(always)]
pub(crate) fn response<S: Simd>(
    simd: S,
    group: &[Lanes],
    (centre, sharpness): (&[f64], &[f64]),
) -> f64x8<S> {
    let zero = f64x8::splat(simd, 0.0);
    let mut square = zero;
    for ((lanes, &centre), &sharpness) in group.iter().zip(centre).zip(sharpness) {
        let distance = (f64x8::from_slice(simd, lanes) - centre) * sharpness;
        square += distance * distance;
    }
    square.simd_gt(REACH).select(zero, exp_f64(square * -0.5))
}

/// One unit's response to a single row.
pub(crate) fn response_to_row(row: &[f64], (centre, sharpness): (&[f64], &[f64])) -> f64 {
    let distances = row.iter().zip(centre).zip(sharpness);
    let square: f64 = distances.map(|((x, c), s)| ((x - c) * s).powi(2)).sum();
    (-0.5 * square).exp()
}

/// Fills `responses` with a row per row of `inputs` and a column per unit.
pub(crate) fn respond(units: &Units, inputs: ArrayView2<f64>, mut responses: ArrayViewMut2<f64>) {
    let groups = in_groups(inputs);
    let mut buffer = vec![[0.0; LANES]; inputs.nrows().div_ceil(LANES)];
    for (unit, mut column) in units.iter().zip(responses.axis_iter_mut(Axis(1))) {
        dispatch!(Level::new(), simd => {
            for (group, lanes) in groups.chunks_exact(units.inputs()).zip(&mut buffer) {
                response(simd, group, unit).store_slice(lanes);
            }
        });
        column.assign(&aview1(&buffer.as_flattened()[..inputs.nrows()]));
    }
}

/// The network's outputs for one group. `weights` is row-major, with the biases first.
#[inline(always)]
pub(crate) fn combine<S: Simd>(
    simd: S,
    units: &Units,
    weights: &[f64],
    group: &[Lanes],
    sums: &mut [Lanes],
) {
    let (biases, weights) = weights.split_at(sums.len());
    for (sum, &bias) in sums.iter_mut().zip(biases) {
        *sum = [bias; LANES];
    }
    for (unit, weights) in units.iter().zip(weights.chunks_exact(biases.len())) {
        let response = response(simd, group, unit);
        for (sum, &weight) in sums.iter_mut().zip(weights) {
            (f64x8::from_slice(simd, sum) + response * weight).store_slice(sum);
        }
    }
}
