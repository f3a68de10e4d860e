//! The parts of a drawn shape that are on the floor, and which of them only poke through a wall.

use geo::orient::Direction;
use geo::{Area, BooleanOps, Distance, Euclidean, LineString, MultiPolygon, Orient, Polygon};
use sfm_core::DVec2;

use super::Floor;
use crate::error::Error;
use crate::geometry::{Bounds, Segment, edges, show};

/// Pieces further apart than this, in m, have more than a wall between them.
const THICKEST_WALL: f64 = 1.0;
/// No centre comes this close to a wall, in m.
const UNREACHABLE: f64 = 0.15;
/// A zone or a line that comes out of a wall by no more than this, in m, was drawn too far.
const OVERDRAWN: f64 = 0.6;

/// A connected part of the floor inside a shape.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub area: MultiPolygon,
    /// The borders with the rest of the floor, each with the piece on its left.
    pub entries: Vec<Segment>,
    /// The borders with walls, likewise.
    pub walls: Vec<Segment>,
}

impl Piece {
    pub fn new(part: &Polygon, floor: &Floor) -> Self {
        let area = MultiPolygon(vec![part.orient(Direction::Default)]);
        let parts = Vec::from_iter(edges(&area).flat_map(|edge| floor.outline.split(&edge)));
        let those = |is_open| {
            parts
                .iter()
                .filter(|part| part.1 == is_open)
                .map(|part| part.0)
                .collect()
        };
        Self {
            entries: those(true),
            walls: those(false),
            area,
        }
    }

    pub fn all(shape: &Polygon, floor: &Floor) -> Vec<Self> {
        let bounds = Bounds::of(shape).grown(0.0);
        let is_near = |hole: &&LineString| {
            rstar::Envelope::intersects(&Bounds::of(*hole).grown(0.0), &bounds)
        };
        let local = floor.walkable.iter().map(|part| {
            Polygon::new(
                part.exterior().clone(),
                part.interiors().iter().filter(is_near).cloned().collect(),
            )
        });
        let parts = MultiPolygon::from_iter(local).intersection(shape);
        let parts = parts.iter().filter(|part| part.unsigned_area() > 1e-5);
        parts.map(|part| Self::new(part, floor)).collect()
    }

    /// How far it reaches from the nearest wall, in m.
    pub fn depth(&self, floor: &Floor) -> f64 {
        let points = self
            .entries
            .iter()
            .flat_map(|entry| [0.0, 0.5, 1.0].map(|share| entry.at(share)));
        points
            .map(|point| floor.outline.clearance(point))
            .fold(0.0, f64::max)
    }

    /// Whether it is entered by walking along `direction`, more or less.
    pub fn is_entered_along(&self, direction: DVec2) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.normal().dot(direction) > 0.7)
    }

    /// A point of the wall that someone faces who enters this piece, with `other` behind that wall.
    fn wall_before(&self, other: &Self) -> Option<DVec2> {
        if Euclidean.distance(&self.area, &other.area) > THICKEST_WALL {
            return None;
        }
        let backs_onto_other = |wall: &&Segment| {
            let behind = Segment::new(wall.at(0.5), wall.at(0.5) - wall.normal() * THICKEST_WALL);
            self.is_entered_along(-wall.normal())
                && other.walls.iter().any(|far| behind.crossing(far).is_some())
        };
        self.walls
            .iter()
            .find(backs_onto_other)
            .map(|wall| wall.at(0.5))
    }
}

/// The pieces of a shape that is reached by entering it. Fails if it could be entered from the
/// wrong side of a wall.
pub(super) fn on_one_side(key: &str, shape: &Polygon, floor: &Floor) -> Result<Vec<Piece>, Error> {
    let mut pieces = Piece::all(shape, floor);
    let is_reachable = |piece: &Piece| piece.entries.is_empty() || piece.depth(floor) > UNREACHABLE;
    if pieces.iter().any(is_reachable) {
        pieces.retain(is_reachable);
    }
    for (index, piece) in pieces.iter().enumerate() {
        let others = pieces[..index].iter().chain(&pieces[index + 1..]);
        if let Some(place) = others.filter_map(|other| piece.wall_before(other)).next() {
            let cause = format!(
                "lies on both sides of the wall at {}, and would be reached through it; draw it on one side, or as a MULTIPOLYGON with a part for each side if both are meant",
                show(place)
            );
            return Err(Error::invalid_at(key, place, cause));
        }
    }
    Ok(pieces)
}

/// An area that may cover several rooms, without the slivers of it that only come out of a wall.
pub(super) fn without_slivers(area: &MultiPolygon, floor: &Floor) -> MultiPolygon {
    let trimmed = area.iter().flat_map(|shape| {
        let pieces = Piece::all(shape, floor);
        let is_sliver = |piece: &&Piece| {
            let is_main =
                |other: &&Piece| other.area.unsigned_area() > 2.0 * piece.area.unsigned_area();
            piece.depth(floor) <= OVERDRAWN
                && pieces
                    .iter()
                    .filter(is_main)
                    .any(|main| piece.wall_before(main).is_some())
        };
        match pieces.iter().any(|piece| is_sliver(&piece)) {
            true => pieces
                .iter()
                .filter(|piece| !is_sliver(piece))
                .flat_map(|piece| piece.area.clone())
                .collect(),
            false => vec![shape.clone()],
        }
    });
    trimmed.collect()
}

/// The spans of a line that are on the floor, without an end that only comes out of a wall.
pub(super) fn spans_of(line: &LineString, floor: &Floor) -> Vec<Segment> {
    let outline = &floor.outline;
    let spans = Vec::from_iter(line.lines().flat_map(|part| outline.clip(&part.into())));
    let longest = spans.iter().map(Segment::length).fold(0.0, f64::max);
    let crosses_a_passage = spans.iter().any(|span| outline.is_wall_to_wall(span));
    let ends = [line.0.first(), line.0.last()].map(|end| end.map(|end| DVec2::from(end.x_y())));
    let is_overdrawn = |span: &Segment| {
        let dangles = |free: DVec2, fixed| {
            ends.iter().flatten().any(|end| end.distance(free) < 1e-6)
                && !outline.touches(free)
                && outline.touches(fixed)
        };
        let most = if crosses_a_passage {
            longest
        } else {
            OVERDRAWN.min(longest)
        };
        (dangles(span.start, span.end) || dangles(span.end, span.start)) && span.length() < most
    };
    spans
        .into_iter()
        .filter(|span| !is_overdrawn(span))
        .collect()
}
