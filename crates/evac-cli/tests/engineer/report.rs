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

#[test]
fn the_summary_tells_of_a_queue_and_the_paper_shows_it_at_its_worst() {
    let sandbox = Sandbox::new();
    sandbox.write("door.toml", ONE_DOOR);
    let time = sandbox.json("run door.toml --report a.html")["runs"][0]["evacuation_time"]
        .as_f64()
        .unwrap();
    let page = sandbox.read("a.html");
    let sentence = page.split("People queue for ").nth(1).unwrap();
    let during = sentence
        .split("during ")
        .nth(1)
        .unwrap()
        .split('\u{a0}')
        .next()
        .unwrap();
    assert!(
        (0.5 * time..time).contains(&during.parse().unwrap()),
        "{sentence:.200}"
    );
    assert_has(&page, &["when the most people queue", "with everyone out"]);

    sandbox.prints("run door.toml --set groups.0.count=2 --report a.html");
    assert_has(
        &sandbox.read("a.html"),
        &["No queue lasts", "Nobody queues"],
    );
}

#[test]
fn the_replay_is_of_a_seed_that_failed() {
    let sandbox = Sandbox::new();
    let runs = sandbox.json("run room.toml --runs 8")["runs"].clone();
    let time = |index: usize| runs[index]["evacuation_time"].as_f64().unwrap();
    let first = (0..7).min_by(|a, b| time(*a).total_cmp(&time(*b))).unwrap();
    let limit = time(first) + 0.05;
    let failed = (first..8)
        .find(|index| time(*index) > limit + 0.05)
        .unwrap();
    sandbox.exits_with(
        3,
        &format!(
            "run room.toml --seed {} --runs 8 --set run.max_time={limit} --report a.html",
            first + 1
        ),
    );
    let note = format!(
        "Seed {}, the first in which not everyone got out",
        failed + 1
    );
    assert_has(&sandbox.read("a.html"), &[&note, "left inside."]);
}

#[test]
fn files_of_one_name_are_offered_under_two() {
    let sandbox = Sandbox::new();
    for (folder, width) in [("a", 4), ("b", 5)] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        let scenario = "floor.file = 'plan.wkt'\nexits = [{ line = 'LINESTRING (0 1, 0 2)' }]\ngroups = [{ count = 3 }]";
        sandbox.write(&format!("{folder}/hall.toml"), scenario);
        sandbox.write(
            &format!("{folder}/plan.wkt"),
            &format!("POLYGON ((0 0, {width} 0, {width} 3, 0 3, 0 0))"),
        );
    }
    sandbox.prints("run a/hall.toml b/hall.toml --variant run.max_time=99 --report a.html");
    let page = sandbox.read("a.html");
    for (text, uses) in [
        ("download=\"hall.toml", 2),
        ("download=\"hall-2.toml", 1),
        ("download=\"plan-2.wkt", 1),
        ("evac run hall-2.toml", 1),
        ("floor.file=plan-2.wkt", 1),
    ] {
        assert_eq!(page.matches(text).count(), uses, "{text}");
    }
}

#[test]
fn exits_are_in_natural_order_and_a_chart_says_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    let exits = (1..=10).map(|n| {
        format!(
            "{{ name = 'gate {n}', line = 'LINESTRING ({} 0, {} 0)' }}",
            2 * n,
            2 * n + 1
        )
    });
    let floor = "floor.wkt = 'POLYGON ((0 0, 24 0, 24 4, 0 4, 0 0))'\ngroups = [{ count = 20 }]";
    sandbox.write(
        "gates.toml",
        &format!("{floor}\nexits = [{}]", Vec::from_iter(exits).join(", ")),
    );
    sandbox.prints("run gates.toml --report a.html");
    let page = sandbox.read("a.html");
    assert!(page.find("<th>gate 9<").unwrap() < page.find("<th>gate 10<").unwrap());
    assert_has(&page, &["shows 8 of the 10 exits"]);
}
