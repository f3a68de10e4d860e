use crate::sandbox::{Sandbox, assert_has};

#[test]
fn rules_are_trained_printed_exported_run_and_compared() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json("train room.toml -o rules.json --samples samples.csv");
    assert!((14..=24).contains(&trained["rules"].as_u64().unwrap()));
    assert!(sandbox.read("samples.csv").starts_with("part,gap,"));
    assert_has(
        &sandbox.prints("rules rules.json"),
        &["IF gap is", "THEN pace is", "means about"],
    );

    sandbox.write(
        "rules.fll",
        &sandbox.prints("rules rules.json --format fll"),
    );
    assert_eq!(
        sandbox.json("run room.toml --model rules.fll")["runs"][0]["evacuated"],
        12
    );
    let compared =
        sandbox.json("compare room.toml rules.json rules.fll --runs 4 --report compare.html");
    for model in compared["models"].as_array().unwrap() {
        assert!(
            model["error"]["mean"].as_f64().unwrap().abs() < 0.1,
            "{model}"
        );
    }
    assert_has(
        &sandbox.read("compare.html"),
        &["The rules of rules.fll", "<svg"],
    );
    sandbox.refuses(
        "compare room.toml rules.json --report rules.json",
        "rules.json",
    );
}

#[test]
fn training_refuses_before_it_writes() {
    let sandbox = Sandbox::new();
    sandbox.refuses("train room.toml -o model.fll --learner mlp", "only rules");
    sandbox.refuses(
        "train room.toml -o model.json --samples ./model.json",
        "a file each",
    );
    sandbox.refuses(
        "train room.toml -o model.json --max-rules 1",
        "the limit on rules is 1",
    );
    assert_eq!(sandbox.files(), ["room.toml"]);
}

#[test]
fn the_demo_does_the_whole_job_and_keeps_edited_files() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.prints("demo --out shown"),
        &["IF gap is", "14 rules", "report.html"],
    );
    assert_has(&sandbox.read("shown/report.html"), &["Exit times"]);
    sandbox.write("shown/room.toml", "edited");
    sandbox.refuses("demo --out shown", "exists with other contents");
    assert_eq!(sandbox.read("shown/room.toml"), "edited");
}
