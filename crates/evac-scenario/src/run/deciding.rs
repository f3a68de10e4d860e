//! Giving everybody a route and a direction.

use super::agent::State;
use super::steering::{Findings, Steering};
use super::{Departure, Run};
use crate::layout::Goal;
use crate::network::NONE;

/// After this long without progress, in s, people who look ahead start to give way to each other.
const GRIDLOCK: f64 = 3.0;

impl Run {
    /// Gives a route to those who set off or have lost theirs.
    pub(super) fn plan(&mut self, looks_around: bool) {
        let (setup, time) = (&self.setup.clone(), self.time());
        let looks_around = looks_around && setup.has_smoke;
        if !std::mem::take(&mut self.needs_planning) && !looks_around {
            return;
        }
        let mut out = Vec::new();
        for (person, agent) in self
            .simulation
            .people_mut()
            .filter(|(person, _)| !person.pinned)
        {
            let exit = match agent.state {
                State::Waiting { .. } if time as f32 >= agent.time => {
                    agent.triangle = setup.network.locate(person.position, agent.triangle);
                    NONE
                }
                State::Lost { exit } => {
                    agent.triangle = setup.network.locate(person.position, agent.triangle);
                    exit
                }
                State::Searching(_) | State::Walking(_)
                    if looks_around
                        && agent.searching
                        && setup
                            .targets
                            .waypoint(agent.group.into(), agent.waypoint.into())
                            .is_none() =>
                {
                    NONE
                }
                _ => continue,
            };
            if let Some(exit) = setup
                .tripwires
                .exit_around(&setup.layout, person.position, time)
            {
                out.push((
                    person,
                    Departure {
                        id: person.id,
                        group: agent.group.into(),
                        exit,
                        time,
                    },
                ));
            } else if matches!(
                setup.layout.groups[usize::from(agent.group)].goal,
                Goal::Direction(_)
            ) {
                agent.state = State::Trapped;
            } else {
                self.planner.plan(setup, &person, agent, exit, time);
            }
        }
        for (person, departure) in out {
            self.depart(person, departure, None);
        }
    }

    /// When a door has opened or closed, everybody knows at once.
    pub(super) fn reconsider_all(&mut self) {
        let (setup, time) = (&self.setup, self.time());
        for (person, agent) in self.simulation.people_mut() {
            let is_out = setup
                .tripwires
                .exit_around(&setup.layout, person.position, time)
                .is_some();
            match agent.state {
                State::Walking(_) if !is_out => {
                    _ = self.planner.reconsider(setup, person.position, agent, time)
                }
                State::Walking(_) | State::Trapped => agent.state = State::LOST,
                _ => {}
            }
        }
        (self.needs_planning, self.last_progress) = (true, time);
    }

    pub(super) fn steer(&mut self, tick: u32) {
        let (setup, time) = (&self.setup, self.time());
        let steering = Steering {
            setup,
            planner: &self.planner,
            herd: &self.herd,
            time,
            tick,
            elapsed: self.steps_per_steering as f64 * self.time_step(),
            gridlocked: self.planner.is_considerate && time - self.last_progress > GRIDLOCK,
            found: Findings::default(),
        };
        self.simulation
            .steer_among(|person, neighbours, agent| steering.decide(person, neighbours, agent));
        let Findings {
            progress,
            needs_planning,
            crossings,
        } = steering.found;
        if progress.is_raised() {
            self.last_progress = time;
        }
        self.needs_planning |= needs_planning.is_raised();
        let mut crossings = crossings.into_inner().unwrap_or_default();
        crossings.sort_by_key(|crossing| crossing.person);
        self.crossings.extend(&crossings);
        self.planner
            .gates
            .update(&setup.network, &self.crossings, time);
        self.crossings.clear();
        let portals = crossings
            .iter()
            .map(|crossing| (crossing.person, setup.network.portal(crossing.portal)));
        for (person, portal) in portals.filter(|(_, portal)| setup.network.is_doorway(portal)) {
            self.tally.last_doorway.insert(person, portal.opening);
        }
    }
}
