//! Divides the curves of a drawing into straight edges.

use std::f64::consts::TAU;

use dxf::entities::{EntityType, Solid, Spline, Trace};
use dxf::{Point, Vector};
use geo::{AffineTransform, Coord, coord};

use crate::geometry::distance;
use crate::{Error, Result};

/// The most that an edge strays from its curve, in metres.
pub(super) const SAGITTA: f64 = 0.002;
const EDGES_PER_CIRCLE: std::ops::RangeInclusive<f64> = 16.0..=4096.0;
const MOST_EDGES_PER_SPAN: f64 = 64.0;
const HIGHEST_DEGREE: usize = 11;

/// A corner of a polyline, and the edge that leaves it.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: Coord,
    /// The tangent of a quarter of the edge's arc.
    pub bulge: f64,
    /// At the edge's start and end.
    pub widths: [f64; 2],
}

/// An `LWPOLYLINE` or a `POLYLINE`.
pub(super) struct Polyline {
    pub vertices: Vec<Vertex>,
    pub is_closed: bool,
    pub plane: AffineTransform,
}

/// The corners of an entity in its block's coordinates, the first repeated if it is closed; none
/// if it is no line. No edge strays further than `tolerance` from its curve.
pub(super) fn corners(entity: &EntityType, tolerance: f64) -> Result<Option<Vec<Coord>>> {
    let in_world = AffineTransform::identity();
    let (points, plane) = match entity {
        EntityType::Line(line) => (vec![flat(&line.p1), flat(&line.p2)], in_world),
        EntityType::Spline(spline) => (spline_corners(spline, tolerance)?, in_world),
        EntityType::Ellipse(ellipse) => {
            let major = coord! { x: ellipse.major_axis.x, y: ellipse.major_axis.y };
            let ratio = ellipse.minor_axis_ratio * plane(&ellipse.normal)?.a();
            let ends = [ellipse.start_parameter, ellipse.end_parameter];
            (
                elliptical(flat(&ellipse.center), major, ratio, ends, tolerance),
                in_world,
            )
        }
        EntityType::Circle(circle) => (
            circular(flat(&circle.center), circle.radius, 0.0, TAU, tolerance),
            plane(&circle.normal)?,
        ),
        EntityType::Arc(arc) => {
            let (start, end) = (arc.start_angle.to_radians(), arc.end_angle.to_radians());
            let points = circular(
                flat(&arc.center),
                arc.radius,
                start,
                sweep(start, end),
                tolerance,
            );
            (points, plane(&arc.normal)?)
        }
        // These list their corners in a zigzag.
        EntityType::Solid(Solid {
            first_corner: a,
            second_corner: b,
            third_corner: d,
            fourth_corner: c,
            extrusion_direction: normal,
            ..
        })
        | EntityType::Trace(Trace {
            first_corner: a,
            second_corner: b,
            third_corner: d,
            fourth_corner: c,
            extrusion_direction: normal,
            ..
        }) => ([a, b, c, d, a].map(flat).to_vec(), plane(normal)?),
        _ => match as_polyline(entity)? {
            Some(line) => (
                polyline(&line.vertices, line.is_closed, tolerance),
                line.plane,
            ),
            None => return Ok(None),
        },
    };
    Ok(Some(
        points.into_iter().map(|point| plane.apply(point)).collect(),
    ))
}

pub(super) fn as_polyline(entity: &EntityType) -> Result<Option<Polyline>> {
    let vertex = |point, bulge, widths: [f64; 2], default: [f64; 2]| Vertex {
        point,
        bulge,
        widths: if widths == [0.0; 2] { default } else { widths }.map(f64::abs),
    };
    let (vertices, is_closed, normal) = match entity {
        EntityType::LwPolyline(line) => {
            let vertices = line.vertices.iter().map(|own| {
                let widths = [own.starting_width, own.ending_width];
                vertex(
                    (own.x, own.y).into(),
                    own.bulge,
                    widths,
                    [line.constant_width; 2],
                )
            });
            (
                vertices.collect(),
                line.is_closed(),
                &line.extrusion_direction,
            )
        }
        EntityType::Polyline(line) if !line.is_3d_polygon_mesh() && !line.is_polyface_mesh() => {
            let default = [line.default_starting_width, line.default_ending_width];
            let on_curve = line
                .vertices()
                .filter(|own| !own.is_spline_frame_control_point());
            let vertices = on_curve.map(|own| {
                vertex(
                    flat(&own.location),
                    own.bulge,
                    [own.starting_width, own.ending_width],
                    default,
                )
            });
            (vertices.collect(), line.is_closed(), &line.normal)
        }
        _ => return Ok(None),
    };
    Ok(Some(Polyline {
        vertices,
        is_closed,
        plane: plane(normal)?,
    }))
}

