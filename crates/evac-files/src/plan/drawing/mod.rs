//! Plans from DXF drawings: with an outline of the floor, as for JuPedSim, or with walls alone.

mod anchors;
mod architect;
mod bands;
mod clip;
mod curves;
mod document;
mod figure;
mod flatten;
mod hatch;
mod layers;
mod names;
mod notes;
mod outlines;
mod parameters;
mod proposal;
mod records;

use geo::{Euclidean, Length, LineString, MultiPolygon};

use super::contents::{DrawnExit, DrawnGroup, LayerSummary, Note, Plan, PlanOptions, Role};
use super::position::{Footprint, check_elevations};
use super::scale::Scale;
use crate::wkt::{SHORTEST_WALL, Shapes};
use crate::{Error, Result};
use document::Document;
use flatten::{Contents, Stroke, flatten};
use layers::Layers;
use names::Meaning;
use notes::Notes;
use outlines::Outlines;

/// Reads a plan from the contents of an ASCII DXF file. Drawn exits are named `exit-1`, `exit-2`
/// and so on, and groups `group-1`, `group-2` and so on. Exits that are found in the walls are
/// named after the way that they face.
pub fn from_dxf(bytes: &[u8], options: &PlanOptions) -> Result<Plan> {
    let (document, scale) = load(bytes, options)?;
    let layers = Layers::new(&document, &options.layers)?;
    let mut notes = Notes::default();
    let mut contents = flatten(&document, &layers, scale.metres, &mut notes)?;
    check_scale(scale, &contents.strokes, &layers)?;
    let building = layers
        .has_only_walls()
        .then(|| architect::building(&contents))
        .transpose()?;
    if building.is_some() {
        contents.strokes.retain(|stroke| !stroke.layer.encloses());
    }
    let Contents {
        strokes,
        labels,
        unused,
        ..
    } = &contents;

    let mut closed = |role| Outlines::closed(role, strokes, &mut notes);
    let (floor, exits, starts) = (
        closed(Role::WalkableArea)?,
        closed(Role::Exits)?.into_areas(),
        closed(Role::Distributions)?.into_areas(),
    );
    let walkable = match &building {
        Some(building) => building.walkable.clone(),
        None => floor.floor(&mut notes)?,
    };
    if walkable.0.is_empty() {
        return Err(Error::NoFloor {
            layers: layers.names(),
        });
    }
    check_positions(&walkable, strokes)?;
    let obstacles = Outlines::of(Role::Obstacles, strokes, &mut notes)?;
    obstacles.note_gaps(&mut notes);
    let group = |(number, area)| DrawnGroup {
        name: format!("group-{number}"),
        area,
        count: None,
        radius: None,
        desired_speed: None,
    };
    let mut groups: Vec<DrawnGroup> = (1..).zip(starts).map(group).collect();
    for label in labels {
        parameters::apply(label, &mut groups, &mut notes)
            .map_err(|error| error.on_layer(label.layer))?;
    }

    if !unused.is_empty() {
        let names = Vec::from_iter(unused.iter().copied()).join("`, `");
        notes.skipped(&names, None, "for want of a role; `layers` can give one");
    }

    let areas = obstacles.solids(&walkable, &exits);
    let mut plan = Plan {
        exits: (1..)
            .zip(exits)
            .map(|(number, area)| DrawnExit {
                name: format!("exit-{number}"),
                area,
                line: None,
            })
            .collect(),
        groups,
        notes: notes
            .into_list()
            .into_iter()
            .chain(floor.seams.iter().map(Note::thin_wall))
            .collect(),
        thin_walls: floor.seams,
        ..Plan::new(walkable)
    };
    plan.add_obstacles(Shapes {
        areas,
        lines: [obstacles.seams, obstacles.open].concat(),
    })?;
    let building = match building {
        None => architect::rooms_of(&plan.walkable, &plan.thin_walls, &contents)?,
        found => found,
    };
    if let Some(building) = building {
        (plan.rooms, plan.doors) = (building.rooms, building.doors);
        if plan.exits.is_empty() {
            plan.exits = building.exits;
        }
    }
    Ok(plan)
}

pub(super) fn layer_summaries(bytes: &[u8], options: &PlanOptions) -> Result<Vec<LayerSummary>> {
    let document = Document::load(bytes)?;
    let layers = Layers::new(&document, &options.layers)?;
    Ok(proposal::summaries(&document, &layers))
}

/// Every line on a layer that has a role, as it was drawn.
pub(super) fn sketch(bytes: &[u8], options: &PlanOptions) -> Result<Vec<LineString>> {
    let (document, scale) = load(bytes, options)?;
    let layers = Layers::new(&document, &options.layers)?;
    let contents = flatten(&document, &layers, scale.metres, &mut Notes::default())?;
    let lines = contents
        .strokes
        .iter()
        .flat_map(|stroke| stroke.figure.lines());
    Ok(lines.cloned().collect())
}

fn load<'a>(bytes: &'a [u8], options: &PlanOptions) -> Result<(Document<'a>, Scale)> {
    let document = Document::load(bytes)?;
    let scale = options.units.map_or_else(
        || Scale::declared(document.unit_code),
        |unit| Ok(Scale::chosen(unit)),
    )?;
    Ok((document, scale))
}

fn check_scale(scale: Scale, strokes: &[Stroke], layers: &Layers) -> Result<()> {
    if layers.has_only_walls() {
        let walls = strokes.iter().filter(|stroke| stroke.layer.is(Role::Walls));
        let walls = Vec::from_iter(walls.map(|stroke| (stroke.figure.lines(), stroke.elevation)));
        scale.check(walls.iter().flat_map(|(lines, _)| lines.iter().copied()))?;
        let levels = walls
            .iter()
            .map(|(lines, elevation)| (lines[0][0], *elevation));
        return check_elevations(&Vec::from_iter(levels), &[]);
    }
    let lines = |role| {
        let strokes = strokes.iter().filter(move |stroke| stroke.role == role);
        strokes.flat_map(|stroke| stroke.figure.lines())
    };
    scale.check(lines(Role::WalkableArea))?;
    scale.check_exits(lines(Role::WalkableArea), lines(Role::Exits))
}

fn check_positions(floor: &MultiPolygon, strokes: &[Stroke]) -> Result<()> {
    let shapes = strokes
        .iter()
        .map(|stroke| (stroke, stroke.figure.lines()[0]));
    let shapes = shapes.filter(|(_, outline)| Euclidean.length(*outline) >= SHORTEST_WALL);
    let levels = |of_floor| {
        let shapes = shapes
            .clone()
            .filter(|(stroke, _)| (stroke.role == Role::WalkableArea) == of_floor);
        Vec::from_iter(shapes.map(|(stroke, outline)| (outline[0], stroke.elevation)))
    };
    check_elevations(&levels(true), &levels(false))?;
    let footprint = Footprint::of(floor);
    for (stroke, outline) in shapes {
        if matches!(
            stroke.role,
            Role::Obstacles | Role::Exits | Role::Distributions
        ) && stroke.layer.meaning != Meaning::NotWalkable
        {
            footprint
                .check(outline)
                .map_err(|error| error.on_layer(stroke.layer.name))?;
        }
    }
    Ok(())
}
