//! Choosing routes, and changing them when another has become quicker.

mod smoke;

use sfm_core::{DVec2, PersonState, Simulation};

use super::agent::{Agent, State};
use crate::layout::Goal;
use crate::network::{Destination, NONE, Portal, Search, Target};
use crate::setup::Setup;
use crate::spec::ExitChoice;
use crate::wayfinding::{AnyPortal, Explored, Forecast, Gates, Link, Routes, Trip};

/// After a change of route people keep to it for this long, in s.
const COMMITMENT: f32 = 15.0;
/// They change only for a route that takes less than this share of the time, less [`SAVING`] s.
const SHARE_OF_TIME: f64 = 0.88;
const SAVING: f64 = 2.0;
/// The longer people have kept to a route, the more a change must save: this share of that time.
const LOYALTY: f64 = 0.05;
/// The forecast follows no more people than this. In a larger crowd each stands for several.
const FORECAST_PEOPLE: usize = 3000;
/// Of more queues than this, some wait for a later survey.
const QUEUES_PER_SURVEY: usize = 40;
/// Once this many of a queue have found nothing quicker, the rest stay for now. If that was so last
/// time too, one tries at every other survey.
const TRIES: usize = 2;
/// What it is worth, in s, not to turn sideways for a gap; to keep out of an exit that is not one's
/// own; and not to wait at a closed door.
const SQUEEZING: f64 = 1.5;
const STRAYING: f64 = 1e3;
const WAITING: f64 = 1e4;
/// Two cannot pass each other in a gap this wide, in m.
const SINGLE_FILE: f32 = 0.6;

/// What people know of the ways and the queues.
#[derive(Debug)]
pub(super) struct Planner {
    /// Whether people look ahead, and so also give way, take turns and explore.
    pub is_considerate: bool,
    pub routes: Routes,
    pub gates: Gates,
    explored: Explored,
    forecast: Forecast,
    search: Search,
    surveys: usize,
    /// By opening: for how many surveys its queue has found nothing quicker.
    lulls: Vec<usize>,
}

/// One person's wish for a route.
#[derive(Clone, Copy)]
struct Request<'a> {
    setup: &'a Setup,
    agent: &'a Agent,
    position: DVec2,
    time: f64,
    weighs_queues: bool,
}

impl Planner {
    pub fn new(setup: &Setup, is_considerate: bool) -> Self {
        Self {
            is_considerate,
            routes: Routes::default(),
            gates: Gates::new(&setup.network, setup.model.specific_flow),
            explored: Explored::default(),
            forecast: Forecast::default(),
            search: Search::default(),
            surveys: 0,
            lulls: vec![0; setup.network.openings.len()],
        }
    }

    /// The state of someone who needs a route, to `exit` if they have chosen one.
    pub fn plan(
        &mut self,
        setup: &Setup,
        person: &PersonState,
        agent: &mut Agent,
        exit: u32,
        time: f64,
    ) {
        let request = Request::new(setup, agent, person.position, time);
        if agent.searching && request.waypoint().is_none() {
            return self.look_around(setup, person, agent, time);
        }
        let mut found = None;
        for target in request.targets() {
            for exit in std::iter::once(exit).chain((exit != NONE).then_some(NONE)) {
                let destination = target.in_network(&setup.network);
                let is_allowed = |portal: &Portal, _: &Forecast| {
                    exit == NONE || portal.exit == NONE || portal.exit == exit
                };
                found =
                    found.or_else(|| self.find(request, &destination, f64::INFINITY, is_allowed));
            }
        }
        // Whoever is cut off still leaves a zone that is blocked.
        let is_blocked = |cell: u32| {
            let mut zones = setup.network.cells[cell as usize].zones.iter();
            zones.any(|&zone| {
                setup.layout.zones[zone as usize]
                    .blocked_at
                    .is_some_and(|from| from <= time)
            })
        };
        if found.is_none() && is_blocked(setup.network.cell_of(agent.triangle)) {
            found = self.find(
                request,
                &AnyPortal(|portal: &Portal| !is_blocked(portal.to)),
                f64::INFINITY,
                |_, _| true,
            );
        }
        agent.state = found.map_or(State::Trapped, State::walking);
    }

