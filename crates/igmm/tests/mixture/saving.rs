use igmm::Igmm;
use ndarray::{Axis, array};
use proptest::prelude::*;

use crate::{settings, tables};

const SAVED: &str = include_str!("version-1.json");

proptest! {
    #[test]
    fn learning_resumes_from_a_file_as_if_never_stopped(mut data in tables(), params in settings(), stop: prop::sample::Index) {
        data.mapv_inplace(|x| if x > 9.0 { f64::NAN } else { x });
        let mut unbroken = Igmm::new(data.ncols(), params).unwrap();
        let (before, after) = data.view().split_at(Axis(0), stop.index(data.nrows()));
        let mut paused = unbroken.clone();
        paused.learn_batch(before).unwrap();
        let mut resumed: Igmm = serde_json::from_str(&serde_json::to_string(&paused).unwrap()).unwrap();
        resumed.learn_batch(after).unwrap();
        unbroken.learn_batch(data.view()).unwrap();
        prop_assert_eq!(resumed, unbroken);
    }
}

#[test]
fn a_version_1_file_loads() {
    let model: Igmm = serde_json::from_str(SAVED).unwrap();
    assert_eq!(
        model.components()[0].covariance(),
        array![[4.0, 2.0], [2.0, 2.0]]
    );
}

#[test]
fn damaged_and_newer_files_are_refused() {
    let refusal = |text: &str| serde_json::from_str::<Igmm>(text).unwrap_err().to_string();
    assert!(refusal(&SAVED[..SAVED.len() / 2]).contains("EOF"));
    assert!(refusal(&SAVED.replace("\"version\": 1", "\"version\": 3")).contains("version"));
    assert!(refusal(&SAVED.replace("[4.0, 1.0]", "[4.0, -1.0]")).contains("positive definite"));
    assert!(refusal(&SAVED.replace("[0.0, 1.0]", "[0.0]")).contains("mean"));
}
