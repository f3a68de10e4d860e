//! Places every block, and gathers the figures and texts that show and have a role, in metres.

use std::collections::{BTreeSet, HashMap};

use dxf::Block;
use dxf::entities::{Entity, EntityType, Insert};
use geo::{AffineTransform, Coord, MultiPolygon};

use super::anchors::{anchor, elevation, text};
use super::clip;
use super::curves::{flat, plane};
use super::document::Document;
use super::figure::{Figure, Pen};
use super::layers::{Layer, Layers, Visibility};
use super::names::Meaning;
use super::notes::Notes;
use super::records::Record;
use crate::error::check_limit;
use crate::geometry::{self, checked_point};
use crate::plan::contents::Role;
use crate::{Error, Result, limits};

/// The kinds of entity that only explain a drawing.
const ANNOTATIONS: [&str; 10] = [
    "TEXT",
    "MTEXT",
    "ATTRIB",
    "DIMENSION",
    "ARC_DIMENSION",
    "LEADER",
    "MLEADER",
    "MULTILEADER",
    "TOLERANCE",
    "POINT",
];

/// A figure and the layer that it came from.
pub(super) struct Stroke<'a> {
    pub layer: Layer<'a>,
    pub role: Role,
    pub figure: Figure,
    /// In metres.
    pub elevation: f64,
}

pub(super) struct Label<'a> {
    pub layer: &'a str,
    pub text: String,
    pub place: Coord,
}

#[derive(Default)]
pub(super) struct Contents<'a> {
    pub strokes: Vec<Stroke<'a>>,
    pub labels: Vec<Label<'a>>,
    pub room_labels: Vec<Label<'a>>,
    /// What is no part of the floor but tells of its openings: doors and, if the floor is found
    /// from the walls, the shapes that have no role.
    pub symbols: Vec<Stroke<'a>>,
    /// The layers that show shapes, but have no role and are not named in `layers`.
    pub unused: BTreeSet<&'a str>,
}

pub(super) fn flatten<'a>(
    document: &'a Document,
    layers: &Layers<'a>,
    metres_per_unit: f64,
    notes: &mut Notes,
) -> Result<Contents<'a>> {
    let blocks = document.drawing.blocks();
    let mut walker = Walker {
        document,
        blocks: blocks
            .map(|block| (block.name.to_lowercase(), block))
            .collect(),
        layers,
        shows_exits: layers.shows_exits(),
        has_only_walls: layers.has_only_walls(),
        notes,
        contents: Contents::default(),
        visits: 0,
        corners: 0,
    };
    let model_space = Placement {
        transform: AffineTransform::scale(metres_per_unit, metres_per_unit, Coord::zero()),
        elevation: 0.0,
        z_scale: metres_per_unit,
        inserts: Vec::new(),
    };
    let entities = document.drawing.entities();
    for entity in entities.filter(|entity| !entity.common.is_in_paper_space) {
        walker.visit(entity, &model_space)?;
    }
    Ok(walker.contents)
}

/// Where the contents of a block go.
struct Placement<'a, 'b> {
    transform: AffineTransform,
    /// Of the block's z = 0, in metres.
    elevation: f64,
    z_scale: f64,
    /// The `INSERT`s that lead here, the outermost first.
    inserts: Vec<&'b Reference<'a>>,
}

/// What an `INSERT` imposes on all that it holds.
struct Reference<'a> {
    /// What is on layer 0 takes this layer.
    layer: Layer<'a>,
    /// The clip, if any. An error counts only once something with a role is subject to it.
    window: Result<Option<MultiPolygon>, String>,
}

struct Walker<'a, 'b> {
    document: &'a Document<'a>,
    blocks: HashMap<String, &'a Block>,
    layers: &'b Layers<'a>,
    shows_exits: bool,
    has_only_walls: bool,
    notes: &'b mut Notes,
    contents: Contents<'a>,
    visits: usize,
    corners: usize,
}

