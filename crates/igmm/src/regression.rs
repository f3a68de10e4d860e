//! The mixture as a regression of its last columns on its first.

use learn_core::{
    Error, Estimator, Fences, OnProgress, Regressor, Result, Samples, check, with_scratch,
};
use ndarray::{Array2, ArrayView2, Axis, aview1};
use serde::{Deserialize, Serialize};

use crate::component::normalise_logs;
use crate::gaps::has_gaps;
use crate::{Igmm, Params};

/// A narrow component has steep slopes, which hold only this many spans beyond the rows.
const FENCE_MARGIN: f64 = 0.25;

/// A mixture over inputs and targets that predicts by conditioning on the inputs. [`Params`] fit
/// one through [`Estimator`].
///
/// NaN marks a missing input. Predicting a row with one allocates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct MixtureRegression {
    mixture: Igmm,
    inputs: usize,
    fences: Fences,
}

#[derive(Deserialize)]
struct Unchecked {
    mixture: Igmm,
    inputs: usize,
    fences: Fences,
}

impl TryFrom<Unchecked> for MixtureRegression {
    type Error = Error;

    fn try_from(
        Unchecked {
            mixture,
            inputs,
            fences,
        }: Unchecked,
    ) -> Result<Self> {
        mixture.check_trained()?;
        check::count("inputs", inputs, 1..=mixture.columns() - 1)?;
        fences.check(inputs)?;
        Ok(Self {
            mixture,
            inputs,
            fences,
        })
    }
}

impl MixtureRegression {
    /// The mixture over the inputs and then the targets.
    pub fn mixture(&self) -> &Igmm {
        &self.mixture
    }

    fn impute(&self, inputs: &[f64], outputs: &mut [f64]) -> Result<()> {
        let mut row = inputs.to_vec();
        row.resize(self.mixture.columns(), f64::NAN);
        let filled = self.mixture.impute(aview1(&row).insert_axis(Axis(0)))?.mean;
        outputs
            .iter_mut()
            .zip(filled.iter().skip(self.inputs))
            .for_each(|(output, &mean)| *output = mean);
        Ok(())
    }
}

impl Regressor for MixtureRegression {
    fn inputs(&self) -> usize {
        self.inputs
    }

    fn outputs(&self) -> usize {
        self.mixture.columns() - self.inputs
    }

    fn predict(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::matrix_with_gaps("inputs", inputs, self.inputs)?;
        let (inputs, mut outputs) = (
            inputs.as_standard_layout(),
            Array2::zeros((inputs.nrows(), self.outputs())),
        );
        let rows = inputs
            .as_slice()
            .unwrap_or_default()
            .chunks_exact(self.inputs);
        for (row, outputs) in rows.zip(
            outputs
                .as_slice_mut()
                .unwrap_or_default()
                .chunks_exact_mut(self.outputs()),
        ) {
            self.predict_row(row, outputs)?;
        }
        Ok(outputs)
    }

    fn predict_row(&self, inputs: &[f64], outputs: &mut [f64]) -> Result<()> {
        check::row_with_gaps("inputs", inputs, self.inputs)?;
        check::length("outputs", "columns", outputs.len(), self.outputs())?;
        let components = self.mixture.components();
        with_scratch((components.len() + 1) * (self.inputs + 1), |scratch| {
            let (held, rest) = scratch.split_at_mut(self.inputs);
            let (posteriors, offsets) = rest.split_at_mut(components.len());
            for (column, &value) in inputs.iter().enumerate() {
                held[column] = self.fences.hold(column, value);
            }
            if has_gaps(held) {
                return self.impute(held, outputs);
            }
            // The inputs come first, so each factor's leading rows are already their marginal.
            for ((component, log), offset) in components
                .iter()
                .zip(&mut *posteriors)
                .zip(offsets.chunks_exact_mut(self.inputs))
            {
                *log =
                    component.log_peak(self.inputs) - 0.5 * component.observe(held.iter(), offset);
            }
            normalise_logs(posteriors);
            for (output, column) in outputs.iter_mut().zip(self.inputs..) {
                let parts = components
                    .iter()
                    .zip(&*posteriors)
                    .zip(offsets.chunks_exact(self.inputs));
                *output = parts
                    .map(|((component, share), offset)| share * component.expected(column, offset))
                    .sum();
            }
            Ok(())
        })
    }
}

/// Rows are learned in order. Progress is as in [`Igmm::learn_with_progress`].
impl Estimator for Params {
    type Model = MixtureRegression;
    type Error = Error;

    fn fit_with_progress(&self, samples: &Samples, on_progress: OnProgress) -> Result<Self::Model> {
        let samples = samples.screened();
        Ok(MixtureRegression {
            mixture: Igmm::fit_with_progress(samples.joined()?.view(), self.clone(), on_progress)?,
            inputs: samples.inputs().ncols(),
            fences: Fences::around(&samples, FENCE_MARGIN),
        })
    }

    /// The mixture keeps the settings that it was made with.
    fn train(
        &self,
        model: &mut Self::Model,
        samples: &Samples,
        on_progress: OnProgress,
    ) -> Result<()> {
        samples.check_shape(model)?;
        let samples = samples.screened();
        model
            .mixture
            .learn_with_progress(samples.joined()?.view(), on_progress)?;
        model.fences.widen(&samples);
        Ok(())
    }
}
