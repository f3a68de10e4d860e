use approx::assert_relative_eq;
use sfm_core::{DVec2, Intent, Walls};

use crate::{by_id, forces, person, points, rectangle, run_until, simulation};

/// 2000 exp(−0.1 / 0.08), in N.
const PUSH_AT_10_CM: f64 = 573.0096;

#[test]
fn a_lone_walker_relaxes_to_the_desired_speed() {
    let mut walker = simulation(Walls::builder(), 0.001, &[person([0.0; 2], [0.0; 2])]);
    walker.steer(|_, _| Intent::walk(DVec2::new(3.0, 4.0), 1.5));
    for time in [0.25, 1.0, 5.0] {
        run_until(&mut walker, time);
        let (state, lag) = (by_id(&walker)[0], 1.0 - f64::exp(-time / 0.5));
        assert_relative_eq!(state.velocity.length(), 1.5 * lag, max_relative = 2e-3);
        assert_relative_eq!(
            state.position.y,
            0.8 * 1.5 * (time - 0.5 * lag),
            max_relative = 5e-3
        );
    }
}

#[test]
fn a_walker_rests_where_the_wall_balances_the_drive() {
    let mut walker = simulation(
        Walls::builder().outline(&rectangle([0.0; 2], [10.0; 2])),
        0.01,
        &[person([8.0, 5.0], [0.0; 2])],
    );
    walker.steer(|_, _| Intent::walk(DVec2::X, 1.0));
    run_until(&mut walker, 30.0);
    let (state, drive) = (by_id(&walker)[0], 80.0 * 1.0 / 0.5);
    assert_relative_eq!(
        10.0 - state.position.x - 0.25,
        0.08 * f64::ln(2000.0 / drive),
        epsilon = 1e-4
    );
    assert_eq!(state.pressure, 0.0);
}

#[test]
fn pressure_is_the_body_force_over_the_circumference() {
    let pair = [person([0.0; 2], [0.0; 2]), person([0.48, 0.0], [0.0; 2])];
    let mut pair = simulation(Walls::builder(), 1e-4, &pair);
    pair.step().unwrap();
    assert_relative_eq!(
        pair.peak_pressure(),
        1.2e5 * 0.02 / (std::f64::consts::TAU * 0.25),
        max_relative = 1e-3
    );
}

#[test]
fn action_equals_reaction() {
    let pair = forces(
        Walls::builder(),
        &[person([0.0; 2], [0.0; 2]), person([0.27, 0.36], [0.0; 2])],
    );
    let size = 2000.0 * f64::exp(0.05 / 0.08) + 1.2e5 * 0.05;
    assert!(
        pair[1].abs_diff_eq(DVec2::new(0.6, 0.8) * size, 0.2),
        "{pair:?}"
    );
    assert_eq!(pair[0], -pair[1]);
}

#[test]
fn friction_drags_people_along_with_each_other() {
    let pair = forces(
        Walls::builder(),
        &[person([0.0; 2], [0.0; 2]), person([0.49, 0.0], [0.0, 1.0])],
    );
    assert_relative_eq!(pair[0].y, 2.4e5 * 0.01, max_relative = 5e-3);
    assert_relative_eq!(pair[1].y, -2.4e5 * 0.01, max_relative = 5e-3);
}

#[test]
fn friction_opposes_sliding_along_a_wall() {
    for speed in [1.0, -1.0] {
        let force = forces(
            Walls::builder().outline(&rectangle([0.0; 2], [10.0; 2])),
            &[person([5.0, 0.24], [speed, 0.0])],
        )[0];
        assert_relative_eq!(force.x, -2.4e5 * 0.01 * speed, max_relative = 5e-3);
    }
}

#[test]
fn a_wall_in_100_pieces_pushes_like_one() {
    for pieces in [1, 100] {
        let line: Vec<DVec2> = (0..=pieces)
            .map(|piece| DVec2::new(10.0 * f64::from(piece) / f64::from(pieces), 0.0))
            .collect();
        for x in [5.0, 5.03] {
            let force = forces(
                Walls::builder().thin_wall(&line),
                &[person([x, 0.35], [0.0; 2])],
            )[0];
            assert!(
                force.abs_diff_eq(DVec2::Y * PUSH_AT_10_CM, 0.01),
                "{pieces} pieces: {force}"
            );
        }
    }
}

#[test]
fn a_corner_pushes_once_all_the_way_round() {
    let thin = Walls::builder().thin_wall(&points(&[[-5.0, 0.0], [0.0, 0.0]]));
    let block = Walls::builder().obstacle(&rectangle([-5.0, -5.0], [0.0, 0.0]));
    for (walls, degrees) in [(thin, -90..=90), (block, 0..=90)] {
        for direction in degrees
            .step_by(15)
            .map(|degree| DVec2::from_angle(f64::from(degree).to_radians()))
        {
            let force = forces(
                walls.clone(),
                &[person((direction * 0.35).into(), [0.0; 2])],
            )[0];
            assert!(
                force.abs_diff_eq(direction * PUSH_AT_10_CM, 0.01),
                "{direction}: {force}"
            );
        }
    }
}

#[test]
fn both_walls_of_a_room_corner_push() {
    let force = forces(
        Walls::builder().outline(&rectangle([0.0; 2], [10.0; 2])),
        &[person([0.35, 0.35], [0.0; 2])],
    )[0];
    assert!(
        force.abs_diff_eq(DVec2::splat(PUSH_AT_10_CM), 0.01),
        "{force}"
    );
}

#[test]
fn nothing_is_felt_through_a_partition() {
    let walls = Walls::builder()
        .obstacle(&rectangle([0.0, -0.02], [10.0, 0.0]))
        .obstacle(&rectangle([0.0, -1.0], [4.0, -0.1]));
    let felt = forces(
        walls,
        &[
            person([5.0, 0.35], [0.0; 2]),
            person([5.1, -0.3], [0.0; 2]),
            person([2.0, 0.35], [0.0; 2]),
        ],
    );
    for force in [felt[0], felt[2]] {
        assert!(force.abs_diff_eq(DVec2::Y * PUSH_AT_10_CM, 0.01), "{force}");
    }
}
