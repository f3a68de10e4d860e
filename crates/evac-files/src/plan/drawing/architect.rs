//! Reads the walls, windows, doors and room names of an architect's drawing.

use geo::{BoundingRect, Coord, LineString, MultiPolygon, Polygon, Rect};

use super::figure::Figure;
use super::flatten::{Contents, Stroke};
use super::parameters::plain_text;
use crate::geometry::difference;
use crate::plan::building::swings::Swing;
use crate::plan::building::{Building, walls};
use crate::plan::contents::Role;
use crate::{Error, Result};

/// The building that the walls and windows enclose.
pub(super) fn building(contents: &Contents) -> Result<Building> {
    let mut swings = door_swings(contents);
    let (mut lines, mut areas) = (Vec::new(), Vec::new());
    for stroke in contents
        .strokes
        .iter()
        .filter(|stroke| stroke.layer.encloses())
    {
        match &stroke.figure {
            Figure::Line(line) => lines.push((line.clone(), stroke.layer.is(Role::Walls))),
            Figure::Fill(area) | Figure::Wall(area) => areas.push(area.clone()),
        }
    }
    // An arc among the walls is a door if it has a leaf, and neither is in anybody's way.
    let arcs = Vec::from_iter(lines.iter().flat_map(|(line, is_wall)| {
        Swing::all_in(line)
            .into_iter()
            .map(|swing| (swing, *is_wall))
    }));
    for (swing, is_wall) in arcs {
        if lines.iter().any(|(line, _)| swing.has_leaf(line)) && is_wall {
            lines.retain(|(line, _)| !swing.has_leaf(line) && !swing.has_arc(line));
            swings.push(swing);
        }
    }
    let solid = walls::solid(lines.into_iter().map(|(line, _)| line).collect(), areas)?;
    let building = Building::within(&solid, &swings, &room_texts(contents))?;
    if building.walkable.0.is_empty() {
        return Err(Error::unusable(
            "the walls enclose no room",
            None,
            "check `units`, and that `layers` gives every layer of walls and windows its role",
        ));
    }
    // A window that is taken for a way out would make the building seem safer than it is.
    for Stroke { layer, figure, .. } in with_role(contents, Role::Ignore) {
        let mut edges = figure.lines().into_iter().flat_map(LineString::lines);
        if let Some(place) = edges.find_map(|edge| building.bare_exit_under(edge)) {
            let error = Error::unusable(
                "it has no role, but is drawn across a gap in the outer wall",
                Some(place),
                "say in `layers` whether it holds `windows` or `doors`, or is to `ignore`",
            );
            return Err(error.on_layer(layer.name));
        }
    }
    Ok(building)
}

/// The rooms of a floor whose outline is drawn, if the drawing names any.
pub(super) fn rooms_of(
    floor: &MultiPolygon,
    thin_walls: &[LineString],
    contents: &Contents,
) -> Result<Option<Building>> {
    let texts = room_texts(contents);
    let Some(bounds) = floor.bounding_rect().filter(|_| !texts.is_empty()) else {
        return Ok(None);
    };
    let margin = Coord { x: 1.0, y: 1.0 };
    let block: Polygon = Rect::new(bounds.min() - margin, bounds.max() + margin).into();
    let solid = walls::as_drawn(thin_walls.to_vec(), difference(&[block], &floor.0)?.0)?;
    Building::within(&solid, &door_swings(contents), &texts).map(Some)
}

fn with_role<'a>(contents: &'a Contents, role: Role) -> impl Iterator<Item = &'a Stroke<'a>> {
    contents
        .symbols
        .iter()
        .filter(move |stroke| stroke.layer.role() == role)
}

fn door_swings(contents: &Contents) -> Vec<Swing> {
    let lines = with_role(contents, Role::Doors).flat_map(|stroke| stroke.figure.lines());
    lines.flat_map(Swing::all_in).collect()
}

fn room_texts(contents: &Contents) -> Vec<(Coord, String)> {
    let labels = contents.room_labels.iter();
    labels
        .map(|label| (label.place, plain_text(&label.text)))
        .collect()
}
