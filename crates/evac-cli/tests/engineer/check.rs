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
