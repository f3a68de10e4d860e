//! Points, distances and rings.

use geo::{Coord, LineString, Polygon};

use crate::{Error, Result, limits};

/// The point, if it is finite and within [`limits::COORDINATE`].
pub(crate) fn checked_point(x: f64, y: f64) -> Result<Coord> {
    if x.abs() <= limits::COORDINATE && y.abs() <= limits::COORDINATE {
        Ok(Coord { x, y })
    } else {
        Err(Error::OutOfRange { x, y })
    }
}

pub(crate) fn distance(from: Coord, to: Coord) -> f64 {
    (to.x - from.x).hypot(to.y - from.y)
}

pub(crate) fn rings(polygon: &Polygon) -> impl Iterator<Item = &LineString> {
    std::iter::once(polygon.exterior()).chain(polygon.interiors())
}

/// The polygon that has the ring as its outline, and no holes.
pub(crate) fn filled(ring: &LineString) -> Polygon {
    Polygon::new(ring.clone(), Vec::new())
}
