use mlp::{Mlp, Regressor};
use ndarray::array;

const SAVED: &str = include_str!("version-1.json");

#[test]
fn a_version_1_file_predicts_what_its_weights_say() {
    let network: Mlp = serde_json::from_str(SAVED).unwrap();
    let expected = 10.0 + 3.0 * (2.0 * 0.75_f64.tanh() + 4.0 * (-1.0_f64).tanh() + 1.0);
    approx::assert_abs_diff_eq!(
        network.predict(array![[3.0]].view()).unwrap()[[0, 0]],
        expected,
        epsilon = 1e-12
    );
}

#[test]
fn damaged_and_newer_files_are_refused() {
    for (text, message) in [
        (SAVED[..100].to_owned(), "EOF"),
        (
            SAVED.replace("version\": 1", "version\": 3"),
            "version 3 is newer",
        ),
        (SAVED.replace("[2]", "[3]"), "expected 10 values, found 7"),
        (SAVED.replace("[2.0]", "[0.0]"), "scale"),
    ] {
        let error = serde_json::from_str::<Mlp>(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
