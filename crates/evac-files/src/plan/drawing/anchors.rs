//! Where an entity stands: its first point and its elevation.

use dxf::entities::{Entity, EntityType};
use dxf::enums::{HorizontalTextJustification, VerticalTextJustification};
use geo::{AffineTransform, Coord};

use super::curves::{flat, plane};
use super::records::Record;
use crate::Result;

/// A text and its insertion point.
pub(super) fn text(entity: &EntityType) -> Option<(String, Coord)> {
    match entity {
        EntityType::MText(text) => Some((
            text.extended_text.concat() + &text.text,
            flat(&text.insertion_point),
        )),
        EntityType::Text(text) => {
            let from_left = text.horizontal_text_justification == HorizontalTextJustification::Left
                && text.vertical_text_justification == VerticalTextJustification::Baseline;
            let anchor = flat(if from_left {
                &text.location
            } else {
                &text.second_alignment_point
            });
            let anchor = plane(&text.normal).map_or(anchor, |plane| plane.apply(anchor));
            Some((text.value.clone(), anchor))
        }
        _ => None,
    }
}

/// A point by which the user can find the entity, if it has one.
pub(super) fn anchor(
    entity: &Entity,
    record: Record,
    transform: &AffineTransform,
) -> Option<Coord> {
    // The first point of a hatch or an old-style polyline only holds its elevation.
    let nth = |code| {
        let mut fields = record.fields().filter(|field| field.code == code);
        fields.nth(record.is("HATCH").into())?.number().ok()
    };
    let point = match &entity.specific {
        EntityType::Polyline(line) => flat(&line.vertices().next()?.location),
        _ => (nth(10).or_else(|| nth(11))?, nth(20).or_else(|| nth(21))?).into(),
    };
    Some(transform.apply(point))
}

/// The z of the entity's first point in its block.
pub(super) fn elevation(entity: &Entity, record: Record) -> Result<f64> {
    if let EntityType::Polyline(line) = &entity.specific
        && let Some(vertex) = line.vertices().next()
        && (line.is_3d_polyline() || line.location.z == 0.0)
    {
        return Ok(vertex.location.z * line.normal.z.signum());
    }
    let z = record
        .field(38)
        .or_else(|| record.field(30))
        .or_else(|| record.field(31));
    let z = z.map_or(Ok(0.0), |z| z.number())?;
    let has_own_plane = !["LINE", "ELLIPSE", "SPLINE", "MLINE"]
        .iter()
        .any(|kind| record.is(kind));
    Ok(if has_own_plane && record.number(230)? < 0.0 {
        -z
    } else {
        z
    })
}
