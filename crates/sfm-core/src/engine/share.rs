//! Sharing the work between threads.

use rayon::prelude::*;

use super::advance::{Outcome, StepScratch};
use super::block::{BlockState, Record};
use super::lists::{ListScratch, ListStore};
use crate::LANES;

/// The work is cut into at most this many shares, of at least [`LEAST_SHARE`] blocks.
const MOST_SHARES: usize = 256;
const LEAST_SHARE: usize = 32;

/// What belongs to one run of consecutive blocks.
#[derive(Debug, Default)]
pub(super) struct Share {
    pub lists: ListStore,
    pub listing: ListScratch,
    pub step: StepScratch,
    pub outcome: Outcome,
}

pub(super) fn share_size(blocks: usize) -> usize {
    blocks.div_ceil(MOST_SHARES).max(LEAST_SHARE)
}

/// How the work is shared out. The size of a share does not depend on the threads.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub blocks: usize,
    pub parallel: bool,
}

impl Split {
    /// Runs `work` on each share's blocks and records, with the index of its first block.
    pub fn run(
        self,
        blocks: &mut [BlockState],
        records: &mut [[Record; LANES]],
        shares: &mut [Share],
        work: impl Fn(usize, &mut [BlockState], &mut [[Record; LANES]], &mut Share) + Sync,
    ) {
        let work =
            |(index, ((blocks, records), share))| work(index * self.blocks, blocks, records, share);
        if self.parallel {
            blocks
                .par_chunks_mut(self.blocks)
                .zip(records.par_chunks_mut(self.blocks))
                .zip(shares)
                .with_max_len(1)
                .enumerate()
                .for_each(work);
        } else {
            blocks
                .chunks_mut(self.blocks)
                .zip(records.chunks_mut(self.blocks))
                .zip(shares)
                .enumerate()
                .for_each(work);
        }
    }
}
