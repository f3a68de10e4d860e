//! Areas and lines from well-known text (WKT).
//!
//! Areas come back valid: overlapping parts merged, outlines anticlockwise, holes clockwise and
//! corners rounded to a micrometre. Z and M values are dropped.

mod syntax;

use geo::{Coord, Euclidean, Length, LineString, MultiPolygon, Polygon};
use wkt::{ToWkt, Wkt};

use crate::geometry::{self, checked_point, distance};
use crate::{Error, Result};

/// Ends of a ring that are closer than this, in metres, are the same point.
const CLOSING_GAP: f64 = 1e-6;
/// A stretch without thickness counts as a wall from this length on, in metres.
pub(crate) const SHORTEST_WALL: f64 = 0.01;

/// The areas and lines of one WKT text.
#[derive(Clone, Debug, PartialEq)]
pub struct Shapes {
    /// All polygons, merged.
    pub areas: MultiPolygon,
    /// All lines, and the parts of polygons that were drawn without thickness.
    pub lines: Vec<LineString>,
}

/// Reads a `POLYGON`, a `MULTIPOLYGON` or a `GEOMETRYCOLLECTION` of them, which must not be empty.
pub fn parse_area(text: &str) -> Result<MultiPolygon> {
    let parts = Parts::parse(text, 1.0)?;
    if !parts.lines.is_empty() {
        return Err(Error::WrongShape {
            expected: "a POLYGON",
            found: "a LINESTRING",
        });
    }
    parts.area()
}

/// Reads one `LINESTRING` with at least two different points.
pub fn parse_line(text: &str) -> Result<LineString> {
    let mut parts = Parts::parse(text, 1.0)?;
    let found = match parts.lines.pop() {
        _ if !parts.polygons.is_empty() => "a POLYGON",
        Some(line) if parts.lines.is_empty() => return Ok(line),
        Some(_) => "several lines",
        None => "an empty shape",
    };
    Err(Error::WrongShape {
        expected: "one LINESTRING",
        found,
    })
}

/// Reads any mixture of polygons and lines, such as the obstacles of a floor.
pub fn parse_shapes(text: &str) -> Result<Shapes> {
    let parts = Parts::parse(text, 1.0)?;
    let areas = parts.merged()?;
    Ok(Shapes {
        areas,
        lines: [parts.seams(), parts.lines].concat(),
    })
}

/// An area as a `POLYGON`, or as a `MULTIPOLYGON` if it has several parts.
pub fn area_to_text(area: &MultiPolygon) -> String {
    match &area.0[..] {
        [only] => only.wkt_string(),
        _ => area.wkt_string(),
    }
}

/// The polygons and lines as they were written, scaled to metres.
#[derive(Default)]
pub(crate) struct Parts {
    pub polygons: Vec<Polygon>,
    pub lines: Vec<LineString>,
    /// The lowest point of each polygon that has Z values, with that value.
    pub polygon_levels: Vec<(Coord, f64)>,
    /// The same of each line.
    pub line_levels: Vec<(Coord, f64)>,
    /// Whether rings count as mere lines, which need not be closed.
    is_sketch: bool,
}

impl Parts {
    pub(crate) fn parse(text: &str, metres_per_unit: f64) -> Result<Self> {
        Self::default().with(text, metres_per_unit)
    }

    /// Every ring and line as it was written.
    pub(crate) fn sketch(text: &str, metres_per_unit: f64) -> Result<Vec<LineString>> {
        let empty = Self {
            is_sketch: true,
            ..Self::default()
        };
        Ok(empty.with(text, metres_per_unit)?.lines)
    }

    fn with(mut self, text: &str, metres_per_unit: f64) -> Result<Self> {
        for statement in syntax::statements(text.trim_start_matches('\u{feff}'))? {
            self.add(&syntax::parse(statement)?, metres_per_unit)?;
        }
        Ok(self)
    }

