//! Gaps in the walls that may be doorways.

use geo::{
    BoundingRect, Coord, Distance, Euclidean, Intersects, Length, Line, LineString, LinesIter,
    MultiPolygon, Polygon, Simplify, Vector2DOps,
};
use rstar::{AABB, RTree};

use super::swings::Swing;
use crate::geometry::{distance, rings};
use crate::{Error, Result};

// All in metres.
const THICKEST_WALL: f64 = 0.9;
pub(super) const THINNEST: f64 = 0.02;
const WIDEST_GAP: f64 = 20.0;
/// Without a door swing, a wider gap between two ends of walls does not part two rooms.
const WIDEST_DOORWAY: f64 = 3.0;
/// The same between the end of one wall and the face of another.
const WIDEST_BESIDE_WALL: f64 = 2.0;
/// The same if that end may be a pilaster.
const WIDEST_BESIDE_PILASTER: f64 = 1.3;
/// What stands free and has a shorter outline is a column.
const COLUMN_GIRTH: f64 = 3.3;
/// What stands out less from a wall may be a pilaster.
const PILASTER: f64 = 0.5;
/// How far from its doorway a door may be drawn.
const FRAME: f64 = 0.25;

/// A gap in a wall.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// From post to post, in the middle of the wall.
    pub line: Line,
    pub thickness: f64,
    /// Whether it parts two rooms, if it is inside the building.
    pub is_doorway: bool,
    pub has_swing: bool,
}

impl Opening {
    /// A doorway without depth.
    pub(super) fn thin(line: Line) -> Self {
        Self {
            line,
            thickness: THINNEST,
            is_doorway: true,
            has_swing: false,
        }
    }

    pub(super) fn width(&self) -> f64 {
        self.line.delta().magnitude()
    }

    /// The line moved this far to its left.
    pub(super) fn shifted(&self, left: f64) -> Line {
        let shift = self.line.delta().left() * (left / self.width());
        Line::new(self.line.start + shift, self.line.end + shift)
    }

    /// A point just clear of the wall on the left, and one on the right.
    pub(super) fn sides(&self) -> [Coord; 2] {
        [1.0, -1.0].map(|side| middle(self.shifted(side * (self.thickness / 2.0 + 0.03))))
    }

    /// What fills the gap. It reaches a little into both posts.
    pub(super) fn plug(&self) -> Polygon {
        let [left, right] = [0.5, -0.5].map(|side| self.shifted(side * self.thickness));
        let over = self.line.delta() * (0.001 / self.width());
        let corners = vec![
            right.start - over,
            right.end + over,
            left.end + over,
            left.start - over,
        ];
        Polygon::new(corners.into(), Vec::new())
    }

    /// Whether the edge runs along the gap, within the wall or close to it, for a third of the way.
    pub(super) fn is_spanned_by(&self, edge: Line) -> bool {
        let along = self.line.delta() / self.width();
        let [from, to] = [edge.start, edge.end].map(|end| local(end - self.line.start, along));
        let shared = from.x.max(to.x).min(self.width()) - from.x.min(to.x).max(0.0);
        from.y.abs().max(to.y.abs()) < self.thickness / 2.0 + FRAME && shared > self.width() / 3.0
    }
}

/// The end of a wall.
struct Jamb {
    centre: Coord,
    /// The way that the wall would go on, of length 1.
    onward: Coord,
    thickness: f64,
    is_pilaster: bool,
}

/// Every gap that lies ahead of the end of a wall, or that a door closes.
pub(super) fn find(solid: &MultiPolygon, swings: &[Swing]) -> Result<Vec<Opening>> {
    let faces = Faces::of(solid);
    let walls = solid
        .iter()
        .filter(|part| Euclidean.length(part.exterior()) > COLUMN_GIRTH);
    let jambs = Vec::from_iter(walls.flat_map(rings).flat_map(jambs));
    let ahead_of = |jamb: &Jamb| {
        let width = faces.free_length(jamb.centre, jamb.onward, jamb.thickness)?;
        let line = Line::new(jamb.centre, jamb.centre + jamb.onward * width);
        let is_paired = jambs.iter().any(|other| {
            other.onward.dot_product(jamb.onward) < -0.9
                && distance(other.centre, line.end)
                    < (other.thickness + jamb.thickness) / 2.0 + 0.02
        });
        let widest = match (is_paired, jamb.is_pilaster) {
            (true, _) => WIDEST_DOORWAY,
            (false, false) => WIDEST_BESIDE_WALL,
            (false, true) => WIDEST_BESIDE_PILASTER,
        };
        let is_doorway = width <= widest;
        (is_doorway || !jamb.is_pilaster).then_some(Opening {
            thickness: jamb.thickness,
            is_doorway,
            ..Opening::thin(line)
        })
    };
    let mut gaps = Vec::from_iter(jambs.iter().filter_map(ahead_of));
    gaps.sort_by(|one, other| one.width().total_cmp(&other.width()));
    // A gap is seen from both its ends, and a long one may run through a doorway.
    let mut found: Vec<(Opening, Polygon)> = Vec::new();
    for gap in gaps {
        let inset = gap.line.delta() * 0.1;
        let core = Line::new(gap.line.start + inset, gap.line.end - inset);
        if !found.iter().any(|(_, plug)| plug.intersects(&core)) {
            found.push((gap, gap.plug()));
        }
    }
    for swing in swings {
        let is_shut_in = |plug: &Polygon, leaf: Line| {
            [leaf.start, leaf.end]
                .iter()
                .all(|end| Euclidean.distance(plug, &geo::Point(*end)) < FRAME)
        };
        let holds = |plug: &Polygon| {
            swing
                .leaves()
                .into_iter()
                .any(|leaf| is_shut_in(plug, leaf))
        };
        match found.iter_mut().find(|(_, plug)| holds(plug)) {
            Some((opening, _)) => (opening.is_doorway, opening.has_swing) = (true, true),
            None => found.extend(
                faces
                    .closed_by(swing, solid)?
                    .map(|door| (door, door.plug())),
            ),
        }
    }
    Ok(found.into_iter().map(|(opening, _)| opening).collect())
}

