//! People take the quickest way for their own body, and use the width of it.

use approx::assert_relative_eq;

use crate::{assert_refused, exit_area, floor, group, lined, mean, rectangle, run, scenario, time};

const HALL: [f64; 4] = [0.0, 0.0, 18.0, 12.0];

/// A hall with doors, each an x and a width, onto a street that ends in an exit to the east.
fn hall_on_street(doors: &[(f64, f64)], people: usize) -> String {
    let mut rooms = vec![HALL, [0.0, -5.2, 26.0, -0.2]];
    rooms.extend(doors.iter().map(|&(x, width)| [x, -0.2, x + width, 0.0]));
    let names = doors
        .iter()
        .enumerate()
        .map(|(index, &(x, width))| lined("lines", &index.to_string(), [x, -0.1, x + width, -0.1]));
    floor(&rooms)
        + &exit_area("out", [25.0, -5.2, 26.0, -0.2])
        + &names.collect::<String>()
        + &group(people, HALL)
}

#[test]
fn three_equal_doors_are_used_alike() {
    let hall = scenario(
        &hall_on_street(&[(2.0, 1.0), (8.5, 1.0), (15.0, 1.0)], 300),
        &[],
    );
    for door in ["0", "1", "2"] {
        assert_relative_eq!(
            mean(&hall, 2, |run| Some(run.lines[door].times.len() as f64)),
            100.0,
            max_relative = 0.2
        );
    }
}

#[test]
fn a_small_door_or_a_gap_on_the_shortest_way_slows_nobody() {
    let without = time(&hall_on_street(&[(4.0, 2.4)], 250), &[]);
    for width in [0.36, 0.45, 0.8] {
        assert!(time(&hall_on_street(&[(4.0, 2.4), (16.0, width)], 250), &[]) < without);
    }
}

#[test]
fn the_busy_openings_are_found_and_reported() {
    let result = run(&hall_on_street(&[(4.0, 1.2)], 80), &[]);
    let [(place, door)] = Vec::from_iter(&result.openings)[..] else {
        panic!("{:?}", result.openings)
    };
    assert!(
        place.starts_with("(4.6, ") && door.people == 80 && door.hand_flow == 1.17,
        "{place}"
    );
    assert_relative_eq!(
        door.flow,
        result.lines["0"].flow.unwrap(),
        max_relative = 0.02
    );
}

#[test]
fn a_bend_costs_a_crowd_little() {
    let room = [-12.0, -6.0, 0.0, 6.0];
    let straight =
        floor(&[room, [0.0, -1.5, 16.0, 1.5]]) + &lined("exits", "out", [16.0, -1.5, 16.0, 1.5]);
    for side in [1.0, -1.0] {
        let bent = floor(&[room, [0.0, -1.5, 9.5, 1.5], [6.5, 0.0, 9.5, 8.0 * side]])
            + &lined("exits", "out", [6.5, 8.0 * side, 9.5, 8.0 * side]);
        assert!(
            time(&(bent + &group(300, room)), &[])
                < 1.25 * time(&(straight.clone() + &group(300, room)), &[])
        );
    }
}

#[test]
fn a_waypoint_does_not_throttle_a_crowd() {
    let hall = hall_on_street(&[(7.0, 4.0)], 300);
    for waypoint in ["[9, -0.1]", "[9, 3]"] {
        assert!(
            time(&hall, &[&format!("groups.0.waypoints=[{waypoint}]")]) < 1.15 * time(&hall, &[]),
            "{waypoint}"
        );
    }
}

#[test]
fn people_pass_a_seatway_sideways_and_slowly_but_a_wheelchair_does_not() {
    let through = |width: f64| {
        floor(&[
            [0.0, -2.0, 2.0, 2.0],
            [2.0, 0.0, 12.0, width],
            [12.0, -2.0, 14.0, 2.0],
        ]) + &lined("exits", "out", [14.0, -1.0, 14.0, 1.0])
            + "[[groups]]\npositions = [[1, 0]]\n"
    };
    assert!((1.5..2.2).contains(&(time(&through(0.35), &[]) / time(&through(1.0), &[]))));
    assert_refused(&through(0.33), &[], &["0.35 m"]);
    assert_refused(
        &through(0.7),
        &["groups.0.radius=0.38"],
        &["narrower than their bodies"],
    );
    assert_refused(
        &through(0.38),
        &["groups.0.sideways=false"],
        &["narrower than their bodies"],
    );
    assert_refused(
        &through(0.38),
        &["groups.0.radius=0.2", "model.preset=helbing2000"],
        &["narrower than their bodies"],
    );
}

