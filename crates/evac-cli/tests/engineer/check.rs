use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

fn findings(sandbox: &Sandbox, status: i32, options: &str) -> Vec<Value> {
    let (printed, _) = sandbox.exits_with(
        status,
        &format!("check room.toml --json --svg a.svg {options}"),
    );
    serde_json::from_str::<Value>(&printed).unwrap()["findings"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn a_sound_scenario_is_listed_without_findings() {
    let sandbox = Sandbox::new();
    assert!(findings(&sandbox, 0, "").is_empty());
    assert_has(
        &sandbox.prints("check room.toml"),
        &["40.0 m²", "east", "12 people", "1.50 per m²", "No faults"],
    );
}

#[test]
fn a_narrow_gap_is_found_once_in_a_thin_or_thick_wall_but_not_in_a_niche() {
    let sandbox = Sandbox::new();
    for (walls, gaps) in [
        ("MULTILINESTRING ((4 0, 4 1), (4 1.3, 4 4))", 1),
        (
            "MULTIPOLYGON (((3.8 0, 4.2 0, 4.2 1, 3.8 1, 3.8 0)), ((3.8 1.3, 4.2 1.3, 4.2 4, 3.8 4, 3.8 1.3)))",
            1,
        ),
        ("MULTILINESTRING ((4 0, 4 1), (4 1.9, 4 4))", 0),
        ("MULTILINESTRING ((4 0, 4 1), (4.3 0, 4.3 1))", 0),
    ] {
        let found = findings(
            &sandbox,
            0,
            &format!("--set 'floor.obstacles=[\"{walls}\"]'"),
        );
        assert_eq!(found.len(), gaps, "{walls}: {found:?}");
        found
            .iter()
            .for_each(|gap| assert_has(&gap.to_string(), &["warning", ", 1.15) is 0.30 m wide"]));
    }
}

#[test]
fn a_narrow_gap_is_followed_round_a_bend() {
    let walls = "MULTILINESTRING ((4 0, 4 1, 4.3 1, 4.3 0), (4 4, 4 1.3, 4.6 1.3, 4.6 0.7))";
    let found = findings(
        &Sandbox::new(),
        0,
        &format!("--set 'floor.obstacles=[\"{walls}\"]'"),
    );
    assert_has(&json!(found).to_string(), &["is 0.30 m wide"]);
}

#[test]
fn a_sealed_room_is_a_warning_when_empty_and_a_fault_when_not() {
    let (sandbox, wall) = (
        Sandbox::new(),
        "--set 'floor.obstacles=[\"LINESTRING (4 0, 4 4)\"]'",
    );
    let empty = findings(&sandbox, 0, &format!("{wall} --set exits.west.closed=true"));
    assert!(
        empty.len() == 1 && empty[0]["place"][0].as_f64().unwrap() < 4.0,
        "{empty:?}"
    );
    let occupied = findings(&sandbox, 1, &format!("{wall} --set exits.east.closed=true"));
    assert_has(&occupied[0].to_string(), &["fault", "staff"]);
}

#[test]
fn a_broken_outline_is_drawn_with_its_fault() {
    let sandbox = Sandbox::new();
    for (floor, place) in [
        ("0 0, 10 0, 10 4, 0 4, 0 1", [0.0, 1.0]),
        ("0 0, 10 4, 10 0, 0 4, 0 0", [5.0, 2.0]),
    ] {
        let found = findings(
            &sandbox,
            1,
            &format!("--set 'floor.wkt=POLYGON (({floor}))'"),
        );
        assert_eq!(found[0]["place"], json!(place));
        assert_has(&sandbox.read("a.svg"), &["outline", "stroke=\"#222b35\""]);
    }
}

#[test]
fn what_init_writes_runs_from_another_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("new.toml", &sandbox.prints("init"));
    assert_eq!(sandbox.json("run new.toml")["runs"][0]["evacuated"], 100);

    std::fs::create_dir(sandbox.path("study")).unwrap();
    sandbox.write("a \"b\".wkt", "POLYGON ((0 0, 900 0, 900 600, 0 600, 0 0))");
    let (_, said) = sandbox.exits_with(0, "init --plan 'a \"b\".wkt' --units cm -o study/a.toml");
    assert_has(&said, &["the exit", "GUESS"]);
    assert_eq!(
        sandbox.json("run study/a.toml")["runs"][0]["exits"],
        json!({ "placeholder": 6 })
    );
    sandbox.refuses("check 'a \"b\".wkt'", "evac init --plan");
}

#[test]
fn the_commented_groups_of_a_drawing_are_its_groups() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.dxf",
        include_str!("../../../../examples/scenarios/office.dxf"),
    );
    sandbox.prints("init --plan a.dxf -o a.toml");
    let drawn = sandbox.json("check a.toml");
    assert_eq!(drawn["contents"]["groups"][3]["count"], 110);
    let keys = ["[[groups]]", "name = \"group", "count", "area"];
    sandbox.write(
        "a.toml",
        &keys.iter().fold(sandbox.read("a.toml"), |text, key| {
            text.replace(&format!("\n# {key}"), &format!("\n{key}"))
        }),
    );
    assert_eq!(sandbox.json("check a.toml"), drawn);
}

