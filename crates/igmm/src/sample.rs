//! Drawing from the mixture.

use learn_core::{Error, Result, seeded_rng};
use ndarray::Array2;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rand_distr::StandardNormal;

use crate::Igmm;

impl Igmm {
    /// Draws `rows` samples, which depend only on the model and `seed`.
    ///
    /// # Errors
    /// If the model is untrained.
    pub fn sample(&self, rows: usize, seed: u64) -> Result<Array2<f64>> {
        self.check_trained()?;
        let choice = WeightedIndex::new(self.priors()).map_err(|_| Error::InvalidModel {
            reason: "its priors are not shares",
        })?;
        let mut rng = seeded_rng(seed);
        let mut samples = Array2::zeros((rows, self.columns()));
        let mut noise = vec![0.0; self.columns()];
        for mut sample in samples.rows_mut() {
            let component = &self.components()[choice.sample(&mut rng)];
            for (i, pivot) in component.factor.pivots.iter().enumerate() {
                let normal: f64 = StandardNormal.sample(&mut rng);
                noise[i] = pivot.sqrt() * normal;
                let shared: f64 = component
                    .factor
                    .row(i)
                    .iter()
                    .zip(&noise)
                    .map(|(l, z)| l * z)
                    .sum();
                sample[i] = component.mean[i] + shared + noise[i];
            }
        }
        Ok(samples)
    }
}
