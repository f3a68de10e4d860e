//! Doors that open and close.

use sfm_core::{Simulation, WallId};

use super::agent::Agent;
use crate::Error;
use crate::setup::Setup;

#[derive(Debug)]
pub(super) struct Barriers {
    /// By barrier, its walls while it is closed.
    walls: Vec<Vec<WallId>>,
    /// The times still to come at which a door or an exit opens or closes, the latest first.
    changes: Vec<f64>,
    /// The last time at which one opens, in s.
    pub last_opening: f64,
}

impl Barriers {
    pub fn new(setup: &Setup) -> Self {
        let barriers = setup
            .network
            .barriers
            .iter()
            .map(|barrier| barrier.schedule);
        let schedules = barriers.chain(setup.layout.exits.iter().map(|exit| exit.schedule));
        let mut changes = Vec::from_iter(
            schedules
                .clone()
                .flat_map(|schedule| [schedule.opens_at, schedule.closes_at]),
        );
        changes.sort_by(|a, b| b.total_cmp(a));
        Self {
            walls: vec![Vec::new(); setup.network.barriers.len()],
            last_opening: schedules
                .map(|schedule| schedule.opens_at)
                .fold(0.0, f64::max),
            changes,
        }
    }

    pub fn take_down(&self, simulation: &mut Simulation<Agent>) {
        self.walls
            .iter()
            .flatten()
            .for_each(|&wall| _ = simulation.remove_wall(wall));
    }

    /// Puts up and takes down the walls that are due. Returns whether anything opened or closed.
    pub fn update(
        &mut self,
        setup: &Setup,
        simulation: &mut Simulation<Agent>,
    ) -> Result<bool, Error> {
        let (time, before) = (simulation.time(), self.changes.len());
        while self.changes.pop_if(|change| *change <= time).is_some() {}
        if self.changes.len() == before {
            return Ok(false);
        }
        for (barrier, walls) in setup.network.barriers.iter().zip(&mut self.walls) {
            if !barrier.is_wall || barrier.schedule.is_open(time) {
                walls
                    .drain(..)
                    .for_each(|wall| _ = simulation.remove_wall(wall));
            } else if walls.is_empty() {
                for span in &barrier.spans {
                    walls.push(simulation.add_wall(&[span.start, span.end])?);
                }
                // Whoever is in the door as it closes turns to the side that their centre is on.
                let caught = simulation.people().filter_map(|(person, _)| {
                    let distance = barrier
                        .spans
                        .iter()
                        .map(|span| span.distance(person.position))
                        .reduce(f64::min)?;
                    (distance < person.radius).then_some((person.id, distance))
                });
                for (person, distance) in Vec::from_iter(caught) {
                    simulation.set_radius(person, distance);
                }
            }
        }
        Ok(true)
    }
}
