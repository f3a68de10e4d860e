use std::process::Stdio;

use crate::sandbox::Sandbox;

/// Would take hours, so a refusal shows that nothing was run.
const ENDLESS: &str = "run room.toml --runs 1000000 --set groups.0.premovement=600";

#[test]
fn bad_outputs_are_refused_before_the_runs() {
    let sandbox = Sandbox::new();
    let scenario = sandbox.read("room.toml");
    for option in ["-o", "--report", "--trajectory"] {
        sandbox.refuses(
            &format!("{ENDLESS} {option} nowhere/a.csv"),
            "nowhere/a.csv",
        );
        sandbox.refuses(&format!("{ENDLESS} {option} ./room.toml"), "is an input");
    }
    sandbox.refuses(
        &format!("{ENDLESS} --trajectory a.xls"),
        ".sqlite, .txt or .csv",
    );
    sandbox.refuses(&format!("{ENDLESS} -o a --report ./a"), "two outputs");
    sandbox.refuses("check room.toml --svg room.toml", "is an input");
    sandbox.refuses("init -o room.toml", "--force");
    assert_eq!(
        (sandbox.files(), sandbox.read("room.toml")),
        (vec!["room.toml".to_owned()], scenario)
    );
}

#[test]
fn a_plan_that_cannot_be_read_is_not_overwritten_by_its_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("open.wkt", "POLYGON ((0 0, 9 0, 9 9))");
    sandbox.write("open.toml", "floor.file = 'open.wkt'");
    sandbox.refuses("check open.toml --svg open.wkt", "is an input");
}

#[test]
fn a_failed_run_leaves_existing_files_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", "old");
    sandbox.refuses(
        "run room.toml -o a.json --report a.html --set groups.0.count=900",
        "do not fit",
    );
    assert_eq!(
        (sandbox.files().len(), sandbox.read("a.json")),
        (2, "old".to_owned())
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("run room.toml --runs 200 --json")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_and_the_result_still_printed() {
    let (printed, said) = Sandbox::new().exits_with(1, "run room.toml --report /dev/full");
    crate::sandbox::assert_has(&(printed + &said), &["evacuation time", "/dev/full"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_ensemble_keeps_its_finished_runs_and_the_old_files() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", "old");
    let mut command = sandbox.command(&format!(
        "{ENDLESS} --threads 1 -o a.json --trajectory a.txt"
    ));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // The first seed has finished once its trajectory is in place.
    while !sandbox.path("a.txt").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let interrupt = format!("kill -INT {}", child.id());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));

    assert_eq!(
        sandbox.files(),
        ["a.json", "a.partial.json", "a.txt", "room.toml"]
    );
    assert_eq!(sandbox.read("a.json"), "old");
    let partial = evac_scenario::Ensemble::load(sandbox.path("a.partial.json")).unwrap();
    assert_eq!(
        (
            partial.runs[0].seed,
            partial.runs.len() + partial.missing_seeds.len()
        ),
        (1, 1_000_000)
    );
}
