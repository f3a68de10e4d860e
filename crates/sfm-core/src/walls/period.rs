use glam::DVec2;

use crate::error::{Error, check};
use crate::settings::MAX_EXTENT;

/// Where a floor wraps around: someone who leaves at `origin + length` comes back at `origin`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    /// The lower left corner of the repeating cell, in m.
    pub origin: DVec2,
    /// The cell's size in m, with 0 for an axis that does not wrap.
    pub length: DVec2,
}

impl Period {
    /// Whether any axis wraps.
    pub fn wraps(&self) -> bool {
        self.length != DVec2::ZERO
    }

    /// The same place inside the cell.
    #[inline]
    pub fn wrap(&self, mut point: DVec2) -> DVec2 {
        for axis in 0..2 {
            if self.length[axis] > 0.0 {
                point[axis] = self.origin[axis]
                    + (point[axis] - self.origin[axis]).rem_euclid(self.length[axis]);
            }
        }
        point
    }

    /// The shifts to the cell itself (first) and to its neighbours.
    pub fn images(&self) -> impl Iterator<Item = DVec2> + use<> {
        let shifts = |length: f64| {
            [0.0, -length, length]
                .into_iter()
                .take(if length > 0.0 { 3 } else { 1 })
        };
        let length = self.length;
        shifts(length.x).flat_map(move |x| shifts(length.y).map(move |y| DVec2::new(x, y)))
    }

    /// Whether a straight line lies along an edge at which the floor wraps.
    pub fn is_seam(&self, start: DVec2, end: DVec2) -> bool {
        (0..2).filter(|&axis| self.length[axis] > 0.0).any(|axis| {
            let seams = [self.origin[axis], self.origin[axis] + self.length[axis]];
            seams
                .iter()
                .any(|seam| (start[axis] - seam).abs().max((end[axis] - seam).abs()) < 1e-5)
        })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        for axis in 0..2 {
            check("the period's origin", self.origin[axis], -1e8..=1e8)?;
            check(
                "the period's length",
                self.length[axis],
                0.0..=MAX_EXTENT / 3.0,
            )?;
        }
        Ok(())
    }
}
