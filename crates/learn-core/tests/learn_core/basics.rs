use approx::assert_abs_diff_eq;
use learn_core::*;
use ndarray::{Axis, array};

#[test]
fn scaling_survives_extreme_and_constant_columns() {
    let data = array![
        [1e-12, 1e12, 0.1, 0.0, 1e200],
        [3e-12, 3e12, 0.1, 0.0, 3e200]
    ];
    let scaler = Scaler::fit(data.view()).unwrap();
    let scaled = scaler.transform(data.view()).unwrap();
    assert_abs_diff_eq!(
        scaled.row(1).flatten().to_vec(),
        vec![1.0, 1.0, 0.0, 0.0, 1.0],
        epsilon = 1e-12
    );
    approx::assert_relative_eq!(
        scaler.restore(scaled.view()).unwrap().flatten().to_vec(),
        data.flatten().to_vec(),
        max_relative = 1e-12
    );
    assert!(serde_json::from_str::<Scaler>(r#"{"offsets":[0],"scales":[0]}"#).is_err());
}

#[test]
fn checks_name_the_place_and_refuse_nan() {
    let error = check::matrix("inputs", array![[0.0, 1.0], [2.0, f64::NAN]].view(), 2).unwrap_err();
    assert_eq!(
        error.to_string(),
        "inputs[1, 1] is NaN, but must be a finite number"
    );
    assert!(check::in_range("x", f64::NAN, ..).is_err());
    assert!(check::positive("x", 0.0).is_err() && check::fraction("x", 1.0).is_err());
    let x = array![[0.0], [1.0]];
    let samples = Samples::new(x.view(), x.view()).unwrap();
    for weights in [
        array![0.0, 0.0],
        array![-1.0, 2.0],
        array![f64::NAN, 1.0],
        array![1.0],
    ] {
        assert!(
            samples.clone().weighted(weights.view()).is_err(),
            "{weights}"
        );
    }
}

#[test]
fn adam_finds_a_minimum() {
    let (mut adam, mut x) = (Adam::new(2), [5.0, -5.0]);
    for step in 0..1000 {
        let gradient = [x[0] - 1.0, 1000.0 * (x[1] - 2.0)];
        adam.step(&mut x, &gradient, cosine_decay(0.1, step, 1000));
    }
    assert_abs_diff_eq!(x[..], [1.0, 2.0], epsilon = 1e-4);
}

#[test]
fn metrics_match_values_worked_out_on_paper() {
    let truth = array![1.0, 2.0, 3.0].insert_axis(Axis(1));
    let predicted = array![1.0, 2.0, 4.0].insert_axis(Axis(1));
    assert_abs_diff_eq!(
        metrics::rmse(truth.view(), predicted.view()).unwrap(),
        (1.0_f64 / 3.0).sqrt()
    );
    assert_abs_diff_eq!(
        metrics::r_squared(truth.view(), predicted.view()).unwrap(),
        0.5
    );
    assert_eq!(
        metrics::accuracy(&[1, 2, 3, 4], &[1, 2, 3, 0]).unwrap(),
        0.75
    );
}

#[test]
fn folds_hold_out_each_row_once() {
    let folds = Split::k_fold(23, 5, 1).unwrap();
    let mut held: Vec<usize> = folds
        .iter()
        .flat_map(|fold| fold.validation.clone())
        .collect();
    held.sort_unstable();
    assert_eq!(held, (0..23).collect::<Vec<_>>());
    for Split { train, validation } in &folds {
        assert_eq!(train.len() + validation.len(), 23);
        assert!(validation.iter().all(|row| !train.contains(row)));
    }
    assert_eq!(Split::holdout(1, 0.9, 1).unwrap().train, [0]);
}

#[test]
fn labels_survive_one_hot_coding() {
    let labels = Labels::new(&["b", "a", "b"]);
    assert_eq!(labels.names(), ["a", "b"]);
    assert_eq!(argmax_rows(labels.one_hot().unwrap().view()), [1, 0, 1]);
    assert!(one_hot(&[2], 2).is_err());
}
