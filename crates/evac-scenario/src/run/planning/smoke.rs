//! Where to go for someone who cannot see far.

use sfm_core::{DVec2, PersonState};

use super::{Planner, Request, STRAYING};
use crate::geometry::Segment;
use crate::network::{NONE, Portal};
use crate::run::agent::{Agent, State};
use crate::run::spread_evenly;
use crate::setup::Setup;
use crate::wayfinding::{AnyPortal, Bearing};

/// Someone who has searched one space for this long, in s, comes upon its way on.
const SEARCH_PATIENCE: f32 = 120.0;
/// Someone in smoke who has walls this close on both sides, in m, is in a corridor.
const CORRIDOR: f64 = 3.0;

impl Planner {
    /// Someone in smoke heads for an exit that they can see, or else for somewhere new.
    pub(super) fn look_around(
        &mut self,
        setup: &Setup,
        person: &PersonState,
        agent: &mut Agent,
        time: f64,
    ) {
        let network = &setup.network;
        let sight = setup.layout.groups[usize::from(agent.group)]
            .smoke
            .map_or(0.0, |smoke| smoke.visibility);
        let request = Request {
            weighs_queues: false,
            ..Request::new(setup, agent, person.position, time)
        };
        let limit = (sight / f64::from(agent.desired_speed)).min(STRAYING);
        if let Some(link) = self.find(
            request,
            &setup.targets.nearest_exit.in_network(network),
            limit,
            |_, _| true,
        ) {
            (agent.searching, agent.state) = (false, State::walking(link));
            return;
        }
        let wander = match agent.state {
            State::Searching(_) => agent.state,
            _ if person.heading != DVec2::ZERO => {
                State::Searching(Bearing::new(person.heading.to_angle()))
            }
            _ => State::Searching(Bearing::new(
                std::f64::consts::TAU * spread_evenly(person.id, 0),
            )),
        };
        if !self.is_considerate {
            agent.state = wander;
            return;
        }
        let cell = network.cell_of(agent.triangle);
        self.explored.look_around(network, person, cell, sight);
        if matches!(agent.state, State::Walking(_)) {
            return;
        }
        let (explored, outline) = (
            std::mem::take(&mut self.explored),
            &setup.layout.floor.outline,
        );
        let is_new = |portal: &Portal| {
            explored.is_new(person.id, portal) && f64::from(portal.width) >= agent.narrowest_gap()
        };
        let is_in_corridor = outline.nearest_wall(person.position).is_some_and(|wall| {
            let foot = wall.nearest(person.position) + wall.normal() * 0.01;
            outline
                .first_hit(&Segment::new(foot, foot + wall.normal() * CORRIDOR))
                .is_some()
        });
        // They keep to a corridor, and leave a room. Where nothing new is near, they go back.
        let searched = time as f32 - agent.time;
        let patience = match network.portals_of(cell).any(|(_, portal)| is_new(portal)) {
            true => SEARCH_PATIENCE,
            false => {
                (network.extent_from(person.position, cell) - sight) as f32 / agent.desired_speed
            }
        };
        let is_preferred =
            |portal: &Portal| is_new(portal) && network.is_doorway(portal) != is_in_corridor;
        let found = self
            .find(request, &AnyPortal(is_preferred), limit, |_, _| true)
            .or_else(|| {
                let limit = if searched > patience {
                    f64::INFINITY
                } else {
                    limit
                };
                self.find(request, &AnyPortal(is_new), limit, |_, _| true)
            });
        // By then they know the whole floor, and so where its exits are.
        let has_seen_all = found.is_none() && searched > patience.max(SEARCH_PATIENCE);
        self.explored = explored;
        agent.state = found.map_or(wander, State::walking);
        if has_seen_all {
            agent.searching = false;
            self.plan(setup, person, agent, NONE, time);
        }
    }
}
