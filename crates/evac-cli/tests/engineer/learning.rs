use crate::desk::{Desk, assert_has};

#[test]
fn rules_are_trained_printed_exported_run_and_compared() {
    let desk = Desk::new();
    let trained = desk.json("train room.toml -o rules.json --samples samples.csv");
    assert!((14..=24).contains(&trained["rules"].as_u64().unwrap()));
    assert!(desk.read("samples.csv").starts_with("part,gap,"));
    assert_has(
        &desk.prints("rules rules.json"),
        &["IF gap is", "THEN pace is", "means about"],
    );

    desk.write("rules.fll", &desk.prints("rules rules.json --format fll"));
    assert_eq!(
        desk.json("run room.toml --model rules.fll")["runs"][0]["evacuated"],
        12
    );
    let compared =
        desk.json("compare room.toml rules.json rules.fll --runs 4 --report compare.html");
    for model in compared["models"].as_array().unwrap() {
        assert!(
            model["error"]["mean"].as_f64().unwrap().abs() < 0.1,
            "{model}"
        );
    }
    assert_has(
        &desk.read("compare.html"),
        &["The rules of rules.fll", "<svg"],
    );
    desk.refuses(
        "compare room.toml rules.json --report rules.json",
        "rules.json",
    );
}

#[test]
fn training_refuses_before_it_writes() {
    let desk = Desk::new();
    desk.refuses("train room.toml -o model.fll --learner mlp", "only rules");
    desk.refuses(
        "train room.toml -o model.json --samples ./model.json",
        "a file each",
    );
    desk.refuses(
        "train room.toml -o model.json --max-rules 1",
        "the limit on rules is 1",
    );
    assert_eq!(desk.files(), ["room.toml"]);
}

#[test]
fn the_demo_does_the_whole_job_and_keeps_edited_files() {
    let desk = Desk::new();
    assert_has(
        &desk.prints("demo --out shown"),
        &["IF gap is", "12 rules", "report.html"],
    );
    assert_has(&desk.read("shown/report.html"), &["Exit times"]);
    desk.write("shown/room.toml", "edited");
    desk.refuses("demo --out shown", "exists with other contents");
    assert_eq!(desk.read("shown/room.toml"), "edited");
}
