use crate::desk::{Desk, assert_has};

#[test]
fn a_report_changes_no_result_and_is_the_same_on_any_threads() {
    let desk = Desk::new();
    let plain = desk.json("run room.toml --runs 6");
    assert_eq!(
        desk.json("run room.toml --runs 6 --threads 1 --report a.html"),
        plain
    );
    assert_eq!(
        desk.json("run room.toml --runs 6 --threads 4 --report b.html --trajectory b.txt"),
        plain
    );
    assert!(desk.read("a.html") == desk.read("b.html"));
    assert_has(
        &desk.read("a.html"),
        &["evac run room.toml", "--seed 1 --runs 6", "<td>None</td>"],
    );
}

#[test]
fn names_stay_text() {
    let desk = Desk::new();
    let names = ["name", "exits.0.name", "groups.0.name", "lines.0.name"]
        .map(|key| format!("--set {key}=</script><img>"));
    let names = names.join(" ");
    desk.exits_with(
        3,
        &format!("run room.toml {names} --set run.max_time=1 --report a.html"),
    );
    desk.prints(&format!("check room.toml {names} --svg a.svg"));
    assert_has(
        &desk.read("a.html"),
        &["Not everyone got out", "Left inside"],
    );
    assert_has(&desk.read("a.svg"), &["&lt;img&gt;"]);
    assert!(!desk.read("a.html").contains("<img") && !desk.read("a.svg").contains("<img"));
}

#[test]
fn a_crowd_is_congestion_only_if_it_is_dense_for_a_tenth_of_the_time() {
    let desk = Desk::new();
    let crowd =
        "--set groups.0.count=40 --set groups.0.radius=0.15 --set model.strength=1 --report a.html";
    desk.prints(&format!(
        "run room.toml {crowd} --set groups.0.premovement=20"
    ));
    assert_has(&desk.read("a.html"), &["<td>On "]);
    let late = "--set 'groups.1={positions=[[3,2]],premovement=300}'";
    desk.prints(&format!(
        "run room.toml {crowd} --set groups.0.premovement=20 {late}"
    ));
    assert_has(&desk.read("a.html"), &["<td>None</td>"]);
}

#[test]
fn a_saved_result_is_reported_whole_with_maps_of_its_first_runs() {
    let desk = Desk::new();
    let saved = desk.json("run room.toml --runs 30 -o a.json");
    assert_eq!(
        desk.json("run room.toml --runs 30 --resume a.json --report a.html"),
        saved
    );
    assert_has(
        &desk.read("a.html"),
        &["the mean of 30 runs", "from 20 of the 30 runs"],
    );
    assert_has(
        &desk.exits_with(0, "run room.toml --resume a.json").1,
        &["29 saved runs"],
    );
}
