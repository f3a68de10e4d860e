//! Boolean operations on a fixed micrometre grid.
//!
//! Those of `geo` scale each input to 32 bits, which moves every corner of a large plan.

use geo::orient::Direction;
use geo::{Euclidean, Length, LineString, MultiPolygon, Orient, Polygon};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::near;
use super::primitives::{checked_point, rings};
use super::weld::{TOLERANCE, from_grid, to_grid, weld};
use crate::error::check_limit;
use crate::{Result, limits};

/// Everything that the polygons cover. They may overlap.
pub(crate) fn union(polygons: &[Polygon]) -> Result<MultiPolygon> {
    difference(polygons, &[])
}

/// What `kept` covers and `removed` does not.
pub(crate) fn difference(kept: &[Polygon], removed: &[Polygon]) -> Result<MultiPolygon> {
    overlay(
        oriented_rings(kept),
        oriented_rings(removed),
        FillRule::NonZero,
    )
}

/// What the ring winds round an odd number of times.
pub(super) fn odd_winding(ring: &LineString) -> Result<MultiPolygon> {
    overlay(vec![ring.clone()], Vec::new(), FillRule::EvenOdd)
}

fn oriented_rings(polygons: &[Polygon]) -> Vec<LineString> {
    let oriented = polygons
        .iter()
        .map(|polygon| polygon.orient(Direction::Default));
    oriented
        .flat_map(|polygon| rings(&polygon).cloned().collect::<Vec<_>>())
        .collect()
}

fn overlay(
    kept: Vec<LineString>,
    removed: Vec<LineString>,
    fill: FillRule,
) -> Result<MultiPolygon> {
    let kept_count = kept.len();
    let all: Vec<LineString> = kept.into_iter().chain(removed).collect();
    for point in all.iter().flatten() {
        checked_point(point.x, point.y)?;
    }
    let length: f64 = all.iter().map(|ring| Euclidean.length(ring)).sum();
    check_limit(
        (length / 1e3) as usize,
        limits::OUTLINE_KILOMETRES,
        "km of outlines",
    )?;
    let all = weld(&all);
    let edges: Vec<_> = all.iter().flat_map(LineString::lines).collect();
    let mut overlay = Overlay::<i64>::new(edges.len());
    if edges.len().saturating_pow(2) > limits::CROSSINGS {
        let crossings = near::crossings(edges, TOLERANCE, limits::CROSSINGS + 1);
        check_limit(crossings.len(), limits::CROSSINGS, "crossings of outlines")?;
    }
    // Rings that only touch come out apart, as other tools require of a valid polygon.
    overlay.options.ogc = true;
    for (index, ring) in all.iter().enumerate() {
        let side = if index < kept_count {
            ShapeType::Subject
        } else {
            ShapeType::Clip
        };
        let corners = ring.coords().skip(1).map(|point| to_grid(*point));
        overlay.add_path_iter(corners.map(|[x, y]| IntPoint::new(x, y)), side);
    }
    let to_polygon = |shape: Vec<Vec<IntPoint<i64>>>| {
        let mut rings = shape.into_iter().map(|ring| {
            ring.into_iter()
                .map(|point| from_grid([point.x, point.y]))
                .collect()
        });
        Some(Polygon::new(rings.next()?, rings.collect()))
    };
    let shapes = overlay.overlay(OverlayRule::Difference, fill);
    Ok(shapes.into_iter().filter_map(to_polygon).collect())
}
