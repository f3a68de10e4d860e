//! Places every block, and gathers the paths and texts that have a role, in metres.

use std::collections::HashMap;

use dxf::entities::{Entity, EntityType, Insert};
use dxf::enums::{HorizontalTextJustification, VerticalTextJustification};
use dxf::{Block, Drawing};
use geo::{AffineTransform, Coord, LineString};

use super::curves::{corners, flat, plane};
use super::layers::Layers;
use super::notes::Notes;
use crate::error::check_limit;
use crate::geometry::checked_point;
use crate::plan::Role;
use crate::{Error, Result, limits};

/// A line, open or closed, and the layer that it came from.
pub(super) struct Stroke<'a> {
    pub layer: &'a str,
    pub role: Role,
    pub path: LineString,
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
}

pub(super) fn flatten<'a>(
    drawing: &'a Drawing,
    layers: &Layers,
    metres_per_unit: f64,
    notes: &mut Notes,
) -> Result<Contents<'a>> {
    let blocks = drawing
        .blocks()
        .map(|block| (block.name.to_lowercase(), block))
        .collect();
    let mut walker = Walker {
        blocks,
        layers,
        notes,
        contents: Contents::default(),
        visits: 0,
        corners: 0,
    };
    let transform = AffineTransform::scale(metres_per_unit, metres_per_unit, Coord::zero());
    for entity in drawing
        .entities()
        .filter(|entity| !entity.common.is_in_paper_space)
    {
        walker.visit(
            entity,
            &Placement {
                transform,
                layer: "0",
                depth: 0,
            },
        )?;
    }
    Ok(walker.contents)
}

/// Where the contents of a block go.
struct Placement<'a> {
    transform: AffineTransform,
    /// What is on layer 0 takes the layer of the `INSERT`.
    layer: &'a str,
    depth: usize,
}

impl Placement<'_> {
    fn place(&self, point: Coord) -> Result<Coord> {
        let Coord { x, y } = self.transform.apply(point);
        checked_point(x, y)
    }

    fn scale(&self) -> f64 {
        let matrix = &self.transform;
        matrix
            .a()
            .hypot(matrix.d())
            .max(matrix.b().hypot(matrix.e()))
    }
}

struct Walker<'a, 'b> {
    blocks: HashMap<String, &'a Block>,
    layers: &'b Layers<'b>,
    notes: &'b mut Notes,
    contents: Contents<'a>,
    visits: usize,
    corners: usize,
}

impl<'a> Walker<'a, '_> {
    fn visit(&mut self, entity: &'a Entity, placement: &Placement<'a>) -> Result<()> {
        self.count_visits(1)?;
        let layer = if entity.common.layer == "0" {
            placement.layer
        } else {
            &entity.common.layer
        };
        let role = self.layers.role(layer);
        let origin = placement.transform.apply(Coord::zero());
        match &entity.specific {
            EntityType::Insert(insert) => return self.insert(insert, layer, placement),
            EntityType::Seqend(_) => {}
            _ if role == Role::Ignore => {
                if placement.depth > 0 && self.layers.role(placement.layer) != Role::Ignore {
                    self.notes.skipped(
                        placement.layer,
                        Some(origin),
                        format_args!(
                            "what a block holds on the layer `{layer}`, which has no role,"
                        ),
                    );
                }
            }
            EntityType::MText(text) => {
                let content = text.extended_text.concat() + &text.text;
                self.label(
                    layer,
                    content,
                    placement.place(flat(&text.insertion_point))?,
                )?;
            }
            EntityType::Text(text) => {
                let from_left = text.horizontal_text_justification
                    == HorizontalTextJustification::Left
                    && text.vertical_text_justification == VerticalTextJustification::Baseline;
                let anchor = flat(if from_left {
                    &text.location
                } else {
                    &text.second_alignment_point
                });
                let anchor = plane(&text.normal).map_or(anchor, |plane| plane.apply(anchor));
                self.label(layer, text.value.clone(), placement.place(anchor)?)?;
            }
            shape => self.shape(shape, layer, placement)?,
        }
        Ok(())
    }

    fn shape(&mut self, shape: &EntityType, layer: &'a str, placement: &Placement) -> Result<()> {
        let points = match corners(shape, placement.scale()) {
            Ok(points) => points,
            Err(what) => {
                let place = match shape {
                    EntityType::Shape(other) => {
                        Some(placement.transform.apply(flat(&other.location)))
                    }
                    _ => None,
                };
                self.notes.skipped(layer, place, what);
                return Ok(());
            }
        };
        self.corners += points.len();
        check_limit(self.corners, limits::CORNERS, "corners")?;
        let path: LineString = points
            .into_iter()
            .map(|point| placement.place(point))
            .collect::<Result<_>>()?;
        let Some(&start) = path.0.first() else {
            return Ok(());
        };
        if let EntityType::LwPolyline(line) = shape
            && (line.constant_width > 0.0
                || line
                    .vertices
                    .iter()
                    .any(|vertex| vertex.starting_width > 0.0))
        {
            self.notes.add(
                layer,
                Some(start),
                "only the centre line counts of the wide polyline",
            );
        }
        match self.layers.role(layer) {
            Role::Parameters => self.notes.skipped(layer, Some(start), "a line"),
            role => self.contents.strokes.push(Stroke { layer, role, path }),
        }
        Ok(())
    }

    fn label(&mut self, layer: &'a str, text: String, place: Coord) -> Result<()> {
        // A block can repeat a long text, so its letters count towards the limit.
        self.count_visits(text.len() + 10)?;
        match self.layers.role(layer) {
            Role::Parameters | Role::Distributions => {
                self.contents.labels.push(Label { layer, text, place })
            }
            _ => self.notes.skipped(layer, Some(place), "a text"),
        }
        Ok(())
    }

    fn insert(&mut self, insert: &Insert, layer: &'a str, outer: &Placement) -> Result<()> {
        if outer.depth >= limits::NESTING {
            let error = Error::TooLarge {
                what: "levels of blocks within blocks",
                limit: limits::NESTING as u64,
            };
            return Err(super::on_layer(layer, error));
        }
        let block = self.blocks.get(&insert.name.to_lowercase()).copied();
        let block = block.filter(|block| !block.entities.is_empty());
        let (Some(block), Ok(plane)) = (block, plane(&insert.extrusion_direction)) else {
            if self.layers.role(layer) != Role::Ignore {
                let place = outer.transform.apply(flat(&insert.location));
                self.notes.skipped(
                    layer,
                    Some(place),
                    format_args!(
                        "the block `{}`, which is empty, external or tilted,",
                        insert.name
                    ),
                );
            }
            return Ok(());
        };
        let base = flat(&block.base_point);
        let sized = AffineTransform::translate(-base.x, -base.y).compose(&AffineTransform::scale(
            insert.x_scale_factor,
            insert.y_scale_factor,
            Coord::zero(),
        ));
        let placed = AffineTransform::rotate(insert.rotation, Coord::zero())
            .compose(&AffineTransform::translate(
                insert.location.x,
                insert.location.y,
            ))
            .compose(&plane)
            .compose(&outer.transform);
        for row in 0..insert.row_count.max(1) {
            for column in 0..insert.column_count.max(1) {
                let cell = AffineTransform::translate(
                    f64::from(column) * insert.column_spacing,
                    f64::from(row) * insert.row_spacing,
                );
                let placement = Placement {
                    transform: sized.compose(&cell).compose(&placed),
                    layer,
                    depth: outer.depth + 1,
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
