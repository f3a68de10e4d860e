use proptest::prelude::*;

use crate::{assert_refused, rectangle, room, run, try_scenario};

fn base() -> String {
    room(10.0, 4.0) + "[[groups]]\nname = 'staff'\ncount = 5\n"
}

#[test]
fn a_misspelt_key_is_named_with_its_line_and_the_nearest_one() {
    assert_refused(
        &(base() + "desired_sped = 1\n"),
        &[],
        &[
            "line 6",
            "groups.0",
            "`desired_sped`",
            "did you mean `desired_speed`",
        ],
    );
    assert_refused(
        &(base() + "[model]\nContact = false\n"),
        &[],
        &["line 7", "did you mean `contact`"],
    );
    assert_refused(
        &base(),
        &["run.max_tim=3"],
        &["--set run.max_tim=3", "did you mean `max_time`"],
    );
    assert_refused(
        &base(),
        &["model.preset=helbing"],
        &["did you mean `helbing2000`"],
    );
    assert_refused(&base(), &["groups.0.exit=eats"], &["did you mean `east`"]);
    assert_refused(
        &base(),
        &["groups.stuff.count=1"],
        &["did you mean `staff`"],
    );
    assert_refused(&base(), &["groups.7.count=1"], &["no entry 7"]);
}

#[test]
fn bad_numbers_are_named() {
    for key in [
        "groups.0.radius",
        "groups.0.desired_speed",
        "groups.0.mass",
        "groups.0.premovement",
        "model.range",
        "model.noise",
        "run.time_step",
        "run.max_time",
        "exits.0.closes_at",
    ] {
        for value in ["nan", "-0.2"] {
            assert_refused(
                &base(),
                &[&format!("{key}={value}")],
                &[&format!("{key}: "), "between"],
            );
        }
    }
    assert_refused(
        &base(),
        &["groups.0.radius={uniform=[0.3,0.2]}"],
        &["above the greatest"],
    );
    assert_refused(
        &base(),
        &["groups.0.radius={normal=[0,2,0,02]}"],
        &["groups.0.radius"],
    );
    assert_refused(&base(), &["groups.0.count=-1"], &["groups.0.count"]);
    assert_refused(&base(), &["groups.0.count=99999999999"], &["the limit is"]);
    assert_refused(&base(), &["version=2"], &["format 2", "upgrade"]);
}

#[test]
fn people_who_cannot_start_are_named() {
    let at =
        |positions: &str| room(10.0, 4.0) + &format!("groups = [{{ positions = {positions} }}]");
    assert_refused(
        &at("[[1, 1], [12, 1]]"),
        &[],
        &["groups.0.positions.1", "(12.00, 1.00)", "off the floor"],
    );
    assert_refused(&at("[[1, 0.05]]"), &[], &["partly inside a wall"]);
    assert_refused(
        &at("[[1, 1], [3, 3], [1, 1]]"),
        &[],
        &["groups.0.positions.2", "overlaps groups.0.positions.0"],
    );
    assert_refused(&at("[[1,5, 2]]"), &[], &["decimal points"]);
    assert_refused(
        &base(),
        &["groups.0.count=900"],
        &["900 people of `staff` do not fit", "about "],
    );
}

#[test]
fn a_place_with_no_way_out_is_named() {
    let sealed = format!(
        "floor.obstacles=[{}, {}]",
        rectangle([5.0, 0.0, 5.2, 2.0]),
        rectangle([5.0, 2.0, 5.2, 4.0])
    );
    assert_refused(
        &base(),
        &[&sealed],
        &["no exit can be reached from (2.", "`staff`"],
    );
    assert_refused(
        &base(),
        &["floor.obstacles=['LINESTRING (5 0, 5 3.8)']"],
        &["narrower than their bodies"],
    );
    assert_refused(&base(), &["exits.east.closed=true"], &["no open exit"]);
    assert_refused(
        &base(),
        &[&format!(
            "exits.0.area={}",
            rectangle([90.0, 0.0, 91.0, 4.0])
        )],
        &["exits.0.area", "off the floor"],
    );
}

#[test]
fn no_shape_off_the_floor_is_dropped() {
    let far = rectangle([5000.0, 0.0, 6000.0, 3000.0]);
    for (change, key) in [
        (format!("floor.obstacles=[{far}]"), "floor.obstacles.0"),
        (
            "floor.obstacles=['LINESTRING (5000 0, 5000 3000)']".into(),
            "floor.obstacles.0",
        ),
        (
            "floor.columns=[{centre=[500, 200], radius=30}]".into(),
            "floor.columns.0",
        ),
        (
            "groups.0.waypoints=[[500, 200]]".into(),
            "groups.0.waypoints.0",
        ),
        (
            "doors=[{line='LINESTRING (500 0, 500 400)'}]".into(),
            "doors.0.line",
        ),
        (
            "exits=[{line='LINESTRING (1000 0, 1000 120)'}]".into(),
            "exits.0.line",
        ),
    ] {
        assert_refused(&base(), &[&change], &[key, "off the floor"]);
    }
}

#[test]
fn a_file_from_windows_gives_the_same_result() {
    let saved = format!(
        "\u{feff}# Office\r\n\r\n{}",
        base().replace('\n', "\r\n").replace("POLYGON", "Polygon")
    );
    assert_eq!(run(&saved, &["model.preset=Design"]), run(&base(), &[]));
}

proptest! {
    #[test]
    fn no_edit_of_a_scenario_panics(edits in prop::collection::vec((any::<prop::sample::Index>(), "[0-9.,e' =\\[\\]{}()-]|nan|inf|1e308"), 1..4)) {
        let mut text = include_str!("every-key.toml").to_owned();
        for (place, replacement) in edits {
            let digits: Vec<usize> = text.match_indices(char::is_numeric).map(|(index, _)| index).collect();
            let index = *place.get(&digits);
            text.replace_range(index..=index, &replacement);
        }
        match try_scenario(&text, &["run.max_time=1"]).and_then(|scenario| scenario.run(1)) {
            Ok(result) => prop_assert_eq!(result.people, result.evacuated + result.injured + result.inside),
            Err(error) => prop_assert!(error.to_string().contains(':')),
        }
    }
}
