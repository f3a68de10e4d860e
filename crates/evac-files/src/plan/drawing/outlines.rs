//! Turns the strokes of one role into areas and open lines.

use std::collections::BTreeSet;

use geo::{
    Area, BoundingRect, Euclidean, InteriorPoint, Intersects, Length, LineString, MultiPolygon,
    Polygon,
};
use rstar::RTree;

use super::figure::Figure;
use super::flatten::Stroke;
use super::notes::Notes;
use crate::error::at;
use crate::geometry::stitch::{END_GAP, stitch};
use crate::geometry::{self, distance, nesting};
use crate::plan::contents::Role;
use crate::wkt::SHORTEST_WALL;
use crate::{Error, Result};

/// An open line of this length, in metres, is a wall or an outline with a gap, and no stray mark.
const SHORTEST_OUTLINE: f64 = 1.0;
/// The same for an exit, whose line may be a door.
const SHORTEST_DOOR: f64 = 0.3;

pub(super) struct Outlines {
    /// The names of the layers with this role, for messages.
    layer: String,
    /// The inside of each closed outline.
    pub areas: Vec<MultiPolygon>,
    /// Where a closed outline doubles back on itself.
    pub seams: Vec<LineString>,
    pub open: Vec<LineString>,
    fills: Vec<Polygon>,
    walls: Vec<Polygon>,
}

impl Outlines {
    pub(super) fn of(role: Role, strokes: &[Stroke], notes: &mut Notes) -> Result<Self> {
        let strokes = strokes.iter().filter(|stroke| stroke.role == role);
        let layers: BTreeSet<&str> = strokes.clone().map(|stroke| stroke.layer.name).collect();
        let layer = Vec::from_iter(layers).join("`, `");
        let mut outlines = Self {
            layer,
            areas: Vec::new(),
            seams: Vec::new(),
            open: Vec::new(),
            fills: Vec::new(),
            walls: Vec::new(),
        };
        let mut loose = Vec::new();
        for Stroke { layer, figure, .. } in strokes {
            match figure {
                Figure::Fill(area) => outlines.fills.push(area.clone()),
                Figure::Wall(area) => outlines.walls.push(area.clone()),
                Figure::Line(path) if gap(path) > END_GAP => loose.push(path.clone()),
                Figure::Line(path) => outlines
                    .add_ring(path.clone(), notes)
                    .map_err(|error| error.on_layer(layer.name))?,
            }
        }
        let (rings, chains) = stitch(loose);
        for ring in rings {
            outlines
                .add_ring(ring, notes)
                .map_err(|error| error.on_layer(&outlines.layer))?;
        }
        for chain in chains {
            if Euclidean.length(&chain) < SHORTEST_WALL {
                notes.skipped(&outlines.layer, Some(chain[0]), "a speck");
            } else {
                outlines.open.push(chain);
            }
        }
        Ok(outlines)
    }

    fn add_ring(&mut self, mut ring: LineString, notes: &mut Notes) -> Result<()> {
        if Euclidean.length(&ring) < 2.0 * SHORTEST_WALL {
            notes.skipped(&self.layer, Some(ring[0]), "a speck");
            return Ok(());
        }
        ring.0.pop();
        ring.close();
        let area = geometry::enclosed(&ring)?;
        let seams = geometry::seams(&ring)
            .into_iter()
            .filter(|seam| Euclidean.length(seam) >= SHORTEST_WALL);
        if area.0.is_empty() {
            self.open.extend(seams);
        } else {
            self.seams.extend(seams);
            self.areas.push(area);
        }
        Ok(())
    }

