//! Floors and stairs.

use evac_scenario::{Run, RunResult, hand_calculation};

use crate::*;

/// Floors of 20 × 15 m, named from 0 and 3.5 m apart, with a wide exit on the lowest.
fn storeys(count: u8) -> String {
    let floor = |level: u8| {
        let plan = if level == 0 {
            format!("wkt = {}", rectangle([0.0, 0.0, 20.0, 15.0]))
        } else {
            "like = '0'".to_owned()
        };
        format!(
            "[[floors]]\nname = '{level}'\nelevation = {}\n{plan}\n",
            3.5 * f64::from(level)
        )
    };
    String::from_iter((0..count).map(floor))
        + &lined("exits", "out", [8.0, 0.0, 12.0, 0.0])
        + "floor = '0'\n"
}

/// A stair of 1.2 m in the wall at `x`.
fn stair(name: &str, x: f64, floors: u8) -> String {
    let doors =
        Vec::from_iter((0..floors).map(|level| format!("{level} = {}", line([x, 4.0, x, 5.2]))));
    format!(
        "[[stairs]]\nname = '{name}'\nwidth = 1.2\ndoors = {{ {} }}\n",
        doors.join(", ")
    )
}

fn people(floor: u8, count: usize) -> String {
    format!("[[groups]]\nname = 'on {floor}'\nfloor = '{floor}'\ncount = {count}\n")
}

fn tower(floors: u8, each: usize) -> String {
    storeys(floors)
        + &String::from_iter((1..floors).map(|floor| people(floor, each)))
        + &stair("A", 0.0, floors)
}

#[test]
fn ten_storeys_take_the_time_of_the_hand_calculation_and_half_that_by_two_stairs() {
    let one = run(&tower(10, 60), &[]);
    let by_hand =
        540.0 / (hand_calculation::flow(1.2) * hand_calculation::stair_factor(0.175, 0.28));
    let time = one.evacuation_time.unwrap();
    assert!(
        (by_hand..1.2 * by_hand).contains(&time),
        "{time} against {by_hand}"
    );
    assert_eq!(one.stairs["A"].people, 540);
    assert!(
        one.floors["9"].cleared < one.stairs["A"].cleared
            && one.stairs["A"].cleared < one.floors["0"].cleared
    );
    assert!(one.peak_pressure < 1600.0 && one.wall_stops == 0);

    let two = run(&(tower(10, 60) + &stair("B", 20.0, 10)), &[]);
    assert!((0.45..0.6).contains(&(two.evacuation_time.unwrap() / time)));
    assert!(two.stairs.values().all(|stair| stair.people > 200));
}

#[test]
fn people_walk_a_stair_without_jumps_and_never_overlap_at_its_seams() {
    // The lowest door is on another side, and the straight stair cannot end where it began.
    let turned = format!("stairs.A.doors.0={}", line([3.0, 15.0, 4.5, 15.0]));
    for (changes, longest_move) in [
        (vec![], 0.12),
        (vec!["stairs.A.shape=straight"], 0.2),
        (vec![&turned[..]], 0.25),
    ] {
        let (mut last, mut closest) = (std::collections::HashMap::new(), f64::MAX);
        let mut watch = |run: &Run| {
            let places = Vec::from_iter(
                run.places()
                    .map(|(id, place)| (id, place.position.extend(place.elevation))),
            );
            for (index, &(id, point)) in places.iter().enumerate() {
                let moved = last
                    .insert(id, point)
                    .map_or(0.0, |before| point.distance(before));
                assert!(
                    moved < longest_move,
                    "{moved} m at {point} with {changes:?}"
                );
                closest = places[..index]
                    .iter()
                    .map(|other| other.1.distance(point))
                    .fold(closest, f64::min);
            }
        };
        let result = scenario(&tower(3, 30), &changes)
            .start(1)
            .unwrap()
            .watch(&mut [&mut watch])
            .unwrap();
        assert_eq!(result.evacuated, 60);
        assert!(closest > 0.2 || !changes.is_empty(), "{closest}");
    }
}

#[test]
fn speeds_follow_the_steps_and_the_direction() {
    let walker = storeys(2)
        + &stair("A", 0.0, 2)
        + "[[groups]]\nfloor = '1'\npositions = [[1, 4.6]]\ndesired_speed = 1.34\n";
    let on_stair = |changes: &[&str]| {
        let RunResult { stairs, floors, .. } = run(&walker, changes);
        stairs["A"].cleared.unwrap()
            - floors
                .values()
                .filter_map(|floor| floor.cleared)
                .fold(f64::MAX, f64::min)
    };
    // 5.6 m of steps at 0.66 m/s, and about 5 m of landings at 1.34 m/s.
    let down = on_stair(&[]);
    assert!((11.0..14.5).contains(&down), "{down}");
    approx::assert_abs_diff_eq!(
        on_stair(&["floors.1.elevation=-3.5"]) - down,
        5.6 / 0.507 - 5.6 / 0.659,
        epsilon = 0.7
    );
    approx::assert_abs_diff_eq!(
        on_stair(&["groups.0.stair_speed_down=0.33"]) - down,
        5.6 / 0.334 - 5.6 / 0.659,
        epsilon = 0.9
    );
    // Lower steps are quicker, but there are more of them.
    assert!(on_stair(&["stairs.A.riser=0.125"]) > down + 0.5);
}

