use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_report_changes_no_result_and_is_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    let plain = sandbox.json("run room.toml --runs 6");
    assert_eq!(
        sandbox.json("run room.toml --runs 6 --threads 1 --report a.html"),
        plain
    );
    assert_eq!(
        sandbox.json("run room.toml --runs 6 --threads 4 --report b.html --trajectory b.txt"),
        plain
    );
    assert!(sandbox.read("a.html") == sandbox.read("b.html"));
    assert_has(
        &sandbox.read("a.html"),
        &["evac run room.toml", "--seed 1 --runs 6", "<td>None</td>"],
    );
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    let names = ["name", "exits.0.name", "groups.0.name", "lines.0.name"]
        .map(|key| format!("--set {key}=</script><img>"));
    let names = names.join(" ");
    sandbox.exits_with(
        3,
        &format!("run room.toml {names} --set run.max_time=1 --report a.html"),
    );
    sandbox.prints(&format!("check room.toml {names} --svg a.svg"));
    assert_has(
        &sandbox.read("a.html"),
        &["Not everyone got out", "Left inside"],
    );
    assert_has(&sandbox.read("a.svg"), &["&lt;img&gt;"]);
    assert!(!sandbox.read("a.html").contains("<img") && !sandbox.read("a.svg").contains("<img"));
}

#[test]
fn a_waiting_crowd_is_congestion_only_if_it_is_dense_for_a_tenth_of_the_time() {
    let sandbox = Sandbox::new();
    let crowd =
        "--set groups.0.count=40 --set groups.0.radius=0.15 --set model.strength=1 --report a.html";
    sandbox.prints(&format!(
        "run room.toml {crowd} --set groups.0.premovement=20"
    ));
    assert_has(&sandbox.read("a.html"), &["<td>On "]);
    let late = "--set 'groups.1={positions=[[3,2]],premovement=300}'";
    sandbox.prints(&format!(
        "run room.toml {crowd} --set groups.0.premovement=20 {late}"
    ));
    assert_has(&sandbox.read("a.html"), &["<td>None</td>"]);
}

#[test]
fn a_saved_result_is_reported_whole_with_maps_of_its_first_runs() {
    let sandbox = Sandbox::new();
    let saved = sandbox.json("run room.toml --runs 30 -o a.json");
    assert_eq!(
        sandbox.json("run room.toml --runs 30 --resume a.json --report a.html"),
        saved
    );
    assert_has(
        &sandbox.read("a.html"),
        &["the mean of 30 runs", "from 20 of the 30 runs"],
    );
    assert_has(
        &sandbox.exits_with(0, "run room.toml --resume a.json").1,
        &["29 saved runs"],
    );
}

/// A room whose only way out is a door of 0.8 m.
const ONE_DOOR: &str = r#"
floor.wkt = "POLYGON ((0 0, 12 0, 12 5.6, 14 5.6, 14 6.4, 12 6.4, 12 12, 0 12, 0 0))"
exits = [{ name = "door", area = "POLYGON ((13 5.6, 14 5.6, 14 6.4, 13 6.4, 13 5.6))" }]
groups = [{ count = 30, area = "POLYGON ((6 2, 12 2, 12 10, 6 10, 6 2))" }]
"#;

#[test]
fn a_queue_at_a_door_is_congestion_however_late_the_last_person_is() {
    let sandbox = Sandbox::new();
    sandbox.write("door.toml", ONE_DOOR);
    let late = "--set 'groups.1={positions=[[1,1]],premovement=400}'";
    sandbox.prints(&format!("run door.toml {late} --report a.html"));
    assert_has(&sandbox.read("a.html"), &["<th>Congestion</th><td>On "]);
    let slow = "--set groups.0.count=1 --set groups.0.desired_speed=0.15";
    sandbox.prints(&format!("run door.toml {slow} --report a.html"));
    assert_has(&sandbox.read("a.html"), &["<th>Congestion</th><td>None"]);
}

#[test]
fn everybody_left_inside_is_listed_counted_and_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("door.toml", ONE_DOOR);
    let crowd =
        "--set groups.0.count=130 --set 'groups.0.area=POLYGON ((0 0, 11 0, 11 12, 0 12, 0 0))'";
    let run = format!("run door.toml {crowd} --set run.max_time=0.5 --report a.html");
    let dots = || {
        let page = sandbox.read("a.html");
        let map = page.split("<h2>Left inside</h2>").nth(1).unwrap();
        map.split("</svg>")
            .next()
            .unwrap()
            .matches("<circle")
            .count()
    };
    sandbox.exits_with(3, &run);
    assert_eq!(dots(), 130);
    assert_has(
        &sandbox.read("a.html"),
        &["130 left inside in 1 of 1 runs, 0 of"],
    );

    // A report makes only the first 20 runs again. The last is as 0.1.0 saved one with four injured.
    sandbox.exits_with(3, &format!("{run} --runs 21 -o a.json"));
    let mut saved: serde_json::Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let last = &mut saved["runs"][20];
    last["remaining"].as_array_mut().unwrap().truncate(100);
    (last["inside"], last["injured"]) = (126.into(), 4.into());
    sandbox.write("old.json", &saved.to_string());
    sandbox.exits_with(3, &format!("{run} --runs 21 --resume old.json"));
    assert_has(
        &sandbox.read("a.html"),
        &["2730 left inside", "4 of them injured", "lacks 30"],
    );
}

#[test]
fn the_injured_are_among_those_left_inside() {
    let sandbox = Sandbox::new();
    sandbox.write("door.toml", ONE_DOOR);
    let rush = "--set model.preset=helbing2000 --set groups.0.desired_speed=5 --set model.injury_pressure=300";
    let (printed, _) = sandbox.exits_with(
        3,
        &format!("run door.toml {rush} --set run.max_time=10 --report a.html --json"),
    );
    let run = &evac_scenario::Ensemble::from_json(&printed).unwrap().runs[0];
    let injured = run.remaining.iter().filter(|person| person.injured).count();
    assert!(injured > 0 && injured == run.injured);
    assert_eq!(run.remaining.len(), 30 - run.evacuated);
    assert_has(
        &sandbox.read("a.html"),
        &[&format!("{} left inside", 30 - run.evacuated)],
    );
}
