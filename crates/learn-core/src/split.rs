use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::{Result, check};

/// The learners' random number generator, whose stream is the same on every platform.
pub type SeededRng = rand_chacha::ChaCha8Rng;

/// A generator that starts from `seed`.
pub fn seeded_rng(seed: u64) -> SeededRng {
    SeededRng::seed_from_u64(seed)
}

/// SplitMix64's output for this step: random bits that need no generator, the same everywhere.
#[inline]
pub fn scramble(step: u64) -> u64 {
    let mut bits = step.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The numbers `0..rows` in a random order that depends only on `seed`.
pub fn shuffled(rows: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..rows).collect();
    order.shuffle(&mut seeded_rng(seed));
    order
}

/// Row numbers divided at random into two sets, each in shuffled order. Take the rows with
/// `data.select(Axis(0), &split.train)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub train: Vec<usize>,
    /// The rows held out.
    pub validation: Vec<usize>,
}

impl Split {
    /// Holds out `share` of the rows (at least 0, below 1), rounded, but always trains on at least
    /// one. With few rows the validation set can be empty.
    pub fn holdout(rows: usize, share: f64, seed: u64) -> Result<Self> {
        check::in_range("the validation share", share, 0.0..1.0)?;
        check::at_least("rows", rows, 1)?;
        let held = ((rows as f64 * share).round() as usize).min(rows - 1);
        let mut train = shuffled(rows, seed);
        let validation = train.split_off(rows - held);
        Ok(Self { train, validation })
    }

    /// The splits of k-fold cross-validation: each row is held out exactly once.
    ///
    /// # Errors
    /// With fewer than two folds, or fewer rows than folds.
    pub fn k_fold(rows: usize, folds: usize, seed: u64) -> Result<Vec<Self>> {
        check::at_least("folds", folds, 2)?;
        check::at_least("rows for cross-validation", rows, folds)?;
        let order = shuffled(rows, seed);
        let fold = |index: usize| {
            let mut train = order.clone();
            let validation = train
                .drain(index * rows / folds..(index + 1) * rows / folds)
                .collect();
            Self { train, validation }
        };
        Ok((0..folds).map(fold).collect())
    }
}
