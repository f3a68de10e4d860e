//! Divides the curves of a drawing into straight edges.

use std::f64::consts::TAU;

use dxf::entities::{Ellipse, EntityType, Spline};
use dxf::{Point, Vector};
use geo::{AffineTransform, Coord, coord};

use crate::geometry::distance;

/// The most that an edge strays from its curve, in metres.
const SAGITTA: f64 = 0.002;
const EDGES_PER_CIRCLE: std::ops::RangeInclusive<f64> = 16.0..=4096.0;
const MOST_EDGES_PER_SPAN: f64 = 64.0;
const HIGHEST_DEGREE: usize = 11;

/// The corners of an entity in its block's coordinates, the first repeated if it is closed.
///
/// `scale` is the most metres that one unit becomes. The error says what cannot be used.
pub(super) fn corners(entity: &EntityType, scale: f64) -> Result<Vec<Coord>, String> {
    let tolerance = SAGITTA / scale;
    let (points, normal) = match entity {
        EntityType::Line(line) => return Ok(vec![flat(&line.p1), flat(&line.p2)]),
        EntityType::Ellipse(ellipse) => return ellipse_corners(ellipse, tolerance),
        EntityType::Spline(spline) => {
            return spline_corners(spline, tolerance)
                .ok_or_else(|| "a SPLINE without usable control points".to_owned());
        }
        EntityType::LwPolyline(line) => {
            let vertices = line
                .vertices
                .iter()
                .map(|vertex| (coord! { x: vertex.x, y: vertex.y }, vertex.bulge));
            (
                polyline(vertices.collect(), line.is_closed(), tolerance),
                &line.extrusion_direction,
            )
        }
        EntityType::Polyline(line) if line.is_3d_polygon_mesh() || line.is_polyface_mesh() => {
            return Err("a mesh".to_owned());
        }
        EntityType::Polyline(line) => {
            let on_curve = line
                .vertices()
                .filter(|vertex| !vertex.is_spline_frame_control_point());
            let vertices = on_curve.map(|vertex| (flat(&vertex.location), vertex.bulge));
            (
                polyline(vertices.collect(), line.is_closed(), tolerance),
                &line.normal,
            )
        }
        EntityType::Circle(circle) => (
            circular(flat(&circle.center), circle.radius, 0.0, TAU, tolerance),
            &circle.normal,
        ),
        EntityType::Arc(arc) => {
            let (start, end) = (arc.start_angle.to_radians(), arc.end_angle.to_radians());
            (
                circular(
                    flat(&arc.center),
                    arc.radius,
                    start,
                    sweep(start, end),
                    tolerance,
                ),
                &arc.normal,
            )
        }
        EntityType::Solid(solid) => {
            // A solid lists its corners in a zigzag.
            let order = [
                &solid.first_corner,
                &solid.second_corner,
                &solid.fourth_corner,
                &solid.third_corner,
                &solid.first_corner,
            ];
            (order.map(flat).to_vec(), &solid.extrusion_direction)
        }
        EntityType::Shape(other) => return Err(format!("an entity of the kind {}", other.name)),
        _ => return Err("an entity that is no line".to_owned()),
    };
    let plane = plane(normal)?;
    Ok(points.into_iter().map(|point| plane.apply(point)).collect())
}

/// From an entity's own plane to its block's. Mirroring in CAD turns that plane face down.
pub(super) fn plane(normal: &Vector) -> Result<AffineTransform, String> {
    if normal.x.hypot(normal.y) > 1e-3 * normal.z.abs() {
        return Err("an entity that does not lie flat".to_owned());
    }
    Ok(AffineTransform::new(
        if normal.z < 0.0 { -1.0 } else { 1.0 },
        0.0,
        0.0,
        0.0,
        1.0,
        0.0,
    ))
}

pub(super) fn flat(point: &Point) -> Coord {
    coord! { x: point.x, y: point.y }
}

/// The angle from `start` anticlockwise to `end`; a whole turn if they are the same.
fn sweep(start: f64, end: f64) -> f64 {
    let sweep = (end - start).rem_euclid(TAU);
    if sweep < 1e-9 { TAU } else { sweep }
}

/// The angles of the corners along an arc, both ends included.
fn angles(radius: f64, start: f64, sweep: f64, tolerance: f64) -> impl Iterator<Item = f64> {
    let per_circle = TAU * (radius.abs() / (8.0 * tolerance)).sqrt();
    let per_circle = per_circle.clamp(*EDGES_PER_CIRCLE.start(), *EDGES_PER_CIRCLE.end());
    let edges = ((per_circle * sweep.abs() / TAU - 1e-6).ceil() as usize).max(1);
    (0..=edges).map(move |corner| start + sweep * corner as f64 / edges as f64)
}

