//! Making the network of a layout.

use std::collections::HashMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use sfm_core::DVec2;

use super::{Barrier, Cell, Mesh, NONE, Network, Node, Portal, SLIT, cells, openings};
use crate::Error;
use crate::geometry::{Bounds, Segment, edges};
use crate::layout::Layout;
use crate::outline::Outline;

/// Routes cross a portal at points this far apart, in m, but at no more than [`MOST_NODES`].
const NODE_SPACING: f64 = 2.0;
const MOST_NODES: f64 = 24.0;
/// The outermost are this far from its ends, in m.
const NODE_INSET: f64 = 0.3;
/// A cut ends at a corner this near to it, in m, or else goes a little into the wall.
const SNAP: f64 = 1e-3;
const OVERSHOOT: f64 = 5e-5;
/// A line this close to a wall, in m, is hard for a centre to cross.
const HUGGING: f64 = 0.25;

impl Network {
    pub fn new(layout: &Layout) -> Result<Self, Error> {
        let outline = &layout.floor.outline;
        let (openings, spans) = openings::find(layout);
        let zone_borders = layout.zones.iter().flat_map(|zone| edges(&zone.area));
        let exit_lines = layout
            .exits
            .iter()
            .flat_map(|exit| exit.entries.iter().chain(&exit.door));
        let door_lines = layout.doors.iter().flat_map(|door| &door.spans);
        let cuts = spans
            .iter()
            .map(|(span, _)| span)
            .chain(exit_lines)
            .chain(door_lines)
            .copied();
        let cuts = cuts.chain(zone_borders.flat_map(|border| outline.clip(&border)));
        let landings = layout.stairs.iter().flat_map(|stair| &stair.landings);
        let first_steps = landings
            .flat_map(|landing| landing.arms.iter().flatten())
            .map(|arm| arm.mouth);
        let seams = RTree::bulk_load(Vec::from_iter(
            layout.seams.iter().flat_map(|seam| seam.sides),
        ));
        // A seam is one portal from wall to wall, so nothing may cut it.
        let spares_seams = |cut: &Segment| {
            let mut near = seams.locate_in_envelope_intersecting(rstar::RTreeObject::envelope(cut));
            near.all(|seam| seam.crossing(cut).is_none())
        };
        let cuts = cuts
            .chain(first_steps)
            .filter(spares_seams)
            .chain(seams.iter().copied());
        let cuts = Vec::from_iter(cuts.map(|cut| anchored(outline, &cut)));
        let mesh = Mesh::new(layout.floor.surface(), &cuts)?;
        let (cell_of, cells) = cells::merge(&mesh);

        let mut network = Self {
            mesh,
            cell_of,
            cells: vec![
                Cell {
                    portals: 0..0,
                    bounds: Bounds::around([]),
                    slopes: Vec::new(),
                    zones: Vec::new(),
                    flight: None,
                    is_on_stair: false,
                    elevation: 0.0
                };
                cells
            ],
            portals: Vec::new(),
            nodes: Vec::new(),
            openings,
            barriers: Vec::new(),
            moves: Vec::new(),
            index: RTree::new(),
        };
        network.connect_cells();
        network.label(layout, &spans);
        network.measure_room(outline);
        network.survey_cells(layout);
        network.join_seams(layout)?;
        network.place_nodes();
        network.block_zones(layout);
        Ok(network)
    }

    fn connect_cells(&mut self) {
        for (triangle, &from) in self.mesh.triangles.iter().zip(&self.cell_of) {
            let bounds = &mut self.cells[from as usize].bounds;
            *bounds = bounds.with(triangle.corners);
            for (k, &beyond) in triangle.neighbours.iter().enumerate() {
                let Some(&to) = self.cell_of.get(beyond as usize).filter(|&&to| to != from) else {
                    continue;
                };
                self.portals.push(Portal {
                    from,
                    to,
                    twin: NONE,
                    span: Segment::new(triangle.corners[(k + 1) % 3], triangle.corners[k]),
                    room: [0.0; 2],
                    width: f32::INFINITY,
                    nodes: 0..0,
                    opening: NONE,
                    exit: NONE,
                    barriers: Vec::new(),
                    seam: NONE,
                });
            }
        }
        self.portals.sort_by_key(|portal| portal.from);
        let by_ends: HashMap<_, u32> = self
            .portals
            .iter()
            .map(|portal| (key(portal.span.start), key(portal.span.end)))
            .zip(0..)
            .collect();
        for (index, portal) in (0..).zip(&mut self.portals) {
            let own = &mut self.cells[portal.from as usize].portals;
            *own = if own.end == 0 { index } else { own.start }..index + 1;
            portal.twin = by_ends[&(key(portal.span.end), key(portal.span.start))];
        }
        let spans = self
            .portals
            .iter()
            .zip(0..)
            .map(|(portal, index)| GeomWithData::new(portal.span, index));
        self.index = RTree::bulk_load(spans.collect());
    }

