use evac_scenario::Ensemble;

use crate::sandbox::{Sandbox, assert_has};

/// Three runs of the sandbox's room, as format 1 was first written.
const SAVED: &str = include_str!("result-version-1.json");

fn sharded() -> Sandbox {
    let sandbox = Sandbox::new();
    for shard in 1..=3 {
        sandbox.prints(&format!(
            "run room.toml --runs 7 --shard {shard}/3 -o {shard}.json"
        ));
    }
    sandbox
}

#[test]
fn shards_merge_into_the_bytes_of_one_machine() {
    let sandbox = sharded();
    assert_eq!(
        sandbox.prints("merge 3.json 1.json 2.json -o all.json"),
        sandbox.prints("run room.toml --runs 7")
    );
    assert_eq!(
        sandbox.read("all.json"),
        sandbox.prints("run room.toml --runs 7 --json --threads 5")
    );
}

#[test]
fn merging_refuses_missing_doubled_and_foreign_seeds() {
    let sandbox = sharded();
    sandbox.refuses("merge 2.json 3.json", "missing: 1, 4, 7");
    sandbox.refuses("merge 1.json 2.json 3.json 2.json", "seed 2 is in both");
    sandbox.prints("run room.toml --seed 10 -o far.json");
    sandbox.refuses("merge 1.json 2.json 3.json far.json", "missing: 8 to 9");
    for change in [
        "groups.0.mass=70",
        "model.noise=0.123",
        "run.time_step=0.004",
        "floor.obstacles=[\"LINESTRING(3 0,3 1)\"]",
    ] {
        sandbox.prints(&format!(
            "run room.toml --runs 7 --shard 3/3 -o 3.json --set '{change}'"
        ));
        sandbox.refuses("merge 1.json 2.json 3.json", "different inputs");
    }
}

#[test]
fn comments_and_line_ends_leave_the_result_as_it_is() {
    let sandbox = Sandbox::new();
    let clean = sandbox.json("run room.toml");
    sandbox.write(
        "room.toml",
        &format!("\u{feff}# A title\n{}", sandbox.read("room.toml")).replace('\n', "\r\n"),
    );
    assert_eq!(sandbox.json("run room.toml"), clean);
}

#[test]
fn a_precision_is_reached_by_the_same_runs_on_any_threads() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("run room.toml --precision 2% --threads 1");
    assert_eq!(
        result,
        sandbox.json("run room.toml --precision 2% --threads 3")
    );
    let time = Ensemble::from_json(&result.to_string())
        .unwrap()
        .evacuation_time()
        .unwrap();
    assert!(
        time.count > 10 && time.margin().unwrap() <= 0.02 * time.mean,
        "{time:?}"
    );
    let (_, said) = sandbox.exits_with(0, "run room.toml --precision 0.0001 --max-runs 12");
    assert_has(&said, &["not reached in 12 runs"]);
    let (_, said) = sandbox.exits_with(3, "run room.toml --precision 1 --set run.max_time=1");
    assert_has(&said, &["not reached in 10 runs", "unfinished"]);
}

#[test]
fn resuming_takes_the_saved_runs_of_the_same_inputs() {
    let sandbox = sharded();
    sandbox.write(
        "1.json",
        &sandbox
            .read("1.json")
            .replace(r#""wall_stops":0"#, r#""wall_stops":1"#),
    );
    let result = sandbox.json("run room.toml --runs 3 --resume 1.json");
    assert_eq!(
        [0, 1, 2].map(|run| result["runs"][run]["wall_stops"].as_u64().unwrap()),
        [1, 0, 0]
    );
    sandbox.refuses(
        "run room.toml --resume 1.json --set groups.0.count=5",
        "different inputs",
    );
}

#[test]
fn a_saved_result_loads_unless_it_is_cut_newer_or_inconsistent() {
    let sandbox = Sandbox::new();
    sandbox.write("saved.json", SAVED);
    assert_eq!(
        sandbox.json("merge saved.json")["evacuation_time"]["count"],
        3
    );
    for (text, cause) in [
        (SAVED[..SAVED.len() / 2].to_owned(), "not a whole result"),
        (
            SAVED.replace(r#""format_version":1"#, r#""format_version":2"#),
            "has format 2",
        ),
        (
            SAVED.replacen(r#""evacuated":12"#, r#""evacuated":11"#, 1),
            "seed 1 is damaged",
        ),
    ] {
        sandbox.write("saved.json", &text);
        sandbox.refuses("merge saved.json", cause);
    }
}

#[test]
fn no_single_changed_byte_makes_reading_or_merging_panic() {
    let mut accepted = 0;
    for (index, replacement) in
        (0..SAVED.len()).flat_map(|index| ["", "0", "9", "-", "e"].map(|text| (index, text)))
    {
        if let Ok(ensemble) =
            Ensemble::from_json(&[&SAVED[..index], replacement, &SAVED[index + 1..]].concat())
        {
            let _ = (ensemble.warnings(), ensemble.exits(), ensemble.lines());
            accepted += usize::from(Ensemble::merge([(String::new(), ensemble)]).is_ok());
        }
    }
    assert!((1..5 * SAVED.len()).contains(&accepted));
}

#[test]
fn guessing_laws_and_wall_stops_are_warned_of() {
    assert!(Ensemble::from_json(SAVED).unwrap().warnings().is_empty());
    let strained = SAVED
        .replace(r#""out_of_range":0.0"#, r#""out_of_range":0.02"#)
        .replace(r#""wall_stops":0"#, r#""wall_stops":40"#);
    assert_has(
        &Ensemble::from_json(&strained).unwrap().warnings().concat(),
        &["2.0% of the learned", "40 times"],
    );
}
