//! Targets that neither their column nor their inputs can explain.

use ndarray::{ArrayView1, ArrayView2};

use crate::columns::{Sorted, extent};

/// A third as many values lie beyond the second of these quantiles as beyond the first.
const TAIL: [f64; 2] = [0.9, 0.967];
const NEIGHBOURS: usize = 8;
/// How far a target may lie beyond those of its neighbours, in spans of theirs.
const LEEWAY: f64 = 3.0;
/// The most pairs of rows compared, unless that leaves fewer rows than this to compare with.
const MAX_PAIRS: usize = 10_000_000;
const MIN_CANDIDATES: usize = 1000;

/// Those of `rows` whose target is wild.
pub(super) fn wild_rows(
    inputs: ArrayView2<f64>,
    targets: ArrayView1<f64>,
    rows: &[usize],
) -> Vec<usize> {
    let sorted = Sorted::new(rows.iter().map(|&row| targets[row]));
    let median = sorted.quantile(0.5);
    let [low, high] = fences(&sorted);
    let mut suspects = rows.to_vec();
    suspects.retain(|&row| targets[row] < low || targets[row] > high);
    if suspects.is_empty() {
        return suspects;
    }
    let [low, high] = [1.0 - TAIL[1], TAIL[1]].map(|share| sorted.quantile(share));
    let scales = input_scales(inputs, targets.mapv(|y| y.clamp(low, high)).view(), rows);
    let stride = rows
        .len()
        .div_ceil(MIN_CANDIDATES.max(MAX_PAIRS / suspects.len()));
    suspects.retain(|&row| {
        let distance = |other: usize| -> f64 {
            let pairs = inputs.row(row).into_iter().zip(inputs.row(other));
            let squares = pairs.zip(&scales).map(|((a, b), s)| ((a - b) * s).powi(2));
            squares.filter(|square| !square.is_nan()).sum()
        };
        let others = rows.iter().step_by(stride).filter(|&&other| other != row);
        let mut nearest: Vec<_> = others.map(|&other| (distance(other), other)).collect();
        nearest.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let side = (targets[row] - median).signum();
        let reach = |row: usize| side * (targets[row] - median);
        let reaches = Sorted::new(nearest[..NEIGHBOURS].iter().map(|near| reach(near.1)));
        // The outermost neighbours may be wild themselves.
        let (least, most) = (reaches.0[1], reaches.0[NEIGHBOURS - 2]);
        // Where they are far out too, the targets may be growing as fast as they are large.
        let is_in_tail = !(low..=high).contains(&(median + side * most));
        reach(row) - most
            > LEEWAY
                * if is_in_tail {
                    most.abs().max(most - least)
                } else {
                    most - least
                }
    });
    suspects
}

/// Where an exponential tail on each side would leave one row beyond it.
fn fences(sorted: &Sorted) -> [f64; 2] {
    let thirdings = ((1.0 - TAIL[1]) * sorted.0.len() as f64).max(9.0).log(3.0);
    let sides = [TAIL.map(|share| 1.0 - share), TAIL];
    let [low, high] = sides.map(|shares| shares.map(|share| sorted.quantile(share)));
    // The least step serves a side that ends abruptly, and targets with few values.
    let least = (high[1] - low[1]) / 8.0;
    if least == 0.0 {
        return [f64::MIN, f64::MAX];
    }
    [
        low[1] - thirdings * (low[0] - low[1]).max(least),
        high[1] + thirdings * (high[1] - high[0]).max(least),
    ]
}

/// Factors that make distances count each input by how closely the targets follow it.
fn input_scales(inputs: ArrayView2<f64>, targets: ArrayView1<f64>, rows: &[usize]) -> Vec<f64> {
    /// An input can matter without any correlation.
    const LEAST_RELEVANCE: f64 = 0.1;
    let deviations = |column: ArrayView1<f64>| -> (Vec<f64>, f64) {
        let known = || rows.iter().map(|&row| column[row]);
        let [low, high] = extent(known());
        let mean = known().filter(|x| !x.is_nan()).sum::<f64>()
            / known().filter(|x| !x.is_nan()).count() as f64;
        let scaled = known().map(|x| (x - mean) / (high - low));
        let scaled: Vec<f64> = scaled.map(|x| if x.is_nan() { 0.0 } else { x }).collect();
        let norm = scaled.iter().map(|x| x * x).sum::<f64>().sqrt();
        (
            scaled.iter().map(|x| x / norm).collect(),
            norm * (high - low),
        )
    };
    let (targets, _) = deviations(targets);
    let scale = |column| {
        let (values, norm) = deviations(column);
        let correlation: f64 = values.iter().zip(&targets).map(|(x, y)| x * y).sum();
        correlation.abs().max(LEAST_RELEVANCE) / norm
    };
    inputs.columns().into_iter().map(scale).collect()
}