impl<'a> Walker<'a, '_> {
    fn visit(&mut self, entity: &'a Entity, placement: &Placement<'a, '_>) -> Result<()> {
        self.count_visits(1)?;
        let layer = match placement.inserts.last() {
            Some(insert) if entity.common.layer == "0" => Some(insert.layer),
            _ => self.layers.get(&entity.common.layer),
        };
        let Some(layer) = layer.filter(|_| !matches!(entity.specific, EntityType::Seqend(_)))
        else {
            return Ok(());
        };
        let record = self.document.record(entity)?;
        self.read(entity, record, layer, placement)
            .map_err(|error| {
                error
                    .or_at(|| anchor(entity, record, &placement.transform))
                    .on_layer(layer.name)
            })
    }

    fn read(
        &mut self,
        entity: &'a Entity,
        record: Record,
        layer: Layer<'a>,
        placement: &Placement<'a, '_>,
    ) -> Result<()> {
        if !entity.common.is_visible {
            if layer.role() != Role::Ignore {
                self.notes
                    .skipped(layer.name, None, "what is marked as invisible");
            }
            return Ok(());
        }
        match (&entity.specific, layer.visibility) {
            (EntityType::Insert(insert), Visibility::Shown | Visibility::Off) => {
                return self.insert(insert, record, layer, placement);
            }
            (_, Visibility::Shown) => {}
            _ => return self.hidden(layer, record),
        }
        let is_annotation = ANNOTATIONS.iter().any(|kind| record.is(kind));
        if layer.role() == Role::Ignore {
            self.without_role(layer, is_annotation, placement)?;
            if !self.has_only_walls || layer.is_chosen {
                return Ok(());
            }
        }
        let is_symbol = matches!(layer.role(), Role::Ignore | Role::Doors);
        let mut windows = Vec::new();
        for insert in &placement.inserts {
            let window = insert.window.as_ref();
            windows
                .extend(window.map_err(|cause| Error::unusable(cause, None, "explode the block"))?);
        }
        let takes_text = match layer.role() {
            Role::Parameters | Role::Distributions => !record.is("ATTRIB"),
            role => role == Role::Rooms,
        };
        if let Some((text, anchor)) = text(&entity.specific).filter(|_| takes_text) {
            // A block can repeat a long text, so its letters count towards the limit.
            self.count_visits(text.len() + 10)?;
            let Coord { x, y } = placement.transform.apply(anchor);
            let place = checked_point(x, y)?;
            if windows
                .iter()
                .all(|window| geo::Intersects::intersects(*window, &place))
            {
                let labels = match layer.role() {
                    Role::Rooms => &mut self.contents.room_labels,
                    _ => &mut self.contents.labels,
                };
                labels.push(Label {
                    layer: layer.name,
                    text,
                    place,
                });
            }
        } else if layer.role() == Role::Rooms || (is_symbol && is_annotation) {
            // Frames round the names, and the numbers of doors, are nothing to tell of.
        } else if is_annotation || layer.role() == Role::Parameters {
            let place = anchor(entity, record, &placement.transform);
            self.notes
                .skipped(layer.name, place, format_args!("a {}", record.kind()));
        } else {
            let elevation = placement.elevation + placement.z_scale * elevation(entity, record)?;
            let mut pen = Pen {
                transform: placement.transform,
                corners: &mut self.corners,
            };
            let figures = match pen.figures(&entity.specific, record, self.document, layer.role()) {
                Err(Error::Unusable { .. }) if is_symbol => Vec::new(),
                figures => figures?,
            };
            for (role, figure) in figures {
                let mut shown = vec![figure];
                for window in &windows {
                    let parts = shown
                        .into_iter()
                        .map(|figure| clip::clipped(figure, window));
                    shown = parts
                        .collect::<Result<Vec<_>>>()?
                        .into_iter()
                        .flatten()
                        .collect();
                }
                let stroke = |figure| Stroke {
                    layer,
                    role,
                    figure,
                    elevation,
                };
                let strokes = match is_symbol {
                    true => &mut self.contents.symbols,
                    false => &mut self.contents.strokes,
                };
                strokes.extend(shown.into_iter().map(stroke));
            }
        }
        Ok(())
    }

    /// A layer may be hidden because it is outdated, or only to tidy the view. Leaving out an exit
    /// errs on the safe side, but leaving out walls or people does not.
    fn hidden(&mut self, layer: Layer, record: Record) -> Result<()> {
        match layer.role() {
            Role::Ignore if layer.is_chosen || !record.is("INSERT") => {}
            Role::Ignore => self
                .notes
                .skipped(layer.name, None, "its blocks, as it is frozen"),
            Role::Exits if self.shows_exits => {
                self.notes.skipped(
                    layer.name,
                    None,
                    "all of it, as it is frozen or switched off",
                );
            }
            _ => {
                return Err(Error::UnclearLayer(
                    "it has a role, but is frozen or switched off".to_owned(),
                ));
            }
        }
        Ok(())
    }

    fn without_role(
        &mut self,
        layer: Layer<'a>,
        is_annotation: bool,
        placement: &Placement,
    ) -> Result<()> {
        let mut holders = placement.inserts.iter().map(|insert| insert.layer);
        let cause = match (
            layer.meaning,
            holders
                .rfind(|holder| !matches!(holder.role(), Role::Ignore | Role::Doors | Role::Rooms)),
        ) {
            (Meaning::Unclear(keyword), _) if !is_annotation || keyword == "parameters" => {
                format!("its name leaves it unclear whether it is meant as `{keyword}`")
            }
            _ if is_annotation
                || layer.is_chosen
                || layer.name.eq_ignore_ascii_case("Defpoints") =>
            {
                return Ok(());
            }
            (_, Some(holder)) => format!(
                "it has no role, but holds part of a block on the layer `{}`",
                holder.name
            ),
            (_, None) => {
                self.contents.unused.insert(layer.name);
                return Ok(());
            }
        };
        Err(Error::UnclearLayer(cause))
    }

    fn insert(
        &mut self,
        insert: &Insert,
        record: Record,
        layer: Layer<'a>,
        outer: &Placement<'a, '_>,
    ) -> Result<()> {
        check_limit(
            outer.inserts.len() + 1,
            limits::NESTING,
            "levels of blocks within blocks",
        )?;
        let block = self.blocks.get(&insert.name.to_lowercase()).copied();
        let Some(block) = block.filter(|block| !block.is_xref() && !block.is_xref_overlay()) else {
            // Whatever its own layer is, another drawing may hold layers that have a role.
            if layer.is_chosen && layer.role() == Role::Ignore {
                return Ok(());
            }
            return Err(Error::unusable(
                format_args!(
                    "the block `{}` is an external reference, or missing,",
                    insert.name
                ),
                None,
                "bind it into the drawing, or give its layer the role `ignore` in `layers`",
            ));
        };
        if block.entities.is_empty() {
            return Ok(());
        }
        let plane = plane(&insert.extrusion_direction);
        let base = flat(&block.base_point);
        let scale =
            AffineTransform::scale(insert.x_scale_factor, insert.y_scale_factor, Coord::zero());
        let sized = AffineTransform::translate(-base.x, -base.y).compose(&scale);
        let placed = AffineTransform::rotate(insert.rotation, Coord::zero())
            .compose(&AffineTransform::translate(
                insert.location.x,
                insert.location.y,
            ))
            .compose(plane.as_ref().unwrap_or(&AffineTransform::identity()))
            .compose(&outer.transform);
        let upward = outer.z_scale * insert.extrusion_direction.z.signum();
        let z_scale = upward * insert.z_scale_factor;
        let boundary = plane.and_then(|_| clip::boundary(record, self.document));
        for row in 0..insert.row_count.max(1) {
            for column in 0..insert.column_count.max(1) {
                let cell = AffineTransform::translate(
                    f64::from(column) * insert.column_spacing,
                    f64::from(row) * insert.row_spacing,
                );
                let transform = sized.compose(&cell).compose(&placed);
                let window = match &boundary {
                    Ok(Some(corners)) => {
                        let mut pen = Pen {
                            transform,
                            corners: &mut self.corners,
                        };
                        Ok(Some(geometry::enclosed(&pen.line(corners.clone())?)?))
                    }
                    Ok(None) => Ok(None),
                    Err(_) => Err(format!(
                        "the block `{}` is tilted, or has an inverted or turned clip, and holds a shape",
                        insert.name
                    )),
                };
                let reference = Reference { layer, window };
                let placement = Placement {
                    transform,
                    elevation: outer.elevation + upward * insert.location.z
                        - z_scale * block.base_point.z,
                    z_scale,
                    inserts: [&outer.inserts[..], &[&reference]].concat(),
                };
                block
                    .entities
                    .iter()
                    .try_for_each(|entity| self.visit(entity, &placement))?;
            }
        }
        Ok(())
    }

    fn count_visits(&mut self, count: usize) -> Result<()> {
        self.visits += count;
        check_limit(
            self.visits,
            limits::ENTITIES,
            "entities once the blocks are placed",
        )
    }
}
