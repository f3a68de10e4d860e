use learn_core::{Fences, Samples, seeded_rng};
use ndarray::{Array2, Axis};
use rand::RngExt;

fn uniform(rows: usize, columns: usize) -> Array2<f64> {
    let mut rng = seeded_rng(1);
    Array2::from_shape_simple_fn((rows, columns), || rng.random())
}

#[test]
fn wild_cells_and_targets_are_left_out_unless_kept() {
    let mut inputs = uniform(500, 4);
    let mut targets = inputs.sum_axis(Axis(1)).insert_axis(Axis(1));
    (
        inputs[[3, 0]],
        inputs[[40, 2]],
        inputs[[41, 2]],
        inputs[[42, 1]],
    ) = (999.0, -99.0, -99.0, f64::NAN);
    targets[[7, 0]] *= 10.0;
    let samples = Samples::with_gaps(inputs.view(), targets.view()).unwrap();
    assert_eq!(samples.outliers(), [3, 7, 40, 41]);
    assert_eq!(samples.screened().counted_rows().len(), 496);
    assert_eq!(samples.keep_outliers().screened().counted_rows().len(), 500);
}

#[test]
fn rare_flags_and_extremes_that_the_inputs_explain_are_not_wild() {
    let mut inputs = uniform(1000, 3);
    inputs.column_mut(2).mapv_inplace(|x| f64::from(x < 0.01));
    let steep = inputs.map_axis(Axis(1), |x| (1.01 - x[0]).powi(-2));
    let flagged = &inputs.column(1) + &inputs.column(2) * 50.0;
    for targets in [steep, flagged] {
        let targets = targets.insert_axis(Axis(1));
        assert_eq!(
            Samples::new(inputs.view(), targets.view())
                .unwrap()
                .outliers(),
            [0; 0]
        );
    }
}

#[test]
fn fences_hold_a_far_input_and_replace_a_wild_one() {
    let line = Array2::from_shape_fn((101, 1), |(row, _)| row as f64);
    let samples = Samples::new(line.view(), line.view()).unwrap();
    let held = |fences: Fences| [-200.0, 110.0, 200.0, 999.0].map(|value| fences.hold(0, value));
    assert_eq!(
        held(Fences::around(&samples, 0.25)),
        [-25.0, 110.0, 125.0, 50.0]
    );
    assert_eq!(
        held(Fences::around(&samples.keep_outliers(), 0.25))[3],
        999.0
    );
}