#[test]
fn a_floor_and_the_stair_share_a_landing() {
    let text = storeys(3) + &stair("A", 0.0, 3) + &people(1, 120) + &people(2, 120);
    let mut run = scenario(&text, &[]).start(1).unwrap();
    while run.departures().len() < 140 && run.step().unwrap() {}
    let from_floor = run.departures()[40..]
        .iter()
        .filter(|left| left.group == 0)
        .count();
    assert!((40..=65).contains(&from_floor), "{from_floor} of 100");
}

#[test]
fn two_streams_pass_each_other_on_a_stair() {
    let roof = lined("exits", "roof", [8.0, 0.0, 12.0, 0.0]) + "floor = '2'\n";
    let text = storeys(3)
        + &roof
        + &stair("A", 0.0, 3)
        + &people(2, 30)
        + "exit = 'out'\n"
        + &people(0, 15)
        + "exit = 'roof'\n";
    assert_eq!(
        scenario(&text, &[])
            .ensemble(1..=8, |_| {})
            .unwrap()
            .unfinished(),
        0
    );
}

#[test]
fn a_stair_can_close_and_floors_can_leave_in_phases() {
    let text = tower(3, 40) + &stair("B", 20.0, 3);
    assert_eq!(run(&text, &["stairs.B.closed=true"]).stairs["B"].people, 0);
    let closing = run(&text, &["stairs.B.closes_at=12"]);
    // Two doors pass 1.17 a second each.
    assert!(closing.evacuated == 80 && (1..=28).contains(&closing.stairs["B"].people));
    let phased = run(&text, &["floors.2.alarm_at=100"]);
    assert!(
        phased.groups["on 1"].cleared < Some(100.0) && phased.floors["2"].cleared > Some(110.0)
    );
}

#[test]
fn those_who_remain_are_named_with_their_floor() {
    let result = run(&tower(3, 30), &["run.max_time=15"]);
    assert_eq!(
        (
            result.floors["2"].cleared,
            result.stairs["A"].cleared,
            result.groups["on 2"].cleared
        ),
        (None, None, None)
    );
    let on_top = result.remaining.iter().filter(|person| {
        person
            .level
            .as_ref()
            .is_some_and(|level| level.floor == "2" && level.stair.is_none())
    });
    assert!(
        on_top.clone().count() > 10
            && on_top
                .clone()
                .all(|person| person.position[0] < 20.0 && person.position[1] > 0.0)
    );
}

#[test]
fn a_faulty_building_is_refused_with_the_place() {
    let (text, off) = (
        tower(3, 10),
        format!("stairs.A.doors.2={}", line([5.0, 4.0, 5.0, 5.2])),
    );
    assert_refused(
        &text,
        &[&off],
        &[
            "stairs.0.doors.2",
            "floor `2`",
            "(5.00, 4.60)",
            "not on the outline",
        ],
    );
    assert_refused(
        &text,
        &["groups.0.floor='7'"],
        &["groups.0.floor", "unknown floor `7`"],
    );
    assert_refused(
        &text,
        &["floors.2.elevation=3.6"],
        &["cannot fit the rise of 0.10 m from `1` to `2`"],
    );
    assert_refused(&text, &["stairs.A.flights=3"], &["even number"]);
    assert_refused(&text, &["floors.0.like='2'"], &["`like` goes without"]);
    assert_refused(
        &text,
        &["floors.1.like='2'", "floors.2.like='1'"],
        &["leads back"],
    );
    assert_refused(
        &(storeys(3) + &stair("A", 0.0, 2) + &people(2, 5)),
        &[],
        &["on the floor `2`", "no exit and no open stair"],
    );
    assert_refused(
        &(text + "[[groups]]\ncount = 1"),
        &[],
        &["groups.2", "say which"],
    );
}

#[test]
fn standard_populations_have_their_speeds() {
    let time = |population: &str| {
        time(
            &(room(61.0, 40.0)
                + "[[groups]]\ncount = 40\narea = 'POLYGON ((0 0, 1 0, 1 40, 0 40, 0 0))'"),
            &[&format!("groups.0.population={population}")],
        )
    };
    // The slowest set the time, over 60 m.
    for (population, slowest) in [
        ("imo-crew", 0.93),
        ("imo-passengers", 0.37),
        ("rimea-30-to-50", 1.41),
        ("rimea", 0.58),
    ] {
        assert!(
            (0.72..1.08).contains(&(time(population) * slowest / 60.0)),
            "{population}"
        );
    }
}

#[test]
fn a_floor_is_cleared_though_others_brush_its_doorway_later() {
    let text = storeys(3) + &stair("A", 0.0, 3) + &people(2, 150) + &people(1, 2);
    for result in scenario(&text, &[]).ensemble(1..=4, |_| {}).unwrap().runs {
        assert!(result.floors["1"].cleared < result.groups["on 1"].cleared);
    }
}
