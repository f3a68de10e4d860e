//! Seams, along which two parts of a floor are joined that lie apart in the plane.

use glam::DVec2;

use super::Segment;

/// A turn about the origin, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigidMove {
    /// The cosine and sine of the angle.
    turn: DVec2,
    shift: DVec2,
}

impl RigidMove {
    /// By this much, in m, without a turn.
    pub fn shift(shift: DVec2) -> Self {
        Self {
            turn: DVec2::X,
            shift,
        }
    }

    /// The one that lays a line onto another, middle on middle. Neither may be a point.
    pub fn between(from: [DVec2; 2], to: [DVec2; 2]) -> Self {
        let [old, new] = [from, to].map(|[start, end]| (end - start).normalize());
        let turn = DVec2::new(old.dot(new), old.perp_dot(new));
        Self {
            turn,
            shift: to[0].midpoint(to[1]) - turn.rotate(from[0].midpoint(from[1])),
        }
    }

    /// Where it takes a point.
    #[inline]
    pub fn point(&self, point: DVec2) -> DVec2 {
        self.direction(point) + self.shift
    }

    /// What it makes of a direction or a velocity.
    #[inline]
    pub fn direction(&self, direction: DVec2) -> DVec2 {
        self.turn.rotate(direction)
    }

    /// This move, and after it `next`.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        Self {
            turn: next.direction(self.turn),
            shift: next.point(self.shift),
        }
    }

    /// The way back.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let turn = self.turn * DVec2::new(1.0, -1.0);
        Self {
            turn,
            shift: -turn.rotate(self.shift),
        }
    }
}

/// Someone who has stepped over a seam is carried on from up to this far behind it, in m.
pub const SEAM_DEPTH: f64 = 0.55;

/// One side of a seam. Its other side is the next or the last, whichever differs in the lowest bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    /// With the floor on its left.
    pub line: Segment,
    /// To the other side.
    pub onward: RigidMove,
}

impl Seam {
    /// Whether a point is in the passage just behind it.
    #[inline]
    pub fn has_behind(&self, point: DVec2) -> bool {
        let local = self.line.local(point);
        (-SEAM_DEPTH..=0.0).contains(&local.y) && (0.0..=self.line.length).contains(&local.x)
    }
}
