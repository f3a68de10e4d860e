//! The boundary outside which a block is hidden (`XCLIP`).

use geo::{AffineTransform, BooleanOps, Coord, MultiLineString, MultiPolygon, Polygon, Rect};

use super::document::Document;
use super::figure::Figure;
use super::records::{Field, Record, numbers, points};
use crate::{Error, Result, geometry};

const IDENTITY: [f64; 12] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0.];

/// The closed boundary of an `INSERT` in its block's coordinates, if it is clipped.
pub(super) fn boundary(insert: Record, document: &Document) -> Result<Option<Vec<Coord>>> {
    let filter = document
        .object(insert.field(360))
        .and_then(|extensions| document.object(extensions.entry("ACAD_FILTER")))
        .and_then(|filters| document.object(filters.entry("SPATIAL")));
    let Some(filter) = filter else {
        return Ok(None);
    };
    if filter
        .field(71)
        .is_some_and(|enabled| enabled.value == b"0")
    {
        return Ok(None);
    }
    let fields: Vec<Field> = filter.fields().collect();
    let matrices = numbers(&fields, 40)?;
    // Only an inverted clip has extensions of its own.
    let is_plain = filter.field(360).is_none() && matrices.ends_with(&IDENTITY);
    let corners = points(&fields, 10)?;
    let Some(matrices) = matrices
        .last_chunk::<24>()
        .filter(|_| is_plain && corners.len() > 1)
    else {
        return Err(Error::unusable(
            "the clip is inverted or turned",
            None,
            "explode the block",
        ));
    };
    let [a, b, _, x, d, e, _, y, ..] = *matrices;
    let to_block = AffineTransform::new(a, b, x, d, e, y);
    let outline = match corners[..] {
        [one, other] => Rect::new(one, other).to_polygon(),
        _ => Polygon::new(corners.into(), Vec::new()),
    };
    Ok(Some(
        outline
            .exterior()
            .coords()
            .map(|corner| to_block.apply(*corner))
            .collect(),
    ))
}

/// What shows of the figure in the window. A closed outline is cut as an area.
pub(super) fn clipped(figure: Figure, window: &MultiPolygon) -> Result<Vec<Figure>> {
    let area = match &figure {
        Figure::Fill(area) | Figure::Wall(area) => area.clone().into(),
        Figure::Line(line) if line.is_closed() => geometry::enclosed(line)?,
        Figure::Line(_) => MultiPolygon(Vec::new()),
    };
    if let (Figure::Line(line), []) = (&figure, &area.0[..]) {
        let shown = window.clip(&MultiLineString(vec![line.clone()]), false);
        return Ok(shown.into_iter().map(Figure::Line).collect());
    }
    let hidden = geometry::difference(&area.0, &window.0)?;
    if hidden.0.is_empty() {
        return Ok(vec![figure]);
    }
    Ok(geometry::difference(&area.0, &hidden.0)?
        .into_iter()
        .map(Figure::Fill)
        .collect())
}
