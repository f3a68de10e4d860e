//! Putting people on the floor: at the start, and from sources as the run goes on.

use rand_chacha::ChaCha8Rng;
use rstar::RTree;
use rstar::primitives::Rectangle;
use sfm_core::{DVec2, Simulation};

use super::agent::{Agent, State, pack};
use super::entrants::Entrants;
use super::occupancy::Occupancy;
use super::placement::{Drawn, draw_people, place, stream};
use crate::Error;
use crate::layout::{Build, Entrant, STAIR_SPEEDS};
use crate::network::NONE;
use crate::setup::Setup;

/// Places tried per tick for someone who is due to enter.
const ATTEMPTS: usize = 20;

/// By group.
pub(super) struct Arrivals {
    /// Those who have yet to enter.
    waiting: Vec<Vec<Drawn>>,
    streams: Vec<ChaCha8Rng>,
    pub entrants: Entrants,
}

impl Arrivals {
    pub fn start(
        setup: &Setup,
        seed: u64,
        simulation: &mut Simulation<Agent>,
    ) -> Result<Self, Error> {
        let groups = &setup.layout.groups;
        let mut streams: Vec<_> = (0..groups.len()).map(|group| stream(seed, group)).collect();
        let mut waiting: Vec<_> = groups
            .iter()
            .zip(&mut streams)
            .map(|(group, rng)| draw_people(group, group.count, rng))
            .collect();
        place(setup, &mut waiting, &mut streams)?;
        let mut entrants = Entrants::new(setup, &mut waiting);
        for group in (0..groups.len()).filter(|&group| groups[group].rate.is_none()) {
            for person in std::mem::take(&mut waiting[group]) {
                enter(setup, simulation, group, &person)?;
            }
        }
        entrants.feed(setup, simulation)?;
        Ok(Self {
            waiting,
            streams,
            entrants,
        })
    }

    /// Only these people, each of a group.
    pub fn of_people(
        setup: &Setup,
        people: &[(usize, Entrant)],
        simulation: &mut Simulation<Agent>,
    ) -> Result<Self, Error> {
        let (groups, exits) = (&setup.layout.groups, setup.layout.exits.len());
        for (group, entrant) in people {
            let own = groups
                .get(*group)
                .filter(|_| entrant.exit.is_none_or(|exit| exit < exits));
            let own = own.ok_or_else(|| {
                Error::invalid("groups", "a person's group or exit is not in the scenario")
            })?;
            enter(
                setup,
                simulation,
                *group,
                &Drawn::typical(own).listed_as(entrant),
            )?;
        }
        Ok(Self {
            waiting: vec![Vec::new(); groups.len()],
            streams: (0..groups.len()).map(|group| stream(0, group)).collect(),
            entrants: Entrants::default(),
        })
    }

    /// One more of a group, if there is room at the place.
    pub fn add(
        &mut self,
        setup: &Setup,
        simulation: &mut Simulation<Agent>,
        group: usize,
        position: DVec2,
    ) -> Result<Option<u64>, Error> {
        let drawn = setup
            .layout
            .groups
            .get(group)
            .and_then(|own| draw_people(own, 1, &mut self.streams[group]).pop());
        let fits = |person: &Drawn| {
            let radius = person.body.radius;
            let is_clear = simulation
                .people()
                .all(|(other, _)| other.position.distance(position) >= other.radius + radius);
            is_clear
                && setup.layout.floor.outline.contains(position)
                && setup.has_room_at(position, radius)
        };
        let Some(mut person) = drawn.filter(fits) else {
            return Ok(None);
        };
        person.body.position = position;
        enter(setup, simulation, group, &person).map(Some)
    }

    /// Who has yet to enter: the index of a group, and a place on the floor where they are due.
    pub fn pending<'a>(&'a self, setup: &'a Setup) -> impl Iterator<Item = (usize, DVec2)> {
        let sources = self
            .waiting
            .iter()
            .enumerate()
            .filter(|(_, waiting)| !waiting.is_empty());
        sources
            .map(|(group, _)| (group, setup.regions[group].bounds.centre()))
            .chain(self.entrants.pending())
    }

    pub fn waiting(&self) -> usize {
        self.waiting.iter().map(Vec::len).sum::<usize>() + self.entrants.waiting()
    }

    /// Lets in those who are due and for whom there is room. Returns whether any source is unblocked.
    pub fn feed(
        &mut self,
        setup: &Setup,
        simulation: &mut Simulation<Agent>,
    ) -> Result<bool, Error> {
        let (groups, time) = (&setup.layout.groups, simulation.time());
        let due_from = |index: usize| {
            let (group, waiting) = (&groups[index], self.waiting[index].len());
            let due =
                ((time * group.rate.filter(|_| waiting > 0)? + 1e-9) as usize + 1).min(group.count);
            Some((index, due - (group.count - waiting)))
        };
        let mut due = Vec::from_iter((0..groups.len()).filter_map(due_from));
        let mut flowing =
            self.entrants.feed(setup, simulation)? || due.iter().any(|&(_, due)| due == 0);
        due.retain(|&(_, due)| due > 0);
        if due.is_empty() {
            return Ok(flowing);
        }
        let mut taken = Occupancy::new(setup, 0.0);
        let areas = due
            .iter()
            .map(|&(group, _)| Rectangle::from(setup.regions[group].bounds.grown(taken.cell)));
        let areas = RTree::bulk_load(areas.collect());
        for (other, agent) in simulation.people() {
            let mut images = setup.layout.floor.period().images();
            if images.any(|shift| {
                areas
                    .locate_at_point((other.position + shift).to_array())
                    .is_some()
            }) {
                taken.insert(other.position, agent.radius.into());
            }
        }
        for (group, due) in due {
            let (waiting, rng) = (&mut self.waiting[group], &mut self.streams[group]);
            for _ in 0..due {
                let Some(person) = waiting
                    .pop_if(|person| taken.scatter(&mut person.body, setup, group, ATTEMPTS, rng))
                else {
                    break;
                };
                enter(setup, simulation, group, &person)?;
                flowing = true;
            }
        }
        Ok(flowing)
    }
}

pub(super) fn enter(
    setup: &Setup,
    simulation: &mut Simulation<Agent>,
    group: usize,
    person: &Drawn,
) -> Result<u64, Error> {
    let (own, position) = (&setup.layout.groups[group], person.body.position);
    let storey = &setup.layout.storeys[setup.layout.place(position).floor];
    let agent = Agent {
        group: group as u16,
        assigned: person.exit,
        waypoint: 0,
        build: person.build,
        searching: own.smoke.is_some(),
        unwatched: 0,
        cruising: 0,
        course: [0; 2],
        crowd: 0,
        faces_oncomer: false,
        stair_speeds: [0, 1].map(|way| {
            let speed =
                person.stair_speeds[way].unwrap_or(person.desired_speed * STAIR_SPEEDS[way] as f32);
            (100.0 * speed).round() as u8
        }),
        triangle: NONE,
        desired_speed: person.desired_speed,
        radius: person.body.radius as f32,
        time: simulation.time().max(storey.alarm_at) as f32 + person.premovement,
        state: State::Waiting {
            home: pack(position, setup.origin),
        },
    };
    let id = simulation.add(person.body, agent)?;
    // Somebody who was put into a row of seats starts sideways.
    let room = if own.is_scattered() {
        f64::INFINITY
    } else {
        setup.layout.floor.clearance(position) - Build::SLACK
    };
    if room < person.body.radius {
        simulation.set_radius(id, room.max(agent.least_radius()));
    }
    Ok(id)
}
