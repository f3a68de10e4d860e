//! Density, congestion and pressure by place: of one run, and summed over runs.

use sfm_core::DVec2;

use super::grid::Grid;
use crate::Run;

/// Seconds between two looks at the crowd.
pub const INTERVAL: f64 = 0.5;
/// A place is congested if it holds more than this many people per m² ...
pub const CONGESTED_DENSITY: f32 = 4.0;
/// ... for more than this share of the run.
pub const CONGESTED_SHARE: f64 = 0.1;
/// It is also congested if people queue there, however loosely, for that share of the run within
/// these limits, in s: setting off takes a moment, and a straggler must not hide a queue.
pub const QUEUE_TIME: [f64; 2] = [5.0, 10.0];
/// People queue if they want to walk but advance at less than this, in m/s.
pub const QUEUE_SPEED: f64 = 0.4;
/// One person gives a cell a weight of at most 0.25, so this takes several.
const QUEUE_WEIGHT: f32 = 0.3;
/// Sums over runs are whole numbers of such parts, so that their order changes nothing.
const PARTS: f64 = 1000.0;

/// One run, by cell.
pub(super) struct Survey {
    looks: u32,
    weights: Vec<f32>,
    /// The part of `weights` that is of people who are held up.
    held_weights: Vec<f32>,
    touched: Vec<usize>,
    /// Whether a centre was ever here. Density spreads through thin walls, and people do not.
    visited: Vec<bool>,
    peak_density: Vec<f32>,
    crowded_looks: Vec<u32>,
    queueing_looks: Vec<u32>,
    peak_pressure: Vec<f32>,
}

impl Survey {
    pub fn new(grid: &Grid) -> Self {
        Self {
            looks: 0,
            weights: grid.zeros(),
            held_weights: grid.zeros(),
            touched: Vec::new(),
            visited: grid.zeros(),
            peak_density: grid.zeros(),
            crowded_looks: grid.zeros(),
            queueing_looks: grid.zeros(),
            peak_pressure: grid.zeros(),
        }
    }

    /// Looks at the crowd if it is time to.
    pub fn watch(&mut self, grid: &Grid, run: &Run) {
        if run.time() + run.time_step() / 2.0 < f64::from(self.looks) * INTERVAL {
            return;
        }
        self.looks += 1;
        for (person, _) in run.people() {
            let own = grid.index(person.position);
            self.visited[own] = true;
            self.peak_pressure[own] = self.peak_pressure[own].max(person.pressure as f32);
            let is_held = person.pinned
                || (person.heading != DVec2::ZERO
                    && person.velocity.dot(person.heading) < QUEUE_SPEED);
            grid.spread(person.position, |index, weight| {
                if self.weights[index] == 0.0 {
                    self.touched.push(index);
                }
                self.weights[index] += weight;
                if is_held {
                    self.held_weights[index] += weight;
                }
            });
        }
        for index in self.touched.drain(..) {
            let density = grid.density(index, std::mem::take(&mut self.weights[index]));
            self.peak_density[index] = self.peak_density[index].max(density);
            self.crowded_looks[index] += u32::from(density > CONGESTED_DENSITY);
            let held = std::mem::take(&mut self.held_weights[index]);
            self.queueing_looks[index] += u32::from(held > QUEUE_WEIGHT);
        }
    }

    fn is_congested(&self, index: usize) -> bool {
        let [all, crowded, queueing] = [
            self.looks,
            self.crowded_looks[index],
            self.queueing_looks[index],
        ]
        .map(|looks| f64::from(looks) * INTERVAL);
        let long = CONGESTED_SHARE * all;
        self.visited[index]
            && (crowded > long || queueing > long.clamp(QUEUE_TIME[0], QUEUE_TIME[1]))
    }
}

/// All runs, by cell.
#[derive(Clone, Debug)]
pub struct Totals {
    /// How many runs there were.
    pub runs: u32,
    visited: Vec<bool>,
    density_parts: Vec<u64>,
    congested_runs: Vec<u32>,
    pressure_parts: Vec<u64>,
    /// In how many any place was congested.
    pub runs_with_congestion: u32,
}

impl Totals {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            runs: 0,
            visited: grid.zeros(),
            density_parts: grid.zeros(),
            congested_runs: grid.zeros(),
            pressure_parts: grid.zeros(),
            runs_with_congestion: 0,
        }
    }

    pub(super) fn add(&mut self, survey: &Survey) {
        let parts = |value: f32| u64::from((f64::from(value) * PARTS).round() as u32);
        let mut is_congested = false;
        for (index, &density) in survey
            .peak_density
            .iter()
            .enumerate()
            .filter(|(_, density)| **density > 0.0)
        {
            self.visited[index] |= survey.visited[index];
            self.density_parts[index] += parts(density);
            self.pressure_parts[index] += parts(survey.peak_pressure[index]);
            if survey.is_congested(index) {
                self.congested_runs[index] += 1;
                is_congested = true;
            }
        }
        self.runs += 1;
        self.runs_with_congestion += u32::from(is_congested);
    }

    /// The numbers of all cells.
    pub fn cells(&self) -> std::ops::Range<usize> {
        0..self.visited.len()
    }

    /// The highest of a figure, such as [`Self::density`], in any cell.
    pub fn highest(&self, figure: fn(&Self, usize) -> f64) -> f64 {
        self.cells()
            .map(|index| figure(self, index))
            .fold(0.0, f64::max)
    }

    /// The mean over the runs of each run's highest density, per m².
    pub fn density(&self, index: usize) -> f64 {
        let sum = if self.visited[index] {
            self.density_parts[index]
        } else {
            0
        };
        sum as f64 / PARTS / f64::from(self.runs)
    }

    /// The share of the runs in which the cell was congested.
    pub fn congestion(&self, index: usize) -> f64 {
        f64::from(self.congested_runs[index]) / f64::from(self.runs)
    }

    /// The mean over the runs of each run's highest pressure, in N/m.
    pub fn pressure(&self, index: usize) -> f64 {
        self.pressure_parts[index] as f64 / PARTS / f64::from(self.runs)
    }
}
