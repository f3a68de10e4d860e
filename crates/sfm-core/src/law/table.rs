//! A function of one or two numbers, sampled on a grid and read back in lanes.

use fearless_simd::{i32x16, prelude::*};

use crate::Error;
use crate::engine::Vector;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    start: f32,
    cells_per_unit: f32,
    cells: u32,
}

impl Axis {
    /// Ignores its input.
    pub const UNUSED: Self = Self {
        start: 0.0,
        cells_per_unit: 1.0,
        cells: 1,
    };

    pub fn new(start: f64, end: f64, cells: u32) -> Self {
        Self {
            start: start as f32,
            cells_per_unit: (f64::from(cells) / (end - start)) as f32,
            cells,
        }
    }

    fn node(self, index: u32) -> f64 {
        f64::from(self.start) + f64::from(index) / f64::from(self.cells_per_unit)
    }

    /// The cell, and how far into it. Values beyond the ends, and NaN, read as an end.
    #[inline(always)]
    fn locate<S: Simd>(self, value: Vector<S>) -> (i32x16<S>, Vector<S>) {
        let scaled = (value - self.start) * self.cells_per_unit;
        let scaled = scaled
            .max_precise(0.0)
            .min(self.cells as f32 * (1.0 - f32::EPSILON));
        let cell: i32x16<S> = scaled.to_int();
        (cell, scaled - cell.to_float::<Vector<S>>())
    }
}

/// Each cell holds its bilinear form: the value, the rise along each axis and the twist.
#[derive(Clone, Debug)]
pub(super) struct Table {
    first: Axis,
    second: Axis,
    cells: Vec<[f32; 4]>,
}

impl Table {
    pub fn of_two(
        part: &'static str,
        first: Axis,
        second: Axis,
        function: impl Fn(f64, f64) -> f64,
    ) -> Result<Self, Error> {
        let sample_row = |row: u32| -> Result<Vec<f32>, Error> {
            let sample = |column| {
                let input = first.node(column);
                let value = function(input, second.node(row));
                // Far beyond any real force, and still safe to sum and square in single precision.
                value
                    .is_finite()
                    .then_some(value.clamp(-1e12, 1e12) as f32)
                    .ok_or(Error::LawNotFinite { part, input })
            };
            (0..=first.cells).map(sample).collect()
        };
        let rows: Vec<Vec<f32>> = (0..=second.cells)
            .map(sample_row)
            .collect::<Result<_, _>>()?;
        let cells = rows
            .windows(2)
            .flat_map(|rows| rows[0].windows(2).zip(rows[1].windows(2)))
            .map(|(low, high)| {
                [
                    low[0],
                    low[1] - low[0],
                    high[0] - low[0],
                    high[1] - high[0] - low[1] + low[0],
                ]
            })
            .collect();
        Ok(Self {
            first,
            second,
            cells,
        })
    }

    pub fn of_one(
        part: &'static str,
        axis: Axis,
        function: impl Fn(f64) -> f64,
    ) -> Result<Self, Error> {
        Self::of_two(part, axis, Axis::UNUSED, |input, _| function(input))
    }

    /// None if it has this value everywhere, so that the law need not read it.
    pub fn unless_always(self, value: f32) -> Option<Self> {
        let is_level = self
            .cells
            .iter()
            .all(|cell| *cell == [value, 0.0, 0.0, 0.0]);
        (!is_level).then_some(self)
    }

    /// The value and its derivative.
    #[inline(always)]
    pub fn read_one<S: Simd>(&self, input: Vector<S>) -> (Vector<S>, Vector<S>) {
        let (cell, fraction) = self.first.locate(input);
        let [value, rise, ..] = simd_math::gather(input.simd, &self.cells, &cell.cast_unsigned());
        (value + rise * fraction, rise * self.first.cells_per_unit)
    }

    #[inline(always)]
    pub fn read_two<S: Simd>(&self, first: Vector<S>, second: Vector<S>) -> Vector<S> {
        let (column, along) = self.first.locate(first);
        let (row, across) = self.second.locate(second);
        let cell = row * self.first.cells as i32 + column;
        let [value, rise_along, rise_across, twist] =
            simd_math::gather(first.simd, &self.cells, &cell.cast_unsigned());
        value + rise_along * along + (rise_across + twist * along) * across
    }
}
