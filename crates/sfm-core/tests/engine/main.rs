//! The engine against closed forms, brute force and itself.

mod bad_input;
mod changes;
mod closed_forms;
mod crowds;
mod own_laws;

use std::sync::Arc;

use sfm_core::{
    DVec2, Parameters, Person, PersonState, Settings, Simulation, SocialForce, WallsBuilder,
};

fn helbing() -> SocialForce {
    SocialForce::new(Parameters::HELBING_2000).unwrap()
}

fn points(coordinates: &[[f64; 2]]) -> Vec<DVec2> {
    coordinates.iter().copied().map(DVec2::from).collect()
}

fn rectangle(low: [f64; 2], high: [f64; 2]) -> Vec<DVec2> {
    points(&[low, [high[0], low[1]], high, [low[0], high[1]]])
}

fn person(position: [f64; 2], velocity: [f64; 2]) -> Person {
    Person {
        position: position.into(),
        velocity: velocity.into(),
        ..Person::default()
    }
}

fn simulation(walls: WallsBuilder, time_step: f64, people: &[Person]) -> Simulation {
    simulation_under(helbing(), walls, time_step, people)
}

fn simulation_under(
    law: SocialForce,
    walls: WallsBuilder,
    time_step: f64,
    people: &[Person],
) -> Simulation {
    let settings = Settings {
        time_step,
        ..Settings::default()
    };
    let mut simulation =
        Simulation::new(Arc::new(walls.build().unwrap()), Arc::new(law), settings).unwrap();
    for &person in people {
        simulation.add(person, ()).unwrap();
    }
    simulation
}

fn run_until(simulation: &mut Simulation, time: f64) {
    while simulation.time() < time - 1e-9 {
        simulation.step().unwrap();
    }
}

fn by_id(simulation: &Simulation) -> Vec<PersonState> {
    let mut people: Vec<_> = simulation.people().map(|(person, _)| person).collect();
    people.sort_by_key(|person| person.id);
    people
}

/// The force of people and walls on each of `people`, read from one very short step.
fn forces(walls: WallsBuilder, people: &[Person]) -> Vec<DVec2> {
    forces_under(helbing(), walls, people)
}

fn forces_under(law: SocialForce, walls: WallsBuilder, people: &[Person]) -> Vec<DVec2> {
    const STEP: f64 = 1e-4;
    let mut simulation = simulation_under(law, walls, STEP, people);
    simulation.step().unwrap();
    let force = |(after, before): (&PersonState, &Person)| {
        before.mass * ((after.velocity - before.velocity) / STEP + before.velocity / 0.5)
    };
    by_id(&simulation).iter().zip(people).map(force).collect()
}
