use std::collections::HashMap;

use approx::assert_relative_eq;
use evac_scenario::{Ending, Statistics};

use crate::{mean, rectangle, room, run, scenario};

fn two_exits(length: f64, width: f64) -> String {
    room(length, width).replace(
        "}]",
        &format!(
            "}}, {{ name = 'west', area = {} }}]",
            rectangle([0.0, 0.0, 0.5, width])
        ),
    )
}

#[test]
fn a_file_of_format_1_runs() {
    let result = run(include_str!("every-key.toml"), &[]);
    assert_eq!((result.people, result.evacuated), (24, 24));
}

#[test]
fn a_lone_walker_takes_the_shortest_way_round_a_wall() {
    let text = room(10.0, 10.0)
        + "floor.obstacles = ['LINESTRING (5 0, 5 7)']\ngroups = [{ positions = [[1, 1]], desired_speed = 1, radius = 0.2, premovement = 20 }]";
    assert_relative_eq!(
        run(&text, &[]).evacuation_time.unwrap(),
        20.0 + f64::hypot(4.0, 6.3) + 4.5 + 0.4,
        epsilon = 0.5
    );
}

#[test]
fn waypoints_are_passed_in_order() {
    let text = room(10.0, 10.0)
        + "groups = [{ positions = [[8, 1]], desired_speed = 1, waypoints = [[1, 1], [1, 9]] }]";
    let legs = 6.25 + 7.3 + 8.5;
    assert_relative_eq!(
        run(&text, &["model.tau=0.1"]).evacuation_time.unwrap(),
        legs,
        epsilon = 1.0
    );
}

#[test]
fn people_turn_back_from_an_exit_that_closes() {
    let text = two_exits(30.0, 2.0)
        + "groups = [{ positions = [[27, 1], [20, 1]], desired_speed = 1, exit = 'east' }]";
    let result = run(&text, &["exits.east.closes_at=5"]);
    assert_eq!((result.exits["east"], result.exits["west"]), (1, 1));
    assert_relative_eq!(
        result.evacuation_time.unwrap(),
        5.0 + 24.5 + 0.3,
        epsilon = 1.0
    );
}

#[test]
fn a_queue_sends_people_to_the_other_exit_without_dithering() {
    let walls = "floor.obstacles = ['LINESTRING (2 0, 2 4.5)', 'LINESTRING (2 5.5, 2 10)', 'LINESTRING (28 0, 28 4.5)', 'LINESTRING (28 5.5, 28 10)']\n";
    let text = two_exits(30.0, 10.0)
        + walls
        + &format!(
            "groups = [{{ count = 200, area = {} }}]",
            rectangle([2.0, 0.0, 14.0, 10.0])
        );
    let (quickest, nearest) = (
        scenario(&text, &[]),
        run(&text, &["groups.0.exit_choice=nearest"]),
    );
    let (mut run, mut choices) = (
        quickest.start(1).unwrap(),
        HashMap::<u64, Vec<usize>>::new(),
    );
    while run.step().unwrap() {
        for (id, exit) in run.chosen_exits() {
            let own = choices.entry(id).or_default();
            own.extend((own.last() != Some(&exit)).then_some(exit));
        }
    }
    let result = run.result();
    let last = |exit: &str| result.times_by_exit[exit].last().unwrap();
    assert_eq!(nearest.exits["east"], 0);
    assert!(
        (last("east") - last("west")).abs() < 12.0
            && result.simulated_time < 0.75 * nearest.simulated_time,
        "{:?}",
        result.exits
    );
    let changed_again = choices.values().filter(|own| own.len() > 2).count();
    assert!(
        changed_again <= 10 && choices.values().all(|own| own.len() <= 3),
        "{changed_again} changed their mind twice"
    );
}

