//! The solid mass of walls that are drawn as lines, pairs of lines or hatches.

use geo::buffer::{BufferStyle, LineCap, LineJoin};
use geo::{Buffer, LineString, MultiLineString, MultiPolygon, Polygon};

use crate::Result;
use crate::geometry::{filled, union};

/// Half the thickness that a single line gets, in metres.
const HAIR: f64 = 0.001;
/// Lines up to this far apart, in metres, are the two faces of one wall.
const THICKEST_HOLLOW: f64 = 0.52;
/// Corners sharper than this, in radians, are cut off when a shape grows.
const SHARPEST: f64 = 0.5;

/// The lines as very thin walls, together with the areas.
pub(in crate::plan) fn as_drawn(
    lines: Vec<LineString>,
    areas: Vec<Polygon>,
) -> Result<MultiPolygon> {
    let lines = MultiLineString(lines).buffer_with_style(square(HAIR));
    union(&[lines.0, areas].concat())
}

/// The same with the space between the faces of each wall filled.
pub(in crate::plan) fn solid(lines: Vec<LineString>, areas: Vec<Polygon>) -> Result<MultiPolygon> {
    let drawn = as_drawn(lines, areas)?;
    union(&[bridged(&drawn, THICKEST_HOLLOW).0, drawn.0].concat())
}

/// The area with every gap up to this wide filled.
pub(super) fn bridged(area: &MultiPolygon, gap: f64) -> MultiPolygon {
    grown(&grown(area, gap / 2.0), -gap / 2.0)
}

/// Larger by this many metres all round, with its corners still sharp.
pub(super) fn grown(area: &MultiPolygon, distance: f64) -> MultiPolygon {
    area.buffer_with_style(square(distance))
}

/// The polygons and all that they surround.
pub(super) fn envelope(parts: &[Polygon]) -> Result<MultiPolygon> {
    let whole = union(parts)?;
    union(&Vec::from_iter(
        whole.iter().map(|part| filled(part.exterior())),
    ))
}

fn square(distance: f64) -> BufferStyle<f64> {
    BufferStyle::new(distance)
        .line_cap(LineCap::Square)
        .line_join(LineJoin::Miter(SHARPEST))
}
