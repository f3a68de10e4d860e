use crate::sandbox::{Sandbox, assert_has};

#[test]
fn the_summary_names_the_law_and_gives_the_figures_of_the_json() {
    let (sandbox, line) = (
        Sandbox::new(),
        "run room.toml --runs 3 --set model.contact=false",
    );
    let time = &sandbox.json(line)["evacuation_time"];
    let [mean, low] =
        [&time["mean"], &time["ci95"][0]].map(|figure| format!("{:.1} ", figure.as_f64().unwrap()));
    let parts = [
        "design preset and contact = false",
        "seeds 1 to 3",
        &mean,
        &low,
        "east",
        "door",
    ];
    assert_has(&sandbox.prints(line), &parts);
}

#[test]
fn unfinished_runs_are_stated_with_who_is_left_and_give_no_mean() {
    let (sandbox, line) = (
        Sandbox::new(),
        "run room.toml --runs 2 --set run.max_time=0.1",
    );
    let parts = [
        "none: 2 of 2 runs did not finish",
        "run.max_time",
        "12 of 12 inside",
        "of \"staff\" near (",
    ];
    assert_has(&sandbox.exits_with(3, line).0, &parts);
    let (json, said) = sandbox.exits_with(3, &format!("{line} --json"));
    assert_has(&json, &[r#""unfinished":2"#, r#""mean":null"#]);
    assert_has(&said, &["2 of 2 runs"]);
}

#[test]
fn the_injured_are_counted_apart() {
    let line = "run room.toml --set model.injury_pressure=1 --set groups.0.count=25";
    assert_has(
        &Sandbox::new().exits_with(3, line).0,
        &["pressure injured up to"],
    );
}

#[test]
fn a_variant_is_the_scenario_with_its_keys_set() {
    let sandbox = Sandbox::new();
    let line = "run room.toml --runs 3 --variant 'name=shut; exits.east.closed=true'";
    let alone = sandbox.json("run room.toml --runs 3 --set name=shut --set exits.east.closed=true");
    assert_eq!(sandbox.json(line)["scenarios"][1], alone);
    assert_has(&sandbox.prints(line), &["  +", "s against room"]);
}

#[test]
fn every_trajectory_format_measures_as_the_run_did() {
    let sandbox = Sandbox::new();
    let plain = sandbox.json("run room.toml --runs 2");
    let flow = plain["runs"][0]["lines"]["door"]["flow"].as_f64().unwrap();
    for file in ["a.txt", "a.csv", "a.sqlite"] {
        assert_eq!(
            sandbox.json(&format!(
                "run room.toml --runs 2 --fps 25 --trajectory {file}"
            )),
            plain
        );
        let measured = sandbox.json(&format!(
            "measure {file} --line 'LINESTRING (8.5 0, 8.5 4)'"
        ));
        assert_eq!(measured["people"], 12);
        assert!((measured["lines"][0]["flow"].as_f64().unwrap() / flow - 1.0).abs() < 0.01);
    }
    let (_, said) = sandbox.exits_with(0, "run room.toml --runs 2 --trajectory a.csv --pressure");
    assert_has(&said, &["first seed, 1"]);
    assert!(
        sandbox
            .read("a.csv")
            .starts_with("id,frame,time,x,y,vx,vy,pressure,z,floor,group\n")
    );
    sandbox.refuses("run room.toml --trajectory a.txt --pressure", ".csv");
}

#[test]
fn measuring_keeps_to_the_frames_and_draws_the_diagram() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "1 0 50 50\n1 1 60 50\n1 2 500 50\n1 3 510 50\n");
    sandbox.refuses("measure a.txt --fps 1", "--units");
    let line = "measure a.txt --fps 1 --units cm --area 'POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))'";
    for (frames, density) in [("..", 0.5), ("..1", 1.0), ("1..2", 0.5), ("2..", 0.0)] {
        assert_eq!(
            sandbox.json(&format!("{line} --frames {frames}"))["areas"][0]["density"],
            density
        );
    }
    sandbox.exits_with(2, &format!("{line} --frames 3..1"));
    assert_has(
        &sandbox.prints(&format!("{line} --plot a.svg")),
        &["density 0.50"],
    );
    assert_has(&sandbox.read("a.svg"), &["Fundamental diagram"]);
}
