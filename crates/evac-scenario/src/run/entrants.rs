//! Letting in those who are listed with a place and a time.

use std::sync::LazyLock;

use sfm_core::{DVec2, Simulation};

use super::TICK;
use super::agent::Agent;
use super::arrivals::enter;
use super::occupancy::Occupancy;
use super::placement::{Drawn, GIVEN_OVERLAP};
use crate::Error;
use crate::geometry::{Bounds, Segment};
use crate::setup::Setup;

/// Somebody whose place is taken appears up to this far from it, in m, or else waits.
const LEEWAY: f64 = 0.6;
/// Places are tried this far apart, in m.
const SPACING: f64 = 0.06;

/// The places to try, the nearest first.
static OFFSETS: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    let ring = |ring: u32| {
        let (count, radius) = ((6 * ring).max(1), f64::from(ring) * SPACING);
        (0..count).map(move |step| {
            radius * DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(count))
        })
    };
    (0..=(LEEWAY / SPACING).round() as u32)
        .flat_map(ring)
        .collect()
});

struct Pending {
    person: Drawn,
    time: f64,
    /// Their group, and their row in it.
    listing: (usize, usize),
}

#[derive(Default)]
pub(super) struct Entrants {
    /// The last to be due comes first.
    pending: Vec<Pending>,
    /// In rising order of id.
    entered: Vec<(u64, (usize, usize))>,
}

impl Entrants {
    /// Takes the people of the groups that have a roster out of `drawn`, which is by group.
    pub fn new(setup: &Setup, drawn: &mut [Vec<Drawn>]) -> Self {
        let mut pending = Vec::new();
        for (index, group) in setup.layout.groups.iter().enumerate() {
            let listed = &group.roster.people;
            let people = drawn[index].drain(..listed.len()).zip(listed).enumerate();
            pending.extend(people.map(|(row, (person, entrant))| Pending {
                person: person.listed_as(entrant),
                time: entrant.time,
                listing: (index, row),
            }));
        }
        pending.sort_by(|a, b| b.time.total_cmp(&a.time).then(b.listing.cmp(&a.listing)));
        Self {
            pending,
            entered: Vec::new(),
        }
    }

    pub fn waiting(&self) -> usize {
        self.pending.len()
    }

    pub fn pending(&self) -> impl Iterator<Item = (usize, DVec2)> {
        self.pending
            .iter()
            .map(|pending| (pending.listing.0, pending.person.body.position))
    }

    pub fn listing(&self, id: u64) -> Option<(usize, usize)> {
        let index = self.entered.binary_search_by_key(&id, |entry| entry.0);
        index.ok().map(|index| self.entered[index].1)
    }

    /// Lets in those who are due and for whom there is room. Returns whether anybody entered or is
    /// yet to be due.
    pub fn feed(
        &mut self,
        setup: &Setup,
        simulation: &mut Simulation<Agent>,
    ) -> Result<bool, Error> {
        let (time, before) = (simulation.time(), self.entered.len());
        let later = self
            .pending
            .partition_point(|pending| pending.time > time + 1e-9);
        if later == self.pending.len() {
            return Ok(later > 0);
        }
        let mut due = self.pending.split_off(later);
        let widest = due
            .iter()
            .map(|pending| pending.person.body.radius)
            .fold(0.0, f64::max);
        let bounds = Bounds::around(due.iter().map(|pending| pending.person.body.position));
        let mut taken = Occupancy::new(setup, LEEWAY + widest);
        for (other, agent) in simulation.people() {
            if setup.layout.floor.period().wraps()
                || bounds.distance(other.position) < 2.0 * taken.cell
            {
                taken.insert(other.position, agent.radius.into());
            }
        }
        // Those whose own place is free go first, so that nobody is moved into it.
        due.reverse();
        let (mut places, mut full) = (vec![None; due.len()], Vec::<DVec2>::new());
        for leeway in [0.0, LEEWAY] {
            for (pending, place) in due
                .iter()
                .zip(&mut places)
                .filter(|(_, place)| place.is_none())
            {
                let body = &pending.person.body;
                if full
                    .iter()
                    .all(|other| other.distance(body.position) > LEEWAY / 3.0)
                {
                    *place = pending.place(setup, &taken, time, leeway);
                    place
                        .iter()
                        .for_each(|&place| taken.insert(place, body.radius));
                    full.extend((place.is_none() && leeway > 0.0).then_some(body.position));
                }
            }
        }
        for (mut pending, place) in due.into_iter().zip(places) {
            let Some(place) = place else {
                self.pending.push(pending);
                continue;
            };
            pending.person.body.position = place;
            let id = enter(setup, simulation, pending.listing.0, &pending.person)?;
            self.entered.push((id, pending.listing));
        }
        self.pending[later..].reverse();
        Ok(later > 0 || self.entered.len() > before)
    }
}

impl Pending {
    /// The free place that is nearest to their own, and on its side of every wall.
    fn place(&self, setup: &Setup, taken: &Occupancy, time: f64, leeway: f64) -> Option<DVec2> {
        let (body, floor) = (&self.person.body, &setup.layout.floor);
        // Whoever was due between two ticks has walked on since.
        let late = Some(time - self.time)
            .filter(|&late| late < TICK)
            .unwrap_or(0.0);
        let centre = body.position + body.velocity * late;
        let others = Vec::from_iter(
            taken
                .around(centre)
                .map(|(_, place, radius)| (place, (radius + body.radius - GIVEN_OVERLAP).powi(2))),
        );
        let least = self.person.build.least_radius(body.radius) - GIVEN_OVERLAP;
        let offsets = OFFSETS
            .iter()
            .take(if leeway > 0.0 { usize::MAX } else { 1 });
        offsets.map(|offset| centre + offset).find(|&place| {
            others
                .iter()
                .all(|(other, square)| other.distance_squared(place) >= *square)
                && floor.clearance(place) >= least
                && (place == body.position
                    || floor
                        .outline
                        .first_hit(&Segment::new(body.position, place))
                        .is_none())
        })
    }
}
