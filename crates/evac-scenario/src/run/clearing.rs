//! When each floor, stair, zone and group was cleared.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sfm_core::RigidMove;

use super::Run;
use super::agent::{State, pack, unpack};
use super::summary::rounded;
use crate::setup::Setup;
use crate::{Clearance, StairResult, ZoneResult};

/// Who has been in one part of the building, and when the last of them left it.
#[derive(Clone, Debug, Default)]
struct Use {
    people: FxHashSet<u64>,
    last: f64,
}

#[derive(Debug)]
pub(super) struct Clearing {
    /// When somebody last left each floor for a stair.
    floors: Vec<f64>,
    stairs: Vec<Use>,
    /// Who has entered which stair, on the way to which waypoint. Whoever does so again was only
    /// jostled into a doorway, and has not been on that floor.
    entries: FxHashSet<(u64, usize, u16)>,
    /// Of the people in these only the exposed are noted.
    zones: Vec<Use>,
}

impl Clearing {
    pub fn new(setup: &Setup) -> Self {
        let layout = &setup.layout;
        Self {
            floors: vec![0.0; layout.storeys.len()],
            stairs: vec![Use::default(); layout.stairs.len()],
            entries: FxHashSet::default(),
            zones: vec![Use::default(); layout.zones.len()],
        }
    }

    /// For when zones have been added or taken away.
    pub fn resize(&mut self, setup: &Setup) {
        self.zones.resize(setup.layout.zones.len(), Use::default());
    }
}

impl Run {
    /// Sees to those who were carried over a seam, and notes who has entered or left a stair.
    pub(super) fn note_crossings(&mut self) {
        let (setup, time, clearing) = (&self.setup, self.simulation.time(), &mut self.clearing);
        self.simulation
            .take_crossings(|person, agent, side, onward: &RigidMove| {
                (agent.cruising, agent.course) = (0, [0; 2]);
                match &mut agent.state {
                    State::Waiting { home } => {
                        *home = pack(onward.point(unpack(*home, setup.origin)), setup.origin)
                    }
                    // A stair leads out, however thick the smoke.
                    _ if std::mem::take(&mut agent.searching) => {
                        (agent.state, self.needs_planning) = (State::LOST, true)
                    }
                    _ => {}
                }
                match setup.layout.seams[side / 2].door {
                    Some((floor, stair)) if side % 2 == 0 => {
                        if clearing.entries.insert((person, stair, agent.waypoint)) {
                            clearing.floors[floor] = time;
                        }
                        clearing.stairs[stair].people.insert(person);
                    }
                    Some((_, stair)) => clearing.stairs[stair].last = time,
                    None => {}
                }
            });
    }

    /// The zones that each person is in, with their id.
    fn people_in_zones(&self) -> impl Iterator<Item = (u64, usize)> {
        let network = &self.setup.network;
        let people = self
            .simulation
            .people()
            .filter(|(_, agent)| !agent.is_out());
        people.flat_map(move |(person, agent)| {
            let cell = network.cell_of(network.locate(person.position, agent.triangle));
            network.cells[cell as usize]
                .zones
                .iter()
                .map(move |&zone| (person.id, zone as usize))
        })
    }

    pub(super) fn watch_zones(&mut self) {
        if self.setup.layout.zones.iter().any(|zone| zone.is_reported) {
            let time = self.time();
            for (person, zone) in Vec::from_iter(self.people_in_zones()) {
                let is_exposed = self.setup.layout.zones[zone]
                    .blocked_at
                    .is_some_and(|from| from <= time + 1e-9);
                self.clearing.zones[zone].last = time;
                self.clearing.zones[zone]
                    .people
                    .extend(is_exposed.then_some(person));
            }
        }
    }

    /// By floor and by stair.
    pub(super) fn building_results(
        &self,
    ) -> (BTreeMap<String, Clearance>, BTreeMap<String, StairResult>) {
        let layout = &self.setup.layout;
        let mut floors = Vec::from_iter(self.clearing.floors.iter().copied().map(Some));
        let mut stairs = Vec::from_iter(self.clearing.stairs.iter().map(|stair| Some(stair.last)));
        let floor_of = Vec::from_iter(
            layout
                .exits
                .iter()
                .map(|exit| layout.place(exit.bounds.centre()).floor),
        );
        for departure in self.departures() {
            let floor = &mut floors[floor_of[departure.exit]];
            *floor = floor.map(|last| last.max(departure.time));
        }
        let pending = self
            .arrivals
            .pending(&self.setup)
            .map(|(_, point)| layout.place(point));
        for place in self.places().map(|(_, place)| place).chain(pending) {
            *place
                .stair
                .map_or(&mut floors[place.floor], |stair| &mut stairs[stair]) = None;
        }
        let floors = layout
            .storeys
            .iter()
            .zip(floors)
            .filter(|_| !self.setup.spec.floors.is_empty());
        let stairs = layout
            .stairs
            .iter()
            .zip(stairs)
            .zip(&self.clearing.stairs)
            .map(|((stair, cleared), used)| {
                (
                    stair.name.clone(),
                    StairResult {
                        people: used.people.len(),
                        cleared: cleared.map(rounded),
                        hand_flow: rounded(stair.hand_flow),
                    },
                )
            });
        (
            floors
                .map(|(storey, last)| {
                    (
                        storey.name.clone(),
                        Clearance {
                            cleared: last.map(rounded),
                        },
                    )
                })
                .collect(),
            stairs.collect(),
        )
    }

    pub(super) fn group_results(&self) -> BTreeMap<String, Clearance> {
        let groups = &self.setup.layout.groups;
        let mut lasts = vec![Some(0.0_f64); groups.len()];
        for departure in self.departures() {
            lasts[departure.group] = lasts[departure.group].map(|last| last.max(departure.time));
        }
        let inside = self.people().map(|(_, group)| group);
        inside
            .chain(self.arrivals.pending(&self.setup).map(|(group, _)| group))
            .for_each(|group| lasts[group] = None);
        let mut results = BTreeMap::new();
        for (group, last) in groups.iter().zip(lasts) {
            let Clearance { cleared } = results
                .entry(group.name.clone())
                .or_insert(Clearance { cleared: Some(0.0) });
            *cleared = later(*cleared, last);
        }
        results
    }

    /// Zones of one name count as one.
    pub(super) fn zone_results(&self) -> BTreeMap<String, ZoneResult> {
        let zones = &self.setup.layout.zones;
        let occupied = FxHashSet::from_iter(
            self.people_in_zones()
                .take_while(|_| !zones.is_empty())
                .map(|(_, zone)| zone),
        );
        let mut by_name = BTreeMap::<&String, (Option<f64>, FxHashSet<u64>)>::new();
        for (index, (zone, used)) in zones
            .iter()
            .zip(&self.clearing.zones)
            .enumerate()
            .filter(|(_, (zone, _))| zone.is_reported)
        {
            let (cleared, exposed) = by_name
                .entry(&zone.name)
                .or_insert((Some(0.0), FxHashSet::default()));
            *cleared = later(*cleared, (!occupied.contains(&index)).then_some(used.last));
            exposed.extend(&used.people);
        }
        by_name
            .into_iter()
            .map(|(name, (cleared, exposed))| {
                (
                    name.clone(),
                    ZoneResult {
                        cleared,
                        exposed: exposed.len(),
                    },
                )
            })
            .collect()
    }
}

/// None stands for never.
fn later(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    Some(rounded(one?.max(other?)))
}
