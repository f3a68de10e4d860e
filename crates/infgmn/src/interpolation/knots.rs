//! Placing the knots: one more where the error is largest, and then each where it serves best.

use learn_core::{OnProgress, Progress};

use super::Interpolation;
use super::grid::{Grid, Table};

/// What a rule must gain, in nats, on a table counted as at least this many rows.
const RULE_COST: f64 = 5.0;
const LEAST_EVIDENCE: usize = 64;
/// A knot's trial moves, as shares of the way to a neighbour.
const MOVES: [f64; 6] = [0.9, 0.5, 0.5, 0.25, 0.1, 0.03];
const PATIENCE: usize = 4;
/// A grid of up to this many nodes is searched widely, since each knot matters much.
const COARSE: usize = 24;
const BEAM: usize = 4;
/// Sweeps over the knots end when one gains less than this, in nats.
const SETTLED: f64 = 10.0;
const MAX_SWEEPS: usize = 12;

impl Interpolation {
    pub(super) fn search(
        &self,
        table: &Table,
        start: &[Vec<f64>],
        on_progress: OnProgress,
    ) -> Grid {
        let unused = table.ranges.iter().map(|&[low, _]| vec![low]).collect();
        let mut grid = Grid::fit(unused, table, &self.monotone);
        let resumed = start
            .iter()
            .enumerate()
            .flat_map(|(input, knots)| knots.iter().map(move |&knot| (input, knot)));
        for (input, knot) in self.pins.iter().copied().chain(resumed) {
            grid = self
                .with_knot(&grid, table, input, Some(knot))
                .unwrap_or(grid);
        }
        // A steep or bent function can get worse with a knot or two before it gets better, and the
        // best grid need not grow from the best smaller one.
        let (mut beam, mut failures) = (vec![grid.clone()], 0);
        for step in 1..=self.max_rules {
            let trials = beam.iter().flat_map(|coarse| {
                (0..coarse.knots.len()).filter_map(|input| self.refined(coarse, table, input))
            });
            beam = trials.collect();
            beam.sort_by(|a, b| self.cost(a).total_cmp(&self.cost(b)));
            beam.truncate(if grid.values.len() <= COARSE { BEAM } else { 1 });
            match beam.first() {
                Some(best) if self.cost(best) < self.cost(&grid) => {
                    (grid, failures) = (best.clone(), 0)
                }
                Some(_) if failures < PATIENCE => failures += 1,
                _ => break,
            }
            let progress = Progress {
                step,
                steps: self.max_rules,
                loss: grid.error(),
                validation_loss: None,
            };
            if on_progress(progress).is_break() {
                return grid;
            }
            if grid.error() < self.tolerance.powi(2) {
                break;
            }
        }
        self.settle(&mut grid, table, |_, _| true);
        grid
    }

    /// Slides the knots that `may_move`, given their input and place, until that gains no more.
    fn settle(&self, grid: &mut Grid, table: &Table, may_move: impl Fn(usize, usize) -> bool) {
        for _ in 0..MAX_SWEEPS {
            let before = self.cost(grid);
            for input in 0..grid.knots.len() {
                for knot in (0..grid.knots[input].len()).filter(|&knot| may_move(input, knot)) {
                    self.slide(grid, table, input, knot);
                }
            }
            if self.cost(grid) > before - SETTLED {
                break;
            }
        }
    }

    fn cost(&self, grid: &Grid) -> f64 {
        let rows = grid.errors.len().max(LEAST_EVIDENCE) as f64;
        0.5 * rows * (grid.error() + self.tolerance.powi(2)).ln()
            + RULE_COST * grid.rules().len() as f64
    }

