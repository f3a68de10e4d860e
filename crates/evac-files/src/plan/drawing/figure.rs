//! What one entity draws, in the plan's coordinates.

use dxf::entities::EntityType;
use geo::{AffineTransform, Coord, LineString, Polygon};

use super::bands::{Band, multiline, wide_polyline};
use super::curves::{self, SAGITTA};
use super::document::Document;
use super::hatch;
use super::records::Record;
use crate::error::check_limit;
use crate::geometry::{self, checked_point};
use crate::plan::contents::Role;
use crate::{Error, Result, limits};

pub(super) enum Figure {
    /// Open or closed.
    Line(LineString),
    /// A part of a hatch.
    Fill(Polygon),
    /// What a line with a width covers.
    Wall(Polygon),
}

impl Figure {
    pub(super) fn lines(&self) -> Vec<&LineString> {
        match self {
            Self::Line(line) => vec![line],
            Self::Fill(area) | Self::Wall(area) => geometry::rings(area).collect(),
        }
    }
}

/// Takes the points of a block to the plan, and counts them against the limit.
pub(super) struct Pen<'a> {
    pub transform: AffineTransform,
    pub corners: &'a mut usize,
}

impl Pen<'_> {
    pub(super) fn line(&mut self, points: Vec<Coord>) -> Result<LineString> {
        *self.corners += points.len();
        check_limit(*self.corners, limits::CORNERS, "corners")?;
        let placed = points.into_iter().map(|point| self.transform.apply(point));
        placed.map(|Coord { x, y }| checked_point(x, y)).collect()
    }

    /// The figures of an entity on a layer with this role, each with the role that it has.
    pub(super) fn figures(
        &mut self,
        entity: &EntityType,
        record: Record,
        document: &Document,
        role: Role,
    ) -> Result<Vec<(Role, Figure)>> {
        let matrix = self.transform;
        let tolerance = SAGITTA
            / matrix
                .a()
                .hypot(matrix.d())
                .max(matrix.b().hypot(matrix.e()));
        if record.is("HATCH") {
            let area = hatch::filled(record, tolerance, |points| self.line(points))?;
            return Ok(area
                .into_iter()
                .map(|part| (role, Figure::Fill(part)))
                .collect());
        }
        if record.is("MLINE") && role == Role::Obstacles {
            return self.band(multiline(record, document)?, Figure::Wall);
        }
        let Some(centre) = curves::corners(entity, tolerance)? else {
            return Err(Error::unusable(
                format_args!("an entity of the kind {} cannot be read", record.kind()),
                None,
                "draw it as a polyline, or move it to a layer without a role",
            ));
        };
        let mut figures = Vec::new();
        if let Some(line) = curves::as_polyline(entity)?
            && line.vertices.iter().any(|vertex| vertex.widths != [0.0; 2])
            && matches!(role, Role::Obstacles | Role::WalkableArea)
        {
            let mut band = wide_polyline(&line.vertices, line.is_closed, tolerance);
            let points = band.pieces.iter_mut().chain(&mut band.lines).flatten();
            points.for_each(|point| *point = line.plane.apply(*point));
            if role == Role::Obstacles {
                return self.band(band, Figure::Wall);
            }
            // The floor ends at the face of a wide outline.
            band.lines.clear();
            figures = self.band(band, Figure::Fill)?;
        }
        if !centre.is_empty() {
            figures.push((role, Figure::Line(self.line(centre)?)));
        }
        Ok(figures)
    }

    fn band(&mut self, band: Band, kind: fn(Polygon) -> Figure) -> Result<Vec<(Role, Figure)>> {
        let pieces = band.pieces.into_iter();
        let pieces = pieces.map(|piece| Ok(Polygon::new(self.line(piece)?, Vec::new())));
        let area = geometry::union(&pieces.collect::<Result<Vec<_>>>()?)?;
        let lines = band
            .lines
            .into_iter()
            .map(|line| self.line(line).map(Figure::Line));
        let figures = area.into_iter().map(kind).map(Ok).chain(lines);
        figures
            .map(|figure| Ok((Role::Obstacles, figure?)))
            .collect()
    }
}
