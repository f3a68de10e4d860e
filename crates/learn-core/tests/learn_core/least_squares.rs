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
            assert_abs_diff_eq!(x.t().dot(&weighted), &slopes * -ridge, epsilon = 1e-7);
            assert_abs_diff_eq!(weighted.sum_axis(Axis(0)), Array1::zeros(2), epsilon = 1e-7);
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
            problem.solve(Ridge::Fixed(0.0)).unwrap().weights,
            Array2::ones((3, 1)),
            epsilon = 1e-12
        );
        assert!(problem.solve(Ridge::Fixed(f64::NAN)).is_err());
    }
}
