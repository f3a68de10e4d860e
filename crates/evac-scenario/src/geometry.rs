//! Small conversions and tests between `geo` shapes and vectors.

use geo::{BoundingRect, Contains, Coord, Line, LineString, MultiPolygon, Polygon};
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

pub(crate) fn edges(area: &MultiPolygon) -> impl Iterator<Item = Line> {
    rings(area).flat_map(LineString::lines)
}

#[inline]
pub(crate) fn nearest_on(start: DVec2, end: DVec2, point: DVec2) -> DVec2 {
    let along =
        (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    start.lerp(end, along.clamp(0.0, 1.0))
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

pub(crate) fn parse_area(key: impl std::fmt::Display, text: &str) -> Result<MultiPolygon, Error> {
    evac_files::wkt::parse_area(text).map_err(|error| Error::in_geometry(key, &error))
}

/// A bounding box, for ruling most points out quickly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: DVec2,
    pub high: DVec2,
}

impl Bounds {
    pub fn of(shape: &impl BoundingRect<f64, Output = Option<geo::Rect>>) -> Self {
        let nowhere = Self {
            low: DVec2::INFINITY,
            high: DVec2::NEG_INFINITY,
        };
        shape.bounding_rect().map_or(nowhere, |rect| Self {
            low: vector(rect.min()),
            high: vector(rect.max()),
        })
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