/// From an entity's own plane to its block's. Mirroring in CAD turns that plane face down.
pub(super) fn plane(normal: &Vector) -> Result<AffineTransform> {
    if normal.x.hypot(normal.y) > 1e-3 * normal.z.abs() {
        return Err(Error::unusable(
            "an entity does not lie flat",
            None,
            "draw it in the plane of the floor",
        ));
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

/// The corners along an arc of an ellipse, both ends included.
fn arc(
    centre: Coord,
    major: Coord,
    ratio: f64,
    start: f64,
    sweep: f64,
    tolerance: f64,
) -> Vec<Coord> {
    let (radius, minor) = (major.x.hypot(major.y), left_of(major) * ratio);
    let per_circle = TAU * (radius / (8.0 * tolerance)).sqrt();
    let per_circle = per_circle.clamp(*EDGES_PER_CIRCLE.start(), *EDGES_PER_CIRCLE.end());
    let edges = ((per_circle * sweep.abs() / TAU - 1e-6).ceil() as usize).max(1);
    (0..=edges)
        .map(|corner| start + sweep * corner as f64 / edges as f64)
        .map(|angle| centre + major * angle.cos() + minor * angle.sin())
        .collect()
}

fn circular(centre: Coord, radius: f64, start: f64, sweep: f64, tolerance: f64) -> Vec<Coord> {
    arc(
        centre,
        coord! { x: radius, y: 0.0 },
        1.0,
        start,
        sweep,
        tolerance,
    )
}

/// Each item with the next, and in a closed line the last with the first.
pub(super) fn consecutive<T>(items: &[T], is_closed: bool) -> impl Iterator<Item = (&T, &T)> {
    let following = items
        .iter()
        .skip(1)
        .chain(items.first().filter(|_| is_closed));
    items.iter().zip(following)
}

pub(super) fn polyline(vertices: &[Vertex], is_closed: bool, tolerance: f64) -> Vec<Coord> {
    let mut points = Vec::from_iter(vertices.first().map(|vertex| vertex.point));
    for (vertex, next) in consecutive(vertices, is_closed) {
        let (from, bulge, to) = (vertex.point, vertex.bulge, next.point);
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

pub(super) fn left_of(direction: Coord) -> Coord {
    coord! { x: -direction.y, y: direction.x }
}

/// From the first parameter anticlockwise to the second, or clockwise if the ratio is negative.
pub(super) fn elliptical(
    centre: Coord,
    major: Coord,
    ratio: f64,
    [start, end]: [f64; 2],
    tolerance: f64,
) -> Vec<Coord> {
    arc(centre, major, ratio, start, sweep(start, end), tolerance)
}

pub(super) fn spline_corners(spline: &Spline, tolerance: f64) -> Result<Vec<Coord>> {
    let degree = usize::try_from(spline.degree_of_curve).unwrap_or(0);
    let (controls, knots) = (&spline.control_points, &spline.knot_values);
    if !(1..=HIGHEST_DEGREE).contains(&degree)
        || controls.len() <= degree
        || knots.len() != controls.len() + degree + 1
        || !knots.is_sorted()
    {
        return Err(Error::unusable(
            "a SPLINE has no usable control points",
            None,
            "convert it to a polyline",
        ));
    }
    let mut points = Vec::new();
    for span in (degree..controls.len()).filter(|span| knots[*span] < knots[span + 1]) {
        let nearby = &controls[span - degree..=span];
        let length: f64 = nearby
            .array_windows()
            .map(|[from, to]| distance(flat(from), flat(to)))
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
    Ok(points)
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
