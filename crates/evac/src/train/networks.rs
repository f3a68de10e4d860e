//! Fitting a network to one training set.

use learn_core::{Estimator, Samples, extent};
use ndarray::Array1;

use super::fit::Job;
use crate::{Network, Result};

impl Job<'_> {
    #[cfg(feature = "mlp")]
    pub(super) fn mlp(&self) -> Result<Network<mlp::Mlp>> {
        let trainer = mlp::Trainer::default()
            .activation(mlp::Activation::Tanh)
            .optimiser(mlp::Optimiser::LevenbergMarquardt);
        self.network(
            &trainer
                .hidden(&[if self.is_pairwise() { 8 } else { 12 }])
                .epochs(150)
                .weight_decay(0.0)
                .seed(self.seed),
        )
    }

    #[cfg(feature = "rbf")]
    pub(super) fn rbf(&self) -> Result<Network<rbf::Rbf>> {
        let centres = if self.is_pairwise() {
            16 * self.inputs().ncols()
        } else {
            24
        };
        self.network(
            &rbf::Trainer::default()
                .method(rbf::Method::GradientDescent)
                .centres(centres)
                .seed(self.seed),
        )
    }

    /// A network reaches a relative error more easily on the logarithm than through weights.
    fn network<T: Estimator<Error = learn_core::Error>>(
        &self,
        trainer: &T,
    ) -> Result<Network<T::Model>> {
        let log_above = self.set.log_above;
        let (targets, weights) = match log_above {
            Some(floor) => (
                (self.targets() / floor).mapv(f64::asinh),
                Array1::ones(self.rows),
            ),
            None => (self.targets(), self.weights()),
        };
        let network = trainer.fit(
            &Samples::new(self.inputs(), targets.view())?
                .weighted(weights.view())?
                .keep_outliers(),
        )?;
        let ranges = self
            .inputs()
            .columns()
            .into_iter()
            .map(|column| extent(column.iter().copied()))
            .collect();
        Ok(Network {
            ranges,
            log_above,
            network,
        })
    }
}
