//! People come and go in a loop, and a door opens for ten seconds in every twenty.
//!
//! `cargo run --release --example game_loop`

use std::sync::Arc;

use evac::sfm_core::{DVec2, Intent, Parameters, Person, Settings, Simulation, SocialForce, Walls};

const FRAMES_PER_SECOND: u64 = 50;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let corridor = [[0.0, 0.0], [20.0, 0.0], [20.0, 3.0], [0.0, 3.0]].map(DVec2::from);
    let door = [DVec2::new(12.0, 0.0), DVec2::new(12.0, 3.0)];
    let walls = Walls::builder().outline(&corridor).build()?;
    let law = SocialForce::new(Parameters::HELBING_2000)?;
    let settings = Settings {
        time_step: 1.0 / FRAMES_PER_SECOND as f64,
        ..Settings::default()
    };
    // Each person's tag is the time at which they came.
    let mut world = Simulation::<f64>::new(Arc::new(walls), Arc::new(law), settings)?;

    let mut closed = None;
    for frame in 0..60 * FRAMES_PER_SECOND {
        if frame % (10 * FRAMES_PER_SECOND) == 0 {
            match closed.take() {
                Some(wall) => _ = world.remove_wall(wall),
                None => closed = Some(world.add_wall(&door)?),
            }
            let state = if closed.is_some() { "closes" } else { "opens" };
            println!(
                "{:4.0} s: the door {state} on {} people",
                world.time(),
                world.count()
            );
        }
        if frame % FRAMES_PER_SECOND == 0 {
            let lane = (frame / FRAMES_PER_SECOND % 3) as f64;
            let position = DVec2::new(0.5, 0.6 + 0.9 * lane);
            world.add(
                Person {
                    position,
                    ..Person::default()
                },
                world.time(),
            )?;
        }
        world.steer(|_person, _came| Intent::walk(DVec2::X, 1.3));
        world.step()?;

        let at_end = world
            .people()
            .filter(|(person, _)| person.position.x > 19.0);
        for id in Vec::from_iter(at_end.map(|(person, _)| person.id)) {
            if let Some(came) = world.remove(id).filter(|_| id % 10 == 0) {
                println!("        person {id} took {:.1} s", world.time() - came);
            }
        }
    }
    Ok(())
}
