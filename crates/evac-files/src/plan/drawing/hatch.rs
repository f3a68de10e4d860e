//! The area that a `HATCH` fills.

use dxf::entities::Spline;
use dxf::{Point, Vector};
use geo::{Coord, LineString, MultiPolygon};

use super::curves::{Vertex, elliptical, plane, polyline, spline_corners};
use super::records::{Field, Record, groups, malformed, number, numbers, point, points};
use crate::geometry::stitch::stitch;
use crate::geometry::{self, nesting};
use crate::{Error, Result};

const POLYLINE_PATH: i32 = 2;
/// The blank round a text is no hole in a wall.
const TEXT_BOX: i32 = 8;

/// `place` takes points from the hatch's block to the plan.
pub(super) fn filled(
    record: Record,
    tolerance: f64,
    mut place: impl FnMut(Vec<Coord>) -> Result<LineString>,
) -> Result<MultiPolygon> {
    // The pattern and the seed points follow the style, and use the boundary's codes again.
    let fields: Vec<Field> = record
        .fields()
        .take_while(|field| field.code != 75)
        .collect();
    let z = record.field(230).map_or(Ok(1.0), |z| z.number())?;
    let plane = plane(&Vector::new(record.number(210)?, record.number(220)?, z))?;
    let mut areas = Vec::new();
    for path in groups(&fields, 92) {
        let flags = path[0].number()? as i32;
        if flags & TEXT_BOX != 0 {
            continue;
        }
        let mut place = |points: Vec<Coord>| {
            place(points.into_iter().map(|point| plane.apply(point)).collect())
        };
        let rings = if flags & POLYLINE_PATH != 0 {
            let vertex = |fields| {
                Ok(Vertex {
                    point: point(fields, 10)?,
                    bulge: number(fields, 42)?,
                    widths: [0.0; 2],
                })
            };
            let vertices: Vec<Vertex> = groups(path, 10).map(vertex).collect::<Result<_>>()?;
            vec![place(polyline(&vertices, true, tolerance))?]
        } else {
            let edges = groups(path, 72).map(|fields| place(edge(fields, tolerance)?));
            let (rings, chains) = stitch(edges.collect::<Result<_>>()?);
            if let Some(&[start, .., end]) = chains.first().map(|chain| &chain.0[..]) {
                return Err(Error::OpenOutline { start, end });
            }
            rings
        };
        for ring in rings.iter().filter(|ring| !ring.0.is_empty()) {
            areas.push(geometry::enclosed(ring)?);
        }
    }
    // The style says how many levels of islands count: all, one or none.
    let deepest = match record.number(75)? as i32 {
        1 => 1,
        2 => 0,
        _ => usize::MAX,
    };
    let area = nesting::alternating(&areas, &nesting::depths(&areas)?, deepest)?;
    if area.0.is_empty() {
        return Err(Error::unusable(
            "a HATCH without a boundary",
            None,
            "draw it again or delete it",
        ));
    }
    Ok(area)
}

fn edge(fields: &[Field], tolerance: f64) -> Result<Vec<Coord>> {
    let arc = |major: Coord, ratio: f64| {
        let (start, end) = (number(fields, 50)?, number(fields, 51)?);
        // A clockwise edge counts its angles clockwise too.
        let is_clockwise = numbers(fields, 73)?.first() == Some(&0.0);
        let angles = if is_clockwise {
            [-end, -start]
        } else {
            [start, end]
        };
        // They are true angles, and not the parameters that an ELLIPSE has.
        let parameters = angles.map(|angle| {
            let (sine, cosine) = angle.to_radians().sin_cos();
            sine.atan2(ratio * cosine)
        });
        Ok(elliptical(
            point(fields, 10)?,
            major,
            ratio,
            parameters,
            tolerance,
        ))
    };
    match fields[0].integer()? {
        1 => Ok(vec![point(fields, 10)?, point(fields, 11)?]),
        2 => arc((number(fields, 40)?, 0.0).into(), 1.0),
        3 => arc(point(fields, 11)?, number(fields, 40)?),
        4 => {
            let controls = points(fields, 10)?.into_iter();
            let spline = Spline {
                degree_of_curve: number(fields, 94)? as i32,
                knot_values: numbers(fields, 40)?,
                weight_values: numbers(fields, 42)?,
                control_points: controls
                    .map(|point| Point::new(point.x, point.y, 0.0))
                    .collect(),
                ..Spline::default()
            };
            spline_corners(&spline, tolerance)
        }
        kind => Err(malformed(format!(
            "a HATCH has an edge of the unknown type {kind}"
        ))),
    }
}
