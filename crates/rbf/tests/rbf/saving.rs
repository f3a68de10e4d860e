use rbf::{Rbf, Regressor};

fn load_with(from: &str, to: &str) -> Result<Rbf, String> {
    let text = include_str!("version-1.json").replace(from, to);
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

#[test]
fn a_version_1_file_predicts_what_its_units_say() {
    let predicted = load_with("", "")
        .unwrap()
        .predict(ndarray::array![[1.0, 3.0]].view())
        .unwrap();
    let expected = 10.0 + 2.0 * (-1.0_f64).exp() - 3.0 * (-2.0_f64).exp();
    assert!((predicted[[0, 0]] - expected).abs() < 1e-12);
}

#[test]
fn damaged_and_newer_files_are_refused() {
    assert!(load_with("}", "").unwrap_err().contains("EOF"));
    assert!(
        load_with(": 1,", ": 3,")
            .unwrap_err()
            .contains("version 3 is newer")
    );
    assert!(
        load_with("0.5", "-0.5")
            .unwrap_err()
            .contains("a width is -0.5")
    );
    assert!(
        load_with("[2.0, 3.0]", "[2.0]")
            .unwrap_err()
            .contains("centres: expected 2 columns")
    );
    assert!(
        load_with("[10.0], ", "")
            .unwrap_err()
            .contains("weights: expected 3 rows")
    );
}