fn circular(centre: Coord, radius: f64, start: f64, sweep: f64, tolerance: f64) -> Vec<Coord> {
    angles(radius, start, sweep, tolerance)
        .map(|angle| centre + coord! { x: angle.cos(), y: angle.sin() } * radius)
        .collect()
}

/// Each vertex has the bulge of the edge that leaves it: the tangent of a quarter of its arc.
fn polyline(mut vertices: Vec<(Coord, f64)>, is_closed: bool, tolerance: f64) -> Vec<Coord> {
    if is_closed {
        vertices.extend(vertices.first().copied());
    }
    let mut points: Vec<Coord> = vertices
        .first()
        .map(|(point, _)| *point)
        .into_iter()
        .collect();
    for pair in vertices.windows(2) {
        let ((from, bulge), (to, _)) = (pair[0], pair[1]);
        if bulge.abs() > 1e-6 && points.len() <= crate::limits::CORNERS {
            let chord = to - from;
            let centre =
                from + chord / 2.0 + left_of(chord) * ((1.0 - bulge * bulge) / (4.0 * bulge));
            let start = (from.y - centre.y).atan2(from.x - centre.x);
            let arc = circular(
                centre,
                distance(centre, from),
                start,
                4.0 * bulge.atan(),
                tolerance,
            );
            points.extend(&arc[1..arc.len() - 1]);
        }
        points.push(to);
    }
    points
}

fn left_of(direction: Coord) -> Coord {
    coord! { x: -direction.y, y: direction.x }
}

fn ellipse_corners(ellipse: &Ellipse, tolerance: f64) -> Result<Vec<Coord>, String> {
    let major = coord! { x: ellipse.major_axis.x, y: ellipse.major_axis.y };
    let minor = left_of(major) * ellipse.minor_axis_ratio * plane(&ellipse.normal)?.a();
    let (start, end) = (ellipse.start_parameter, ellipse.end_parameter);
    let angles = angles(major.x.hypot(major.y), start, sweep(start, end), tolerance);
    Ok(angles
        .map(|angle| flat(&ellipse.center) + major * angle.cos() + minor * angle.sin())
        .collect())
}

fn spline_corners(spline: &Spline, tolerance: f64) -> Option<Vec<Coord>> {
    let degree = usize::try_from(spline.degree_of_curve)
        .ok()
        .filter(|degree| (1..=HIGHEST_DEGREE).contains(degree))?;
    let (controls, knots) = (&spline.control_points, &spline.knot_values);
    if controls.len() <= degree || knots.len() != controls.len() + degree + 1 || !knots.is_sorted()
    {
        return None;
    }
    let mut points = Vec::new();
    for span in (degree..controls.len()).filter(|span| knots[*span] < knots[span + 1]) {
        let nearby = &controls[span - degree..=span];
        let length: f64 = nearby
            .windows(2)
            .map(|pair| distance(flat(&pair[0]), flat(&pair[1])))
            .sum();
        let edges = if degree == 1 {
            1
        } else {
            (length / tolerance).sqrt().clamp(1.0, MOST_EDGES_PER_SPAN) as usize
        };
        let parameter =
            |corner| knots[span] + (knots[span + 1] - knots[span]) * corner as f64 / edges as f64;
        let first = usize::from(!points.is_empty());
        points
            .extend((first..=edges).map(|corner| de_boor(spline, degree, span, parameter(corner))));
        if points.len() > crate::limits::CORNERS {
            break;
        }
    }
    Some(points)
}

/// The point of a rational B-spline at a parameter within the knot span.
fn de_boor(spline: &Spline, degree: usize, span: usize, parameter: f64) -> Coord {
    let weighted = |index: usize| {
        let weight = spline.weight_values.get(index).copied().unwrap_or(1.0);
        (flat(&spline.control_points[index]) * weight, weight)
    };
    let mut points: Vec<(Coord, f64)> = (span - degree..=span).map(weighted).collect();
    for level in 1..=degree {
        for index in (level..=degree).rev() {
            let (low, high) = (
                spline.knot_values[span - degree + index],
                spline.knot_values[span + 1 + index - level],
            );
            let share = (parameter - low) / (high - low);
            let (before, own) = (points[index - 1], points[index]);
            points[index] = (
                before.0 * (1.0 - share) + own.0 * share,
                before.1 * (1.0 - share) + own.1 * share,
            );
        }
    }
    points[degree].0 / points[degree].1
}
