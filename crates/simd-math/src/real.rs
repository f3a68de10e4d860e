use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{f32x16, prelude::*};

/// One `f32`, or a vector of them. Mark generic functions `#[inline(always)]`, so that they are
/// compiled for the caller's instruction set.
pub trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// `value` in as many lanes as `self` has.
    fn constant(self, value: f32) -> Self;
    /// `e^self`.
    fn exp(self) -> Self;
    /// The larger of `self` and `floor`.
    fn at_least(self, floor: f32) -> Self;
    /// The smaller of `self` and `ceiling`.
    fn at_most(self, ceiling: f32) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }
    #[inline(always)]
    fn exp(self) -> Self {
        f32::exp(self)
    }
    #[inline(always)]
    fn at_least(self, floor: f32) -> Self {
        f32::max(self, floor)
    }
    #[inline(always)]
    fn at_most(self, ceiling: f32) -> Self {
        f32::min(self, ceiling)
    }
}

impl<S: Simd> Real for f32x16<S> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.simd, value)
    }
    #[inline(always)]
    fn exp(self) -> Self {
        crate::exp_f32(self)
    }
    #[inline(always)]
    fn at_least(self, floor: f32) -> Self {
        self.max(floor)
    }
    #[inline(always)]
    fn at_most(self, ceiling: f32) -> Self {
        self.min(ceiling)
    }
}