    /// For a role that needs areas: refuses open lines, but for stray marks.
    pub(super) fn closed(role: Role, strokes: &[Stroke], notes: &mut Notes) -> Result<Self> {
        let mut outlines = Self::of(role, strokes, notes)?;
        outlines
            .open
            .sort_by(|a, b| Euclidean.length(b).total_cmp(&Euclidean.length(a)));
        let shortest = if role == Role::Exits {
            SHORTEST_DOOR
        } else {
            SHORTEST_OUTLINE
        };
        for line in &outlines.open {
            let (start, end, length) = (line[0], line[line.0.len() - 1], Euclidean.length(line));
            if length >= shortest {
                let error = if length > 1.01 * gap(line) {
                    Error::OpenOutline { start, end }
                } else {
                    Error::unusable(
                        format_args!(
                            "a line encloses nothing: it starts at {} and ends",
                            at(start)
                        ),
                        Some(end),
                        "draw an area as a closed outline, and a wall on an `obstacles` layer",
                    )
                };
                return Err(error.on_layer(&outlines.layer));
            }
            notes.skipped(
                &outlines.layer,
                Some(end),
                format_args!(
                    "a line that encloses nothing; it starts at {} and ends",
                    at(start)
                ),
            );
        }
        Ok(outlines)
    }

    /// Notes the open lines that nearly close, which were probably meant to be solid.
    pub(super) fn note_gaps(&self, notes: &mut Notes) {
        for line in self
            .open
            .iter()
            .filter(|line| gap(line) < 0.1 * Euclidean.length(*line))
        {
            notes.add(
                &self.layer,
                Some(line[0]),
                "an outline is read as a thin wall, because it is open",
            );
        }
    }

    /// Each outline's inside, and then each hatched area that is not merely the filling of one.
    pub(super) fn into_areas(self) -> Vec<MultiPolygon> {
        let bounds = |area: &MultiPolygon| {
            let bounds = area.bounding_rect()?;
            Some([
                bounds.min().x,
                bounds.min().y,
                bounds.max().x,
                bounds.max().y,
            ])
        };
        let outlined = RTree::bulk_load(self.areas.iter().filter_map(bounds).collect());
        let is_outlined = |bounds| {
            outlined
                .locate_within_distance(bounds, SHORTEST_WALL.powi(2))
                .next()
                .is_some()
        };
        let fills = self.fills.into_iter().map(MultiPolygon::from);
        let fills = fills.filter(|fill| !bounds(fill).is_some_and(is_outlined));
        self.areas.into_iter().chain(fills).collect()
    }

    /// All that is solid. A wall that closes on itself is solid inside, as any closed outline is,
    /// unless it goes round most of the floor or round an exit.
    pub(super) fn solids(&self, floor: &MultiPolygon, exits: &[MultiPolygon]) -> MultiPolygon {
        let half = floor.unsigned_area() / 2.0;
        let wall = |wall: &Polygon| {
            let is_room = |ring: &&LineString| {
                let inside = geometry::filled(ring);
                inside.unsigned_area() > half || exits.iter().any(|exit| exit.intersects(&inside))
            };
            let rooms = wall.interiors().iter().filter(is_room).cloned().collect();
            Polygon::new(wall.exterior().clone(), rooms)
        };
        let drawn = self.areas.iter().flatten().chain(&self.fills).cloned();
        drawn.chain(self.walls.iter().map(wall)).collect()
    }

    /// The areas as one floor: an outline within another is a hole, and one within that is floor.
    pub(super) fn floor(&self, notes: &mut Notes) -> Result<MultiPolygon> {
        let inside = |ring: &LineString| MultiPolygon::from(geometry::filled(ring));
        let hatched = self.fills.iter().map(Polygon::exterior);
        let islands = self.fills.iter().flat_map(Polygon::interiors);
        let areas = Vec::from_iter(
            hatched
                .chain(islands)
                .map(inside)
                .chain(self.areas.iter().cloned()),
        );
        let depths = nesting::depths(&areas)?;
        for index in (0..areas.len()).filter(|index| depths[*index] % 2 == 1) {
            let place = areas[index].interior_point().map(|point| point.0);
            if index < self.fills.len() {
                let cause = "a hatch inside the floor's outline could be floor or an obstacle";
                let error = Error::unusable(
                    cause,
                    place,
                    "delete it, or move it to an `obstacles` layer",
                );
                return Err(error.on_layer(&self.layer));
            }
            notes.add(
                &self.layer,
                place,
                "an outline inside another is read as an obstacle",
            );
        }
        nesting::alternating(&areas, &depths, usize::MAX)
    }
}

fn gap(line: &LineString) -> f64 {
    line.0
        .first()
        .zip(line.0.last())
        .map_or(0.0, |(start, end)| distance(*start, *end))
}
