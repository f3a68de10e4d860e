//! What the rows show of a draft.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::data::{Block, Data};
use super::draft::Draft;
use super::kernel::{Firings, Kernel};

/// Sums over the rows seen.
#[derive(Debug, Clone)]
pub(super) struct Tally {
    pub(super) rows: f64,
    /// The weighted squared error, over all outputs.
    pub(super) error: f64,
    /// For each rule, the rows in which it is the strongest.
    pub(super) counts: Vec<f64>,
    /// For each rule and output, the targets of those rows.
    pub(super) sums: Vec<f64>,
}

impl Tally {
    /// No rows yet.
    pub(super) fn new(data: &Data, draft: &Draft) -> Self {
        Self {
            rows: 0.0,
            error: 0.0,
            counts: vec![0.0; draft.rules.len()],
            sums: vec![0.0; draft.rules.len() * data.outputs],
        }
    }

    /// The draft over the judged rows.
    pub(super) fn of(data: &Data, draft: &Draft) -> Self {
        let mut tally = Self::new(data, draft);
        tally.add_blocks(data, draft, 0..data.judged_blocks());
        tally
    }

    pub(super) fn add_blocks(&mut self, data: &Data, draft: &Draft, blocks: Range<usize>) {
        let mut kernel = Kernel::new(draft);
        dispatch!(Level::new(), simd => {
            let mut firings = Firings::new(simd, draft.rules.len(), data.outputs);
            kernel.load(simd, draft);
            for index in blocks {
                let block = data.block(index);
                kernel.forward(simd, &block, &mut firings);
                self.add(&block, &firings);
            }
        });
    }

    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, block: &Block, firings: &Firings<S>) {
        self.rows += block.rows as f64;
        self.error += f64::from(firings.error);
        let (winners, width) = (&firings.winners[..block.rows], block.targets.len());
        for (o, targets) in block.targets.iter().enumerate() {
            for (&winner, &target) in winners.iter().zip(&targets.0) {
                self.sums[winner as usize * width + o] += f64::from(target);
                if o == 0 {
                    self.counts[winner as usize] += 1.0;
                }
            }
        }
    }

    /// Makes what was seen so far count only `share` as much.
    #[inline(always)]
    pub(super) fn fade(&mut self, share: f64) {
        self.rows *= share;
        self.error *= share;
        self.counts.iter_mut().for_each(|count| *count *= share);
        self.sums.iter_mut().for_each(|sum| *sum *= share);
    }
}
