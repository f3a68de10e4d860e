//! Sharing the work between threads.

use rayon::prelude::*;

use super::advance::{Outcome, StepScratch};
use super::cohort::{Cohort, Record};
use super::lists::{ListScratch, ListStore};
use crate::LANES;

/// The work is cut into at most this many shares, of at least [`LEAST_SHARE`] cohorts.
const MOST_SHARES: usize = 256;
const LEAST_SHARE: usize = 32;

/// What belongs to one run of consecutive cohorts.
#[derive(Debug, Default)]
pub(super) struct Share {
    pub lists: ListStore,
    pub listing: ListScratch,
    pub step: StepScratch,
    pub outcome: Outcome,
}

pub(super) fn share_size(cohorts: usize) -> usize {
    cohorts.div_ceil(MOST_SHARES).max(LEAST_SHARE)
}

/// How the work is shared out. The size of a share does not depend on the threads.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub cohorts: usize,
    pub parallel: bool,
}

impl Split {
    /// Runs `work` on each share's cohorts and records, with the index of its first cohort.
    pub fn run(
        self,
        cohorts: &mut [Cohort],
        records: &mut [[Record; LANES]],
        shares: &mut [Share],
        work: impl Fn(usize, &mut [Cohort], &mut [[Record; LANES]], &mut Share) + Sync,
    ) {
        let work = |(index, ((cohorts, records), share))| {
            work(index * self.cohorts, cohorts, records, share)
        };
        if self.parallel {
            cohorts
                .par_chunks_mut(self.cohorts)
                .zip(records.par_chunks_mut(self.cohorts))
                .zip(shares)
                .with_max_len(1)
                .enumerate()
                .for_each(work);
        } else {
            cohorts
                .chunks_mut(self.cohorts)
                .zip(records.chunks_mut(self.cohorts))
                .zip(shares)
                .enumerate()
                .for_each(work);
        }
    }
}
