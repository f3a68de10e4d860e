//! Verification, calibration, and recorded crowds.

mod recordings;

use std::path::PathBuf;

use evac_scenario::spec::ScenarioSpec;
use evac_scenario::{Override, Scenario};
use evac_study::calibrate::{Calibrated, Calibration, measured_rules};
use evac_study::verify::{Subject, verify};

fn failures(changes: &[(&str, &str)], runs: u64) -> Vec<&'static str> {
    let overrides = changes
        .iter()
        .map(|&(key, value)| Override::new(key, value))
        .collect();
    let verification = verify(
        &Subject {
            overrides,
            runs,
            ..Subject::default()
        },
        |_| {},
    )
    .unwrap();
    verification
        .cases
        .iter()
        .filter(|case| !case.passed)
        .map(|case| case.name)
        .collect()
}

#[test]
fn design_passes_every_case() {
    assert_eq!(failures(&[], 10), [""; 0]);
}

#[test]
fn people_who_do_not_slow_down_in_a_crowd_fail() {
    let failed = failures(&[("model.creep", "1"), ("model.specific_flow", "inf")], 1);
    assert!(
        failed.contains(&"speed and density")
            && failed.contains(&"door flow")
            && !failed.contains(&"free speed"),
        "{failed:?}"
    );
}

const CORRIDOR: &str = "
floor = { wkt = 'POLYGON ((0 0, 20 0, 20 1.8, 0 1.8, 0 0))', periodic = 'x' }
groups = [{ density = 1.68, direction = [1, 0] }]
model.preset = 'measured'
run.max_time = 20";
const TARGET: &str = "
[[targets]]
scenario = 'corridor.toml'
area = 'POLYGON ((2 0, 18 0, 18 1.8, 2 1.8, 2 0))'
warm_up = 8
";

fn calibration_file(folder: &tempfile::TempDir, text: &str) -> PathBuf {
    std::fs::write(folder.path().join("corridor.toml"), CORRIDOR).unwrap();
    let path = folder.path().join("calibration.toml");
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_calibration_meets_the_speed_in_a_recording_and_writes_a_law_that_loads() {
    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..100)
        .map(|frame| format!("1 {frame} {} 1 0\n", 3.0 + 0.06 * f64::from(frame)))
        .collect();
    std::fs::write(folder.path().join("walk.txt"), rows).unwrap();
    let text = format!(
        "parameters = {{ tolerance = [0.03, 1], creep = [0.05, 0.3] }}{TARGET}trajectory = 'walk.txt'\nunits = 'm'\nfps = 10"
    );
    let calibration = Calibration::load(&calibration_file(&folder, &text), &[]).unwrap();
    let (fitted, agreements) = calibration.fit(None, 8, |_| {}).unwrap();
    approx::assert_relative_eq!(agreements[0].target, 0.6, epsilon = 1e-9);
    approx::assert_relative_eq!(agreements[0].simulated.unwrap(), 0.6, epsilon = 0.05);

    let Calibrated::Parameters(law) = fitted else {
        panic!("no parameters")
    };
    let law = ScenarioSpec::new().model(*law).to_toml().unwrap();
    let scenario =
        Scenario::from_toml(CORRIDOR, &Override::from_toml(&law, "law").unwrap()).unwrap();
    let preset = Scenario::from_toml(CORRIDOR, &[]).unwrap();
    assert!(
        scenario.model_spec().tolerance.unwrap() < 0.85 * preset.model_spec().tolerance.unwrap()
    );
}

#[test]
fn the_built_in_rules_walk_at_the_measured_speed() {
    let (folder, rules) = (tempfile::tempdir().unwrap(), measured_rules().unwrap());
    let calibration = Calibration::load(
        &calibration_file(&folder, &format!("{TARGET}value = 0.96")),
        &[],
    )
    .unwrap();
    let (_, agreements) = calibration.fit(Some(&rules), 0, |_| {}).unwrap();
    assert_eq!(rules.rule_count(), Some(24));
    approx::assert_relative_eq!(agreements[0].simulated.unwrap(), 0.96, epsilon = 0.15);
}

#[test]
fn a_wrong_calibration_file_is_named_with_the_cause() {
    for (text, cause) in [
        (
            format!("parameters.rnage = [0.1, 0.2]{TARGET}value = 1"),
            "parameters.rnage",
        ),
        (
            format!("parameters.range = [0.2, nan]{TARGET}value = 1"),
            "[least, most]",
        ),
        (format!("{TARGET}value = -1"), "not above 0"),
        (format!("{TARGET}value = 1"), "no [parameters]"),
        (TARGET.to_owned(), "one of `value` and `trajectory`"),
        (String::new(), "no [[targets]]"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let result = Calibration::load(&calibration_file(&folder, &text), &[])
            .and_then(|calibration| calibration.fit(None, 1, |_| {}));
        let message = result.unwrap_err().to_string();
        assert!(
            message.contains("calibration.toml") && message.contains(cause),
            "{message}"
        );
    }
}
