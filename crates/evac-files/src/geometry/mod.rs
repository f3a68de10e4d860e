//! Turns outlines as people draw them into valid areas, exact to a micrometre.

mod near;
#[cfg(feature = "dxf")]
pub(crate) mod nesting;
mod overlay;
mod primitives;
#[cfg(feature = "dxf")]
pub(crate) mod stitch;
mod weld;

use geo::{Area, Coord, Euclidean, InteriorPoint, Length, LineString, MultiPolygon, Polygon};

pub(crate) use overlay::{difference, union};
pub(crate) use primitives::{checked_point, distance, filled, rings};
pub(crate) use weld::seams;

use crate::{Error, Result};

/// A fault narrower than this, in metres, comes from rounded coordinates and is let pass.
const SLIVER_WIDTH: f64 = 1e-3;
/// An outline with more self-crossings than this is refused whatever their size.
const MOST_SLIVERS: usize = 1000;

/// The area inside a closed ring. It is empty if the ring has no width.
pub(crate) fn enclosed(ring: &LineString) -> Result<MultiPolygon> {
    let crossings: Vec<Coord> =
        near::crossings(ring.lines().collect(), weld::TOLERANCE, MOST_SLIVERS);
    if crossings.len() >= MOST_SLIVERS {
        return Err(Error::SelfCrossing(crossings[0]));
    }
    let inside = overlay::odd_winding(ring)?;
    // A loop that winds backwards or twice counts differently in the two sums.
    let winding_area = filled(ring).unsigned_area();
    let tolerance = SLIVER_WIDTH.powi(2) + weld::TOLERANCE * Euclidean.length(ring);
    if (inside.unsigned_area() - winding_area).abs() > tolerance.max(1e-4) {
        let place = crossings.first().copied().or_else(|| pinch_point(&inside));
        return Err(Error::SelfCrossing(place.unwrap_or(ring[0])));
    }
    Ok(inside)
}

/// The area inside the outline and outside the holes, which may touch it and each other.
pub(crate) fn with_holes(outline: &LineString, holes: &[LineString]) -> Result<MultiPolygon> {
    let inside = enclosed(outline)?;
    if holes.is_empty() {
        return Ok(inside);
    }
    let mut removed = Vec::new();
    for hole in holes {
        removed.extend(enclosed(hole)?);
    }
    let outside = difference(&removed, &inside.0)?;
    let stray = outside.iter().find(|piece| !is_sliver(piece));
    if let Some(place) = stray.and_then(Polygon::interior_point) {
        return Err(Error::HoleOutside(place.0));
    }
    difference(&inside.0, &removed)
}

fn is_sliver(piece: &Polygon) -> bool {
    2.0 * piece.unsigned_area() < SLIVER_WIDTH * Euclidean.length(piece.exterior())
}

/// A corner that two rings share, which is where a ring crossed itself at one of its corners.
fn pinch_point(area: &MultiPolygon) -> Option<Coord> {
    let mut seen = std::collections::HashSet::new();
    let mut corners = area
        .iter()
        .flat_map(rings)
        .flat_map(|ring| ring.coords().skip(1));
    corners
        .find(|corner| !seen.insert([corner.x.to_bits(), corner.y.to_bits()]))
        .copied()
}
