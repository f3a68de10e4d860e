//! The lines at which people are counted, and the areas in which they are out, found by place.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};
use sfm_core::DVec2;

use crate::geometry::{Bounds, Segment};
use crate::layout::Layout;
use crate::network::Network;

const FEW: usize = 32;

/// By its index in the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Counter {
    Line(u32),
    Door(u32),
    Exit(u32),
}

#[derive(Debug)]
pub(crate) struct Tripwires {
    lines: RTree<GeomWithData<Segment, Counter>>,
    /// The same lines, if they are so few that looking at each is quicker.
    few: Option<Vec<Segment>>,
    areas: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
    closed_at_start: RTree<Segment>,
}

impl Tripwires {
    pub fn new(layout: &Layout, network: &Network) -> Self {
        let lines = (0..)
            .map(Counter::Line)
            .zip(layout.lines.iter().map(|line| &line.spans));
        let doors = (0..)
            .map(Counter::Door)
            .zip(layout.doors.iter().map(|door| &door.spans));
        let exits = (0..)
            .map(Counter::Exit)
            .zip(layout.exits.iter().map(|exit| &exit.entries));
        let all = lines.chain(doors).chain(exits);
        let all = all.flat_map(|(counter, spans)| {
            spans
                .iter()
                .map(move |&span| GeomWithData::new(span, counter))
        });
        let areas = layout
            .exits
            .iter()
            .enumerate()
            .filter(|(_, exit)| !exit.inside.0.is_empty());
        let areas = areas.map(|(index, exit)| {
            GeomWithData::new(Bounds::of(&exit.inside).grown(0.0).into(), index)
        });
        let closed = network
            .barriers
            .iter()
            .filter(|barrier| barrier.is_wall && !barrier.schedule.is_open(0.0));
        let all = Vec::from_iter(all);
        Self {
            few: (all.len() <= FEW).then(|| all.iter().map(|line| *line.geom()).collect()),
            lines: RTree::bulk_load(all),
            areas: RTree::bulk_load(areas.collect()),
            closed_at_start: RTree::bulk_load(
                closed.flat_map(|barrier| barrier.spans.clone()).collect(),
            ),
        }
    }

    /// To the nearest line, in m.
    #[inline]
    pub fn distance(&self, point: DVec2) -> f64 {
        if let Some(few) = &self.few {
            let squares = few
                .iter()
                .map(|line| line.nearest(point).distance_squared(point));
            return squares.fold(f64::INFINITY, f64::min).sqrt();
        }
        let nearest = self.lines.nearest_neighbor(point.into());
        nearest.map_or(f64::INFINITY, |line| line.geom().distance(point))
    }

    /// The lines that a move crosses, each with the share of the move at which it does.
    #[inline]
    pub fn crossed_by(&self, moved: Segment) -> impl Iterator<Item = (Counter, &Segment, f64)> {
        let near = self.lines.locate_in_envelope_intersecting(moved.envelope());
        near.filter_map(move |line| Some((line.data, line.geom(), moved.crossing(line.geom())?)))
    }

    /// The first exit that is open at a time and holds the point.
    pub fn exit_around(&self, layout: &Layout, point: DVec2, time: f64) -> Option<usize> {
        let holds = |&index: &usize| {
            let exit = &layout.exits[index];
            exit.schedule.is_open(time) && exit.bounds.holds(&exit.inside, point)
        };
        self.areas
            .locate_all_at_point(point.into())
            .map(|area| area.data)
            .filter(holds)
            .min()
    }

    /// Whether a body here is in no exit and no closed door at the start.
    pub fn is_inside(&self, layout: &Layout, point: DVec2, radius: f64) -> bool {
        let is_out = |index: usize| {
            let exit = &layout.exits[index];
            exit.bounds.holds(
                if exit.schedule.is_ever_open() {
                    &exit.inside
                } else {
                    &exit.run_off
                },
                point,
            )
        };
        !self
            .areas
            .locate_all_at_point(point.into())
            .any(|area| is_out(area.data))
            && self
                .closed_at_start
                .locate_within_distance(point.into(), radius * radius)
                .next()
                .is_none()
    }
}
