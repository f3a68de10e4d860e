//! Placing the knots: one more where the error is largest, and then each where it serves best.

use learn_core::{OnProgress, Progress};

use super::Interpolation;
use super::grid::{Grid, Table};

/// What a rule must gain, in nats, on a table counted as at least this many rows.
const RULE_COST: f64 = 5.0;
const LEAST_EVIDENCE: usize = 64;
/// A knot's trial moves, as shares of the way to a neighbour.
const MOVES: [f64; 4] = [0.5, 0.25, 0.1, 0.03];
const PATIENCE: usize = 6;
const MAX_FINAL_SWEEPS: usize = 12;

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
        // A steep or bent function can get worse with a knot or two before it gets better.
        let (mut finer, mut failures) = (grid.clone(), 0);
        for step in 1..=self.max_rules {
            let trials = (0..grid.knots.len()).filter_map(|input| self.refined(&finer, table, input));
            match trials.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b))) {
                Some(best) if failures < PATIENCE => (finer, failures) = (best, failures + 1),
                _ => break,
            }
            if self.cost(&finer) < self.cost(&grid) {
                (grid, failures) = (finer.clone(), 0);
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
        }
        for _ in 0..MAX_FINAL_SWEEPS {
            let before = self.cost(&grid);
            for input in 0..grid.knots.len() {
                (0..grid.knots[input].len())
                    .for_each(|knot| self.slide(&mut grid, table, input, knot));
            }
            if self.cost(&grid) > before - 1.0 {
                break;
            }
        }
        grid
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
        knots[input].extend(
            knot.into_iter()
                .filter(|knot| (low..high).contains(knot))
                .chain([high]),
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
        if knots.len() == 1 {
            // A straight line can miss what a bend shows at once, as in a bowl.
            let line = self.with_knot(grid, table, input, None)?;
            let bent = self
                .refined(&line, table, input)
                .filter(|_| self.cost(&line) >= self.cost(grid));
            return Some(bent.unwrap_or(line));
        }
        let mut errors = vec![0.0; knots.len() - 1];
        for (value, error) in table.inputs.column(input).iter().zip(&grid.errors) {
            errors[knots[1..knots.len() - 1].partition_point(|knot| knot <= value)] += error;
        }
        let worst = (0..errors.len()).max_by(|&a, &b| errors[a].total_cmp(&errors[b]))?;
        let middle = round(
            knots[worst].midpoint(knots[worst + 1]),
            knots[worst + 1] - knots[worst],
        );
        let mut finer = self.with_knot(grid, table, input, Some(middle))?;
        for knot in [worst + 1, worst, worst + 2, worst + 1] {
            self.slide(&mut finer, table, input, knot);
        }
        Some(finer)
    }

    /// Moves a knot where that lowers the cost, unless it is pinned or at an end.
    fn slide(&self, grid: &mut Grid, table: &Table, input: usize, knot: usize) {
        for (share, direction) in MOVES
            .into_iter()
            .flat_map(|share| [(share, -1.0), (share, 1.0)])
        {
            let Some(&[below, own, above]) = knot
                .checked_sub(1)
                .and_then(|first| grid.knots[input].get(first..first + 3))
            else {
                return;
            };
            let room = if direction < 0.0 {
                own - below
            } else {
                above - own
            };
            let moved = round(
                own + direction * share * room,
                (own - below).min(above - own),
            );
            if self.pins.contains(&(input, own)) || moved == own || moved <= below || moved >= above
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
    let digits = (1.3 - spacing.log10()).ceil();
    match usize::try_from(digits as i32) {
        Ok(digits) => format!("{value:.digits$}").parse().unwrap_or(value) + 0.0,
        Err(_) => (value * 10_f64.powf(digits)).round() * 10_f64.powf(-digits),
    }
}
