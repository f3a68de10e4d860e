//! Turns the strokes of one role into areas and open lines.

use geo::{
    Area, BoundingRect, Euclidean, InteriorPoint, Length, LineString, MultiPolygon,
    PreparedGeometry, Relate,
};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use super::flatten::Stroke;
use super::notes::Notes;
use super::on_layer;
use crate::error::{at, check_limit};
use crate::geometry::stitch::{END_GAP, stitch};
use crate::geometry::{self, distance};
use crate::plan::Role;
use crate::wkt::SHORTEST_WALL;
use crate::{Error, Result, limits};

/// A bent open line of this length, in metres, is an outline with a gap and no stray mark.
const SHORTEST_OUTLINE: f64 = 1.0;

pub(super) struct Outlines {
    /// The names of the layers with this role, for messages.
    layer: String,
    /// The inside of each closed outline.
    pub areas: Vec<MultiPolygon>,
    /// Where a closed outline doubles back on itself.
    pub seams: Vec<LineString>,
    pub open: Vec<LineString>,
}

impl Outlines {
    pub(super) fn of(role: Role, strokes: &[Stroke], notes: &mut Notes) -> Result<Self> {
        let strokes = strokes.iter().filter(|stroke| stroke.role == role);
        let layers: std::collections::BTreeSet<&str> =
            strokes.clone().map(|stroke| stroke.layer).collect();
        let layer = Vec::from_iter(layers).join("`, `");
        let mut outlines = Self {
            layer,
            areas: Vec::new(),
            seams: Vec::new(),
            open: Vec::new(),
        };
        let mut loose = Vec::new();
        for Stroke { layer, path, .. } in strokes {
            if gap(path) <= END_GAP {
                outlines
                    .add_ring(path.clone(), notes)
                    .map_err(|error| on_layer(layer, error))?;
            } else {
                loose.push(path.clone());
            }
        }
        let (rings, chains) = stitch(loose);
        for ring in rings {
            outlines
                .add_ring(ring, notes)
                .map_err(|error| on_layer(&outlines.layer, error))?;
        }
        for chain in chains {
            if Euclidean.length(&chain) < SHORTEST_WALL {
                notes.skipped(&outlines.layer, Some(chain[0]), "a speck");
            } else {
                outlines.open.push(chain);
            }
        }
        Ok(outlines)
    }

    fn add_ring(&mut self, mut ring: LineString, notes: &mut Notes) -> Result<()> {
        if Euclidean.length(&ring) < 2.0 * SHORTEST_WALL {
            notes.skipped(&self.layer, Some(ring[0]), "a speck");
            return Ok(());
        }
        ring.0.pop();
        ring.close();
        let area = geometry::enclosed(&ring)?;
        let seams = geometry::seams(&ring)
            .into_iter()
            .filter(|seam| Euclidean.length(seam) >= SHORTEST_WALL);
        if area.0.is_empty() {
            self.open.extend(seams);
        } else {
            self.seams.extend(seams);
            self.areas.push(area);
        }
        Ok(())
    }

    /// For a role that needs areas: refuses an outline with a gap, and notes stray lines.
    pub(super) fn closed_only(mut self, notes: &mut Notes) -> Result<Self> {
        self.open
            .sort_by(|a, b| Euclidean.length(b).total_cmp(&Euclidean.length(a)));
        for line in &self.open {
            let (start, end, length) = (line[0], line[line.0.len() - 1], Euclidean.length(line));
            if length >= SHORTEST_OUTLINE && length > 1.01 * gap(line) {
                return Err(on_layer(&self.layer, Error::OpenOutline { start, end }));
            }
            notes.skipped(
                &self.layer,
                Some(end),
                format_args!(
                    "a line that encloses nothing; it starts at {} and ends",
                    at(start)
                ),
            );
        }
        Ok(self)
    }

    /// Notes the open lines that nearly close, which were probably meant to be solid.
    pub(super) fn note_gaps(&self, notes: &mut Notes) {
        for line in self
            .open
            .iter()
            .filter(|line| gap(line) < 0.1 * Euclidean.length(*line))
        {
            notes.add(
                &self.layer,
                Some(line[0]),
                "an outline is read as a thin wall, because it is open",
            );
        }
    }

    /// The areas as one floor: an outline within another is a hole, and one within that is floor.
    pub(super) fn floor(&self, notes: &mut Notes) -> Result<MultiPolygon> {
        let depths = nesting_depths(&self.areas)?;
        let mut floor = MultiPolygon(Vec::new());
        for depth in 0..=depths.iter().copied().max().unwrap_or(0) {
            let level = self
                .areas
                .iter()
                .zip(&depths)
                .filter(|(_, own)| **own == depth);
            let level: Vec<_> = level.flat_map(|(area, _)| area.0.clone()).collect();
            floor = if depth % 2 == 0 {
                geometry::union(&[floor.0, level].concat())?
            } else {
                for place in level.iter().filter_map(InteriorPoint::interior_point) {
                    notes.add(
                        &self.layer,
                        Some(place.0),
                        "an outline inside another is read as an obstacle",
                    );
                }
                geometry::difference(&floor.0, &level)?
            };
        }
        Ok(floor)
    }
}

fn gap(line: &LineString) -> f64 {
    line.0
        .first()
        .zip(line.0.last())
        .map_or(0.0, |(start, end)| distance(*start, *end))
}

/// How many levels of larger areas lie around each area.
fn nesting_depths(areas: &[MultiPolygon]) -> Result<Vec<usize>> {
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