    /// Forecasts the queues, and lets those who wait in them look for a quicker way.
    pub fn survey(&mut self, setup: &Setup, simulation: &mut Simulation<Agent>, time: f64) {
        self.surveys += 1;
        let stride = simulation.count().div_ceil(FORECAST_PEOPLE).max(1);
        let sample = simulation
            .people_mut()
            .filter(|(person, _)| (person.id as usize + self.surveys).is_multiple_of(stride));
        let sample = sample.filter_map(|(person, agent)| {
            Some((
                self.trip(setup, person.position, agent)?,
                (person.position, agent),
            ))
        });
        let (trips, mut people): (Vec<Trip>, Vec<_>) = sample.unzip();
        let holdups = self.forecast.update(
            &setup.network,
            &self.routes,
            &self.gates,
            &trips,
            stride as f64,
        );

        let may_change = |&index: &usize| {
            let (position, agent) = &people[index];
            holdups[index].wait > SAVING
                && !setup.network.cells[setup.network.cell_of(agent.triangle) as usize].is_on_stair
                && time as f32 >= agent.time
                && Request::new(setup, agent, *position, time).weighs_queues
        };
        let mut waiting = Vec::from_iter((0..trips.len()).filter(may_change));
        // A queue dissolves from its tail. If its middle left as readily, they would be overtaken in the
        // other queue and come back. Now and then somebody further in looks about, too.
        let eagerness = |index: usize| {
            holdups[index].wait * (1.0 + super::spread_evenly(index as u64, self.surveys as u32))
        };
        waiting.sort_by(|&a, &b| {
            holdups[a]
                .opening
                .cmp(&holdups[b].opening)
                .then(eagerness(b).total_cmp(&eagerness(a)))
        });
        let queues = || waiting.chunk_by(|&a, &b| holdups[a].opening == holdups[b].opening);
        let turns = queues().count().div_ceil(QUEUES_PER_SURVEY).max(1);
        for queue in queues().skip(self.surveys % turns).step_by(turns) {
            let opening = holdups[queue[0]].opening as usize;
            let lull = self.lulls[opening];
            self.lulls[opening] += 1;
            let mut tries = match lull {
                0 | 1 => TRIES,
                _ if lull.is_multiple_of(2) => continue,
                _ => 1,
            } + queue.len() / 100;
            for &index in queue {
                let (position, agent) = &mut people[index];
                if self.reconsider(setup, *position, agent, time) {
                    self.lulls[opening] = 0;
                } else {
                    tries -= 1;
                }
                if tries == 0 {
                    break;
                }
            }
        }
    }

    /// Changes the route if another is much quicker, or if this one is shut. Returns whether it did.
    pub fn reconsider(
        &mut self,
        setup: &Setup,
        position: DVec2,
        agent: &mut Agent,
        time: f64,
    ) -> bool {
        let (Some(trip), network) = (self.trip(setup, position, agent), &setup.network) else {
            return false;
        };
        let request = Request::new(setup, agent, position, time);
        let is_shut = |(_, link): (u32, &Link)| {
            request
                .delay_at(network.portal(link.portal), link.next == NONE)
                .is_none_or(|delay| delay >= WAITING)
        };
        if !network.barriers.is_empty() && self.routes.from(trip.link).any(is_shut) {
            agent.state = State::LOST;
            return true;
        }
        let (duration, unknown) = self.duration(request, trip);
        let saving = SAVING + LOYALTY * (time - f64::from(agent.time)).max(0.0);
        let limit = (duration - unknown) * SHARE_OF_TIME + unknown - saving;
        let Some(target) = request.targets().next().filter(|_| !agent.searching) else {
            return false;
        };
        // Turning round in a row of seats, or entering one that others use, would meet them head-on.
        let own = Vec::from_iter(
            self.routes
                .from(trip.link)
                .map(|(_, link)| network.portal(link.portal))
                .take_while(|portal| network.is_in_ken(portal, trip.elevation))
                .map(|portal| portal.span),
        );
        let is_allowed = |portal: &Portal, forecast: &Forecast| {
            portal.width > SINGLE_FILE
                || forecast.is_unused(portal.opening)
                || own.contains(&portal.span)
        };
        let found = self.find(request, &target.in_network(network), limit, is_allowed);
        let changed = Agent {
            state: found.map_or(State::Trapped, State::walking),
            time: time as f32 + COMMITMENT,
            ..*agent
        };
        let Some(better) = self
            .trip(setup, position, &changed)
            .filter(|&other| self.duration(request, other).0 < limit)
        else {
            return false;
        };
        for (trip, people) in [(trip, -1.0), (better, 1.0)] {
            self.forecast
                .shift(network, &self.routes, &self.gates, trip, people);
        }
        *agent = changed;
        true
    }

    /// The portals of the gates that someone who has just got out has passed since they were last steered.
    pub fn gates_at_exit(&self, setup: &Setup, position: DVec2, agent: &Agent) -> Vec<u32> {
        let network = &setup.network;
        let link = if let State::Walking(progress) = agent.state {
            progress.link
        } else {
            NONE
        };
        let is_here = |&portal: &u32| network.portal(portal).span.distance(position) < 0.25;
        let mut portals = Vec::from_iter(
            self.routes
                .from(link)
                .take(4)
                .map(|(_, link)| link.portal)
                .filter(is_here),
        );
        if portals.is_empty() && agent.triangle != NONE {
            let entries = network
                .portals_of(network.cell_of(agent.triangle))
                .filter(|(_, portal)| portal.exit != NONE);
            portals.extend(entries.map(|(index, _)| index).find(is_here));
        }
        portals.retain(|&portal| network.is_gate(network.portal(portal)));
        portals.dedup_by_key(|portal| network.portal(*portal).opening);
        portals
    }

