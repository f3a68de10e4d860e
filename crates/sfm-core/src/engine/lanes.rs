//! Short names for vector arithmetic.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::{f32x16, mask32x16, prelude::*};

use crate::Lanes;

pub(crate) type Vector<S> = f32x16<S>;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, lanes: &Lanes) -> Vector<S> {
    f32x16::load_array_ref(simd, lanes)
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Vector<S> {
    f32x16::splat(simd, value)
}

/// 1 where the mask is set, else 0.
#[inline(always)]
pub(crate) fn ones<S: Simd>(mask: mask32x16<S>) -> Vector<S> {
    mask.select(splat(mask.token(), 1.0), splat(mask.token(), 0.0))
}

/// A plane vector in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Pair<S: Simd> {
    pub x: Vector<S>,
    pub y: Vector<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn new(x: Vector<S>, y: Vector<S>) -> Self {
        Self { x, y }
    }
    #[inline(always)]
    pub fn load(simd: S, lanes: &[Lanes; 2]) -> Self {
        Self::new(load(simd, &lanes[0]), load(simd, &lanes[1]))
    }
    #[inline(always)]
    pub fn to_lanes(self) -> [Lanes; 2] {
        [*self.x, *self.y]
    }
    #[inline(always)]
    pub fn dot(self, other: Self) -> Vector<S> {
        self.x * other.x + self.y * other.y
    }
    #[inline(always)]
    pub fn length(self) -> Vector<S> {
        self.dot(self).sqrt()
    }
    /// Turned left by a right angle.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }
    /// Zero where the mask is clear.
    #[inline(always)]
    pub fn only(self, mask: mask32x16<S>) -> Self {
        let zero = splat(self.x.simd, 0.0);
        Self::new(mask.select(self.x, zero), mask.select(self.y, zero))
    }
}

impl<S: Simd> Add for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Simd> Sub for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Simd> Neg for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<S: Simd> Mul<Vector<S>> for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Vector<S>) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
