//! An exit is a door, a closed door is wall, and nothing is reached through a wall.

use approx::assert_relative_eq;
use evac_scenario::{Ending, hand_calculation};

use crate::{
    assert_refused, exit_area, floor, group, line, lined, mean, rectangle, run, scenario, time,
};

const ROOM: [f64; 4] = [-9.0, -4.0, 0.0, 4.0];

/// A door of 1.2 m in the room's east wall, drawn in every way that people draw it.
fn drawings_of_one_door() -> Vec<(&'static str, String)> {
    let (doorway, yard) = ([0.0, -0.6, 0.3, 0.6], [0.3, -4.0, 4.0, 4.0]);
    let drawn = |rooms: &[[f64; 4]], area| floor(rooms) + &exit_area("out", area);
    vec![
        (
            "as a line",
            floor(&[ROOM]) + &lined("exits", "out", [0.0, -0.6, 0.0, 0.6]),
        ),
        (
            "as a line just inside",
            floor(&[ROOM]) + &lined("exits", "out", [-0.05, 0.6, -0.05, -0.6]),
        ),
        (
            "as a line in the doorway",
            floor(&[ROOM, doorway, yard]) + &lined("exits", "out", [0.15, -0.55, 0.15, 0.55]),
        ),
        (
            "across the wall line",
            drawn(&[ROOM], [-0.7, -0.6, 0.7, 0.6]),
        ),
        ("against the wall", drawn(&[ROOM], [-1.0, -0.6, 0.0, 0.6])),
        ("outside the wall", drawn(&[ROOM], [0.0, -0.6, 1.0, 0.6])),
        ("in the doorway", drawn(&[ROOM, doorway], doorway)),
        (
            "over the doorway",
            drawn(&[ROOM, doorway], [-0.6, -1.0, 0.6, 1.0]),
        ),
        (
            "over the doorway to a yard",
            drawn(&[ROOM, doorway, yard], [-0.6, -1.0, 1.0, 1.0]),
        ),
        (
            "over the whole wall",
            drawn(&[ROOM, doorway, yard], [-0.4, -4.0, 4.0, 4.0]),
        ),
        ("just beyond", drawn(&[ROOM, doorway, yard], yard)),
        (
            "as a small mark beyond",
            drawn(&[ROOM, doorway, yard], [0.8, -0.1, 1.0, 0.1]),
        ),
        (
            "beyond",
            drawn(&[ROOM, doorway, yard], [2.0, -1.0, 3.0, 1.0]),
        ),
    ]
}

#[test]
fn however_an_exit_is_drawn_it_passes_what_its_door_passes() {
    for (preset, tolerance) in [
        ("model.preset=design", 0.05),
        ("model.preset=measured", 0.2),
    ] {
        let times = drawings_of_one_door()
            .into_iter()
            .map(|(name, plan)| (name, time(&(plan + &group(100, ROOM)), &[preset])));
        let times = Vec::from_iter(times);
        assert!(
            times
                .iter()
                .all(|(_, time)| (time / times[0].1 - 1.0).abs() < tolerance),
            "{preset}: {times:?}"
        );
    }
}

#[test]
fn the_result_gives_the_hand_calculation_of_that_door() {
    for (name, plan) in drawings_of_one_door() {
        let hand_flow = run(&(plan + &group(5, ROOM)), &[]).hand_flow_by_exit["out"];
        assert!((hand_flow - 1.17).abs() < 0.01, "{name}: {hand_flow}");
    }
}

#[test]
fn however_an_exit_is_drawn_closing_it_closes_its_door() {
    // A path leads from the yard round the room to the other exit, which is a long way indoors.
    let path = [
        [0.3, 4.0, 4.0, 30.0],
        [-9.0, 28.0, 4.0, 30.0],
        [-12.0, -4.0, -9.0, -2.0],
        [-40.0, -4.0, -12.0, -2.0],
        [-40.0, -4.0, -38.0, 30.0],
        [-40.0, 28.0, -9.0, 30.0],
    ];
    let path = floor(&path)
        .replace("floor.wkt = 'GEOMETRYCOLLECTION (", "")
        .replace(")'\n", "");
    for (name, plan) in drawings_of_one_door()
        .into_iter()
        .filter(|(_, plan)| plan.contains("4 -4"))
    {
        let text = plan.replace("COLLECTION (", &format!("COLLECTION ({path}, "))
            + "closed = true\n"
            + &lined("exits", "far", [0.0, 30.0, 2.0, 30.0])
            + &lined("lines", "yard", [0.3, 10.0, 4.0, 10.0])
            + &group(5, ROOM);
        let result = run(&text, &[]);
        assert_eq!(
            (result.exits["far"], result.lines["yard"].times.len()),
            (5, 0),
            "{name}"
        );
    }
}

#[test]
fn a_closed_exit_that_stands_in_a_room_closes_no_door() {
    let text = floor(&[ROOM, [0.0, -0.6, 0.3, 0.6], [0.3, -4.0, 6.0, 4.0]])
        + &exit_area("stair", [-6.0, 2.0, -5.0, 3.0])
        + "closed = true\n"
        + &lined("exits", "east", [6.0, -0.6, 6.0, 0.6])
        + &group(10, ROOM);
    assert_eq!(run(&text, &[]).exits["east"], 10);
}

