use learn_core::least_squares::{LeastSquares, Solution};
use learn_core::{Fences, Result, Samples, Scaler, seeded_rng};
use ndarray::{Array1, Array2, Axis, aview1, s};
use rand::seq::SliceRandom;

use crate::{Method, Rbf, Ridge, Trainer, Units, kernel};

/// Wide units cancel only near the rows, and swing far beyond this many spans.
const FENCE_MARGIN: f64 = 0.25;
/// Fewer rows say nothing about the noise.
const MIN_ROWS_FOR_RIDGE: usize = 10;

/// The samples that count, scaled and shuffled, so that any first rows are a fair sample.
pub(crate) struct Problem<'a> {
    pub settings: &'a Trainer,
    pub inputs: Array2<f64>,
    pub targets: Array2<f64>,
    /// With a mean of 1.
    pub weights: Array1<f64>,
    fences: Fences,
    input_scaler: Scaler,
    pub target_scaler: Scaler,
}

impl<'a> Problem<'a> {
    pub fn new(settings: &'a Trainer, samples: &Samples) -> Result<Self> {
        let mut rows = samples.counted_rows();
        rows.shuffle(&mut seeded_rng(settings.seed));
        let (inputs, targets) = (
            samples.inputs().select(Axis(0), &rows),
            samples.targets().select(Axis(0), &rows),
        );
        let (input_scaler, target_scaler) =
            (Scaler::fit(inputs.view())?, Scaler::fit(targets.view())?);
        Ok(Self {
            settings,
            inputs: input_scaler.transform(inputs.view())?,
            targets: target_scaler.transform(targets.view())?,
            weights: samples.weights().select(Axis(0), &rows)
                * (rows.len() as f64 / samples.rows() as f64),
            fences: Fences::around(samples, FENCE_MARGIN),
            input_scaler,
            target_scaler,
        })
    }

    pub fn rows(&self) -> usize {
        self.inputs.nrows()
    }

    pub fn ridge(&self) -> Ridge {
        let exact = self.rows() < MIN_ROWS_FOR_RIDGE
            || matches!(self.settings.method, Method::Growth { .. });
        self.settings.ridge.unwrap_or(if exact {
            Ridge::Fixed(0.0)
        } else {
            Ridge::Automatic
        })
    }

    pub fn solve(&self, units: &Units, ridge: Ridge) -> Result<Solution> {
        self.least_squares(self.rows(), units)?.solve(ridge)
    }

    /// The problem of the weights, on no more than the first `rows` rows.
    pub fn least_squares<'s>(&'s self, rows: usize, units: &'s Units) -> Result<LeastSquares<'s>> {
        let rows = rows.min(self.rows());
        let samples = Samples::new(
            self.inputs.slice(s![..rows, ..]),
            self.targets.slice(s![..rows, ..]),
        )?;
        let samples = samples.weighted(self.weights.slice(s![..rows]))?;
        let solver = self.settings.solver;
        LeastSquares::new(&samples, units.count(), solver, |rows, out| {
            kernel::respond(units, rows, out)
        })
    }

    pub fn scale_units(&self, units: &Units) -> Result<Units> {
        let widths = &units.widths() / &aview1(self.input_scaler.scales());
        Units::new(
            self.input_scaler.transform(units.centres())?.view(),
            widths.view(),
        )
    }

    pub fn restore_weights(&self, mut weights: Array2<f64>) -> Array2<f64> {
        weights *= &aview1(self.target_scaler.scales());
        weights
            .row_mut(0)
            .scaled_add(1.0, &aview1(self.target_scaler.offsets()));
        weights
    }

    /// The network on the scale of the original samples.
    pub fn network(&self, units: &Units, solution: Solution) -> Result<Rbf> {
        let widths = &units.widths() * &aview1(self.input_scaler.scales());
        let units = Units::new(
            self.input_scaler.restore(units.centres())?.view(),
            widths.view(),
        )?;
        let mut network = Rbf::new(units, self.restore_weights(solution.weights).view())?;
        network.fences = self.fences.clone();
        Ok(network)
    }
}
