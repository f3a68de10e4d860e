//! The weighted mean squared error and its gradient by the centres, widths and weights.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use learn_core::Result;
use ndarray::{Array2, ArrayView2, Axis};

use super::Problem;
use crate::kernel::{LANES, Lanes, combine, in_groups, response};
use crate::{Units, Widths};

/// A network as one vector: the centres, the logarithms of the widths, then the weights.
pub(super) fn flatten(units: &Units, weights: ArrayView2<f64>) -> Vec<f64> {
    units
        .centres()
        .iter()
        .chain(&units.widths().ln())
        .chain(weights)
        .copied()
        .collect()
}

/// The units in such a vector, and the weights that follow them.
pub(super) fn unflatten<'p>(
    problem: &Problem,
    parameters: &'p [f64],
) -> Result<(Units, &'p [f64])> {
    let (inputs, outputs) = (problem.inputs.ncols(), problem.targets.ncols());
    let count = (parameters.len() - outputs) / (2 * inputs + outputs);
    let part = |start| {
        Array2::from_shape_fn((count, inputs), |(unit, input)| {
            parameters[start + unit * inputs + input]
        })
    };
    let units = Units::new(part(0).view(), part(count * inputs).exp().view())?;
    Ok((units, &parameters[2 * count * inputs..]))
}

/// The error on `rows`. Its gradient is filled in only if there is a place for it.
pub(super) fn error(
    problem: &Problem,
    parameters: &[f64],
    rows: &[usize],
    gradient: Option<&mut [f64]>,
) -> Result<f64> {
    let (units, weights) = unflatten(problem, parameters)?;
    let (inputs, outputs) = (units.inputs(), problem.targets.ncols());
    let groups = in_groups(problem.inputs.select(Axis(0), rows).view());

    // The outputs are replaced by the error's derivative by them, which is zero in unused lanes.
    let mut deltas = vec![[0.0; LANES]; rows.len().div_ceil(LANES) * outputs];
    let (mut error, mut sums) = (0.0, vec![[0.0; LANES]; outputs]);
    for ((group, rows), deltas) in groups
        .chunks_exact(inputs)
        .zip(rows.chunks(LANES))
        .zip(deltas.chunks_exact_mut(outputs))
    {
        dispatch!(Level::new(), simd => combine(simd, &units, weights, group, &mut sums));
        for (lane, &row) in rows.iter().enumerate() {
            for output in 0..outputs {
                let miss = sums[output][lane] - problem.targets[[row, output]];
                error += problem.weights[row] * miss * miss;
                deltas[output][lane] = 2.0 * problem.weights[row] * miss;
            }
        }
    }
    let terms = (rows.len() * outputs) as f64;
    if let Some(gradient) = gradient {
        dispatch!(Level::new(), simd => backward(simd, &units, weights, &groups, &deltas, gradient));
        gradient.iter_mut().for_each(|slope| *slope /= terms);
        let size = units.count() * inputs;
        for slopes in gradient[size..2 * size].chunks_exact_mut(tied_widths(problem, &units)) {
            slopes.fill(slopes.iter().sum());
        }
    }
    Ok(error / terms)
}

/// How many neighbouring widths move as one.
fn tied_widths(problem: &Problem, units: &Units) -> usize {
    match problem.settings.widths {
        Some(Widths::Shared) => units.count() * units.inputs(),
        Some(Widths::PerUnit) => units.inputs(),
        Some(Widths::PerDimension) | None => 1,
    }
}

#[inline(always)]
fn backward<S: Simd>(
    simd: S,
    units: &Units,
    weights: &[f64],
    groups: &[Lanes],
    deltas: &[Lanes],
    gradient: &mut [f64],
) {
    let (inputs, outputs) = (units.inputs(), weights.len() / (units.count() + 1));
    let (by_shape, by_weight) = gradient.split_at_mut(2 * units.count() * inputs);
    let (by_centre, by_width) = by_shape.split_at_mut(units.count() * inputs);
    for (output, slope) in by_weight[..outputs].iter_mut().enumerate() {
        *slope = deltas.iter().skip(output).step_by(outputs).flatten().sum();
    }

    let zero = f64x8::splat(simd, 0.0);
    let (mut shape_sums, mut weight_sums) = (vec![(zero, zero); inputs], vec![zero; outputs]);
    for (unit, (centre, sharpness)) in units.iter().enumerate() {
        let own = (unit + 1) * outputs..(unit + 2) * outputs;
        shape_sums.fill((zero, zero));
        weight_sums.fill(zero);
        for (group, deltas) in groups
            .chunks_exact(inputs)
            .zip(deltas.chunks_exact(outputs))
        {
            let (response, mut pull) = (response(simd, group, (centre, sharpness)), zero);
            for ((sum, delta), &weight) in weight_sums
                .iter_mut()
                .zip(deltas)
                .zip(&weights[own.clone()])
            {
                let slope = f64x8::from_slice(simd, delta) * response;
                *sum += slope;
                pull += slope * weight;
            }
            for (input, (centre_sum, width_sum)) in shape_sums.iter_mut().enumerate() {
                let distance =
                    (f64x8::from_slice(simd, &group[input]) - centre[input]) * sharpness[input];
                *centre_sum += pull * distance;
                *width_sum += pull * distance * distance;
            }
        }
        for (input, (centre_sum, width_sum)) in shape_sums.iter().enumerate() {
            by_centre[unit * inputs + input] = centre_sum.reduce_sum() * sharpness[input];
            by_width[unit * inputs + input] = width_sum.reduce_sum();
        }
        for (slope, sum) in by_weight[own].iter_mut().zip(&weight_sums) {
            *slope = sum.reduce_sum();
        }
    }
}

#[cfg(test)]
mod tests {
    use learn_core::{Samples, seeded_rng};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::Trainer;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]

        #[test]
        fn the_gradient_is_the_slope_of_the_error(
            (rows, inputs, outputs, count) in (2..20_usize, 1..4_usize, 1..4_usize, 1..5_usize),
            widths in prop::sample::select(vec![Widths::Shared, Widths::PerUnit, Widths::PerDimension]),
            seed: u64,
        ) {
            let mut rng = seeded_rng(seed);
            let mut random = |shape| Array2::from_shape_simple_fn(shape, || rng.random_range(0.3..1.5));
            let (x, y, weights) = (random((rows, inputs)), random((rows, outputs)), random((rows, 1)));
            let units = Units::new(random((count, inputs)).view(), random((count, inputs)).view()).unwrap();
            let parameters = flatten(&units, random((count + 1, outputs)).view());
            let samples = Samples::new(x.view(), y.view()).unwrap().weighted(weights.column(0)).unwrap();
            let settings = Trainer::default().widths(widths);
            let (problem, rows) = (Problem::new(&settings, &samples).unwrap(), Vec::from_iter(0..rows));

            let mut gradient = vec![0.0; parameters.len()];
            error(&problem, &parameters, &rows, Some(&mut gradient)).unwrap();
            for (index, exact) in gradient.into_iter().enumerate() {
                let is_width = index / (count * inputs) == 1;
                let tied = if is_width { tied_widths(&problem, &units) } else { 1 };
                let moving = index / tied * tied..(index / tied + 1) * tied;
                let at = |shift: f64| {
                    let mut moved = parameters.clone();
                    moved[moving.clone()].iter_mut().for_each(|value| *value += shift);
                    error(&problem, &moved, &rows, None).unwrap()
                };
                approx::assert_abs_diff_eq!(exact, (at(1e-6) - at(-1e-6)) / 2e-6, epsilon = 1e-6);
            }
        }
    }
}
