//! Changing a run while it goes on.

use std::sync::Arc;

use sfm_core::DVec2;

use super::agent::State;
use super::{Barriers, Planner, Run};
use crate::network::NONE;
use crate::setup::Setup;
use crate::spec::ScenarioSpec;
use crate::wayfinding::Routes;
use crate::{Error, geometry};

impl Run {
    /// Goes on with other rules for the doors and exits, other zones, or another time limit.
    /// Everybody knows at once. The floor, the people, the model and which exits, doors and lines
    /// there are cannot be changed.
    pub fn edit(&mut self, change: impl FnOnce(&mut ScenarioSpec)) -> Result<(), Error> {
        let (old, mut spec) = (self.setup.clone(), self.setup.spec.clone());
        change(&mut spec);
        let new = Setup::unchecked(spec, old.source.without_text(), Some(&old), self.time())?;
        let counts = |setup: &Setup| {
            [
                setup.layout.exits.len(),
                setup.layout.doors.len(),
                setup.layout.lines.len(),
                setup.layout.stairs.len(),
            ]
        };
        let fixed = [
            (
                "floor",
                new.layout.floor.surface() == old.layout.floor.surface(),
            ),
            (
                "groups",
                (&new.spec.groups, &new.spec.populations)
                    == (&old.spec.groups, &old.spec.populations),
            ),
            (
                "model",
                (&new.model.spec, new.model.settings) == (&old.model.spec, old.model.settings),
            ),
            (
                "the number of exits, doors, lines and stairs",
                counts(&new) == counts(&old),
            ),
        ];
        if let Some((key, _)) = fixed.into_iter().find(|(_, is_same)| !is_same) {
            return Err(Error::invalid(key, "cannot be changed during a run"));
        }
        self.barriers.take_down(&mut self.simulation);
        (self.barriers, self.planner) = (
            Barriers::new(&new),
            Planner::new(&new, self.planner.is_considerate),
        );
        self.tally.forget_doorways();
        self.crossings.clear();
        self.clearing.resize(&new);
        self.replan_in(new);
        Ok(())
    }

    /// Goes on with the factors of the zones that have started.
    pub(super) fn start_zones(&mut self) -> Result<(), Error> {
        let old = &self.setup;
        let new = Setup::unchecked(old.spec.clone(), old.source.clone(), Some(old), self.time())?;
        self.planner.routes = Routes::default();
        self.replan_in(new);
        Ok(())
    }

    fn replan_in(&mut self, new: Setup) {
        self.next_zone = super::next_zone_after(&new, self.time());
        for (person, agent) in self.simulation.people_mut() {
            agent.triangle = new.network.locate(person.position, NONE);
            if let State::Walking(_) = agent.state {
                agent.state = State::LOST;
            }
        }
        (self.setup, self.ending, self.needs_planning) = (Arc::new(new), None, true);
    }

    /// Lets in one more person like those of a group, and returns their id. Fails if there is no
    /// room at the place.
    pub fn add_person(&mut self, group: usize, position: DVec2) -> Result<u64, Error> {
        let id = self
            .arrivals
            .add(&self.setup, &mut self.simulation, group, position)?;
        let cause = || {
            format!(
                "there is no group {group} with room for a person at {}",
                geometry::show(position)
            )
        };
        let id = id.ok_or_else(|| Error::invalid_at("groups", position, cause()))?;
        (self.needs_planning, self.ending, self.last_progress) = (true, None, self.time());
        Ok(id)
    }

    /// Takes somebody away, who then counts for nothing. Returns whether they were inside and unhurt.
    pub fn remove_person(&mut self, id: u64) -> bool {
        let is_inside = self
            .simulation
            .person(id)
            .is_some_and(|(person, agent)| !person.pinned && !agent.is_out());
        is_inside && self.simulation.remove(id).is_some()
    }
}
