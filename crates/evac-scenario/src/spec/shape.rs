use std::fmt::Display;

use geo::{LineString, MultiPolygon, Polygon, Rect};
use serde::{Deserialize, Serialize};

use crate::Error;

/// An area or a line, in m. In a file it is WKT.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shape(String);

impl Shape {
    /// From WKT, which is checked when a scenario is made.
    pub fn wkt(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// Between two opposite corners.
    pub fn rectangle(corner: [f64; 2], opposite: [f64; 2]) -> Self {
        Rect::new(corner, opposite).to_polygon().into()
    }

    /// With these corners in order.
    pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Polygon::new(corners.into_iter().collect(), Vec::new()).into()
    }

    /// A straight line.
    pub fn line([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> Self {
        Self(format!("LINESTRING ({x0} {y0}, {x1} {y1})"))
    }

    /// All of the parts, which may touch and overlap.
    pub fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts.into_iter().map(|part| part.0));
        Self(format!("GEOMETRYCOLLECTION ({})", parts.join(", ")))
    }

    /// As WKT.
    pub fn as_wkt(&self) -> &str {
        &self.0
    }

    pub(crate) fn to_area(&self, key: impl Display) -> Result<MultiPolygon, Error> {
        evac_files::wkt::parse_area(&self.0).map_err(|error| Error::in_geometry(key, &error))
    }

    pub(crate) fn to_line(&self, key: impl Display) -> Result<LineString, Error> {
        evac_files::wkt::parse_line(&self.0).map_err(|error| Error::in_geometry(key, &error))
    }
}

impl From<MultiPolygon> for Shape {
    fn from(area: MultiPolygon) -> Self {
        Self(evac_files::wkt::area_to_text(&area))
    }
}

impl From<Polygon> for Shape {
    fn from(area: Polygon) -> Self {
        MultiPolygon::from(area).into()
    }
}
