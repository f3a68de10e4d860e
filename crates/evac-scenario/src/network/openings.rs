//! The places where people may queue, and those that can be shut.

use rstar::RTree;
use rstar::primitives::GeomWithData;
use sfm_core::DVec2;

use crate::geometry::Segment;
use crate::layout::{Layout, Schedule};

/// Openings with ends this close together, in m, are the same.
const SAME: f64 = 0.05;
/// One opening stands for another that is no narrower and this close behind it, in m, as the two
/// faces of a door in a thick wall are.
const IN_SERIES: f64 = 0.5;

/// A door, a way into an exit, or a constriction.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub span: Segment,
    /// In m.
    pub width: f64,
    /// Whether it looks like a way out of a room.
    pub is_doorway: bool,
    /// Whether people queue and are counted here, and not at another that stands for this one.
    pub is_gate: bool,
    /// Whether the scenario names it, as a door or an exit.
    pub is_named: bool,
    /// In people per second.
    pub max_flow: Option<f64>,
}

/// Lines that are wall at some times, or from one side.
#[derive(Clone, Debug)]
pub(crate) struct Barrier {
    pub spans: Vec<Segment>,
    pub schedule: Schedule,
    pub one_way: Option<DVec2>,
    /// Without a wall it only keeps people from crossing to its left, and lets those there out.
    pub is_wall: bool,
}

impl Barrier {
    pub(super) fn all(layout: &Layout) -> impl Iterator<Item = Self> {
        let doors = layout
            .doors
            .iter()
            .map(|door| (&door.spans, door.schedule, door.one_way));
        let exits = layout
            .exits
            .iter()
            .map(|exit| (&exit.door, exit.schedule, None));
        let ruled = doors
            .chain(exits)
            .filter(|(_, schedule, one_way)| *schedule != Schedule::OPEN || one_way.is_some());
        let stairs = layout
            .stairs
            .iter()
            .filter(|stair| stair.schedule != Schedule::OPEN)
            .map(|stair| Self {
                spans: stair
                    .doors
                    .iter()
                    .map(|door| door.span.reversed())
                    .collect(),
                schedule: stair.schedule,
                one_way: None,
                is_wall: !stair.schedule.is_ever_open(),
            });
        ruled
            .map(|(spans, schedule, one_way)| Self {
                spans: spans.clone(),
                schedule,
                one_way,
                is_wall: true,
            })
            .chain(stairs)
    }

    /// Whether it is one-way against someone who crosses in this direction.
    pub fn opposes(&self, direction: DVec2) -> bool {
        self.one_way
            .is_some_and(|allowed| allowed.dot(direction) < 0.0)
    }
}

/// The openings, and the lines that make them up, each with its opening. Where two lines overlap,
/// the earlier counts.
pub(super) fn find(layout: &Layout) -> (Vec<Opening>, Vec<(Segment, u32)>) {
    let outline = &layout.floor.outline;
    let opening = |span: Segment, is_doorway, is_named, max_flow| Opening {
        span,
        width: span.length(),
        is_doorway,
        is_gate: true,
        is_named,
        max_flow,
    };
    let mut found = Found::default();
    for door in &layout.doors {
        let total: f64 = door.spans.iter().map(Segment::length).sum();
        for &span in &door.spans {
            found.add(opening(
                span,
                true,
                true,
                door.max_flow.map(|flow| flow * span.length() / total),
            ));
        }
    }
    for door in layout.stairs.iter().flat_map(|stair| &stair.doors) {
        found.add(opening(door.span, true, false, None));
    }
    let exits = || {
        layout
            .exits
            .iter()
            .filter(|exit| exit.schedule.is_ever_open())
    };
    for &entry in exits()
        .flat_map(|exit| &exit.entries)
        .filter(|entry| outline.is_wall_to_wall(entry))
    {
        found.add(opening(entry, false, true, None));
    }
    let mut constrictions = outline.constrictions(layout.floor.surface());
    constrictions.sort_by(|a, b| a.span.length().total_cmp(&b.span.length()));
    for constriction in constrictions {
        found.add(opening(
            constriction.span,
            constriction.is_doorway,
            false,
            None,
        ));
    }

    // An exit that stands in the open passes what a door as wide as its longest side does.
    let (mut openings, mut spans) = (found.openings, found.spans);
    for exit in exits() {
        let free = Vec::from_iter(
            exit.entries
                .iter()
                .filter(|entry| !outline.is_wall_to_wall(entry)),
        );
        if let Some(&&span) = free.first() {
            spans.extend(free.iter().map(|&&entry| (entry, openings.len() as u32)));
            openings.push(Opening {
                width: exit.open_width,
                ..opening(span, false, true, None)
            });
        }
    }
    (openings, spans)
}

#[derive(Default)]
struct Found {
    openings: Vec<Opening>,
    spans: Vec<(Segment, u32)>,
    index: RTree<GeomWithData<Segment, usize>>,
}

impl Found {
    fn add(&mut self, mut new: Opening) {
        let middle = new.span.at(0.5);
        for near in self
            .index
            .locate_within_distance(middle.into(), IN_SERIES * IN_SERIES)
        {
            let old = &mut self.openings[near.data];
            let is_in_series = (0.25..=0.75).contains(&old.span.share_at(middle))
                && old.span.normal().dot(new.span.normal()).abs() > 0.9
                && old.width <= new.width + 0.02;
            if old.is_gate && is_in_series && new.max_flow.is_none() {
                (old.is_doorway, new.is_gate) = (old.is_doorway || new.is_doorway, false);
            }
            if is_in_series && old.span.covers(&new.span, SAME) && !new.is_gate {
                return;
            }
        }
        self.index
            .insert(GeomWithData::new(new.span, self.openings.len()));
        self.spans.push((new.span, self.openings.len() as u32));
        self.openings.push(new);
    }
}
