//! Small inputs on which simulators go wrong.

use evac_scenario::{Ending, Error};
use geo::{Contains, Point};

use crate::{rectangle, room, run, scenario};

const WALKING_PRESETS: [&str; 2] = ["model.preset=design", "model.preset=measured"];

fn slowest_of_twenty(text: &str, preset: &str) -> f64 {
    let runs = scenario(text, &[preset])
        .ensemble(1..=20, |_| {})
        .unwrap()
        .runs;
    runs.iter()
        .map(|run| run.evacuation_time.unwrap_or(f64::INFINITY))
        .fold(0.0, f64::max)
}

#[test]
fn two_people_on_one_line_pass_each_other() {
    let west = rectangle([0.0, 0.0, 0.5, 1.6]);
    let text = room(16.0, 1.6).replace("}]", &format!("}}, {{ name = 'west', area = {west} }}]"))
        + "groups = [{ positions = [[2, 0.8]], exit = 'east', desired_speed = 1.2 }, { positions = [[14, 0.8]], exit = 'west', desired_speed = 1.2 }]";
    for preset in WALKING_PRESETS {
        assert!(slowest_of_twenty(&text, preset) < 15.0);
    }
}

fn slow_walker_and_narrow_door() -> String {
    room(7.0, 5.0)
        + "floor.obstacles = ['LINESTRING (4 0, 4 4)', 'LINESTRING (4 4.6, 4 5)']\ngroups = [{ name = 'slow', positions = [[3, 0.5]], desired_speed = 0.5, radius = 0.24 }]"
}

#[test]
fn door_posts_do_not_hold_back_a_slow_walker() {
    for preset in WALKING_PRESETS {
        assert!(slowest_of_twenty(&slow_walker_and_narrow_door(), preset) < 18.0);
    }
}

#[test]
fn under_helbings_parameters_they_do_and_the_run_says_where() {
    let result = run(
        &slow_walker_and_narrow_door(),
        &["model.preset=helbing2000"],
    );
    assert_eq!(
        (result.ending, result.evacuation_time, result.inside),
        (Ending::Stuck, None, 1)
    );
    let stuck = &result.remaining[0];
    assert!(
        stuck.group == "slow"
            && (stuck.position[0] - 3.7).abs() < 0.3
            && result.simulated_time < 90.0,
        "{result:?}"
    );
}

#[test]
fn a_slit_is_no_shortcut() {
    let text = room(10.0, 8.0)
        + "floor.obstacles = ['LINESTRING (5 0, 5 1)', 'LINESTRING (5 1.25, 5 6.5)']\nlines = [{ name = 'top', line = 'LINESTRING (5 6.5, 5 8)' }]\n"
        + &format!(
            "groups = [{{ count = 15, area = {} }}]",
            rectangle([0.0, 0.0, 4.0, 3.0])
        );
    let result = run(&text, &[]);
    assert_eq!(
        (result.evacuated, result.lines["top"].times.len()),
        (15, 15)
    );
}

#[test]
fn nobody_is_felt_through_a_partition() {
    let plan = room(12.0, 1.2)
        + &format!(
            "floor.obstacles = [{}]\nmodel.preset = 'helbing2000'\n",
            rectangle([1.0, 0.59, 12.0, 0.61])
        );
    let time = |positions: &str| {
        run(
            &format!(
                "{plan}groups = [{{ positions = {positions}, desired_speed = 1, radius = 0.2 }}]"
            ),
            &[],
        )
        .exit_times
    };
    assert_eq!(
        time("[[2.1, 0.9], [2, 0.3]]"),
        [time("[[2.1, 0.9]]"), time("[[2, 0.3]]")].concat()
    );
}

#[test]
fn a_panic_stays_on_the_floor_and_leaves_by_the_door() {
    let text = format!(
        "floor.funnel_room = {{ size = [7, 5], door_width = 1 }}\ngroups = [{{ count = 60, radius = 0.25, area = {} }}]",
        rectangle([0.0, 0.0, 7.0, 5.0])
    );
    for preset in ["model.preset=helbing2000", "model.preset=design"] {
        for speed in [2, 5, 8, 10] {
            let panic = scenario(&text, &[preset, &format!("groups.0.desired_speed={speed}")]);
            let on_floor = |_, samples: &[evac_scenario::files::trajectory::Sample]| {
                assert!(samples.iter().all(|sample| {
                    panic
                        .layout()
                        .floor
                        .walkable
                        .contains(&Point::from(sample.position))
                }));
                Ok::<(), Error>(())
            };
            assert_eq!(
                panic
                    .start(1)
                    .unwrap()
                    .record(100.0, on_floor)
                    .unwrap()
                    .evacuated,
                60,
                "{preset} at {speed} m/s"
            );
        }
    }
}

#[test]
fn a_runner_cannot_jump_a_thin_exit() {
    let text = room(30.0, 2.0).replace(
        &rectangle([29.5, 0.0, 30.0, 2.0]),
        &rectangle([20.0, 0.0, 20.01, 2.0]),
    ) + "groups = [{ positions = [[1, 1]], desired_speed = 10 }]";
    assert!(run(&text, &[]).evacuation_time.unwrap() < 2.6);
}

#[test]
fn someone_whom_posts_hold_back_takes_a_wider_way_if_there_is_one() {
    let text = slow_walker_and_narrow_door()
        .replace("(4 0, 4 4)", "(4 1.5, 4 4)")
        .replace("[[3, 0.5]]", "[[2, 4.3]]");
    assert!(
        run(&text, &["model.preset=helbing2000"])
            .evacuation_time
            .is_some_and(|time| time < 35.0)
    );
}
