//! The conclusions that fit best on a given grid of knots.

use std::collections::BTreeMap;

use igmm::MAX_MAGNITUDE;
use learn_core::{Samples, Scaler, check, extent, fill_missing};
use ndarray::{Array1, Array2, ArrayView1, Axis};

use crate::{Monotone, Result};

/// How far a conclusion may be from what the rows show at its words, as a share of that.
const LICENCE: f64 = 0.12;
/// What the rows show at a node is judged from this many of them, or this share if that is more.
const WITNESSES: usize = 8;
const WITNESS_SHARE: f64 = 0.002;
const MAX_SWEEPS: usize = 2000;
/// A change of a conclusion that moves the rows by less than this share of their spread is none.
const ROUNDING: f64 = 1e-7;
/// One that moves them by less than this share of their error is not worth a word.
const NEGLIGIBLE: f64 = 0.15;

/// The rows that count, without gaps.
pub(super) struct Table {
    pub(super) inputs: Array2<f64>,
    pub(super) targets: Array1<f64>,
    /// They sum to 1.
    pub(super) weights: Array1<f64>,
    pub(super) ranges: Vec<[f64; 2]>,
    pub(super) bounds: [f64; 2],
    /// The targets' weighted mean and standard deviation.
    pub(super) mean: f64,
    pub(super) spread: f64,
}

impl Table {
    pub(super) fn new(samples: &Samples) -> Result<Self> {
        let rows = samples.counted_rows();
        let gappy = samples.inputs().select(Axis(0), &rows);
        let (inputs, targets) = (
            fill_missing(gappy.view(), gappy.view())?,
            samples.targets().select(Axis(0), &rows),
        );
        check::magnitude(inputs.iter().chain(&targets), MAX_MAGNITUDE)?;
        let weights = samples.weights().select(Axis(0), &rows) / samples.rows() as f64;
        let scaler = Scaler::fit_weighted(targets.view(), weights.view())?;
        Ok(Self {
            ranges: inputs
                .columns()
                .into_iter()
                .map(|column| extent(column.iter().copied()))
                .collect(),
            bounds: extent(targets.iter().copied()),
            mean: scaler.offsets()[0],
            spread: scaler.scales()[0].max(1.0 / MAX_MAGNITUDE),
            inputs,
            targets: targets.remove_axis(Axis(1)),
            weights,
        })
    }

    /// So many of its rows, if it has more. The golden ratio spreads them over any order or grid.
    pub(super) fn thinned(&self, count: usize) -> Option<Self> {
        let all = Some(self.targets.len()).filter(|&all| all > count)?;
        let row =
            |index: usize| ((index as f64 * 0.618_033_988_749_895).fract() * all as f64) as usize;
        let rows = Vec::from_iter((0..count).map(row));
        let weights = self.weights.select(Axis(0), &rows);
        Some(Self {
            inputs: self.inputs.select(Axis(0), &rows),
            targets: self.targets.select(Axis(0), &rows),
            weights: &weights / weights.sum(),
            ranges: self.ranges.clone(),
            ..*self
        })
    }
}

/// Conclusions at the nodes of a grid, with the last input changing fastest.
#[derive(Clone)]
pub(super) struct Grid {
    /// Each input's rising knots. An input with a single one is not used.
    pub(super) knots: Vec<Vec<f64>>,
    pub(super) values: Vec<f64>,
    /// What the rows show at each node, and the share of them that are nearest to it.
    pub(super) shown: Vec<f64>,
    pub(super) shares: Vec<f64>,
    /// Each row's part of the mean squared error, over the targets' variance.
    pub(super) errors: Vec<f64>,
}

/// How many nodes apart the neighbours along `input` are.
pub(super) fn stride(knots: &[Vec<f64>], input: usize) -> usize {
    knots[input + 1..].iter().map(Vec::len).product()
}