#[test]
fn one_wheelchair_bars_nobody_else_from_a_narrow_door() {
    let text = hall_on_street(&[(2.0, 1.2), (15.0, 0.75)], 100)
        + "population = { adult = 0.98, chair = 0.02 }\n[populations]\nadult.radius = 0.2\nchair.radius = 0.4";
    let result = run(&text, &[]);
    assert!(result.evacuated == 100 && result.lines["1"].times.len() > 25);
}

#[test]
fn two_streams_take_turns_in_a_door_and_pass_in_a_row_of_seats() {
    let (west, east) = ([-8.0, -3.0, 0.0, 3.0], [4.0, -3.0, 12.0, 3.0]);
    let plan = |link: [f64; 4], people: usize, other_way: &str| {
        floor(&[west, link, [link[2], -3.0, 4.0 + 1e-3, 3.0], east])
            + &lined("exits", "west", [-8.0, -1.0, -8.0, 1.0])
            + &lined("exits", "east", [12.0, -1.0, 12.0, 1.0])
            + &group(people, west)
            + "exit = 'east'\n"
            + &group(people, if other_way == "west" { east } else { west })
            + &format!("exit = '{other_way}'\n")
    };
    let door = [0.0, -0.4, 0.2, 0.4];
    assert!(time(&plan(door, 40, "west"), &[]) < 1.4 * time(&plan(door, 40, "east"), &[]));
    assert!(time(&plan([0.0, 0.0, 4.0, 0.45], 3, "west"), &[]) < 90.0);
}

#[test]
fn the_quickest_way_goes_round_a_slow_zone_and_the_nearest_through_it() {
    let text = floor(&[[0.0, 0.0, 40.0, 3.0]])
        + &lined("exits", "ramp", [0.0, 0.0, 0.0, 3.0])
        + &lined("exits", "level", [40.0, 0.0, 40.0, 3.0])
        + &format!(
            "[[zones]]\nspeed_factor = 0.3\narea = {}\n",
            rectangle([0.0, 0.0, 12.0, 3.0])
        )
        + &group(6, [13.0, 0.0, 16.0, 3.0]);
    assert_eq!(run(&text, &[]).exits["level"], 6);
    assert_eq!(
        run(&text, &["groups.0.exit_choice=nearest"]).exits["ramp"],
        6
    );
}

#[test]
fn exits_are_taken_in_their_shares() {
    let text = floor(&[HALL])
        + &lined("exits", "main", [0.0, 5.0, 0.0, 7.0])
        + &lined("exits", "side", [18.0, 5.0, 18.0, 7.0])
        + &group(90, HALL)
        + "exit = { main = 2, side = 1 }";
    assert_eq!(
        Vec::from_iter(run(&text, &[]).exits.into_values()),
        [60, 30]
    );
    assert_eq!(run(&text, &["exits.side.closed=true"]).exits["main"], 90);
    assert_refused(
        &text,
        &["groups.0.exit={ mian = 1 }"],
        &["did you mean `main`"],
    );
}

#[test]
fn in_smoke_people_take_doorways_and_follow_corridors() {
    let offices = (0..3).flat_map(|k| {
        let x = 22.0 + 5.0 * f64::from(k);
        [[x, 7.5, x + 1.0, 7.7], [x - 1.0, 7.7, x + 3.0, 11.0]]
    });
    let rooms = Vec::from_iter(
        [HALL, [18.0, 6.0, 40.0, 7.5], [38.5, -15.0, 40.0, 6.0]]
            .into_iter()
            .chain(offices),
    );
    let text =
        floor(&rooms) + &lined("exits", "out", [38.5, -15.0, 40.0, -15.0]) + &group(30, HALL);
    let clear = time(&text, &[]);
    for visibility in [2, 5, 10] {
        let smoky = time(&text, &[&format!("groups.0.visibility={visibility}")]);
        assert!((clear..600.0).contains(&smoky), "{visibility} m: {smoky} s");
    }
}

#[test]
fn a_slit_at_the_end_of_a_partition_is_no_way() {
    let time = |slit: f64| {
        let text = format!(
            "floor.wkt = 'POLYGON ((0 0, 10 0, 10 7, 0 7, 0 0))'
            floor.obstacles = ['LINESTRING (5 {slit}, 5 5.5)']
            exits = [{{ line = 'LINESTRING (10 0.2, 10 1.2)' }}]
            groups = [{{ positions = [[4, 0.5]] }}]"
        );
        scenario(&text, &[]).run(1).unwrap().evacuation_time
    };
    let walled = time(0.0).unwrap();
    for slit in [0.001, 0.0015, 0.002, 0.003, 0.005, 0.0051, 0.01, 0.1] {
        assert_relative_eq!(time(slit).unwrap(), walled, max_relative = 0.02);
    }
}
