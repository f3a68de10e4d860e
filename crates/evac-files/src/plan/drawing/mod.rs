//! Plans from DXF drawings whose layers are named as for JuPedSim.

mod curves;
mod flatten;
mod layers;
mod notes;
mod outlines;
mod parameters;
mod sift;

use geo::{LineString, MultiPolygon};

use super::scale::Scale;
use super::{DrawnExit, DrawnGroup, Note, Plan, PlanOptions, Role};
use crate::wkt::Shapes;
use crate::{Error, Result};
use flatten::{Contents, flatten};
use layers::Layers;
use notes::Notes;
use outlines::Outlines;

/// Reads a plan from the contents of an ASCII DXF file. Exits are named `exit-1`, `exit-2` and
/// so on, and groups `group-1`, `group-2` and so on.
pub fn from_dxf(bytes: &[u8], options: &PlanOptions) -> Result<Plan> {
    let (drawing, scale) = load(bytes, options)?;
    let layers = Layers::new(&drawing, &options.layers)?;
    let mut notes = Notes::default();
    for (layer, keyword) in layers.near_misses(&options.layers) {
        notes.add(
            layer,
            None,
            format_args!(
                "not used; to use it, put `{keyword}` in its name or give it a role in `layers`"
            ),
        );
    }
    let Contents { strokes, labels } = flatten(&drawing, &layers, scale.metres, &mut notes)?;
    let paths = |role| {
        strokes
            .iter()
            .filter(move |stroke| stroke.role == role)
            .map(|stroke| &stroke.path)
    };
    let doubt = scale.check(paths(Role::WalkableArea))?;
    scale.check_exits(paths(Role::WalkableArea), paths(Role::Exits))?;

    let mut closed = |role| Outlines::of(role, &strokes, &mut notes)?.closed_only(&mut notes);
    let (floor, exits, starts) = (
        closed(Role::WalkableArea)?,
        closed(Role::Exits)?,
        closed(Role::Distributions)?,
    );
    if floor.areas.is_empty() {
        return Err(Error::NoFloor {
            layers: layers.names(),
        });
    }
    let obstacles = Outlines::of(Role::Obstacles, &strokes, &mut notes)?;
    obstacles.note_gaps(&mut notes);
    let group = |(number, area)| DrawnGroup {
        name: format!("group-{number}"),
        area,
        count: None,
        radius: None,
        desired_speed: None,
    };
    let mut groups: Vec<DrawnGroup> = (1..).zip(starts.areas).map(group).collect();
    for label in &labels {
        parameters::apply(label, &mut groups, &mut notes)
            .map_err(|error| on_layer(label.layer, error))?;
    }

    let walkable = floor.floor(&mut notes)?;
    let mut plan = Plan {
        walkable,
        exits: (1..)
            .zip(exits.areas)
            .map(|(number, area)| DrawnExit {
                name: format!("exit-{number}"),
                area,
            })
            .collect(),
        groups,
        notes: doubt
            .into_iter()
            .chain(notes.into_list())
            .chain(floor.seams.iter().map(Note::thin_wall))
            .collect(),
        thin_walls: floor.seams,
    };
    let areas: MultiPolygon = obstacles.areas.into_iter().flatten().collect();
    plan.add_obstacles(Shapes {
        areas,
        lines: [obstacles.seams, obstacles.open].concat(),
    })?;
    Ok(plan)
}

/// Every line on a layer that has a role, as it was drawn.
pub(super) fn sketch(bytes: &[u8], options: &PlanOptions) -> Result<Vec<LineString>> {
    let (drawing, scale) = load(bytes, options)?;
    let layers = Layers::new(&drawing, &options.layers)?;
    let contents = flatten(&drawing, &layers, scale.metres, &mut Notes::default())?;
    Ok(contents
        .strokes
        .into_iter()
        .map(|stroke| stroke.path)
        .collect())
}

fn load(bytes: &[u8], options: &PlanOptions) -> Result<(dxf::Drawing, Scale)> {
    let sift::Sifted { drawing, unit_code } = sift::load(bytes)?;
    let scale = options.units.map_or_else(
        || Scale::declared(unit_code),
        |unit| Ok(Scale::chosen(unit)),
    )?;
    Ok((drawing, scale))
}

fn on_layer(layer: &str, error: Error) -> Error {
    Error::OnLayer {
        layer: layer.to_owned(),
        error: Box::new(error),
    }
}
