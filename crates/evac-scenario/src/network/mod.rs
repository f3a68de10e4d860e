//! The floor as convex cells, joined by portals.
//!
//! Within a cell every way is straight. Doors, the borders of exits and zones, and every
//! constriction are portals, so a route knows how wide each passage on it is. One network serves
//! all bodies and all destinations.

mod build;
mod cells;
mod mesh;
mod openings;
mod seams;
mod search;
mod target;
mod terrain;

use std::ops::Range;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use sfm_core::{DVec2, RigidMove};

pub(crate) use mesh::{Mesh, NONE, convex_area};
pub(crate) use openings::{Barrier, Opening};
pub(crate) use search::{Destination, Search};
pub(crate) use target::{Target, TargetKind};

use crate::geometry::{Bounds, Segment};
use crate::layout::Slope;

/// A portal this close to a line, in m, is on it.
const ON_LINE: f64 = 2e-3;
/// One no longer than this, in m, is on no line, and lets nobody through.
const SLIT: f64 = 2.0 * ON_LINE;

/// People know of the queues this far above and below them, in m: about two storeys.
const KEN: f32 = 8.0;

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub mesh: Mesh,
    cell_of: Vec<u32>,
    pub cells: Vec<Cell>,
    /// In the order of the cells that they lead from.
    pub portals: Vec<Portal>,
    pub nodes: Vec<Node>,
    pub openings: Vec<Opening>,
    pub barriers: Vec<Barrier>,
    /// By side of a seam.
    moves: Vec<RigidMove>,
    index: RTree<GeomWithData<Segment, u32>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub portals: Range<u32>,
    bounds: Bounds,
    /// Of the zones that cover it and hold now, or of its flight.
    slopes: Vec<Slope>,
    /// The indices of the zones that cover it.
    pub zones: Vec<u32>,
    pub flight: Option<Steps>,
    pub is_on_stair: bool,
    /// In m.
    pub elevation: f32,
}

/// A cell's border with another, in the direction of leaving it.
#[derive(Clone, Debug)]
pub(crate) struct Portal {
    pub from: u32,
    pub to: u32,
    /// The same border from the other side.
    pub twin: u32,
    /// From the left end to the right, as seen by someone who crosses.
    pub span: Segment,
    /// Half the narrowest passage at the left and at the right end, in m; 0 where no wall is.
    pub room: [f32; 2],
    /// The broadest body that passes, in m.
    pub width: f32,
    pub nodes: Range<u32>,
    pub opening: u32,
    /// The exit that it leads into.
    pub exit: u32,
    pub barriers: Vec<u32>,
    /// The side of the seam that it is, if the cell beyond lies elsewhere.
    pub seam: u32,
}

/// A point at which routes cross a portal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub point: DVec2,
    pub portal: u32,
}

impl Network {
    #[inline]
    pub fn cell_of(&self, triangle: u32) -> u32 {
        self.cell_of[triangle as usize]
    }

    /// The triangle of a point, or the nearest. `hint` is that of a point nearby, or [`NONE`].
    #[inline]
    pub fn locate(&self, point: DVec2, hint: u32) -> u32 {
        self.mesh.locate(point, hint).unwrap_or(0)
    }

    #[inline]
    pub fn portal(&self, index: u32) -> &Portal {
        &self.portals[index as usize]
    }

    /// The portals that lead out of a cell, with their indices.
    #[inline]
    pub fn portals_of(&self, cell: u32) -> impl Iterator<Item = (u32, &Portal)> {
        let range = self.cells[cell as usize].portals.clone();
        range.map(|index| (index, self.portal(index)))
    }

    /// What the zones do to the speed of someone who walks this way through a cell.
    #[inline]
    pub fn speed_factor(&self, cell: u32, direction: DVec2) -> f64 {
        let factors = self.cells[cell as usize]
            .slopes
            .iter()
            .map(|slope| slope.factor(direction));
        factors.reduce(f64::min).unwrap_or(1.0)
    }

