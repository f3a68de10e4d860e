//! Least squares for misfits that come from noisy simulations. Every fit in this crate uses it.
//!
//! A round tries pairs of opposite steps around the present point, on a seed of its own. A regression
//! on the last rounds gives the slope of every misfit, and a damped Gauss-Newton step follows. Each
//! trial tells about each misfit, so this needs far fewer than a search that sees only their sum.

use std::collections::VecDeque;

use evac::learn_core::least_squares::Solver;
use evac_scenario::Tracker;
use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The regression looks back over this many pairs for each coordinate.
const MEMORY: f64 = 2.0;
/// Trial steps are shortened so that no direction adds more than this to the sum of squares.
const TRIAL_COST: f64 = 0.1;
/// By the last round, trial steps and moves have shrunk to these shares, which averages the noise out.
const LAST_TRIAL: f64 = 0.5;
const LAST_MOVE: f64 = 0.2;
const FIRST_MOVE: f64 = 0.7;
/// No coordinate moves further in a round than this many `step`s.
const LONGEST_MOVE: f64 = 1.5;
/// Points lie on a grid of this share of a `step`. The last bits of the linear algebra depend on the
/// instruction set, and a crowd would make another law of them.
const GRID: f64 = 1.0 / 1024.0;

pub(crate) struct Search {
    pub start: Vec<f64>,
    pub bounds: Vec<[f64; 2]>,
    /// The first and longest trial step, in each coordinate.
    pub step: f64,
    /// The cost of a coordinate that is one away from its start. It holds those that the misfits ignore.
    pub pull: f64,
    pub rounds: usize,
    /// Of trials in a round.
    pub pairs: usize,
    pub seed: u64,
}

impl Search {
    /// The point with the least sum of squared `misfits`. These are given a point and the round,
    /// and must always be as many. The tracker advances by one in each round.
    pub fn run<E: From<evac_scenario::Error> + From<evac::Error> + Send>(
        &self,
        misfits: impl Fn(&[f64], u64) -> Result<Vec<f64>, E> + Sync,
        tracker: &Tracker<'_>,
    ) -> Result<Vec<f64>, E> {
        let (start, size) = (Array1::from(self.start.clone()), self.start.len());
        let (mut point, identity) = (start.clone(), Array2::<f64>::eye(size));
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let (mut history, mut curvature) = (VecDeque::new(), Array2::zeros((size, size)));
        for round in 0..self.rounds {
            let progress = round as f64 / self.rounds as f64;
            let shape = power(
                &(&curvature / TRIAL_COST + &identity / self.step.powi(2)),
                -0.5,
            )?;
            let length = 1.0 + (LAST_TRIAL - 1.0) * progress;
            let trials = Vec::from_iter((0..self.pairs).flat_map(|_| {
                let signs =
                    Array1::from_shape_fn(size, |_| rng.random_range(-1.0..1.0) * 3f64.sqrt());
                let step = shape.dot(&signs) * length;
                [self.bounded(&point + &step), self.bounded(&point - &step)]
            }));
            let results: Vec<Result<Array1<f64>, E>> = (trials.par_iter().with_max_len(1))
                .map(|trial| {
                    tracker.advance(1.0 / trials.len() as f64)?;
                    misfits(&trial.to_vec(), round as u64).map(Array1::from)
                })
                .collect();
            let results: Vec<_> = results.into_iter().collect::<Result<_, _>>()?;
            let pairs = trials.chunks(2).zip(results.chunks(2));
            history.extend(pairs.map(|(at, found)| (&at[0] - &at[1], &found[0] - &found[1])));
            let kept = ((MEMORY * size as f64) as usize).max(2 * self.pairs);
            history.drain(..history.len().saturating_sub(kept));

            if history.len() < size && round + 1 < self.rounds {
                continue;
            }

            let steps = stacked(history.iter().map(|pair| &pair.0));
            let ridge = &identity * (0.05 * self.step).powi(2);
            let regression = power(&(steps.t().dot(&steps) + ridge), -1.0)?.dot(&steps.t());
            let slopes = regression.dot(&stacked(history.iter().map(|pair| &pair.1)));
            // At a bound the trials are not centred on the point.
            let here = mean(&results) + (&point - mean(&trials)).dot(&slopes);
            curvature = slopes.dot(&slopes.t());
            let gradient = slopes.dot(&here) + (&point - &start) * self.pull;
            let share = FIRST_MOVE + (LAST_MOVE - FIRST_MOVE) * progress;
            point = self.bounded(&point - self.newton_step(&point, &curvature, &gradient)? * share);
        }
        Ok(point.to_vec())
    }