/// Two rooms in a row with a door `near` between them, and a way round by the door `far`.
fn two_ways(near: &str) -> String {
    floor(&[
        ROOM,
        [0.0, -3.5, 0.2, -2.5],
        [0.0, 2.5, 0.2, 3.5],
        [0.2, -4.0, 4.0, 4.0],
    ]) + &lined("exits", "out", [2.0, -4.0, 4.0, -4.0])
        + &lined("doors", "far", [0.1, 2.5, 0.1, 3.5])
        + &lined("doors", "near", [0.0, -3.5, 0.0, -2.5])
        + near
        + "\n"
        + &group(60, ROOM)
}

#[test]
fn nobody_passes_a_door_while_it_is_closed() {
    for preset in ["model.preset=design", "model.preset=helbing2000"] {
        let times = |keys| {
            let result = run(&two_ways(keys), &[preset, "groups.0.radius=0.2"]);
            assert_eq!(result.evacuated, 60, "{keys}");
            result.doors["near"].times.clone()
        };
        assert!(times("closed = true").is_empty() && times("one_way = [-1, 0]").is_empty());
        let (early, late) = (times("closes_at = 10"), times("opens_at = 10"));
        assert!(
            early.len() > 3 && early.iter().all(|&time| time <= 10.0),
            "{early:?}"
        );
        assert!(
            late.len() > 3 && late.iter().all(|&time| time >= 10.0),
            "{late:?}"
        );
        assert!(
            times("closes_at = 5\nopens_at = 12")
                .iter()
                .all(|time| !(5.0..12.0).contains(time))
        );
    }
}

#[test]
fn people_wait_at_the_only_exit_until_it_opens_and_stay_once_it_has_closed() {
    let text = |keys: &str| {
        floor(&[ROOM]) + &lined("exits", "out", [0.0, -0.6, 0.0, 0.6]) + keys + &group(30, ROOM)
    };
    let late = run(&text("opens_at = 100\n"), &[]);
    assert!(late.exit_times[0] >= 100.0 && late.peak_pressure < 1600.0);
    assert_relative_eq!(
        late.evacuation_time.unwrap(),
        100.0 + 30.0 / 1.17,
        epsilon = 3.0
    );
    let early = run(&text("closes_at = 10\n"), &[]);
    assert!(early.ending == Ending::Stuck && early.exit_times.iter().all(|&time| time <= 10.0));
}

#[test]
fn a_turnstile_passes_its_flow_under_any_preset() {
    for preset in [
        "model.preset=design",
        "model.preset=measured",
        "model.preset=helbing2000",
    ] {
        let turnstile = scenario(
            &two_ways("max_flow = 0.42"),
            &[preset, "doors.far.closed=true", "groups.0.radius=0.2"],
        );
        assert_relative_eq!(
            mean(&turnstile, 2, |run| run.doors["near"].flow),
            0.42,
            max_relative = 0.05
        );
    }
}

#[test]
fn a_door_in_a_wall_without_thickness_counts_each_person_once() {
    let walls = format!(
        "floor.obstacles = [{}, {}]\n",
        line([0.0, -4.0, 0.0, -0.6]),
        line([0.0, 0.6, 0.0, 4.0])
    );
    let plan = floor(&[[-9.0, -4.0, 4.0, 4.0]]) + &walls + &group(40, ROOM);
    let limited = lined("exits", "out", [4.0, -2.0, 4.0, 2.0])
        + &lined("doors", "gate", [0.0, -0.6, 0.0, 0.6])
        + "max_flow = 0.5";
    assert_relative_eq!(
        run(&(plan.clone() + &limited), &[]).doors["gate"]
            .flow
            .unwrap(),
        0.5,
        max_relative = 0.05
    );
    let across = run(&(plan + &exit_area("out", [-0.5, -0.6, 0.5, 0.6])), &[]);
    assert_relative_eq!(across.hand_flow_by_exit["out"], 1.17, epsilon = 0.01);
}

#[test]
fn design_passes_what_the_hand_calculation_does() {
    for width in [0.75, 2.4] {
        let text = floor(&[ROOM])
            + &lined("exits", "out", [0.0, -width / 2.0, 0.0, width / 2.0])
            + &group(100, ROOM);
        let flow = scenario(&text, &[]).ensemble(1..3, |_| {}).unwrap().exits()[0]
            .flow
            .unwrap()
            .mean;
        assert!(
            (0.85..1.05).contains(&(flow / hand_calculation::flow(width))),
            "{flow}"
        );
    }
}

