//! The crowds that a law is watched in.

use std::sync::Arc;

use sfm_core::{DVec2, ForceModel, Intent, Person, Settings, Simulation, Walls};

use crate::{Error, Hurried, Observation, Sampler};

/// The desired speed in a rush, in m/s.
pub(super) const RUSH_SPEED: f32 = 5.0;
/// The observations kept of each run.
const OBSERVATIONS: usize = 6000;
/// Takes training runs far from the seeds on which a model is judged.
const TRAINING_SEEDS: u64 = 1 << 40;

/// What people sensed under the teacher.
pub(super) struct Seen {
    /// In the crowd as it is.
    pub walk: Vec<Observation>,
    /// With everybody in a hurry.
    pub rush: Vec<Observation>,
}

pub(super) fn walk_and_rush<E: From<Error> + Send>(
    model: Arc<dyn ForceModel>,
    seed: u64,
    run: impl Fn(Arc<dyn ForceModel>, u64) -> Result<(), E> + Sync,
) -> Result<Seen, E> {
    let observe = |model, offset: u64| {
        let sampler = Arc::new(Sampler::new(model, OBSERVATIONS));
        run(sampler.clone(), seed.wrapping_add(TRAINING_SEEDS + offset))?;
        Some(sampler.observations())
            .filter(|seen| !seen.is_empty())
            .ok_or(E::from(Error::NothingSeen))
    };
    let hurried = Arc::new(Hurried {
        model: model.clone(),
        speed: RUSH_SPEED,
    });
    let (walk, rush) = rayon::join(|| observe(model, 0), || observe(hurried, 1));
    Ok(Seen {
        walk: walk?,
        rush: rush?,
    })
}

/// A hundred people cross between two rooms through a door of 1 m for half a minute, and turn back
/// at the far wall. That gives free walking, a queue, contact with walls, and counterflow.
pub(super) fn two_rooms(model: Arc<dyn ForceModel>, seed: u64) -> Result<(), Error> {
    let hall = [[-9.0, -4.5], [9.0, -4.5], [9.0, 4.5], [-9.0, 4.5]].map(DVec2::from);
    let partition = |side: f64| [DVec2::new(0.0, 0.5 * side), DVec2::new(0.0, 4.5 * side)];
    let walls = Walls::builder()
        .outline(&hall)
        .thin_wall(&partition(1.0))
        .thin_wall(&partition(-1.0));
    let settings = Settings {
        seed,
        ..Settings::default()
    };
    let mut simulation = Simulation::new(Arc::new(walls.build()?), model, settings)?;
    for place in 0..100 {
        let position = DVec2::new(f64::from(place / 10) - 10.5, f64::from(place % 10) - 4.5) * 0.8;
        let radius = 0.2 + 0.1 * (f64::from(place) * 0.618).fract();
        simulation.add(
            Person {
                position,
                radius,
                ..Person::default()
            },
            1.0,
        )?;
    }
    while simulation.time() < 30.0 {
        simulation.steer(|person, way: &mut f64| {
            if person.position.x * *way > 8.0 {
                *way = -*way;
            }
            let goal = if person.position.x * *way < 0.0 {
                0.3
            } else {
                9.0
            };
            Intent::walk(DVec2::X * goal * *way - person.position, 1.3)
        });
        simulation.step()?;
    }
    Ok(())
}
