//! Lines that have a width: wide polylines and multilines.

use geo::{AffineTransform, Coord, Vector2DOps};

use super::curves::{Vertex, consecutive, left_of, polyline};
use super::document::Document;
use super::records::{Field, Record, groups, number, numbers, point};
use crate::{Error, Result};

/// A mitre that would reach further than this many half widths is cut off.
const LONGEST_MITRE: f64 = 4.0;
/// The flags of a multiline's style that round off its start or its end.
const ROUND_CAPS: i32 = 64 | 1024;

/// A line with a width, as overlapping pieces.
#[derive(Default)]
pub(super) struct Band {
    /// The corners of each piece.
    pub pieces: Vec<Vec<Coord>>,
    /// The stretches that have no width.
    pub lines: Vec<Vec<Coord>>,
}

/// A straight stretch, with the way from its centre line to its left side at both ends.
#[derive(Clone, Copy)]
struct Stretch {
    ends: [Coord; 2],
    sides: [Coord; 2],
}

/// Ends are cut square and bends mitred, as CAD programs draw them.
pub(super) fn wide_polyline(vertices: &[Vertex], is_closed: bool, tolerance: f64) -> Band {
    let mut band = Band::default();
    let mut stretches = Vec::new();
    for (from, to) in consecutive(vertices, is_closed) {
        let points = polyline(&[*from, *to], false, tolerance);
        let [first, last] = from.widths;
        let half = |index: usize| {
            (first + (last - first) * index as f64 / (points.len() - 1) as f64) / 2.0
        };
        // An arc is cut along its radii, which are turned this far from the normal of a chord.
        let turn = (2.0 * from.bulge.atan()).to_degrees() / (points.len() - 1) as f64;
        for (index, ends) in points.windows(2).enumerate() {
            if let Some(left) = left_of(ends[1] - ends[0]).try_normalize() {
                let side = |turn, index| {
                    AffineTransform::rotate(turn, Coord::zero()).apply(left) * half(index)
                };
                stretches.push(Stretch {
                    ends: [ends[0], ends[1]],
                    sides: [side(-turn, index), side(turn, index + 1)],
                });
            }
        }
        if stretches.len() > crate::limits::CORNERS {
            break;
        }
    }
    for &Stretch {
        ends: [start, end],
        sides: [near, far],
    } in &stretches
    {
        if near.magnitude() + far.magnitude() < tolerance / 100.0 {
            band.lines.push(vec![start, end]);
        } else {
            band.pieces
                .push(vec![start - near, end - far, end + far, start + near]);
        }
    }
    band.pieces
        .extend(consecutive(&stretches, is_closed).filter_map(joint));
    band
}

/// The wedge that two stretches leave open on the outside of a bend.
fn joint((before, after): (&Stretch, &Stretch)) -> Option<Vec<Coord>> {
    let (corner, one, other) = (before.ends[1], before.sides[1], after.sides[0]);
    let (first, second) = (one.try_normalize()?, other.try_normalize()?);
    let outward = -first.wedge_product(second).signum();
    let half_width = one.magnitude().min(other.magnitude());
    let mitre = (first + second) / (1.0 + first.dot_product(second));
    let tip = (mitre.magnitude() <= LONGEST_MITRE).then(|| mitre * half_width);
    let offsets = [Some(Coord::zero()), Some(one), tip, Some(other)];
    Some(
        offsets
            .into_iter()
            .flatten()
            .map(|offset| corner + offset * outward)
            .collect(),
    )
}

/// What lies between the outermost lines of an `MLINE`.
pub(super) fn multiline(record: Record, document: &Document) -> Result<Band> {
    let refusal = || {
        Error::unusable(
            "an MLINE with cuts or round ends",
            None,
            "explode it and close its outline",
        )
    };
    if let Some(style) = document.object(record.field(340))
        && style.number(70)? as i32 & ROUND_CAPS != 0
    {
        return Err(refusal());
    }
    let fields: Vec<Field> = record.fields().collect();
    let mut sections = Vec::new();
    for vertex in groups(&fields, 11) {
        let mut offsets = Vec::new();
        for line in groups(vertex, 74) {
            // After a line's offset along the mitre come the places where it starts and breaks.
            match numbers(line, 41)?[..] {
                [] => offsets.push(0.0),
                [offset] | [offset, 0.0] => offsets.push(offset),
                _ => return Err(refusal()),
            }
        }
        let (centre, mitre) = (point(vertex, 11)?, point(vertex, 13)?);
        let side = |pick: fn(f64, f64) -> f64| {
            centre + mitre * offsets.iter().copied().reduce(pick).unwrap_or(0.0)
        };
        sections.push([side(f64::min), side(f64::max)]);
    }
    let is_closed = number(&fields, 71)? as i32 & 2 != 0;
    let mut band = Band::default();
    for (&[start, start_across], &[end, end_across]) in consecutive(&sections, is_closed) {
        if start == start_across && end == end_across {
            band.lines.push(vec![start, end]);
        } else {
            band.pieces.push(vec![start, end, end_across, start_across]);
        }
    }
    Ok(band)
}
