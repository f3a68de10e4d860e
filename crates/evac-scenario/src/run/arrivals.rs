//! Putting people on the floor: at the start, and from sources as the run goes on.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use sfm_core::Simulation;

use super::mind::Mind;
use super::placement::{Drawn, Occupancy, draw_people, place, stream};
use crate::Error;
use crate::setup::Setup;

/// Places tried per tick for someone who is due to enter.
const ATTEMPTS: usize = 10;

/// By group.
pub(super) struct Arrivals {
    /// Those who have yet to enter.
    waiting: Vec<Vec<Drawn>>,
    streams: Vec<ChaCha8Rng>,
}

impl Arrivals {
    pub fn start(
        setup: &Setup,
        seed: u64,
        simulation: &mut Simulation<Mind>,
    ) -> Result<Self, Error> {
        let groups = &setup.layout.groups;
        let mut streams: Vec<_> = (0..groups.len()).map(|group| stream(seed, group)).collect();
        let mut waiting: Vec<_> = groups
            .iter()
            .zip(&mut streams)
            .map(|(group, rng)| draw_people(group, rng))
            .collect();
        place(setup, &mut waiting, &mut streams)?;
        for group in (0..groups.len()).filter(|&group| groups[group].rate.is_none()) {
            for person in std::mem::take(&mut waiting[group]) {
                enter(setup, simulation, group, &person, 0.0, &mut streams[group])?;
            }
        }
        Ok(Self { waiting, streams })
    }

    pub fn waiting(&self) -> usize {
        self.waiting.iter().map(Vec::len).sum()
    }

    /// Lets in those who are due and for whom there is room. Returns whether any source is unblocked.
    pub fn feed(
        &mut self,
        setup: &Setup,
        simulation: &mut Simulation<Mind>,
    ) -> Result<bool, Error> {
        let (time, mut flowing) = (simulation.time(), false);
        for (index, (waiting, rng)) in self.waiting.iter_mut().zip(&mut self.streams).enumerate() {
            let (group, region) = (&setup.layout.groups[index], &setup.routes[index].region);
            let Some(rate) = group.rate.filter(|_| !waiting.is_empty()) else {
                continue;
            };
            let due = ((time * rate + 1e-9) as usize + 1).min(group.count)
                - (group.count - waiting.len());
            if due == 0 {
                flowing = true;
                continue;
            }
            let mut taken = Occupancy::new(setup);
            for (other, _) in simulation.people() {
                let near = |shift| {
                    region.bounds.distance(other.position + shift)
                        < other.radius + group.largest_radius()
                };
                if setup.layout.floor.period().images().any(near) {
                    taken.insert(other.position, other.radius);
                }
            }
            for _ in 0..due {
                let Some(person) =
                    waiting.pop_if(|person| taken.scatter(&mut person.body, region, ATTEMPTS, rng))
                else {
                    break;
                };
                enter(setup, simulation, index, &person, time, rng)?;
                flowing = true;
            }
        }
        Ok(flowing)
    }
}

fn enter(
    setup: &Setup,
    simulation: &mut Simulation<Mind>,
    group: usize,
    person: &Drawn,
    time: f64,
    rng: &mut ChaCha8Rng,
) -> Result<(), Error> {
    let bearing = rng.random::<f32>() * std::f32::consts::TAU;
    simulation.add(
        person.body,
        Mind::new(
            setup,
            group,
            person.desired_speed,
            time as f32 + person.premovement,
            bearing,
        ),
    )?;
    Ok(())
}