    fn place_nodes(&mut self) {
        for (index, portal) in (0..).zip(&mut self.portals) {
            let between = portal.span.length() - 2.0 * NODE_INSET;
            let gaps = if between < 1.0 {
                0.0
            } else {
                (between / NODE_SPACING).ceil().min(MOST_NODES)
            };
            let first = self.nodes.len() as u32;
            self.nodes.extend((0..=gaps as u32).map(|step| {
                let offset = (f64::from(step) - gaps / 2.0) * between / gaps.max(1.0);
                Node {
                    point: portal.span.at(0.5 + offset / portal.span.length()),
                    portal: index,
                }
            }));
            portal.nodes = first..self.nodes.len() as u32;
        }
    }

    fn label(&mut self, layout: &Layout, spans: &[(Segment, u32)]) {
        for (span, opening) in spans.iter().rev() {
            let is_between_walls = layout.floor.outline.is_wall_to_wall(span);
            for portal in self.portals_on(span) {
                let portal = &mut self.portals[portal];
                portal.opening = *opening;
                if is_between_walls {
                    portal.width = portal
                        .width
                        .min(self.openings[*opening as usize].width as f32);
                }
            }
        }
        for (index, exit) in layout.exits.iter().enumerate().rev() {
            for entry in exit.entries.iter().filter(|_| exit.schedule.is_ever_open()) {
                for portal in self.portals_on(entry) {
                    if self.portals[portal].span.along().dot(entry.along()) > 0.0 {
                        self.portals[portal].exit = index as u32;
                    }
                }
            }
        }
        for barrier in Barrier::all(layout) {
            self.add_barrier(barrier);
        }
    }

    fn measure_room(&mut self, outline: &Outline) {
        let mut narrowest = HashMap::new();
        for triangle in &self.mesh.triangles {
            let walls = (0..3).filter(|&k| triangle.neighbours[k] == NONE);
            narrowest.extend(walls.map(|k| (key(triangle.corners[k]), f32::INFINITY)));
        }
        for portal in &self.portals {
            narrowest
                .entry(key(portal.span.start))
                .and_modify(|width| *width = width.min(portal.width));
        }
        for portal in &mut self.portals {
            let ends = [portal.span.start, portal.span.end].map(|end| narrowest.get(&key(end)));
            portal.room = ends.map(|width| {
                width.map_or(0.0, |width| width.min(portal.span.length() as f32) / 2.0)
            });
            if ends.contains(&None) {
                portal.keep_off_walls(outline);
            }
            // One so short is on no line, and so has no opening to give it a width.
            if portal.span.length() <= SLIT {
                portal.width = 0.0;
            }
        }
    }
}

impl Portal {
    /// A border that is not from wall to wall can run close along one, as that of a zone or an exit
    /// that was drawn a little past it. This keeps the part that a centre can cross.
    fn keep_off_walls(&mut self, outline: &Outline) {
        const STEPS: usize = 16;
        let (span, length) = (self.span, self.span.length());
        let share = |step: usize| step as f64 / STEPS as f64;
        let clearances: [f64; STEPS + 1] =
            std::array::from_fn(|step| outline.clearance(span.at(share(step))));
        let most = clearances.into_iter().fold(0.0, f64::max);
        self.width = self
            .width
            .min((2.0 * most + length.min(1.0) / STEPS as f64) as f32);
        let is_clear = |clearance: &f64| *clearance >= HUGGING.min(0.9 * most);
        let hugging = [
            clearances.iter().position(is_clear),
            clearances.iter().rev().position(is_clear),
        ];
        for (side, steps) in hugging.into_iter().flatten().enumerate() {
            if share(steps - steps.min(1)) * length > 2.0 * HUGGING
                || (steps > 0 && self.room[side] == 0.0)
            {
                let steps = (share(steps) - 0.01).max(0.0);
                *[&mut self.span.start, &mut self.span.end][side] =
                    span.at([steps, 1.0 - steps][side]);
                self.room[side] = 0.0;
            }
        }
    }
}

fn key(point: DVec2) -> [u64; 2] {
    point.to_array().map(f64::to_bits)
}

/// The cut with its ends on the corners that they nearly meet, or a hair inside their walls.
fn anchored(outline: &Outline, cut: &Segment) -> Segment {
    let anchor = |end: DVec2, onward: DVec2| {
        let into_wall = |wall: &Segment| match wall.distance(end) {
            distance if distance < SNAP && wall.normal().dot(onward) < 0.0 => {
                wall.nearest(end) - wall.normal() * OVERSHOOT
            }
            _ => end,
        };
        outline
            .corner_near(end, SNAP.min(cut.length() / 3.0))
            .or_else(|| outline.nearest_wall(end).map(into_wall))
            .unwrap_or(end)
    };
    Segment::new(
        anchor(cut.start, -cut.along()),
        anchor(cut.end, cut.along()),
    )
}