/// Where a ring, which has the wall on its left, turns right round within a wall's thickness.
fn jambs(ring: &LineString) -> Vec<Jamb> {
    // Simplifying keeps the first point, so that must be a true corner.
    let mut corners = ring.0[1..].to_vec();
    let first = (0..corners.len()).min_by(|&a, &b| {
        (corners[a].x + 0.37 * corners[a].y).total_cmp(&(corners[b].x + 0.37 * corners[b].y))
    });
    corners.rotate_left(first.unwrap_or(0));
    let mut ring = LineString(corners);
    ring.close();
    let edges = Vec::from_iter(ring.simplify(0.005).lines());
    let between = |before: Line, after: Line| {
        let (there, back) = (
            before.delta().try_normalize()?,
            after.delta().try_normalize()?,
        );
        let end = Line::new(before.end, after.start);
        let thickness = there.wedge_product(end.delta());
        let is_end = there.dot_product(back) < -0.97 && (0.0..=THICKEST_WALL).contains(&thickness);
        let lengths = [before, after].map(|side| side.delta().magnitude());
        // The longer side gives the truer direction, and a door may stand in a corner.
        (is_end && end.delta().magnitude() <= 1.2 * thickness).then(|| Jamb {
            centre: middle(end),
            onward: if lengths[0] > lengths[1] {
                there
            } else {
                -back
            },
            thickness: thickness.max(THINNEST),
            is_pilaster: lengths[0].max(lengths[1]) < PILASTER,
        })
    };
    let nth = |index: usize| edges[index % edges.len()];
    let at =
        |index| between(nth(index), nth(index + 1)).or_else(|| between(nth(index), nth(index + 2)));
    (0..edges.len()).filter_map(at).collect()
}

/// The edges of the walls.
pub(super) struct Faces(RTree<Line>);

impl Faces {
    pub(super) fn of(solid: &MultiPolygon) -> Self {
        Self(RTree::bulk_load(solid.lines_iter().collect()))
    }

    /// The opening from wall to wall that lies along this line.
    pub(super) fn across(&self, line: Line) -> Option<Opening> {
        let (centre, onward) = (middle(line), line.delta().try_normalize()?);
        let back = self.free_length(centre, -onward, THINNEST)?;
        let forth = self.free_length(centre, onward, THINNEST)?;
        Some(Opening::thin(Line::new(
            centre - onward * back,
            centre + onward * forth,
        )))
    }

    /// How far a strip of this width gets from `start` before it meets a wall.
    fn free_length(&self, start: Coord, onward: Coord, width: f64) -> Option<f64> {
        // A wall that is flush with the strip's side is not in its way.
        let half = width / 2.0 - 0.004;
        let bounds = Line::new(start, start + onward * WIDEST_GAP).bounding_rect();
        let margin = Coord { x: width, y: width };
        let near = AABB::from_corners(
            (bounds.min() - margin).into(),
            (bounds.max() + margin).into(),
        );
        let met_at = |edge: &Line| {
            let [from, to] = [edge.start, edge.end].map(|end| local(end - start, onward));
            if from.y.min(to.y) > half || from.y.max(to.y) < -half {
                return None;
            }
            let clipped = |end: Coord| match end.y.abs() > half {
                true => {
                    from.x + (to.x - from.x) * (half.copysign(end.y) - from.y) / (to.y - from.y)
                }
                false => end.x,
            };
            Some(clipped(from).min(clipped(to)))
                .filter(|length| (0.2..=WIDEST_GAP).contains(length))
        };
        self.0
            .locate_in_envelope_intersecting(near)
            .filter_map(met_at)
            .reduce(f64::min)
    }

    /// The doorway of a door that has no posts, such as one across a corridor.
    fn closed_by(&self, swing: &Swing, solid: &MultiPolygon) -> Result<Option<Opening>> {
        let across = |leaf: Line| {
            let door = self.across(leaf)?;
            let is_filled = door.width() < 2.0 * (leaf.delta().magnitude() + FRAME);
            (is_filled && !solid.intersects(&middle(leaf))).then_some(Opening {
                has_swing: true,
                ..door
            })
        };
        let doors = swing.leaves().into_iter().filter_map(across);
        let door = doors.min_by(|one, other| one.width().total_cmp(&other.width()));
        let is_on_wall =
            |leaf: Line| Euclidean.distance(solid, &geo::Point(middle(leaf))) < THINNEST;
        if door.is_none() && swing.leaves().into_iter().any(is_on_wall) {
            return Err(Error::unusable(
                "a door is drawn on a wall that has no gap for it",
                Some(swing.hinge),
                "cut the wall there or, if nobody passes there, give the door's layer the role `ignore`",
            ));
        }
        Ok(door)
    }
}

pub(super) fn middle(line: Line) -> Coord {
    (line.start + line.end) / 2.0
}

/// The offset as a distance along a direction and one to its left.
fn local(offset: Coord, along: Coord) -> Coord {
    Coord {
        x: along.dot_product(offset),
        y: along.wedge_product(offset),
    }
}
