use evac_study::phenomena::{Phenomenon, Subject, Verdict};

use crate::overrides;

fn subject(changes: &[&str]) -> Subject {
    Subject {
        overrides: overrides(changes),
        runs: 4,
        ..Subject::default()
    }
}

fn study(name: &str, changes: &[&str]) -> Verdict {
    name.parse::<Phenomenon>()
        .unwrap()
        .study(&subject(changes))
        .unwrap()
}

fn shown(name: &str) -> Verdict {
    let finding = study(name, &[]);
    assert!(
        finding.scenario.present && !finding.control.present && finding.shown,
        "{finding:#?}"
    );
    // A control must be absent by its figures, not for want of them.
    assert!(
        finding
            .control
            .figures
            .values()
            .all(|figure| figure.is_finite()),
        "{finding:#?}"
    );
    finding
}

#[test]
fn counterflow_forms_lanes() {
    let Verdict {
        scenario, control, ..
    } = shown("lanes");
    assert!(scenario.figures["order"] > 0.8);
    assert!(scenario.figures["shuffled_order"].abs() < 0.1);
    assert!(control.figures["order"].abs() < 0.15);
}

#[test]
fn a_narrow_door_is_taken_in_turns() {
    let control = shown("oscillation").control.figures;
    assert!((control["streak"] - control["chance_streak"]).abs() < 0.5);
}

#[test]
fn crossing_streams_form_stripes() {
    assert!(shown("stripes").control.figures["contrast_across"] < 0.3);
}

#[test]
fn herding_crowds_one_exit_and_a_mix_does_best() {
    let control = shown("herding").control.figures;
    assert_eq!(control["out_alone"], control["out_herded"]);
    assert!(control["busier_exit_share"] < 0.6);
}

#[test]
fn noise_jams_counterflow_but_not_one_way_flow() {
    assert!(shown("freezing").control.figures["heated_speed"] > 1.0);
}

#[test]
fn faster_is_slower_at_a_narrow_door() {
    let control = shown("faster-is-slower").control.figures;
    assert!(control["rushed_time"] < control["brisk_time"]);
}

#[test]
fn a_rush_arches_and_injures() {
    let Verdict {
        scenario, control, ..
    } = shown("arching");
    assert!(scenario.figures["peak_pressure"] > 4.0 * control.figures["peak_pressure"]);
    assert!(control.figures["gap_variation"] < 0.55);
    assert_eq!(control.figures["injured"], 0.0);
}

#[test]
fn people_who_do_not_feel_each_other_show_none() {
    let ghosts = ["model.strength=0", "model.contact=false", "run.max_time=30"];
    for name in ["lanes", "oscillation", "stripes", "freezing", "arching"] {
        assert!(!study(name, &ghosts).shown, "{name}");
    }
}

#[test]
fn without_friction_faster_is_faster() {
    let figures = study("faster-is-slower", &["model.contact=false"])
        .scenario
        .figures;
    assert!(
        figures["rushed_time"] < 0.5 * figures["brisk_time"],
        "{figures:?}"
    );
}

#[test]
fn a_figure_that_is_never_reached_shows_nothing() {
    let finding = study("faster-is-slower", &["run.max_time=3"]);
    assert!(!finding.shown);
    assert!(finding.scenario.measured.starts_with("never"));
}

#[test]
fn each_has_a_picture() {
    for phenomenon in Phenomenon::ALL {
        let svg = phenomenon.picture(&subject(&["run.max_time=1"])).unwrap();
        assert!(
            svg.starts_with("<svg") && !svg.contains("NaN"),
            "{}",
            phenomenon.name
        );
    }
}

#[test]
fn errors_name_the_choices_and_the_phenomenon() {
    let unknown = "waves".parse::<Phenomenon>().unwrap_err().to_string();
    assert!(unknown.contains("lanes, oscillation"), "{unknown}");
    let error = Phenomenon::ALL[0]
        .study(&subject(&["model.nois=1"]))
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("lanes: ") && error.contains("`noise`"),
        "{error}"
    );
}
