use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use learn_core::scramble;
use sfm_core::{Block, ForceModel, Forces, LANES, Reach};

use super::Observation;

/// Successive steps are nearly alike, so only one in this many is looked at.
const STRIDE: u64 = 5;

/// A model that passes on another's forces and keeps an even sample of what people sensed in one run.
///
/// It keeps the observations whose hash of step and person is lowest, so the sample is bounded
/// however long the run, and the same on any number of threads.
pub struct Sampler {
    model: Arc<dyn ForceModel>,
    capacity: usize,
    /// No higher hash can enter the sample any more.
    threshold: AtomicU64,
    sample: Mutex<BTreeMap<u64, Observation>>,
}

impl Sampler {
    /// Records at most `capacity` observations under `model`.
    pub fn new(model: Arc<dyn ForceModel>, capacity: usize) -> Self {
        Self {
            model,
            capacity,
            threshold: AtomicU64::new(u64::MAX),
            sample: Mutex::default(),
        }
    }

    /// The sample so far, in a shuffled order.
    pub fn observations(&self) -> Vec<Observation> {
        self.sample().values().cloned().collect()
    }

    fn sample(&self) -> MutexGuard<'_, BTreeMap<u64, Observation>> {
        self.sample.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn offer(&self, block: &Block<'_>, lane: usize) {
        let hash = scramble(block.step << 32 | u64::from(block.id[lane]));
        if hash > self.threshold.load(Relaxed) {
            return;
        }
        let observation = Observation::of(block, lane);
        let mut sample = self.sample();
        sample.insert(hash, observation);
        if sample.len() > self.capacity
            && let Some((highest, _)) = sample.pop_last()
        {
            self.threshold.store(highest, Relaxed);
        }
    }
}

impl ForceModel for Sampler {
    fn reach(&self) -> Reach {
        self.model.reach()
    }

    fn forces(&self, block: &Block<'_>, forces: &mut Forces) {
        self.model.forces(block, forces);
        if block.step.is_multiple_of(STRIDE) {
            (0..LANES)
                .filter(|lane| block.present >> lane & 1 == 1)
                .for_each(|lane| self.offer(block, lane));
        }
    }
}
