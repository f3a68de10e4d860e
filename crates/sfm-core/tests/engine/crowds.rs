use std::sync::Arc;

use approx::assert_relative_eq;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sfm_core::*;

use crate::{by_id, forces_under, helbing, person, rectangle, run_until, simulation};

/// People on a jittered grid of 0.7 m, from `origin`.
fn crowd(columns: u32, rows: u32, origin: DVec2, seed: u64) -> Vec<Person> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let place = |index: u32| {
        let jitter = DVec2::new(rng.random_range(-0.12..0.12), rng.random_range(-0.12..0.12));
        let position = origin
            + 0.7
                * DVec2::new(
                    f64::from(index % columns) + 0.5,
                    f64::from(index / columns) + 0.5,
                )
            + jitter;
        Person {
            position,
            radius: rng.random_range(0.15..0.3),
            ..Person::default()
        }
    };
    (0..columns * rows).map(place).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn forces_equal_the_sum_over_all_pairs(columns in 6u32..40, rows in 6u32..12, seed: u64, periodic: bool, far: bool) {
        let origin = if far { DVec2::new(395_007.0, 5_268_028.0) } else { DVec2::splat(-3.0) };
        let people = crowd(columns, rows, origin, seed);
        let period = Period { origin, length: DVec2::new(columns.into(), rows.into()) * 0.7 * f64::from(periodic) };
        // Implicit friction would hold back the very motion from which the force is read.
        let law = SocialForce::new(Parameters { friction: 0.0, ..Parameters::HELBING_2000 }).unwrap();
        for (person, force) in people.iter().zip(forces_under(law, Walls::builder().periodic(period), &people)) {
            let push = |other: &Person, shift: DVec2| {
                let apart = person.position - other.position - shift;
                let gap = apart.length() - person.radius - other.radius;
                apart.normalize_or_zero() * (2000.0 * f64::exp(-gap / 0.08) + 1.2e5 * f64::max(-gap, 0.0))
            };
            let expected: DVec2 = period.images().flat_map(|shift| people.iter().map(move |other| push(other, shift))).sum();
            prop_assert!(force.abs_diff_eq(expected, 0.5), "{force} against {expected}");
        }
    }
}

fn after_a_rush(model: Arc<dyn ForceModel>, people: &[Person], side: f64, time: f64) -> Simulation {
    let walls = Walls::builder()
        .outline(&rectangle([0.0; 2], [side; 2]))
        .build()
        .unwrap();
    let mut simulation = Simulation::new(
        Arc::new(walls),
        model,
        Settings {
            noise: 0.2,
            seed: 7,
            ..Settings::default()
        },
    )
    .unwrap();
    for &person in people {
        simulation.add(person, ()).unwrap();
    }
    simulation.steer(|_, _| Intent::walk(DVec2::ONE, 8.0));
    run_until(&mut simulation, time);
    simulation
}

#[test]
fn threads_change_nothing() {
    let people = crowd(60, 60, DVec2::ZERO, 1);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| by_id(&after_a_rush(Arc::new(helbing()), &people, 42.0, 0.6)))
    };
    assert_eq!(on(1), on(2));
    assert_eq!(on(1), on(5));
}

#[test]
fn a_pressed_crowd_comes_to_rest_at_the_default_step() {
    let pressed = after_a_rush(
        Arc::new(helbing()),
        &crowd(15, 15, DVec2::ZERO, 2),
        10.5,
        20.0,
    );
    let mean_speed = pressed
        .people()
        .map(|(person, _)| person.velocity.length())
        .sum::<f64>()
        / 225.0;
    assert!(
        pressed.peak_pressure() > 10_000.0 && mean_speed < 0.1,
        "{} N/m, {mean_speed} m/s",
        pressed.peak_pressure()
    );
}

struct Constant(f32);

