//! Getting out, and walking on beyond the door.

use sfm_core::{DVec2, PersonState};

use super::agent::{State, pack, unpack};
use super::{Departure, Run};
use crate::geometry::Segment;
use crate::wayfinding::Crossing;

/// Someone who is out walks on for this far, in m, or this long, in s, and holds up those behind.
const WALK_ON: (f64, f32) = (1.4, 3.0);

impl Run {
    pub(super) fn count(&mut self) {
        let (setup, time, dt) = (&*self.setup, self.time(), self.time_step());
        let (mut out, mut gone) = (Vec::new(), Vec::new());
        for (person, agent) in self.simulation.watched() {
            if let State::Leaving { to, angle } = agent.state {
                let left = (unpack(to, setup.origin) - person.position)
                    .dot(DVec2::from_angle(angle.into()));
                let is_gone = left <= 0.0 || time as f32 > agent.time;
                gone.extend(is_gone.then_some(person.id));
            } else if let Some(entry) = self.tally.observe(setup, &person, time, dt) {
                let departure = Departure {
                    id: person.id,
                    group: agent.group.into(),
                    exit: entry.exit,
                    time: entry.time,
                };
                out.push((person, departure, entry.direction));
            }
        }
        self.walking_on -= gone.len();
        gone.into_iter()
            .for_each(|person| _ = self.simulation.remove(person));
        for (person, departure, direction) in out {
            let ahead = Segment::new(
                person.position,
                person.position + direction * (WALK_ON.0 + 2.0 * person.radius),
            );
            let free = self
                .setup
                .layout
                .floor
                .outline
                .first_hit(&ahead)
                .unwrap_or(1.0)
                * ahead.length()
                - 2.0 * person.radius;
            self.depart(person, departure, (free > 0.0).then_some(direction * free));
        }
    }

    pub(super) fn depart(
        &mut self,
        person: PersonState,
        departure: Departure,
        onward: Option<DVec2>,
    ) {
        let time = self.time();
        if let Some(agent) = self.simulation.tag_mut(person.id) {
            let portals = self
                .planner
                .gates_at_exit(&self.setup, person.position, agent);
            let passed = portals
                .iter()
                .map(|&portal| self.setup.network.portal(portal));
            if let Some(door) = passed
                .rev()
                .find(|portal| self.setup.network.is_doorway(portal))
            {
                self.tally.last_doorway.insert(person.id, door.opening);
            }
            self.crossings
                .extend(portals.into_iter().map(|portal| Crossing {
                    person: person.id,
                    portal,
                    is_undone: false,
                }));
        }
        self.tally.depart(departure);
        self.leavers.push((person, departure.group));
        self.last_progress = time;
        match onward.zip(self.simulation.tag_mut(person.id)) {
            Some((direction, agent)) => {
                agent.state = State::Leaving {
                    to: pack(person.position + direction, self.setup.origin),
                    angle: direction.to_angle() as f32,
                };
                agent.time = time as f32 + WALK_ON.1;
                self.walking_on += 1;
            }
            None => _ = self.simulation.remove(person.id),
        }
    }
}