/// Adds the nodes around `row` to `corners`, each with its membership. Returns how far the row
/// lies beyond the outermost knots, in their spacings.
fn locate(knots: &[Vec<f64>], row: ArrayView1<f64>, corners: &mut Vec<(usize, f64)>) -> f64 {
    let (first, mut beyond) = (corners.len(), 0.0);
    corners.push((0, 1.0));
    for (knots, &value) in knots.iter().zip(row).filter(|(knots, _)| knots.len() > 1) {
        let below = knots[1..knots.len() - 1].partition_point(|&knot| knot <= value);
        let place = (value - knots[below]) / (knots[below + 1] - knots[below]);
        let share = place.clamp(0.0, 1.0);
        beyond += (place - share).abs();
        for index in first..corners.len() {
            let (node, membership) = corners[index];
            corners[index] = (node * knots.len() + below, membership * (1.0 - share));
            corners.push((node * knots.len() + below + 1, membership * share));
        }
    }
    beyond
}

/// The normal equations. A node is coupled only to those within `band` of it.
struct Equations {
    matrix: Array2<f64>,
    right: Vec<f64>,
    band: usize,
    /// For each monotone input, its direction, stride and number of knots.
    orders: Vec<(Monotone, usize, usize)>,
}

impl Equations {
    /// Gauss-Seidel sweeps, with each value kept within its `bounds`.
    fn solve(&self, values: &mut [f64], bounds: &[[f64; 2]], spread: f64) {
        for _ in 0..MAX_SWEEPS {
            let mut largest: f64 = 0.0;
            for node in 0..values.len() {
                let (own, near) = (
                    self.matrix[[node, node]],
                    node.saturating_sub(self.band)..values.len().min(node + self.band + 1),
                );
                let fitted: f64 = near
                    .map(|other| self.matrix[[node, other]] * values[other])
                    .sum();
                let step = if own > 0.0 {
                    (self.right[node] - fitted) / own
                } else {
                    0.0
                };
                let value = (values[node] + step)
                    .max(bounds[node][0])
                    .min(bounds[node][1]);
                largest = largest.max((value - values[node]).abs() * own.sqrt());
                values[node] = value;
            }
            if largest < 1e-4 * ROUNDING * spread {
                break;
            }
        }
    }

    /// Takes each value at least as far as the one before it along every monotone input.
    fn order(&self, values: &mut [f64]) {
        for &(direction, stride, count) in &self.orders {
            for node in (0..values.len()).filter(|node| node / stride % count > 0) {
                let further = if direction == Monotone::Rising {
                    f64::max
                } else {
                    f64::min
                };
                values[node] = further(values[node], values[node - stride]);
            }
        }
    }
}

