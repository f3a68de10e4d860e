//! Lloyd's k-means from a k-means++ start. Single precision is plenty to pick the nearest centre.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use learn_core::seeded_rng;
use ndarray::{Array2, ArrayView2, Axis};
use rand::RngExt;
use rayon::prelude::*;

use crate::kernel::in_groups;

const LANES: usize = 16;
/// Centres still creep after this many rounds, but the network gains nothing from it.
const MAX_ROUNDS: usize = 30;
/// The groups of rows that one thread takes on at a time.
const TASK_GROUPS: usize = 64;

/// For one group of rows, the nearest centre so far.
#[derive(Clone, Copy)]
struct Nearest {
    square: [f32; LANES],
    /// Centre numbers are far below 2²⁴, so floats hold them exactly.
    centre: [f32; LANES],
}

const UNKNOWN: Nearest = Nearest {
    square: [f32::INFINITY; LANES],
    centre: [0.0; LANES],
};

/// Up to `count` centres, and the cluster of each row.
pub(super) fn cluster(
    points: ArrayView2<f64>,
    count: usize,
    seed: u64,
) -> (Array2<f64>, Vec<usize>) {
    let groups = in_groups(points.mapv(|value| value as f32).view());
    let mut centres = points.select(Axis(0), &spread_rows(points, &groups, count, seed));
    let mut clusters = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let mut nearest = vec![UNKNOWN; points.nrows().div_ceil(LANES)];
        approach(&groups, centres.view(), &mut nearest);
        let assigned = nearest
            .iter()
            .flat_map(|group| group.centre)
            .take(points.nrows());
        let assigned: Vec<usize> = assigned.map(|centre| centre as usize).collect();
        if assigned == clusters {
            break;
        }
        clusters = assigned;
        move_to_means(points, &clusters, &mut centres);
    }
    (centres, clusters)
}

/// Draws each row with a chance in proportion to its squared distance from those drawn before.
fn spread_rows(
    points: ArrayView2<f64>,
    groups: &[[f32; LANES]],
    count: usize,
    seed: u64,
) -> Vec<usize> {
    let mut rng = seeded_rng(seed.wrapping_add(1));
    let mut nearest = vec![UNKNOWN; points.nrows().div_ceil(LANES)];
    for padding in points.nrows()..nearest.len() * LANES {
        nearest[padding / LANES].square[padding % LANES] = 0.0;
    }
    let mut rows = vec![rng.random_range(0..points.nrows())];
    while rows.len() < count {
        approach(
            groups,
            points.select(Axis(0), &rows[rows.len() - 1..]).view(),
            &mut nearest,
        );
        let sums: Vec<f32> = nearest
            .iter()
            .map(|group| group.square.iter().sum())
            .collect();
        // There is nothing to draw once every row lies on a centre.
        let Some(group) = draw(&sums, rng.random()) else {
            break;
        };
        let Some(lane) = draw(&nearest[group].square, rng.random()) else {
            break;
        };
        rows.push(group * LANES + lane);
    }
    rows
}

/// The index at which the running sum of `chances` passes `share` of their total.
fn draw(chances: &[f32], share: f64) -> Option<usize> {
    let goal = share * chances.iter().copied().map(f64::from).sum::<f64>();
    let mut sum = 0.0;
    chances.iter().position(|&chance| {
        sum += f64::from(chance);
        sum > goal
    })
}

/// Updates `nearest` wherever one of `centres` is nearer.
fn approach(groups: &[[f32; LANES]], centres: ArrayView2<f64>, nearest: &mut [Nearest]) {
    let inputs = centres.ncols();
    let centres: Vec<f32> = centres.iter().map(|&value| value as f32).collect();
    let task = |(groups, nearest): (&[[f32; LANES]], &mut [Nearest])| {
        for (group, nearest) in groups.chunks_exact(inputs).zip(nearest) {
            dispatch!(Level::new(), simd => approach_group(simd, group, &centres, nearest));
        }
    };
    if nearest.len() <= TASK_GROUPS {
        task((groups, nearest));
    } else {
        groups
            .par_chunks(TASK_GROUPS * inputs)
            .zip(nearest.par_chunks_mut(TASK_GROUPS))
            .for_each(task);
    }
}

#[inline(always)]
fn approach_group<S: Simd>(
    simd: S,
    group: &[[f32; LANES]],
    centres: &[f32],
    nearest: &mut Nearest,
) {
    let mut least = f32x16::from_slice(simd, &nearest.square);
    let mut best = f32x16::from_slice(simd, &nearest.centre);
    let mut number = f32x16::splat(simd, 0.0);
    for centre in centres.chunks_exact(group.len()) {
        let mut square = f32x16::splat(simd, 0.0);
        for (lanes, &coordinate) in group.iter().zip(centre) {
            let difference = f32x16::from_slice(simd, lanes) - coordinate;
            square += difference * difference;
        }
        best = square.simd_lt(least).select(number, best);
        least = least.min(square);
        number += 1.0;
    }
    *nearest = Nearest {
        square: least.to_array(),
        centre: best.to_array(),
    };
}

/// A centre without rows stays where it is.
fn move_to_means(points: ArrayView2<f64>, clusters: &[usize], centres: &mut Array2<f64>) {
    let inputs = points.ncols();
    let (mut sums, mut sizes) = (vec![0.0; centres.len()], vec![0.0; centres.nrows()]);
    for (point, &cluster) in points.outer_iter().zip(clusters) {
        sums[cluster * inputs..]
            .iter_mut()
            .zip(point)
            .for_each(|(sum, value)| *sum += value);
        sizes[cluster] += 1.0;
    }
    for ((cluster, input), coordinate) in centres.indexed_iter_mut() {
        if sizes[cluster] > 0.0 {
            *coordinate = sums[cluster * inputs + input] / sizes[cluster];
        }
    }
}
