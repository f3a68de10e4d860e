//! Arithmetic on vectors of lanes that gives the same bits on every instruction set.
//!
//! [`fearless_simd`] chooses the instructions at run time but has no exponential. This crate adds
//! one, and the [`Real`] trait, with which a formula is written once for one number and for
//! sixteen. Lane counts are fixed and multiplies are never fused with adds, so SSE2, AVX2, AVX-512
//! and NEON agree.
//!
//! ```
//! use fearless_simd::{Level, dispatch, f32x16, prelude::*};
//! use simd_math::Real;
//!
//! #[inline(always)]
//! fn bell<R: Real>(x: R) -> R {
//!     (x * x * -0.5).exp()
//! }
//!
//! let many = dispatch!(Level::new(), simd => bell(f32x16::splat(simd, 1.0)).to_array());
//! assert!((many[7] - bell(1.0)).abs() < 1e-6);
//! ```

mod exp;
mod real;
mod transpose;

pub use exp::{exp_f32, exp_f64};
pub use real::Real;
pub use transpose::{gather, to_records};
