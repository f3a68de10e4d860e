//! Areas within areas, which are by turns solid and hollow.

use geo::{Area, BoundingRect, MultiPolygon, PreparedGeometry, Relate};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use super::overlay::{difference, union};
use crate::error::check_limit;
use crate::{Result, limits};

/// The areas of even depth, without those of odd depth. Any below `deepest` change nothing.
pub(crate) fn alternating(
    areas: &[MultiPolygon],
    depths: &[usize],
    deepest: usize,
) -> Result<MultiPolygon> {
    let mut solid = MultiPolygon(Vec::new());
    for depth in 0..=depths.iter().copied().max().unwrap_or(0).min(deepest) {
        let level = areas.iter().zip(depths).filter(|(_, own)| **own == depth);
        let level: Vec<_> = level.flat_map(|(area, _)| area.0.clone()).collect();
        solid = if depth % 2 == 0 {
            union(&[solid.0, level].concat())?
        } else {
            difference(&solid.0, &level)?
        };
    }
    Ok(solid)
}

/// How many levels of larger areas lie around each area.
pub(crate) fn depths(areas: &[MultiPolygon]) -> Result<Vec<usize>> {
    let sizes: Vec<f64> = areas.iter().map(Area::unsigned_area).collect();
    let boxed = |(index, area): (usize, &MultiPolygon)| {
        let bounds = area.bounding_rect()?;
        Some(GeomWithData::new(
            Rectangle::<[f64; 2]>::from_corners(bounds.min().into(), bounds.max().into()),
            index,
        ))
    };
    let mut boxes: Vec<_> = areas.iter().enumerate().filter_map(boxed).collect();
    boxes.sort_by(|a, b| sizes[b.data].total_cmp(&sizes[a.data]));
    let tree = RTree::bulk_load(boxes.clone());
    let mut depths = vec![0; areas.len()];
    for outer in &boxes {
        check_limit(
            depths[outer.data],
            limits::NESTING,
            "levels of outlines within outlines",
        )?;
        let mut prepared = None;
        for inner in tree.locate_in_envelope(outer.envelope()) {
            // An outline drawn twice is no hole in itself.
            if sizes[inner.data] < 0.999 * sizes[outer.data]
                && depths[inner.data] <= depths[outer.data]
            {
                let prepared =
                    prepared.get_or_insert_with(|| PreparedGeometry::from(&areas[outer.data]));
                if prepared.relate(&areas[inner.data]).is_contains() {
                    depths[inner.data] = depths[outer.data] + 1;
                }
            }
        }
    }
    Ok(depths)
}
