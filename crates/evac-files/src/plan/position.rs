//! Whether the shapes of a plan belong to one floor: by their elevation and by their place.

use geo::{Coord, Distance, Euclidean, Intersects, Line, LineString, MultiPolygon, Polygon};
use rstar::{AABB, Envelope, RTree, RTreeObject};

use crate::error::{at, rounded};
use crate::{Error, Result, geometry};

/// Outlines of the floor that are further apart in height, in metres, are not one level.
const STEP: f64 = 0.5;
/// Any other shape that is this far above or below the floor, in metres, is of another storey.
const HEADROOM: f64 = 2.0;
/// A wall may stand this far outside the floor, in metres, as the outer face of one does.
const REACH: f64 = 1.0;

/// A point of a shape with the shape's elevation, in metres.
type Level = (Coord, f64);

pub(super) fn check_elevations(floor: &[Level], others: &[Level]) -> Result<()> {
    let Some(lowest) = floor.iter().min_by(|one, other| one.1.total_cmp(&other.1)) else {
        return Ok(());
    };
    let beyond = |levels: &[Level], limit| {
        levels
            .iter()
            .copied()
            .find(|(_, z)| (z - lowest.1).abs() > limit)
    };
    match beyond(floor, STEP).or_else(|| beyond(others, HEADROOM)) {
        None => Ok(()),
        Some((place, z)) => Err(Error::unusable(
            format_args!(
                "the floor has the elevation {} m at {}, but a shape has the elevation {} m",
                rounded(lowest.1),
                at(lowest.0),
                rounded(z)
            ),
            Some(place),
            "a plan is one level: keep one storey in it, or move everything to one elevation",
        )),
    }
}

/// The floor without its holes.
pub(super) struct Footprint {
    parts: RTree<Polygon>,
    edges: RTree<Line>,
}

impl Footprint {
    pub(super) fn of(floor: &MultiPolygon) -> Self {
        let outlines = floor.0.iter().map(Polygon::exterior);
        Self {
            edges: RTree::bulk_load(outlines.clone().flat_map(LineString::lines).collect()),
            parts: RTree::bulk_load(outlines.map(geometry::filled).collect()),
        }
    }

    /// Refuses a line or an outline that is neither on the floor nor beside it.
    pub(super) fn check(&self, line: &LineString) -> Result<()> {
        let Some(&start) = line.0.first() else {
            return Ok(());
        };
        let is_beside = |stretch: Line| {
            let mut bounds = stretch.envelope();
            let (low, high) = (bounds.lower(), bounds.upper());
            bounds.merge(&AABB::from_corners(
                low - (REACH, REACH).into(),
                high + (REACH, REACH).into(),
            ));
            let mut edges = self.edges.locate_in_envelope_intersecting(bounds);
            edges.any(|edge| Euclidean.distance(edge, &stretch) <= REACH)
        };
        let mut around = self
            .parts
            .locate_in_envelope_intersecting(AABB::from_point(start.into()));
        if around.any(|part| part.intersects(&start))
            || line.lines().any(is_beside)
            || self.is_within(line)
        {
            return Ok(());
        }
        Err(Error::unusable(
            "a shape lies off the floor",
            Some(start),
            "move it onto the floor, check its unit, or take it out of the plan",
        ))
    }

    /// Whether the line goes round a part of the floor, as the area in which people start may.
    fn is_within(&self, line: &LineString) -> bool {
        let inside = geometry::filled(line);
        let mut parts = self.parts.locate_in_envelope(line.envelope());
        line.is_closed() && parts.any(|part| inside.intersects(&part.exterior()[0]))
    }
}
