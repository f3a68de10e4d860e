//! Figures from outside: an independent program's for Helbing's room, and measured crowds'.

use approx::assert_relative_eq;

use crate::{mean, rectangle, scenario};

fn room_with_door(size: [f64; 2], door: f64, count: usize) -> String {
    let area = rectangle([0.0, 0.0, size[0], size[1]]);
    format!(
        "floor.funnel_room = {{ size = {size:?}, door_width = {door} }}\ngroups = [{{ count = {count}, area = {area} }}]\n"
    )
}

fn helbing_time(speed: f64, change: &str, runs: u64) -> f64 {
    let overrides = [
        "model.preset=helbing2000",
        &format!("groups.0.desired_speed={speed}"),
        change,
    ];
    mean(
        &scenario(&room_with_door([15.0; 2], 1.0, 200), &overrides),
        runs,
        |run| run.time_until(0.9),
    )
}

/// The times are those of a scalar program with a step of 0.002 s.
#[test]
fn faster_is_slower_in_helbings_room() {
    for (speed, seconds) in [(1.0, 150.0), (1.5, 118.0), (3.0, 139.0), (5.0, 179.0)] {
        assert_relative_eq!(
            helbing_time(speed, "model.contact=true", 6),
            seconds,
            epsilon = 0.12 * seconds
        );
    }
    for (speed, seconds) in [(1.0, 144.0), (1.5, 94.0), (3.0, 45.0)] {
        assert_relative_eq!(
            helbing_time(speed, "model.contact=false", 4),
            seconds,
            epsilon = 0.12 * seconds
        );
    }
}

#[test]
fn a_ten_times_smaller_step_changes_a_crush_by_no_more_than_its_noise() {
    const SD_OF_A_RUN: f64 = 9.0;
    assert_relative_eq!(
        helbing_time(3.0, "run.time_step=0.01", 8),
        helbing_time(3.0, "run.time_step=0.001", 4),
        epsilon = 1.5 * SD_OF_A_RUN
    );
}

#[test]
fn measured_passes_a_wide_door_as_real_crowds_do_and_design_is_slower() {
    let flow = |preset| {
        let room = scenario(&room_with_door([18.0, 6.25], 3.0, 340), &[preset]);
        mean(&room, 4, |run| {
            evac_scenario::files::measure::flow(&run.exit_times)
        })
    };
    assert_relative_eq!(flow("model.preset=measured"), 6.69, max_relative = 0.1);
    assert!(flow("model.preset=design") < 6.69 * 0.85);
}
