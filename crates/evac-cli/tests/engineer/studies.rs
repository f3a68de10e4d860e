use crate::sandbox::{Sandbox, assert_has};

#[test]
fn the_built_in_rules_are_printed_run_and_reported() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.prints("rules measured-rules"), &["24. IF"]);
    let result = sandbox.json("run room.toml --model measured-rules --report room.html");
    assert_eq!(result["runs"][0]["evacuated"], 12);
    assert_has(&sandbox.read("room.html"), &["--model", "measured-rules"]);
}

#[test]
fn a_calibrated_law_is_run() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fit.toml",
        "parameters = { 'desired_speed.normal.0' = [0.5, 1.5], creep = [0.05, 0.2] }\ntargets = [{ scenario = 'room.toml', value = 60 }]",
    );
    sandbox.prints("calibrate fit.toml --generations 3 -o law.toml");
    let time = |line| {
        sandbox.json(line)["evacuation_time"]["mean"]
            .as_f64()
            .unwrap()
    };
    assert!(time("run room.toml --runs 4 --model law.toml") > 1.1 * time("run room.toml --runs 4"));
    sandbox.refuses("calibrate fit.toml -o fit.toml", "fit.toml");
}

#[test]
fn a_sweep_writes_a_row_for_each_value() {
    let sandbox = Sandbox::new();
    sandbox
        .prints("sweep room.toml --vary groups.0.desired_speed=0.8,1.6 --runs 2 --csv sweep.csv");
    assert_eq!(sandbox.read("sweep.csv").lines().count(), 3);
}