    /// The polygons as one area, which must not be empty.
    pub(crate) fn area(&self) -> Result<MultiPolygon> {
        let area = self.merged()?;
        match self.polygons.first() {
            None => Err(Error::WrongShape {
                expected: "a POLYGON",
                found: "no area",
            }),
            Some(first) if area.0.is_empty() => Err(Error::Degenerate {
                place: first.exterior()[0],
                lacks: "area",
            }),
            Some(_) => Ok(area),
        }
    }

    /// The walls without thickness that the polygons' rings describe.
    pub(crate) fn seams(&self) -> Vec<LineString> {
        let seams = self
            .polygons
            .iter()
            .flat_map(geometry::rings)
            .flat_map(geometry::seams);
        seams
            .filter(|seam| Euclidean.length(seam) >= SHORTEST_WALL)
            .collect()
    }

    fn merged(&self) -> Result<MultiPolygon> {
        let mut pieces = Vec::new();
        for polygon in &self.polygons {
            pieces.extend(geometry::with_holes(
                polygon.exterior(),
                polygon.interiors(),
            )?);
        }
        if self.polygons.len() > 1 {
            geometry::union(&pieces)
        } else {
            Ok(MultiPolygon(pieces))
        }
    }

    fn add(&mut self, shape: &Wkt, scale: f64) -> Result<()> {
        match shape {
            Wkt::Polygon(polygon) => self.add_polygon(polygon, scale),
            Wkt::LineString(line) => self.add_line(line, scale),
            Wkt::MultiPolygon(all) => all
                .polygons()
                .iter()
                .try_for_each(|one| self.add_polygon(one, scale)),
            Wkt::MultiLineString(all) => all
                .line_strings()
                .iter()
                .try_for_each(|one| self.add_line(one, scale)),
            Wkt::GeometryCollection(all) => all
                .geometries()
                .iter()
                .try_for_each(|one| self.add(one, scale)),
            Wkt::Point(_) | Wkt::MultiPoint(_) => Err(Error::WrongShape {
                expected: "a POLYGON or a LINESTRING",
                found: "a POINT",
            }),
        }
    }

    fn add_polygon(&mut self, polygon: &wkt::types::Polygon, scale: f64) -> Result<()> {
        if self.is_sketch {
            return polygon
                .rings()
                .iter()
                .try_for_each(|ring| self.add_line(ring, scale));
        }
        let outline = polygon.rings().first();
        self.polygon_levels
            .extend(outline.and_then(|ring| lowest(ring, scale)));
        let mut rings = Vec::new();
        for ring in polygon.rings() {
            let ring = scaled(ring, scale)?;
            let (Some(&start), Some(&end)) = (ring.0.first(), ring.0.last()) else {
                continue;
            };
            if distance(start, end) > CLOSING_GAP {
                return Err(Error::OpenOutline { start, end });
            }
            rings.push(ring);
        }
        let mut rings = rings.into_iter();
        self.polygons.extend(
            rings
                .next()
                .map(|outline| Polygon::new(outline, rings.collect())),
        );
        Ok(())
    }

    fn add_line(&mut self, line: &wkt::types::LineString, scale: f64) -> Result<()> {
        self.line_levels.extend(lowest(line, scale));
        let line = scaled(line, scale)?;
        match line.0[..] {
            [] => {}
            [place] => {
                return Err(Error::Degenerate {
                    place,
                    lacks: "length",
                });
            }
            _ => self.lines.push(line),
        }
        Ok(())
    }
}

fn lowest(line: &wkt::types::LineString, scale: f64) -> Option<(Coord, f64)> {
    let points = line.coords().iter();
    let levels = points
        .filter_map(|point| Some((Coord::from((point.x, point.y)) * scale, point.z? * scale)));
    levels.min_by(|one, other| one.1.total_cmp(&other.1))
}

fn scaled(line: &wkt::types::LineString, scale: f64) -> Result<LineString> {
    let points = line
        .coords()
        .iter()
        .map(|point| checked_point(point.x * scale, point.y * scale));
    let mut points = points.collect::<Result<Vec<_>>>()?;
    points.dedup();
    Ok(LineString(points))
}
