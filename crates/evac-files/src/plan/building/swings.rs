//! Door swings: the arcs that door leaves sweep.

use geo::{Coord, Line, LineString, Vector2DOps};

use crate::geometry::distance;

/// The widths of a door leaf, in metres.
const LEAF: std::ops::RangeInclusive<f64> = 0.5..=1.8;
/// How far a leaf may be drawn from its hinge and its arc, in metres.
const SLACK: f64 = 0.08;

#[derive(Clone, Copy)]
pub(in crate::plan) struct Swing {
    pub hinge: Coord,
    /// The ends of the arc: one with the door shut, the other with it open.
    pub ends: [Coord; 2],
}

impl Swing {
    /// The swings among the smooth stretches of a line.
    pub(in crate::plan) fn all_in(line: &LineString) -> Vec<Self> {
        let edges = Vec::from_iter(line.lines());
        let is_smooth = |one: &Line, next: &Line| {
            let lengths = [one, next].map(|edge| edge.delta().magnitude());
            one.delta().dot_product(next.delta()) > 0.9 * lengths[0] * lengths[1]
        };
        edges.chunk_by(is_smooth).filter_map(Self::of_arc).collect()
    }

    fn of_arc(edges: &[Line]) -> Option<Self> {
        let (start, end) = (edges.first()?.start, edges.last()?.end);
        let (middle, chord) = (edges[edges.len() / 2].start - start, end - start);
        let to_centre =
            middle.left() * chord.magnitude_squared() - chord.left() * middle.magnitude_squared();
        let hinge = start + to_centre / (2.0 * middle.wedge_product(chord));
        let radius = distance(hinge, start);
        let is_round = edges
            .iter()
            .all(|edge| (distance(hinge, edge.end) - radius).abs() < 0.02);
        // The chord of 40° to 100°.
        let is_quarter = (0.68..1.54).contains(&(chord.magnitude() / radius));
        (edges.len() >= 3 && LEAF.contains(&radius) && is_round && is_quarter).then_some(Self {
            hinge,
            ends: [start, end],
        })
    }

    /// The leaf in its two positions.
    pub(super) fn leaves(&self) -> [Line; 2] {
        self.ends.map(|end| Line::new(self.hinge, end))
    }

    /// Whether the line is this swing's arc.
    pub(in crate::plan) fn has_arc(&self, line: &LineString) -> bool {
        let radius = distance(self.hinge, self.ends[0]);
        self.ends.iter().all(|end| line.0.contains(end))
            && line
                .coords()
                .all(|point| (distance(*point, self.hinge) - radius).abs() < SLACK)
    }

    /// Whether the line is a leaf: it reaches from the hinge to an end of the arc, and no further.
    pub(in crate::plan) fn has_leaf(&self, line: &LineString) -> bool {
        let reaches = |place| line.coords().any(|point| distance(*point, place) < SLACK);
        let radius = distance(self.hinge, self.ends[0]);
        reaches(self.hinge)
            && self.ends.into_iter().any(reaches)
            && line
                .coords()
                .all(|point| distance(*point, self.hinge) < radius + SLACK)
    }
}