impl Grid {
    pub(super) fn fit(
        knots: Vec<Vec<f64>>,
        table: &Table,
        monotone: &BTreeMap<usize, Monotone>,
    ) -> Self {
        let nodes: usize = knots.iter().map(Vec::len).product();
        let stride = |input| stride(&knots, input);
        let mut corners = Vec::new();
        let beyond: Vec<f64> = table
            .inputs
            .rows()
            .into_iter()
            .map(|row| locate(&knots, row, &mut corners))
            .collect();
        let rows = || {
            corners
                .chunks_exact(corners.len() / table.targets.len())
                .zip(&table.targets)
                .zip(&table.weights)
        };
        let mut equations = Equations {
            matrix: Array2::zeros((nodes, nodes)),
            right: vec![0.0; nodes],
            band: (0..knots.len()).map(stride).sum(),
            orders: monotone
                .iter()
                .map(|(&input, &direction)| (direction, stride(input), knots[input].len()))
                .collect(),
        };
        for ((corners, target), weight) in rows() {
            for &(node, membership) in corners {
                equations.right[node] += weight * membership * target;
                corners.iter().for_each(|&(other, theirs)| {
                    equations.matrix[[node, other]] += weight * membership * theirs
                });
            }
        }
        let mut values = vec![table.mean; nodes];
        equations.solve(&mut values, &vec![table.bounds; nodes], table.spread);

        let residual = |values: &[f64], corners: &[(usize, f64)], target: f64| {
            target
                - corners
                    .iter()
                    .map(|&(node, membership)| membership * values[node])
                    .sum::<f64>()
        };
        let mut nearest = vec![Vec::new(); nodes];
        for (((corners, &target), _), beyond) in rows().zip(beyond) {
            let (node, membership) =
                corners.iter().fold(
                    corners[0],
                    |best, &next| if next.1 > best.1 { next } else { best },
                );
            nearest[node].push([
                1.0 - membership + beyond,
                residual(&values, corners, target),
            ]);
        }
        let shares = nearest
            .iter()
            .map(|rows| rows.len() as f64 / table.targets.len() as f64)
            .collect();
        let witnesses = WITNESSES.max((WITNESS_SHARE * table.targets.len() as f64) as usize);
        let within = |value: f64| value.clamp(table.bounds[0], table.bounds[1]);
        let (mut shown, mut bounds) = (Vec::new(), Vec::new());
        for (rows, value) in nearest.iter_mut().zip(&values) {
            let (offset, doubt) = residual_at_node(rows, witnesses);
            let leeway = (LICENCE * (value + offset).abs()).max(2.0 * doubt);
            shown.push(within(value + offset));
            bounds.push([-leeway, leeway].map(|side| within(value + offset + side)));
        }
        equations.solve(&mut values, &bounds, table.spread);

        // Conclusions that the rows hardly tell apart become one, which lets their rules be one too.
        let squares = rows().map(|((corners, &target), weight)| {
            weight * residual(&values, corners, target).powi(2)
        });
        let (rounding, mut distinct) = (ROUNDING * table.spread, vec![0.0]);
        let negligible = NEGLIGIBLE * squares.sum::<f64>().sqrt();
        for (node, (value, shown)) in values.iter_mut().zip(&mut shown).enumerate() {
            let (weight, [low, high]) = (equations.matrix[[node, node]].sqrt(), bounds[node]);
            let will_do = |known: f64| {
                let limit = if (low..=high).contains(&known) {
                    negligible.max(rounding)
                } else {
                    rounding
                };
                weight > 0.0 && (known - *value).abs() * weight < limit
            };
            match distinct.iter().find(|&&known| will_do(known)) {
                Some(&known) => *value = within(known),
                None => distinct.push(*value),
            }
            if (*shown - *value).abs() * weight < rounding {
                *shown = *value;
            }
        }
        equations.order(&mut values);
        let errors = rows().map(|((corners, &target), weight)| {
            weight * (residual(&values, corners, target) / table.spread).powi(2)
        });
        Self {
            errors: errors.collect(),
            knots,
            values,
            shown,
            shares,
        }
    }

    pub(super) fn error(&self) -> f64 {
        self.errors.iter().sum()
    }
}

/// The residual at no distance from a node, by a line through the nearest of its `rows`, each a
/// distance and a residual; and the standard error of that.
fn residual_at_node(rows: &mut [[f64; 2]], witnesses: usize) -> (f64, f64) {
    if rows.len() < 3 {
        return (0.0, f64::INFINITY);
    }
    let count = witnesses.min(rows.len());
    rows.select_nth_unstable_by(count - 1, |a, b| a[0].total_cmp(&b[0]));
    let mean =
        |of: &dyn Fn(&[f64; 2]) -> f64| rows[..count].iter().map(of).sum::<f64>() / count as f64;
    let (distance, residual) = (mean(&|row| row[0]), mean(&|row| row[1]));
    let variance = mean(&|row| (row[0] - distance).powi(2)).max(1e-18);
    let slope = mean(&|row| (row[0] - distance) * (row[1] - residual)) / variance;
    let noise =
        mean(&|row| (row[1] - residual - slope * (row[0] - distance)).powi(2)) / (count - 2) as f64;
    (
        residual - slope * distance,
        (noise * (1.0 + distance * distance / variance)).sqrt(),
    )
}
