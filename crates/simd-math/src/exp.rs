//! `e^x = 2^n e^r`, with `n` the integer nearest to `x / ln 2` and a Taylor series for the rest.

use fearless_simd::{f32x16, f64x8, prelude::*, u32x16, u64x8};

const fn inverse_factorials<const N: usize>() -> [f64; N] {
    let mut terms = [1.0; N];
    let mut k = 1;
    while k < N {
        terms[k] = terms[k - 1] / k as f64;
        k += 1;
    }
    terms
}

macro_rules! define_exp {
    ($(#[$doc:meta])* $name:ident, $float:ident, $vector:ident, $bits:ident, $terms:literal, $limit:literal) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<S: Simd>(x: $vector<S>) -> $vector<S> {
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            // Adding this rounds to an integer and leaves the biased exponent in the low bits.
            const ROUNDER: $float = ((3u64 << (FRACTION_BITS - 1)) + $float::MAX_EXP as u64 - 1) as $float;
            // ln 2 in two parts, the first so short that its product with n is exact.
            const LN2_HEAD: $float = 355.0 / 512.0;
            const LN2_TAIL: $float = -2.121_944_400_546_905_8e-4_f64 as $float;
            const SERIES: [f64; $terms] = inverse_factorials();

            let simd = x.simd;
            let underflows = x.simd_lt(-$limit);
            let x = x.simd_gt($limit).select($vector::splat(simd, $limit), x);
            let x = underflows.select($vector::splat(simd, 0.0), x);
            let rounded = x * std::$float::consts::LOG2_E + ROUNDER;
            let n = rounded - ROUNDER;
            let r = x - n * LN2_HEAD - n * LN2_TAIL;

            // Even and odd powers apart, which halves the chain of dependent operations.
            let square = r * r;
            let mut even = $vector::splat(simd, SERIES[$terms - 2] as $float);
            let mut odd = $vector::splat(simd, SERIES[$terms - 1] as $float);
            for k in (0..$terms / 2 - 1).rev() {
                even = even * square + SERIES[2 * k] as $float;
                odd = odd * square + SERIES[2 * k + 1] as $float;
            }
            let power: $vector<S> = (rounded.bitcast::<$bits<S>>() << FRACTION_BITS).bitcast();
            underflows.select($vector::splat(simd, 0.0), (even + odd * r) * power)
        }
    };
}

define_exp!(
    /// `e^x` in each lane, to a relative error of 3e-7. It is 0 below −87 and levels off above 87.
    exp_f32,
    f32,
    f32x16,
    u32x16,
    8,
    87.0
);
define_exp!(
    /// `e^x` in each lane, to a relative error of 1e-15. It is 0 below −708 and levels off above 708.
    exp_f64,
    f64,
    f64x8,
    u64x8,
    14,
    708.0
);

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    fn single(level: Level, x: f32) -> f32 {
        dispatch!(level, simd => exp_f32(f32x16::splat(simd, x))[3])
    }

    fn double(level: Level, x: f64) -> f64 {
        dispatch!(level, simd => exp_f64(f64x8::splat(simd, x))[3])
    }

    proptest! {
        #[test]
        fn single_precision_is_accurate_and_portable(x in -87f32..87.0) {
            let value = single(Level::new(), x);
            prop_assert!((f64::from(value) / f64::from(x).exp() - 1.0).abs() < 3e-7);
            prop_assert_eq!(value, single(Level::baseline(), x));
        }

        #[test]
        fn double_precision_is_accurate_and_portable(x in -708f64..708.0) {
            let value = double(Level::new(), x);
            prop_assert!((value / x.exp() - 1.0).abs() < 1e-15);
            prop_assert_eq!(value, double(Level::baseline(), x));
        }
    }

    #[test]
    fn extremes() {
        let level = Level::new();
        assert_eq!(double(level, f64::NEG_INFINITY), 0.0);
        assert_eq!(double(level, 0.0), 1.0);
        assert!(double(level, f64::INFINITY).is_finite());
        assert!(double(level, f64::NAN).is_nan());
        assert_eq!(single(level, -1e4), 0.0);
    }
}
