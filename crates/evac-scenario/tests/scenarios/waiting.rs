//! Those whose premovement has not ended, and the pressure on calm people.

use crate::{floor, group, lined, run, time};

fn late_sleepers(positions: &str) -> String {
    format!("[[groups]]\npositions = {positions}\npremovement = 400\n")
}

#[test]
fn a_crowd_carries_nobody_out_who_still_waits() {
    let room = [0.0, 0.0, 10.0, 8.0];
    let plan = floor(&[room]) + &lined("exits", "out", [10.0, 3.4, 10.0, 4.6]) + &group(120, room);
    for preset in [
        "model.preset=design",
        "model.preset=measured",
        "model.preset=helbing2000",
    ] {
        let result = run(
            &(plan.clone() + &late_sleepers("[[8.5, 4], [7, 3.5], [7, 4.5]]")),
            &[preset],
        );
        let [others, first_sleeper] = [119, 120].map(|rank| result.exit_times[rank]);
        assert!(
            others < 1.5 * time(&plan, &[preset]) && first_sleeper > 400.5,
            "{preset}: {others}, {first_sleeper}"
        );
    }
}

#[test]
fn who_waits_plugs_no_corridor_door_or_row_of_seats() {
    let room = [0.0, -3.0, 6.0, 3.0];
    for (width, sleepers) in [
        (0.9, "[[8, 0], [10, 0], [10.5, 0]]"),
        (0.75, "[[6, 0]]"),
        (0.45, "[[9, 0]]"),
    ] {
        let plan = floor(&[
            room,
            [6.0, -width / 2.0, 12.0, width / 2.0],
            [12.0, -3.0, 14.0, 3.0],
        ]) + &lined("exits", "out", [14.0, -1.0, 14.0, 1.0])
            + &group(20, room);
        let others = run(&(plan.clone() + &late_sleepers(sleepers)), &[]).exit_times[19];
        assert!(
            others < 1.5 * time(&plan, &[]) + 10.0,
            "{width} m: {others} s"
        );
    }
}

#[test]
fn someone_who_starts_in_an_exit_waits_there() {
    let text = crate::room(10.0, 4.0) + &late_sleepers("[[9.7, 2]]");
    assert!((400.0..400.2).contains(&time(&text, &[])));
}

#[test]
fn a_lone_walker_feels_no_pressure_and_a_calm_crowd_is_not_injured() {
    let passage = floor(&[[0.0, 0.0, 8.0, 0.46]])
        + &lined("exits", "out", [8.0, 0.0, 8.0, 0.46])
        + "[[groups]]\npositions = [[1, 0.23]]";
    assert_eq!(run(&passage, &[]).peak_pressure, 0.0);
    let hall = [0.0, 0.0, 15.0, 15.0];
    let crowd = floor(&[hall]) + &lined("exits", "out", [15.0, 6.0, 15.0, 8.4]) + &group(500, hall);
    assert_eq!(run(&crowd, &["model.injuries=true"]).evacuated, 500);
    assert!(
        run(
            &crowd,
            &[
                "model.injuries=true",
                "groups.0.desired_speed=6",
                "run.max_time=30"
            ]
        )
        .injured
            > 0
    );
}

#[test]
fn turning_back_in_a_packed_queue_is_no_crush() {
    let corridor = [0.0, 0.0, 30.0, 1.8];
    let text = floor(&[corridor])
        + &lined("exits", "out", [30.0, 0.55, 30.0, 1.25])
        + &group(120, corridor);
    for result in crate::scenario(&text, &[])
        .ensemble(1..=4, |_| {})
        .unwrap()
        .runs
    {
        assert!(result.peak_pressure < 1000.0, "{}", result.peak_pressure);
    }
}