#[test]
fn populations_come_in_their_shares_and_dense_crowds_start_apart() {
    let text = room(6.5, 6.0)
        + "populations = { broad.radius = 0.2, slim.radius = 0.18 }\ngroups = [{ density = 5, population = { broad = 1, slim = 3 } }]";
    let dense = scenario(&text, &[]);
    let people: Vec<_> = dense
        .start(1)
        .unwrap()
        .people()
        .map(|(person, _)| person)
        .collect();
    assert_eq!(
        (
            people.len(),
            people.iter().filter(|person| person.radius > 0.19).count()
        ),
        (195, 49)
    );
    for (index, one) in people.iter().enumerate() {
        assert!(
            people[..index]
                .iter()
                .all(|other| one.position.distance(other.position)
                    >= one.radius + other.radius - 1e-6)
        );
    }
}

#[test]
fn a_lognormal_premovement_has_the_mean_and_sd_that_were_asked_for() {
    let positions: Vec<[f64; 2]> = (0..600)
        .map(|lane| [1.0, 1.0 + 2.0 * f64::from(lane)])
        .collect();
    let result = run(
        &(room(2.0, 1200.0)
            + &format!(
                "groups = [{{ positions = {positions:?}, premovement.lognormal = [30, 10] }}]"
            )),
        &[],
    );
    let times = Statistics::of(&result.exit_times).unwrap();
    assert_relative_eq!(times.mean, 30.7, epsilon = 1.3);
    assert_relative_eq!(times.sd.unwrap(), 10.0, epsilon = 1.3);
}

#[test]
fn a_source_feeds_at_its_rate() {
    let text = room(12.0, 3.0)
        + &format!(
            "lines = [{{ name = 'l', line = 'LINESTRING (6 0, 6 3)' }}]\ngroups = [{{ count = 100, rate = 1.5, area = {} }}]",
            rectangle([0.0, 0.0, 1.0, 3.0])
        );
    assert_relative_eq!(
        run(&text, &[]).lines["l"].flow.unwrap(),
        1.5,
        max_relative = 0.03
    );
}

#[test]
fn the_injured_are_counted_apart() {
    let text = format!(
        "floor.funnel_room = {{ size = [10, 10], door_width = 1 }}\ngroups = [{{ count = 150, desired_speed = 6, area = {} }}]",
        rectangle([0.0, 0.0, 10.0, 10.0])
    );
    let result = run(&text, &["model.preset=helbing2000", "model.injuries=true"]);
    assert!(
        result.injured > 0 && result.peak_pressure > 1600.0 && result.ending != Ending::EveryoneOut
    );
    assert_eq!(
        (
            result.evacuation_time,
            result.evacuated + result.injured + result.inside
        ),
        (None, 150)
    );
}

#[test]
fn an_unfinished_run_leaves_the_ensemble_without_a_mean() {
    let walk = scenario(
        &(room(30.0, 2.0) + "run.max_time = 12\ngroups = [{ count = 1 }]"),
        &[],
    );
    let ensemble = walk.ensemble(1..=12, |_| {}).unwrap();
    assert!((1..12).contains(&ensemble.unfinished()) && ensemble.evacuation_time().is_none());
}

#[test]
fn threads_change_no_byte() {
    let hall = scenario(
        &(two_exits(80.0, 40.0) + "run.max_time = 4\ngroups = [{ count = 3000 }]"),
        &[],
    );
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        serde_json::to_string(&pool.install(|| hall.ensemble(1..3, |_| {})).unwrap()).unwrap()
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn stairs_slow_a_crowd() {
    let text = room(20.0, 1.5)
        + &format!(
            "groups = [{{ count = 20, area = {} }}]\n",
            rectangle([0.0, 0.0, 8.0, 1.5])
        );
    let stairs = format!(
        "zones = [{{ area = {}, uphill = [1, 0], up = 0.5, down = 1 }}]",
        rectangle([9.0, 0.0, 19.0, 1.5])
    );
    let time = |text: &str, changes| mean(&scenario(text, changes), 3, |run| run.evacuation_time);
    assert!(time(&(text.clone() + &stairs), &[]) > time(&text, &[]) + 7.0);
    assert_relative_eq!(
        time(&(text.clone() + &stairs), &["zones.0.uphill=[-1,0]"]),
        time(&text, &[]),
        max_relative = 0.05
    );
}