    /// What zones and steps do to the flow of those who walk this way through a cell.
    #[inline]
    pub fn flow_factor(&self, cell: u32, direction: DVec2) -> f64 {
        match &self.cells[cell as usize].flight {
            Some(steps) => steps.flow.factor(direction),
            None => self.speed_factor(cell, direction),
        }
    }

    /// The move into the coordinates of the cell beyond a portal, unless those are the same.
    #[inline]
    pub fn move_at(&self, portal: &Portal) -> Option<&RigidMove> {
        self.moves.get(portal.seam as usize)
    }

    /// A point of a portal, as seen from the cell beyond.
    #[inline]
    pub fn beyond(&self, portal: &Portal, point: DVec2) -> DVec2 {
        self.move_at(portal)
            .map_or(point, |onward| onward.point(point))
    }

    /// Whether people at an elevation, in m, know of the queue at a portal.
    #[inline]
    pub fn is_in_ken(&self, portal: &Portal, elevation: f32) -> bool {
        self.moves.is_empty()
            || (self.cells[portal.from as usize].elevation - elevation).abs() <= KEN
    }

    /// The length of a straight way through a cell, in m of level floor.
    #[inline]
    pub fn effort(&self, cell: u32, way: DVec2) -> f64 {
        way.length() / self.speed_factor(cell, way)
    }

    /// The cells that can be reached from `start` through the portals that `passes`.
    pub fn flood(
        &self,
        start: impl IntoIterator<Item = u32>,
        mut passes: impl FnMut(&Portal) -> bool,
    ) -> Vec<u32> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut cells = Vec::from_iter(start.into_iter().filter(|&cell| seen.insert(cell)));
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            let onward = self.portals_of(cell).filter(|(_, portal)| passes(portal));
            cells.extend(
                onward
                    .map(|(_, portal)| portal.to)
                    .filter(|&to| seen.insert(to)),
            );
            next += 1;
        }
        cells
    }

    /// Whether people queue and are counted at a portal.
    pub fn is_gate(&self, portal: &Portal) -> bool {
        self.openings
            .get(portal.opening as usize)
            .is_some_and(|opening| opening.is_gate)
    }

    /// Whether a portal is the gate of a doorway.
    pub fn is_doorway(&self, portal: &Portal) -> bool {
        self.openings
            .get(portal.opening as usize)
            .is_some_and(|opening| opening.is_doorway && opening.is_gate)
    }

    /// How far the farthest corner of a cell is from a point, at most, in m.
    pub fn extent_from(&self, point: DVec2, cell: u32) -> f64 {
        let Bounds { low, high } = self.cells[cell as usize].bounds;
        (low - point).abs().max((high - point).abs()).length()
    }

    /// Whether there is more than one way out from anywhere.
    pub fn offers_choices(&self) -> bool {
        let entries = self.portals.iter().filter(|portal| portal.exit != NONE);
        let cells = self.cells.iter().filter(|cell| !cell.portals.is_empty());
        entries.count() > 1 || self.portals.len() / 2 >= cells.count().max(1)
    }

    pub fn add_barrier(&mut self, barrier: Barrier) {
        for span in &barrier.spans {
            for portal in self.portals_on(span) {
                let portal = &mut self.portals[portal];
                if barrier.is_wall || portal.span.along().dot(span.along()) > 0.0 {
                    portal.barriers.push(self.barriers.len() as u32);
                }
            }
        }
        self.barriers.push(barrier);
    }

    fn portals_on(&self, span: &Segment) -> Vec<usize> {
        let near = self
            .index
            .locate_in_envelope_intersecting(Bounds::of(&span.line()).grown(ON_LINE));
        let on_it = near
            .filter(|portal| span.covers(portal.geom(), ON_LINE) && portal.geom().length() > SLIT);
        on_it.map(|portal| portal.data as usize).collect()
    }
}

/// What a flight does to those on it.
#[derive(Clone, Debug)]
pub(crate) struct Steps {
    /// The factors on the flow, and on the speed of a crowd over the ground.
    pub flow: Slope,
    pub crowd: Slope,
    /// The factor on people's own stair speeds.
    pub ease: f64,
}
