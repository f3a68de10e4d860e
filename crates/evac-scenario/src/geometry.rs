//! Small conversions and tests between `geo` shapes and vectors.

use geo::{Contains, Coord, CoordsIter, Line, LineString, MultiPolygon, Polygon, Translate};
use rstar::{AABB, PointDistance, RTreeObject};
use sfm_core::DVec2;

use crate::Error;

pub(crate) fn vector(coord: Coord) -> DVec2 {
    DVec2::new(coord.x, coord.y)
}

pub(crate) fn coord(point: DVec2) -> Coord {
    Coord {
        x: point.x,
        y: point.y,
    }
}

pub(crate) fn show(point: DVec2) -> String {
    format!("({:.2}, {:.2})", point.x, point.y)
}

pub(crate) fn rings(area: &MultiPolygon) -> impl Iterator<Item = &LineString> {
    area.iter()
        .flat_map(|polygon| std::iter::once(polygon.exterior()).chain(polygon.interiors()))
}

pub(crate) fn edges(area: &MultiPolygon) -> impl Iterator<Item = Segment> {
    rings(area).flat_map(LineString::lines).map(Segment::from)
}

/// Something that can be moved across the plan.
pub(crate) trait Shift {
    fn shift(&mut self, by: DVec2);
}

impl Shift for Segment {
    fn shift(&mut self, by: DVec2) {
        *self = self.shifted(by);
    }
}

impl Shift for MultiPolygon {
    fn shift(&mut self, by: DVec2) {
        self.translate_mut(by.x, by.y);
    }
}

impl Shift for LineString {
    fn shift(&mut self, by: DVec2) {
        self.translate_mut(by.x, by.y);
    }
}

impl<T: Shift> Shift for Vec<T> {
    fn shift(&mut self, by: DVec2) {
        self.iter_mut().for_each(|part| part.shift(by));
    }
}

/// A straight piece of a wall, a door or an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub start: DVec2,
    pub end: DVec2,
}

impl Segment {
    #[inline]
    pub fn new(start: DVec2, end: DVec2) -> Self {
        Self { start, end }
    }

    #[inline]
    pub fn along(&self) -> DVec2 {
        self.end - self.start
    }

    #[inline]
    pub fn length(&self) -> f64 {
        self.along().length()
    }

    #[inline]
    pub fn at(&self, share: f64) -> DVec2 {
        self.start + self.along() * share
    }

    /// The unit vector to the left.
    #[inline]
    pub fn normal(&self) -> DVec2 {
        self.along().perp().normalize_or_zero()
    }

    /// The share of the length at which the foot of `point` lies; beyond the ends, not 0 to 1.
    #[inline]
    pub fn share_at(&self, point: DVec2) -> f64 {
        (point - self.start).dot(self.along())
            / self.along().length_squared().max(f64::MIN_POSITIVE)
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        self.at(self.share_at(point).clamp(0.0, 1.0))
    }

    #[inline]
    pub fn distance(&self, point: DVec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// The share of the length at which `other` crosses or touches this.
    pub fn crossing(&self, other: &Self) -> Option<f64> {
        let (apart, turn) = (
            other.start - self.start,
            self.along().perp_dot(other.along()),
        );
        let shares = [other.along(), self.along()].map(|along| apart.perp_dot(along) / turn);
        shares
            .iter()
            .all(|share| (0.0..=1.0).contains(share))
            .then_some(shares[0])
    }

    /// Whether all of `other` is within `tolerance` m of this.
    pub fn covers(&self, other: &Self, tolerance: f64) -> bool {
        self.distance(other.start).max(self.distance(other.end)) <= tolerance
    }

    pub fn shifted(&self, shift: DVec2) -> Self {
        Self::new(self.start + shift, self.end + shift)
    }

    pub fn ends(&self) -> [DVec2; 2] {
        [self.start, self.end]
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.end, self.start)
    }

    /// The rectangle from `near` to `far` m to the left of this.
    pub fn strip(&self, near: f64, far: f64) -> Polygon {
        let (near, far) = (self.normal() * near, self.normal() * far);
        let corners = [
            self.start + near,
            self.end + near,
            self.end + far,
            self.start + far,
        ];
        Polygon::new(corners.map(coord).into_iter().collect(), Vec::new())
    }

    pub fn line(&self) -> LineString {
        LineString(vec![coord(self.start), coord(self.end)])
    }
}

impl From<Line> for Segment {
    fn from(line: Line) -> Self {
        Self::new(vector(line.start), vector(line.end))
    }
}

impl RTreeObject for Segment {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.start.into(), self.end.into())
    }
}

impl PointDistance for Segment {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        self.nearest((*point).into())
            .distance_squared((*point).into())
    }
}

/// The sides of a ring that does not repeat its first corner.
pub(crate) fn sides(corners: &[DVec2]) -> impl Iterator<Item = Segment> {
    (0..corners.len()).map(|k| Segment::new(corners[k], corners[(k + 1) % corners.len()]))
}

/// The point of a convex, anticlockwise ring's area that is nearest to `point`.
pub(crate) fn nearest_in(corners: &[DVec2], point: DVec2) -> DVec2 {
    let is_inside = |side: Segment| side.along().perp_dot(point - side.start) >= 0.0;
    if corners.len() > 2 && sides(corners).all(is_inside) {
        return point;
    }
    let feet = sides(corners).map(|side| side.nearest(point));
    least_by(feet, |foot| foot.distance_squared(point)).unwrap_or(point)
}

/// The first item with the least `key`.
#[inline]
pub(crate) fn least_by<T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> f64,
) -> Option<T> {
    let keyed = items.into_iter().map(|item| (key(&item), item));
    keyed
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, item)| item)
}

pub(crate) fn disc(centre: DVec2, radius: f64) -> Polygon {
    const SIDES: u8 = 24;
    let corner = |side| {
        coord(
            centre
                + radius
                    * DVec2::from_angle(f64::from(side) * std::f64::consts::TAU / f64::from(SIDES)),
        )
    };
    Polygon::new((0..SIDES).map(corner).collect(), Vec::new())
}

pub(crate) fn checked_point(key: impl std::fmt::Display, point: [f64; 2]) -> Result<DVec2, Error> {
    for value in point {
        crate::error::within(&key, value, -1e8..=1e8)?;
    }
    Ok(point.into())
}

/// A bounding box, for ruling most points out quickly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: DVec2,
    pub high: DVec2,
}

impl Bounds {
    pub fn of(shape: &impl CoordsIter<Scalar = f64>) -> Self {
        Self::around(shape.coords_iter().map(vector))
    }

    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nowhere = Self {
            low: DVec2::INFINITY,
            high: DVec2::NEG_INFINITY,
        };
        nowhere.with(points)
    }

    pub fn with(self, points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(self, |bounds, point| Self {
            low: bounds.low.min(point),
            high: bounds.high.max(point),
        })
    }

    pub fn centre(&self) -> DVec2 {
        self.low.midpoint(self.high)
    }

    pub fn grown(&self, margin: f64) -> AABB<[f64; 2]> {
        AABB::from_corners((self.low - margin).into(), (self.high + margin).into())
    }

    pub fn diagonal(&self) -> f64 {
        self.low.distance(self.high)
    }

    /// The larger of the distances along x and y, and 0 inside.
    #[inline]
    pub fn distance(&self, point: DVec2) -> f64 {
        (self.low - point)
            .max(point - self.high)
            .max_element()
            .max(0.0)
    }

    #[inline]
    pub fn holds(&self, area: &MultiPolygon, point: DVec2) -> bool {
        self.distance(point) == 0.0 && area.contains(&coord(point))
    }
}