    fn duration(&self, request: Request<'_>, trip: Trip) -> (f64, f64) {
        match request.weighs_queues {
            true => self
                .forecast
                .duration(&request.setup.network, &self.routes, &self.gates, trip),
            false => (trip.length / trip.speed, 0.0),
        }
    }

    fn trip(&self, setup: &Setup, position: DVec2, agent: &Agent) -> Option<Trip> {
        let State::Walking(progress) = agent.state else {
            return None;
        };
        let length = self
            .routes
            .length_from(&setup.network, position, progress.link);
        Some(Trip {
            link: progress.link,
            length,
            speed: agent.desired_speed.into(),
            elevation: setup.network.cells[setup.network.cell_of(agent.triangle) as usize]
                .elevation,
        })
    }

    /// The first link of the quickest route, if it takes less than `limit` s.
    fn find(
        &mut self,
        request: Request<'_>,
        destination: &impl Destination,
        limit: f64,
        is_allowed: impl Fn(&Portal, &Forecast) -> bool,
    ) -> Option<u32> {
        let (network, gap) = (&request.setup.network, request.agent.narrowest_gap() as f32);
        let own = &network.cells[network.cell_of(request.agent.triangle) as usize];
        // Whoever is on a stair keeps to it.
        let weighs_queues = request.weighs_queues && !own.is_on_stair;
        let cross = |portal: &Portal, time: f64| {
            if portal.width < gap || !is_allowed(portal, &self.forecast) {
                return None;
            }
            let time = time + request.delay_at(portal, destination.ends_at(portal))?;
            Some(
                if weighs_queues && network.is_in_ken(portal, own.elevation) {
                    self.forecast.through(&self.gates, portal.opening, time)
                } else {
                    time
                },
            )
        };
        let start = (network.cell_of(request.agent.triangle), request.position);
        self.search.run(
            network,
            start,
            request.agent.desired_speed.into(),
            destination,
            limit,
            cross,
        )?;
        Some(self.routes.add(network, &self.search.way))
    }
}

impl<'a> Request<'a> {
    fn new(setup: &'a Setup, agent: &'a Agent, position: DVec2, time: f64) -> Self {
        let group = &setup.layout.groups[usize::from(agent.group)];
        let weighs_queues =
            group.goal != Goal::Choose(ExitChoice::Nearest) && group.smoke.is_none();
        Self {
            setup,
            agent,
            position,
            time,
            weighs_queues,
        }
    }

    fn waypoint(&self) -> Option<&'a Target> {
        self.setup
            .targets
            .waypoint(self.agent.group.into(), self.agent.waypoint.into())
    }

    /// What to head for, and what if that is cut off.
    fn targets(&self) -> impl Iterator<Item = &'a Target> + use<'a> {
        let (targets, exits) = (&self.setup.targets, &self.setup.layout.exits);
        let assigned = exits
            .get(usize::from(self.agent.assigned))
            .zip(targets.exits.get(usize::from(self.agent.assigned)));
        let assigned = assigned
            .filter(|(exit, _)| self.time < exit.schedule.closed_for_good())
            .map(|(_, target)| target);
        let free = if self.weighs_queues {
            &targets.any_exit
        } else {
            &targets.nearest_exit
        };
        self.waypoint().into_iter().chain(assigned).chain([&**free])
    }

    /// What a portal adds to the time in s, queues apart; none if it is shut for good. Nobody knows
    /// beforehand when a door will close.
    #[inline]
    fn delay_at(&self, portal: &Portal, is_goal: bool) -> Option<f64> {
        let is_tight = f64::from(portal.width) < 2.0 * f64::from(self.agent.radius) + 0.1;
        let mut delay = if is_tight { SQUEEZING } else { 0.0 };
        let mut wait_for = |schedule: crate::Schedule| {
            delay += if schedule.is_open(self.time) {
                0.0
            } else {
                WAITING + schedule.opens_at
            };
            (self.time < schedule.closed_for_good()).then_some(())
        };
        for barrier in portal
            .barriers
            .iter()
            .map(|&barrier| &self.setup.network.barriers[barrier as usize])
        {
            wait_for(barrier.schedule).filter(|()| !barrier.opposes(portal.span.along().perp()))?;
        }
        match self.setup.layout.exits.get(portal.exit as usize) {
            Some(exit) if is_goal => wait_for(exit.schedule)?,
            Some(exit) if exit.schedule.is_open(self.time) => return Some(delay + STRAYING),
            _ => {}
        }
        Some(delay)
    }
}