#[test]
fn a_door_that_shuts_nothing_is_refused() {
    let text = two_ways("");
    let moved = |ends| format!("doors.near.line={}", line(ends));
    assert_refused(
        &text,
        &[&moved([-3.0, 0.0, -3.0, 1.0])],
        &["doors.1.line", "(-3.00, 0.00)", "post to post"],
    );
    assert_refused(&text, &[&moved([0.1, 0.0, 0.1, 1.0])], &["doors.1.line"]);
    assert_refused(&text, &["doors.near.one_way=[0, 1]"], &["through the door"]);
    assert_refused(
        &text,
        &["doors.near.closed=true", "doors.near.opens_at=5"],
        &["closed throughout"],
    );
    assert_refused(
        &text,
        &["doors.near.closed=true", "doors.far.closed=true"],
        &["no exit can be reached"],
    );
    assert_refused(
        &text,
        &[&format!("exits.out.line={}", line([0.0, 0.0, 0.0, 1.0]))],
        &["floor on its other side"],
    );
}

/// A room that a partition at x = 8 nearly halves.
fn partitioned(rest: &str) -> String {
    floor(&[[0.0, 0.0, 16.0, 8.0]])
        + &format!(
            "floor.obstacles = [{}]\n",
            rectangle([7.95, 0.0, 8.05, 7.0])
        )
        + rest
}

#[test]
fn no_exit_or_waypoint_is_reached_through_a_wall() {
    let poking = [7.5, 1.0, 10.0, 2.0];
    let walker = "[[groups]]\npositions = [[4, 1.5]]\ndesired_speed = 1\n";
    assert_refused(
        &partitioned(&(exit_area("out", poking) + walker)),
        &[],
        &["exits.0.area", "both sides of the wall"],
    );
    let text = partitioned(&(lined("exits", "out", [0.0, 1.0, 0.0, 2.0]) + walker));
    assert_refused(
        &text,
        &[&format!("groups.0.waypoints=[{}]", rectangle(poking))],
        &["waypoints.0", "both sides"],
    );
    let way_round = f64::hypot(4.0, 5.8) + 2.0 * 4.8 + f64::hypot(8.0, 5.5);
    assert_relative_eq!(
        time(&text, &["groups.0.waypoints=[[8.4, 1.5]]"]),
        way_round + std::f64::consts::PI,
        max_relative = 0.1
    );
}

#[test]
fn no_zone_or_line_counts_where_it_only_comes_out_of_a_wall() {
    let along_wall =
        lined("exits", "out", [6.9, 0.0, 7.9, 0.0]) + "[[groups]]\npositions = [[7.6, 6]]\n";
    let poking = format!(
        "[[zones]]\nspeed_factor = 0.2\narea = {}\n",
        rectangle([7.45, 1.0, 12.0, 5.0])
    ) + &lined("lines", "east", [7.3, 3.0, 16.0, 3.0]);
    let (plain, drawn) = (
        run(&partitioned(&along_wall), &[]),
        run(&partitioned(&(along_wall + &poking)), &[]),
    );
    assert!(drawn.lines["east"].times.is_empty());
    assert_relative_eq!(
        drawn.simulated_time,
        plain.simulated_time,
        max_relative = 0.05
    );
}

#[test]
fn an_area_that_grazes_a_wall_marks_no_door_in_it() {
    let time = |tip: f64| {
        let text = format!(
            "floor.wkt = 'POLYGON ((0 0, 10 0, 10 7, 0 7, 0 0))'
            exits = [{{ area = 'POLYGON (({tip} 3, 9 4, 8 3, 9 2, {tip} 3))' }}]
            groups = [{{ positions = [[2, 3]] }}]"
        );
        scenario(&text, &[])
            .run(1)
            .unwrap()
            .evacuation_time
            .unwrap()
    };
    assert_relative_eq!(time(10.05), time(9.95), max_relative = 0.02);
}

#[test]
fn a_full_corridor_does_not_wedge_itself_in_a_narrow_door() {
    for width in [0.6, 0.7, 0.75] {
        let door = [0.9 - width / 2.0, -0.2, 0.9 + width / 2.0, 0.0];
        let (hall, yard) = ([-3.0, 12.0, 5.0, 20.0], [-3.0, -4.0, 5.0, -0.2]);
        let text = floor(&[hall, [0.0, 0.0, 1.8, 12.0], door, yard])
            + &exit_area("out", [-3.0, -4.0, 5.0, -3.0])
            + &group(150, hall);
        let by_hand = 150.0 / hand_calculation::flow(width) + 15.0;
        assert_relative_eq!(time(&text, &[]), by_hand, max_relative = 0.15);
    }
}

#[test]
fn an_area_over_the_corner_of_a_block_opens_no_way_through_it() {
    let text = floor(&[[0.0, 0.0, 10.0, 8.0]])
        + &format!("floor.obstacles = [{}]\n", rectangle([4.0, 2.0, 7.0, 6.0]))
        + &exit_area("out", [3.84, 1.83, 5.04, 3.03])
        + &group(10, [0.0, 0.0, 3.0, 8.0]);
    let scenario = scenario(&text, &[]);
    assert!(scenario.layout().floor.clearance([3.9, 3.5].into()) < 0.11);
    assert!(scenario.run(1).unwrap().evacuation_time.is_some());
}
