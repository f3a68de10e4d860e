//! Walls as directed segments with the floor on their left.

mod grid;
mod period;
mod seam;
mod segment;

use glam::DVec2;

pub(crate) use grid::SegmentGrid;
pub use period::Period;
pub(crate) use seam::Seam;
pub use seam::{RigidMove, SEAM_DEPTH};
pub(crate) use segment::Segment;

use crate::error::{Error, check};
use crate::settings::MAX_EXTENT;

/// No centre is let closer to a wall than this, in m.
pub const WALL_MARGIN: f64 = 0.01;

/// Points closer than this to the line through their neighbours, in m, are no corners.
const STRAIGHT: f64 = 1e-6;

/// Names a wall that was added to a running simulation. No other wall ever has the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WallId(pub(crate) u64);

/// The walls of a floor.
///
/// A wall pushes once from each locally nearest point that a person can see: the foot on a face, or
/// a corner. So a wall in many pieces pushes like one, and nothing is felt through a wall.
#[derive(Clone, Debug, Default)]
pub struct Walls {
    pub(crate) segments: Vec<Segment>,
    pub(crate) period: Period,
    pub(crate) seams: Vec<Seam>,
}

impl Walls {
    /// Starts with no walls.
    pub fn builder() -> WallsBuilder {
        WallsBuilder::default()
    }

    /// Where the floor wraps around.
    pub fn period(&self) -> Period {
        self.period
    }
}

/// The lower left and upper right corner of all the segments.
fn bounds(segments: &[Segment]) -> Option<(DVec2, DVec2)> {
    let mut points = segments
        .iter()
        .flat_map(|segment| [segment.start, segment.end()]);
    let first = points.next()?;
    Some(points.fold((first, first), |(low, high), point| {
        (low.min(point), high.max(point))
    }))
}

/// Collects rings and lines, in m. Rings may wind either way and need not repeat their first point.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WallsBuilder {
    /// Each with the floor on its left.
    rings: Vec<Vec<DVec2>>,
    period: Period,
    seams: Vec<[[DVec2; 2]; 2]>,
}

impl WallsBuilder {
    /// A ring with the floor inside.
    pub fn outline(self, ring: &[DVec2]) -> Self {
        self.ring(ring, true)
    }

    /// A ring with the floor outside.
    pub fn obstacle(self, ring: &[DVec2]) -> Self {
        self.ring(ring, false)
    }

    /// A wall without thickness, with the floor on both sides. Give a wall's pieces as one line:
    /// each free end is a corner that pushes.
    pub fn thin_wall(mut self, line: &[DVec2]) -> Self {
        self.rings
            .push(line.iter().chain(line.iter().rev()).copied().collect());
        self
    }

    /// Lets the floor wrap around. Walls that lie on the seams are left out.
    pub fn periodic(self, period: Period) -> Self {
        Self { period, ..self }
    }

    /// Joins two lines of one length, so that floors and stairs that lie above each other can lie side
    /// by side. People feel each other across them, and are carried
    /// over within 0.4 s of stepping across. Each runs across a straight passage, with the floor on its left. The passage
    /// goes on for at least [`SEAM_DEPTH`] behind it. The first line of the nth seam is side `2 n`.
    pub fn seam(mut self, one: [DVec2; 2], other: [DVec2; 2]) -> Self {
        self.seams.push([one, other]);
        self
    }

    /// Fails if a coordinate is not finite or the walls span more than [`MAX_EXTENT`].
    pub fn build(self) -> Result<Walls, Error> {
        self.period.check()?;
        for point in self.rings.iter().flatten() {
            check("a wall's x", point.x, -1e8..=1e8)?;
            check("a wall's y", point.y, -1e8..=1e8)?;
        }
        let mut segments = Vec::new();
        for ring in &self.rings {
            let corners = corners_of(ring);
            let corner = |index: usize| corners[index % corners.len()];
            let sides = (0..corners.len())
                .filter_map(|i| Segment::new(corner(i), corner(i + 1), corner(i + 2)));
            for side in sides.filter(|side| !self.period.is_seam(side.start, side.end())) {
                segments.extend(self.period.images().map(|shift| Segment {
                    start: side.start + shift,
                    ..side
                }));
            }
        }
        if self.period.wraps() {
            check(
                "the number of seams on a periodic floor",
                self.seams.len() as f64,
                0.0..=0.0,
            )?;
        }
        let mut seams = Vec::new();
        for [[start, end], [other_start, other_end]] in self
            .seams
            .iter()
            .flat_map(|&[one, other]| [[one, other], [other, one]])
        {
            let length = other_start.distance(other_end);
            check(
                "a seam's length",
                start.distance(end),
                (length - 1e-3).max(0.01)..=length + 1e-3,
            )?;
            seams.extend(
                Segment::new(start - (end - start), start, end).map(|line| Seam {
                    line,
                    onward: RigidMove::between([start, end], [other_end, other_start]),
                }),
            );
        }
        let walls = Walls {
            segments,
            period: self.period,
            seams,
        };
        let extent = bounds(&walls.segments).map_or(0.0, |(low, high)| (high - low).max_element());
        check("the floor's extent in m", extent, 0.0..=MAX_EXTENT)?;
        Ok(walls)
    }

    fn ring(mut self, ring: &[DVec2], anticlockwise: bool) -> Self {
        let mut ring = ring.to_vec();
        let area: f64 = ring
            .array_windows()
            .map(|&[from, to]| (from - ring[0]).perp_dot(to - ring[0]))
            .sum();
        if (area > 0.0) != anticlockwise {
            ring.reverse();
        }
        self.rings.push(ring);
        self
    }
}

/// The ring without repeated points and points on a straight run.
fn corners_of(ring: &[DVec2]) -> Vec<DVec2> {
    let is_passed = |before: DVec2, point: DVec2, after: DVec2| {
        let chord = after - before;
        chord.perp_dot(point - before).abs() <= STRAIGHT * chord.length()
            && (point - before).dot(after - point) >= 0.0
    };
    let mut corners: Vec<DVec2> = Vec::with_capacity(ring.len());
    for &point in ring.iter().chain(ring.first()) {
        if let [.., before, last] = corners[..]
            && is_passed(before, last, point)
        {
            corners.pop();
        }
        if corners
            .last()
            .is_none_or(|last| last.distance(point) > STRAIGHT)
        {
            corners.push(point);
        }
    }
    corners.pop();
    if let [first, second, .., last] = corners[..]
        && is_passed(last, first, second)
    {
        corners.remove(0);
    }
    corners
}
