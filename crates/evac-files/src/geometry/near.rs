//! Finds what lies along a segment. A query by bounding box would visit most of a rotated plan.

use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{AffineOps, AffineTransform, Coord, Line};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree, RTreeObject, SelectionFunction};

/// Selects the boxes of an R-tree that come within `margin` of a segment.
pub(super) struct Along {
    segment: Line,
    bounds: AABB<[f64; 2]>,
    margin: f64,
}

impl Along {
    pub(super) fn new(segment: Line, margin: f64) -> Self {
        let Line { start, end } = segment;
        let low = [start.x.min(end.x) - margin, start.y.min(end.y) - margin];
        let high = [start.x.max(end.x) + margin, start.y.max(end.y) + margin];
        Self {
            segment,
            bounds: AABB::from_corners(low, high),
            margin,
        }
    }

    fn reaches(&self, area: &AABB<[f64; 2]>) -> bool {
        if !self.bounds.intersects(area) {
            return false;
        }
        let (low, high) = (Coord::from(area.lower()), Coord::from(area.upper()));
        let half = (high - low) / 2.0;
        let centre = low - self.segment.start + half;
        let along = self.segment.delta();
        let reach = (half.y + self.margin) * along.x.abs() + (half.x + self.margin) * along.y.abs();
        (along.x * centre.y - along.y * centre.x).abs() <= reach
    }
}

impl<T: RTreeObject<Envelope = AABB<[f64; 2]>>> SelectionFunction<T> for Along {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        self.reaches(envelope)
    }

    fn should_unpack_leaf(&self, leaf: &T) -> bool {
        self.reaches(&leaf.envelope())
    }
}

/// Up to `most` of the points where one of the edges passes through another. `margin`, in
/// metres, covers the rounding in the search for them.
pub(super) fn crossings(edges: Vec<Line>, margin: f64, most: usize) -> Vec<Coord> {
    let upright = turned_upright(&edges);
    let boxes = upright.iter().enumerate().map(|(index, edge)| {
        let bounds = Rectangle::<[f64; 2]>::from_corners(edge.start.into(), edge.end.into());
        GeomWithData::new(bounds, index)
    });
    let tree = RTree::bulk_load(boxes.collect());
    let pairs = upright.iter().enumerate().flat_map(|(index, edge)| {
        tree.locate_with_selection_function(Along::new(*edge, margin))
            .filter(move |other| other.data > index)
            .map(move |other| (index, other.data))
    });
    pairs
        .filter_map(
            |(edge, other)| match line_intersection(edges[edge], edges[other])? {
                LineIntersection::SinglePoint {
                    intersection,
                    is_proper: true,
                } => Some(intersection),
                _ => None,
            },
        )
        .take(most)
        .collect()
}

/// The edges turned so that the long ones follow the axes, which makes their boxes thin.
fn turned_upright(edges: &[Line]) -> Vec<Line> {
    // Four times the angle is the same for edges that are parallel or at right angles.
    let (sine, cosine) = edges.iter().fold((0.0, 0.0), |(sine, cosine), edge| {
        let (angle, weight) = (4.0 * edge.dy().atan2(edge.dx()), edge.dx().hypot(edge.dy()));
        (sine + weight * angle.sin(), cosine + weight * angle.cos())
    });
    let pivot = edges.first().map_or(Coord::zero(), |edge| edge.start);
    let turn = AffineTransform::rotate(-f64::atan2(sine, cosine).to_degrees() / 4.0, pivot);
    edges
        .iter()
        .map(|edge| edge.affine_transform(&turn))
        .collect()
}
