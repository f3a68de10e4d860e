//! The vectors in which a fit computes, with the same bits on every instruction set.

use fearless_simd::{f32x16, prelude::*, u32x16};

pub(super) const LANES: usize = 16;
/// So many vectors leave AVX2 half of its registers to work in.
pub(super) const VECTORS: usize = 4;
pub(super) const BLOCK_ROWS: usize = LANES * VECTORS;

/// A value for each row of a block.
pub(super) type Rows<S> = [f32x16<S>; VECTORS];

/// One column's values in a block. Single precision is plenty to tune in, and twice as fast.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Strip(pub(super) [f32; BLOCK_ROWS]);

impl Strip {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, vector: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0[vector * LANES..][..LANES])
    }
}

/// 2^x for x up to 0, to a relative error of 1.1e-4, and 0 below `floor`. That is as close as a
/// draft's firings need to be, at half the work of a full exponential.
#[inline(always)]
pub(super) fn exp2<S: Simd>(x: f32x16<S>, floor: f32) -> f32x16<S> {
    // Adding this rounds to an integer and leaves it in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let rounded = x + ROUNDER;
    let rest = x - (rounded - ROUNDER);
    let power = ((rest * 0.055_008_93 + 0.242_210_96) * rest + 0.693_282_9) * rest + 1.0;
    let bits = power.bitcast::<u32x16<S>>() + (rounded.bitcast::<u32x16<S>>() << 23);
    x.simd_lt(floor)
        .select(f32x16::splat(x.simd, 0.0), bits.bitcast())
}

/// Sums that are kept by lane while rows come in. Adding up sixteen of them at once takes a
/// fraction of the shuffles that each would need alone.
pub(super) struct Sums<S: Simd> {
    pub(super) lanes: Vec<f32x16<S>>,
    totals: Vec<f32>,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, count: usize) -> Self {
        let count = count.next_multiple_of(LANES);
        Self {
            lanes: vec![f32x16::splat(simd, 0.0); count],
            totals: vec![0.0; count],
        }
    }

    /// The totals, with padding at the end. The sums start again from 0.
    #[inline(always)]
    pub(super) fn take(&mut self) -> &[f32] {
        let groups = self.lanes.as_chunks_mut::<LANES>().0;
        for (group, totals) in groups
            .iter_mut()
            .zip(self.totals.as_chunks_mut::<LANES>().0)
        {
            let zero = f32x16::splat(group[0].simd, 0.0);
            let mut quads = [zero; 4];
            for (quad, &[a, b, c, d]) in quads.iter_mut().zip(group.as_chunks().0) {
                *quad = quarters(a)
                    .combine(quarters(b))
                    .combine(quarters(c).combine(quarters(d)));
            }
            neighbours(
                neighbours(quads[0], quads[1]),
                neighbours(quads[2], quads[3]),
            )
            .store_slice(totals);
            *group = [zero; LANES];
        }
        &self.totals
    }
}

/// The sum of the vector's four quarters.
#[inline(always)]
fn quarters<S: Simd>(lanes: f32x16<S>) -> fearless_simd::f32x4<S> {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    low + high
}

/// The sums of neighbouring lanes, of `first` and then of `second`.
#[inline(always)]
fn neighbours<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (even, odd) = first.deinterleave(second);
    even + odd
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn powers_of_two_are_accurate_and_portable() {
        let power =
            |level: Level, x| dispatch!(level, simd => exp2(f32x16::splat(simd, x), -15.0)[5]);
        for x in (0..2000u16).map(|step| f32::from(step) * -0.0073) {
            let value = power(Level::new(), x);
            assert!((value / x.exp2() - 1.0).abs() < 1.1e-4, "{x}");
            assert_eq!(value, power(Level::baseline(), x));
        }
        for x in [-15.1, -200.0, -1e7, -1e30] {
            assert_eq!(power(Level::new(), x), 0.0);
        }
    }

    #[test]
    fn each_sum_gets_its_own_total_and_starts_again() {
        dispatch!(Level::new(), simd => {
            let mut sums = Sums::new(simd, 21);
            for (index, lanes) in sums.lanes.iter_mut().enumerate() {
                *lanes = f32x16::from_fn(simd, |lane| (index * lane) as f32);
            }
            assert!((0..32).map(|index| 120.0 * index as f32).eq(sums.take().iter().copied()));
            assert_eq!(sums.take(), [0.0; 32]);
        });
    }
}