impl ForceModel for Constant {
    fn reach(&self) -> Reach {
        Reach {
            people: 0.0,
            walls: 0.0,
            opposition: false,
        }
    }
    fn forces(&self, _: &Block<'_>, forces: &mut Forces) {
        (forces.x, forces.y) = ([self.0; LANES], [self.0 / 3.0; LANES]);
    }
}

#[test]
fn the_walls_hold_whatever_the_force() {
    let rushed = after_a_rush(
        Arc::new(Constant(1e9)),
        &crowd(5, 5, DVec2::ZERO, 3),
        5.0,
        3.0,
    );
    assert!(rushed.wall_stops() > 0);
    assert!(
        rushed
            .people()
            .all(|(person, _)| person.position.max_element() <= 5.0 - 0.99 * WALL_MARGIN)
    );
}

#[test]
fn a_force_that_is_not_finite_is_an_error() {
    let mut simulation = Simulation::new(
        Arc::default(),
        Arc::new(Constant(f32::NAN)),
        Settings::default(),
    )
    .unwrap();
    simulation.add(person([1.0, 2.0], [0.0; 2]), ()).unwrap();
    assert_eq!(
        simulation.step(),
        Err(Error::ForceNotFinite {
            person: 0,
            x: 1.0,
            y: 2.0,
            time: 0.01
        })
    );
}

#[test]
fn a_tabulated_law_moves_people_as_the_law_does() {
    let look_ahead = Some(LookAhead {
        sight: 1.5,
        focus: 0.2,
        tolerance: 1.0,
        sharpness: 0.3,
        creep: 0.1,
        evasion: 2.0,
    });
    for look_ahead in [None, look_ahead] {
        let law = SocialForce::new(Parameters {
            look_ahead,
            ..Parameters::HELBING_2000
        })
        .unwrap();
        let people = crowd(8, 8, DVec2::ZERO, 4);
        let tabulated = after_a_rush(Arc::new(Tabulated::new(&law).unwrap()), &people, 5.6, 0.1);
        for (exact, read) in by_id(&after_a_rush(Arc::new(law), &people, 5.6, 0.1))
            .iter()
            .zip(by_id(&tabulated))
        {
            assert!(
                exact.velocity.abs_diff_eq(read.velocity, 0.01),
                "{exact:?} against {read:?}"
            );
        }
    }
}

#[test]
fn noise_does_not_depend_on_the_step() {
    for time_step in [0.02, 0.002] {
        let mut loners = Simulation::new(
            Arc::default(),
            Arc::new(helbing()),
            Settings {
                time_step,
                noise: 0.4,
                seed: 1,
            },
        )
        .unwrap();
        for index in 0..2000 {
            loners
                .add(person([0.0, 8.0 * f64::from(index)], [0.0; 2]), ())
                .unwrap();
        }
        loners.steer(|_, _| Intent::walk(DVec2::X, 1.0));
        run_until(&mut loners, 2.0);
        let variance = loners
            .people()
            .map(|(person, _)| person.velocity.y.powi(2))
            .sum::<f64>()
            / 2000.0;
        assert_relative_eq!(variance, 0.4 * 0.4 * 0.5 / 2.0, max_relative = 0.1);
    }
}

#[test]
fn someone_removed_is_not_felt_and_someone_pinned_does_not_move() {
    let mut three = simulation(
        Walls::builder(),
        0.01,
        &[[0.0, 0.0], [0.6, 0.0], [5.0, 0.0]].map(|at| person(at, [0.0; 2])),
    );
    three.step().unwrap();
    let before = by_id(&three);
    three.remove(before[1].id);
    three.pin(before[2].id);
    three.steer(|person, _| Intent::walk(DVec2::X, person.id as f64));
    three.step().unwrap();
    let after = by_id(&three);
    assert_relative_eq!(
        after[0].velocity.x,
        before[0].velocity.x * (1.0 - 0.01 / 0.5),
        max_relative = 1e-5
    );
    assert_eq!((three.count(), after[1].position), (2, before[2].position));
}
