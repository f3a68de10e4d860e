//! The state of sixteen people, and the record of each that neighbours read.

use fearless_simd::{i32x16, prelude::*, u32x16};
use glam::DVec2;

use super::{Pair, Vector};
use crate::{LANES, Lanes, Period, Person};

/// A position is a double-precision anchor, set when the neighbour lists are built, plus a short
/// offset. So survey coordinates lose nothing, and a step works in single precision alone.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct BlockState {
    pub offset: [Lanes; 2],
    pub velocity: [Lanes; 2],
    pub heading: [Lanes; 2],
    pub desired_speed: Lanes,
    pub top_speed: Lanes,
    pub mass: Lanes,
    pub radius: Lanes,
    /// The radius that the person was added with.
    pub full_radius: Lanes,
    pub pressure: Lanes,
    pub anchor: [DVec2; LANES],
    /// The low 32 bits, and the next 16, which share a cache line with the masks.
    pub id: [u32; LANES],
    pub id_high: [u16; LANES],
    /// One bit for each lane.
    pub present: u16,
    pub pinned: u16,
    pub watched: u16,
    pub braced: u16,
}

impl BlockState {
    #[inline]
    pub fn position(&self, lane: usize) -> DVec2 {
        self.anchor[lane] + read(&self.offset, lane)
    }

    #[inline]
    pub fn id(&self, lane: usize) -> u64 {
        u64::from(self.id_high[lane]) << 32 | u64::from(self.id[lane])
    }

    #[inline]
    pub fn set_radius(&mut self, lane: usize, radius: f64) {
        self.radius[lane] =
            (radius.max(*Person::RADIUS.start()) as f32).min(self.full_radius[lane]);
    }

    /// Takes over a person.
    #[inline]
    pub fn copy_lane(&mut self, lane: usize, from: &Self, source: usize) {
        self.anchor[lane] = from.anchor[source];
        for axis in 0..2 {
            self.offset[axis][lane] = from.offset[axis][source];
            self.velocity[axis][lane] = from.velocity[axis][source];
            self.heading[axis][lane] = from.heading[axis][source];
        }
        self.desired_speed[lane] = from.desired_speed[source];
        self.top_speed[lane] = from.top_speed[source];
        self.mass[lane] = from.mass[source];
        self.radius[lane] = from.radius[source];
        self.full_radius[lane] = from.full_radius[source];
        (self.id[lane], self.id_high[lane]) = (from.id[source], from.id_high[source]);
        self.present |= 1 << lane;
        self.pinned |= (from.pinned >> source & 1) << lane;
        self.braced |= (from.braced >> source & 1) << lane;
        self.watched |= (from.watched >> source & 1) << lane;
    }
}

#[inline]
pub(crate) fn read(pair: &[Lanes; 2], lane: usize) -> DVec2 {
    DVec2::new(pair[0][lane].into(), pair[1][lane].into())
}

#[inline]
pub(crate) fn write(pair: &mut [Lanes; 2], lane: usize, value: DVec2) {
    pair[0][lane] = value.x as f32;
    pair[1][lane] = value.y as f32;
}

/// The lanes whose bit is set, in order.
#[inline]
pub(crate) fn lanes_in(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        (lane < LANES).then_some(lane)
    })
}

/// What neighbours read of a person in one load: the bits of x and y in [`FixedPoint`], then the
/// velocity, which is NaN for someone who has left.
pub(crate) type Record = [f32; 4];

/// Coordinates as wrapping 32-bit integers. The difference of two is exact however large the floor,
/// and on a periodic axis the scale is such that it wraps where the floor does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedPoint {
    units_per_metre: DVec2,
}

impl FixedPoint {
    pub fn new(period: &Period) -> Self {
        const WRAP: f64 = 256.0;
        let wrap = |length: f64| {
            if length > 0.0 {
                length / (length / WRAP).ceil()
            } else {
                WRAP
            }
        };
        Self {
            units_per_metre: 2f64.powi(32) / period.length.map(wrap),
        }
    }

    #[inline]
    pub fn encode(&self, point: DVec2) -> [u32; 2] {
        (point * self.units_per_metre)
            .to_array()
            .map(|units| units as i64 as u32)
    }

    /// From one record's position to another's, in m.
    #[inline]
    pub fn between(&self, from: &Record, to: &Record) -> DVec2 {
        let units = |axis: usize| {
            to[axis]
                .to_bits()
                .wrapping_sub(from[axis].to_bits())
                .cast_signed()
        };
        DVec2::new(units(0).into(), units(1).into()) / self.units_per_metre
    }

    #[inline(always)]
    pub fn shift<S: Simd>(&self, anchor: &[[u32; LANES]; 2], offset: Pair<S>) -> Pair<S> {
        let simd = offset.x.simd;
        let x: i32x16<S> = (offset.x * self.units_per_metre.x as f32).to_int();
        let y: i32x16<S> = (offset.y * self.units_per_metre.y as f32).to_int();
        Pair::new(
            (u32x16::load_array(simd, anchor[0]) + x.cast_unsigned()).bitcast(),
            (u32x16::load_array(simd, anchor[1]) + y.cast_unsigned()).bitcast(),
        )
    }

    /// `to` less `from`, in m.
    #[inline(always)]
    pub fn difference<S: Simd>(&self, from: Pair<S>, to: Pair<S>) -> Pair<S> {
        let x = to.x.bitcast::<i32x16<S>>() - from.x.bitcast::<i32x16<S>>();
        let y = to.y.bitcast::<i32x16<S>>() - from.y.bitcast::<i32x16<S>>();
        Pair::new(
            x.to_float::<Vector<S>>() * (1.0 / self.units_per_metre.x) as f32,
            y.to_float::<Vector<S>>() * (1.0 / self.units_per_metre.y) as f32,
        )
    }
}