    /// Damped until it is short enough. A coordinate that presses against its bound stays.
    fn newton_step(
        &self,
        point: &Array1<f64>,
        curvature: &Array2<f64>,
        gradient: &Array1<f64>,
    ) -> Result<Array1<f64>, evac::Error> {
        let is_free = |axis: usize| {
            let [least, most] = self.bounds[axis];
            f64::from(if gradient[axis] > 0.0 {
                point[axis] > least
            } else {
                point[axis] < most
            })
        };
        let free = Array1::from_shape_fn(point.len(), is_free);
        let curvature = curvature * &free * free.view().insert_axis(Axis(1));
        let mut damping = self.pull.max(1e-6);
        loop {
            let inverse = power(
                &(&curvature + Array2::<f64>::eye(point.len()) * damping),
                -1.0,
            )?;
            let step = inverse.dot(&(gradient * &free));
            if step
                .iter()
                .all(|along| along.abs() <= LONGEST_MOVE * self.step)
            {
                return Ok(step);
            }
            damping *= 2.0;
        }
    }

    fn bounded(&self, mut point: Array1<f64>) -> Array1<f64> {
        let grid = GRID * self.step;
        for (value, &[least, most]) in point.iter_mut().zip(&self.bounds) {
            *value = ((*value / grid).round() * grid).clamp(least, most);
        }
        point
    }
}

fn power(matrix: &Array2<f64>, exponent: f64) -> Result<Array2<f64>, evac::Error> {
    Ok(Solver::Faer.power(matrix.view(), exponent)?)
}

fn mean(rows: &[Array1<f64>]) -> Array1<f64> {
    stacked(rows.iter()).sum_axis(Axis(0)) / rows.len() as f64
}

fn stacked<'a>(rows: impl Iterator<Item = &'a Array1<f64>>) -> Array2<f64> {
    let rows = Vec::from_iter(rows);
    Array2::from_shape_fn((rows.len(), rows[0].len()), |(row, column)| {
        rows[row][column]
    })
}

/// A misfit in tolerances that grows ever more slowly beyond a few, so that one jam does not decide a round.
pub(crate) fn softened(misfit: f64) -> f64 {
    6.0 * (misfit / 6.0).asinh()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::TrainError;

    #[test]
    fn the_last_bits_of_the_arithmetic_do_not_change_the_result() {
        let search = Search {
            start: vec![0.0; 3],
            bounds: vec![[-2.0, 2.0]; 3],
            step: 0.25,
            pull: 1e-3,
            rounds: 30,
            pairs: 4,
            seed: 1,
        };
        let best = [0.7, -1.1, 0.3];
        let found = |scale: f64| {
            let misfits = |point: &[f64], _| {
                let misfit = |(at, best): (&f64, f64)| scale * (at - best).sinh();
                Ok::<_, TrainError>(point.iter().zip(best).map(misfit).collect())
            };
            search.run(misfits, &Tracker::new(30, |_| {})).unwrap()
        };
        approx::assert_abs_diff_eq!(found(1.0), best.to_vec(), epsilon = 0.01);
        assert_eq!(found(1.0), found(1.0 + 1e-13));
    }
}
