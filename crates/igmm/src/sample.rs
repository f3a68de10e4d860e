//! Drawing from the mixture.

use learn_core::{Result, seeded_rng};
use ndarray::{Array2, aview1};

use crate::Igmm;
use crate::condition::Conditional;

impl Igmm {
    /// Draws `rows` samples, which depend only on the model and `seed`.
    ///
    /// # Errors
    /// If the model is untrained.
    pub fn sample(&self, rows: usize, seed: u64) -> Result<Array2<f64>> {
        self.check_trained()?;
        let mut whole = Conditional::new(self, &[], &Vec::from_iter(0..self.columns()));
        whole.observe([].iter());
        let (mut samples, mut rng) = (Array2::zeros((rows, self.columns())), seeded_rng(seed));
        for mut sample in samples.rows_mut() {
            sample.assign(&aview1(&whole.draw(&mut rng)));
        }
        Ok(samples)
    }
}
