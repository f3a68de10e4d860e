use approx::assert_abs_diff_eq;
use learn_core::least_squares::{LeastSquares, Ridge, Solver};
use learn_core::{Samples, seeded_rng};
use ndarray::{Array1, Array2, Axis, array, s};
use proptest::prelude::*;
use rand::RngExt;

const SOLVERS: &[Solver] = &[
    Solver::Faer,
    #[cfg(feature = "lapack")]
    Solver::Lapack,
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    /// Wide, tall, multi-block and rank-deficient designs all meet the condition for a minimum.
    #[test]
    fn the_penalised_error_has_no_slope_at_the_solution(
        rows in prop_oneof![1..40_usize, 4000..5000_usize],
        features in 2..50_usize,
        ridge in prop_oneof![Just(0.0), 0.01..10.0],
        seed: u64,
    ) {
        let mut rng = seeded_rng(seed);
        let mut x = Array2::from_shape_simple_fn((rows, features), || rng.random_range(-1.0..1.0));
        for _ in 0..seed % 4 {
            let copy = x.column(rng.random_range(0..features)).to_owned();
            x.column_mut(rng.random_range(0..features)).assign(&copy);
            x.column_mut(rng.random_range(0..features)).fill(f64::from(rng.random_range(0..2)));
        }
        let y = Array2::from_shape_simple_fn((rows, 2), || rng.random_range(-1.0..1.0));
        let weights = Array1::from_shape_simple_fn(rows, || rng.random_range(0.1..1.0));
        let samples = Samples::new(x.view(), y.view()).unwrap().weighted(weights.view()).unwrap();
        for &solver in SOLVERS {
            let fit = LeastSquares::linear(&samples, solver).unwrap().solve(Ridge::Fixed(ridge)).unwrap();
            let slopes = fit.weights.slice(s![1.., ..]);
            let errors = x.dot(&slopes) + fit.weights.row(0) - &y;
            let weighted = &errors * &samples.weights().insert_axis(Axis(1));
            assert_abs_diff_eq!(x.t().dot(&weighted).flatten().to_vec(), (&slopes * -ridge).flatten().to_vec(), epsilon = 1e-7);
            assert_abs_diff_eq!(weighted.sum_axis(Axis(0)).flatten().to_vec(), vec![0.0; 2], epsilon = 1e-7);
            assert_abs_diff_eq!(fit.mean_squared_error, (weighted * errors).mean().unwrap(), epsilon = 1e-7);
        }
    }
}

#[test]
fn equal_columns_share_their_weight() {
    let (x, y) = (
        array![[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]],
        array![[1.0], [3.0], [5.0]],
    );
    for &solver in SOLVERS {
        let problem =
            LeastSquares::linear(&Samples::new(x.view(), y.view()).unwrap(), solver).unwrap();
        assert_abs_diff_eq!(
            problem
                .solve(Ridge::Fixed(0.0))
                .unwrap()
                .weights
                .flatten()
                .to_vec(),
            vec![1.0; 3],
            epsilon = 1e-12
        );
        assert!(problem.solve(Ridge::Fixed(f64::NAN)).is_err());
    }
}

#[test]
fn cross_validation_equals_refitting_without_each_row() {
    let mut rng = seeded_rng(1);
    let data = Array2::from_shape_simple_fn((12, 6), || rng.random_range(0.1..1.0));
    let samples = Samples::new(data.slice(s![.., ..3]), data.slice(s![.., 3..5])).unwrap();
    let all = samples.clone().weighted(data.column(5)).unwrap();
    let left_out = |row: usize| {
        let mut weights = all.weights().to_owned();
        weights[row] = 0.0;
        // The weights are scaled back to a mean of 1, and the ridge must follow.
        let ridge = Ridge::Fixed(0.1 / weights.mean().unwrap());
        let others = samples.clone().weighted(weights.view()).unwrap();
        let fit = LeastSquares::linear(&others, Solver::Faer)
            .unwrap()
            .solve(ridge)
            .unwrap()
            .weights;
        let predicted = all.inputs().row(row).dot(&fit.slice(s![1.., ..])) + fit.row(0);
        all.weights()[row] * (predicted - all.targets().row(row)).pow2().sum()
    };
    let problem = LeastSquares::linear(&all, Solver::Faer).unwrap();
    let error = problem.cross_validate(Ridge::Fixed(0.1)).unwrap().error;
    assert_abs_diff_eq!(
        error,
        (0..12).map(left_out).sum::<f64>() / 24.0,
        epsilon = 1e-12
    );
}