    /// The grid with `input` in use, and with a knot at `knot`, if the budget and the range allow.
    fn with_knot(
        &self,
        grid: &Grid,
        table: &Table,
        input: usize,
        knot: Option<f64>,
    ) -> Option<Grid> {
        let (mut knots, [low, high]) = (grid.knots.clone(), table.ranges[input]);
        let end = (knots[input].len() == 1).then_some(high);
        knots[input].extend(
            knot.into_iter()
                .filter(|knot| (low..=high).contains(knot))
                .chain(end),
        );
        knots[input].sort_by(f64::total_cmp);
        knots[input].dedup_by(|a, b| *a - *b < 1e-50);
        let nodes: usize = knots.iter().map(Vec::len).product();
        let is_worth_fitting = knots != grid.knots && nodes <= 2 * self.max_rules;
        let finer = is_worth_fitting.then(|| Grid::fit(knots, table, &self.monotone))?;
        (finer.rules().len() <= self.max_rules).then_some(finer)
    }

    /// The grid with one more knot on `input`, where its error lies.
    fn refined(&self, grid: &Grid, table: &Table, input: usize) -> Option<Grid> {
        let knots = &grid.knots[input];
        let [low, high] = table.ranges[input];
        let (mut finer, place) = if knots.len() == 1 {
            (self.with_knot(grid, table, input, None)?, 0)
        } else {
            let mut errors = vec![0.0; knots.len() + 1];
            for (value, error) in table.inputs.column(input).iter().zip(&grid.errors) {
                errors[knots
                    .partition_point(|knot| knot < value)
                    .max(usize::from(*value == knots[0]))] += error;
            }
            let worst = (0..errors.len()).max_by(|&a, &b| errors[a].total_cmp(&errors[b]))?;
            let knot = match (knots[..worst].last(), knots.get(worst)) {
                (Some(below), Some(above)) => round(below.midpoint(*above), above - below),
                (None, _) => low,
                (_, None) => high,
            };
            (self.with_knot(grid, table, input, Some(knot))?, worst)
        };
        // The new knot changes what suits its neighbours, and the other inputs.
        self.settle(&mut finer, table, |own, knot| {
            if own == input {
                knot.abs_diff(place) <= 1
            } else {
                grid.values.len() <= COARSE
            }
        });
        Some(finer)
    }

    /// Moves a knot where that lowers the cost, unless it is pinned. Beyond an outermost one that has
    /// moved inwards, the output is level.
    fn slide(&self, grid: &mut Grid, table: &Table, input: usize, knot: usize) {
        let [low, high] = table.ranges[input];
        for (share, direction) in MOVES
            .into_iter()
            .flat_map(|share| [(share, -1.0), (share, 1.0)])
        {
            let knots = &grid.knots[input];
            let (own, neighbours) = (knots[knot], [knots[..knot].last(), knots.get(knot + 1)]);
            let [below, above] = [
                neighbours[0].unwrap_or(&low),
                neighbours[1].unwrap_or(&high),
            ];
            let room = if direction < 0.0 {
                own - below
            } else {
                above - own
            };
            let spacing = neighbours
                .iter()
                .flatten()
                .map(|other| (*other - own).abs())
                .fold(high - low, f64::min);
            let moved = round(own + direction * share * room, spacing);
            if self.pins.contains(&(input, own))
                || knots.len() == 1
                || moved == own
                || moved <= *below
                || moved >= *above
            {
                continue;
            }
            let mut knots = grid.knots.clone();
            knots[input][knot] = moved;
            let trial = Grid::fit(knots, table, &self.monotone);
            if self.cost(&trial) < self.cost(grid) && trial.rules().len() <= self.max_rules {
                *grid = trial;
            }
        }
    }
}

/// `value` to no more digits than matter beside `spacing`, so that a word means a round number.
fn round(value: f64, spacing: f64) -> f64 {
    let digits = (1.3 - spacing.log10()).ceil().min(300.0);
    match usize::try_from(digits as i32) {
        Ok(digits) => format!("{value:.digits$}").parse().unwrap_or(value) + 0.0,
        Err(_) => (value * 10_f64.powf(digits)).round() * 10_f64.powf(-digits),
    }
}