#[test]
fn a_message_names_the_real_cause_once() {
    let sandbox = Sandbox::new();
    let slit = "--set 'exits.0={name=\"east\",line=\"LINESTRING (10 1, 10 1.25)\"}'";
    let second = "--set 'groups.1={count=45,area=\"POLYGON ((6 0, 8 0, 8 4, 6 4, 6 0))\"}'";
    let area = |from: f64, to: f64| {
        format!(
            "--set groups.0.count=90 --set 'groups.0.area=POLYGON (({from} 0, {to} 0, {to} 4, {from} 4, {from} 0))'"
        )
    };
    for (options, cause) in [
        (format!("{slit} --set exits.west.closed=true"), "is 0.25 m wide"),
        ("--set 'floor.obstacles=[\"LINESTRING (8.5 0.3, 8.5 4)\"]' --set exits.west.closed=true".to_owned(), "a gap of 0.30 m"),
        (format!("{second} --set groups.0.count=40"), "other groups"),
        (area(8.0, 10.0), "50% of the area lies in the exit `east`"),
        (format!("{} --set 'floor.obstacles=[\"POLYGON ((2 0, 4 0, 4 3, 2 3, 2 0))\"]'", area(2.0, 4.0)), "75% of the area is wall"),
        ("--set groups.0.colour=1".to_owned(), "`colour`; the choices are"),
        ("--set groups.0.speed=1".to_owned(), "did you mean `desired_speed`"),
    ] {
        let (printed, said) = sandbox.exits_with(1, &format!("check room.toml {options}"));
        assert_eq!((printed + &said).matches(cause).count(), 1, "{cause}: {said}");
    }
    assert_has(
        &sandbox.prints(&format!("check room.toml {slit}")),
        &["warning", "is 0.25 m wide"],
    );
}

#[test]
fn groups_zones_and_doors_go_by_the_names_of_a_drawing() {
    let sandbox = Sandbox::new();
    let walls = [
        [0, 0, 10, 0],
        [10, 0, 10, 2],
        [10, 3, 10, 6],
        [10, 6, 0, 6],
        [0, 6, 0, 0],
        [4, 0, 4, 2],
        [4, 3, 4, 6],
    ];
    let walls =
        walls.map(|[x0, y0, x1, y1]| format!("0 LINE 8 A-WALL 10 {x0} 20 {y0} 11 {x1} 21 {y1} "));
    let drawing = format!(
        "0 SECTION 2 ENTITIES {} 0 TEXT 8 Names 10 1 20 1 1 Lab 0 ENDSEC 0 EOF",
        walls.concat()
    );
    sandbox.write(
        "a.dxf",
        &Vec::from_iter(drawing.split_whitespace()).join("\n"),
    );
    assert_has(
        &sandbox.exits_with(0, "init --plan a.dxf -o a.toml").1,
        &["A-WALL", "Lab", "1.00 m wide"],
    );

    let lab = "a.toml --set groups.0.room=Lab --set groups.0.density=0.5";
    let run = &sandbox.json(&format!("run {lab}"))["runs"][0];
    assert_eq!(
        (
            &run["exits"],
            run["doors"]["Lab door"]["times"].as_array().unwrap().len()
        ),
        (&json!({ "east": 12 }), 12)
    );
    let slowed = sandbox.json(&format!(
        "run {lab} --set 'zones=[{{room=\"room\",speed_factor=0.3}}]'"
    ));
    assert!(
        slowed["runs"][0]["evacuation_time"].as_f64().unwrap()
            > run["evacuation_time"].as_f64().unwrap() + 5.0
    );
    sandbox.refuses(
        &format!("run {lab} --set 'doors=[{{name=\"Lab door\",closed=true}}]'"),
        "no exit can be reached",
    );
    sandbox.refuses("run a.toml --set groups.0.room=lab", "did you mean `Lab`");
    sandbox.prints("check a.toml --svg a.svg");
    assert_has(
        &sandbox.read("a.svg"),
        &[">Lab<", ">Lab door<", ">east<", ">10<"],
    );
}

#[test]
fn files_open_as_notepad_saves_them() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("run room.toml -o a.json");
    for name in ["room.toml", "a.json"] {
        let text = format!("\u{feff}{}", sandbox.read(name).replace('\n', "\r\n"));
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        std::fs::write(sandbox.path(name), bytes).unwrap();
    }
    assert_eq!(sandbox.json("run room.toml"), result);
    assert_eq!(sandbox.json("merge a.json"), result);
}
