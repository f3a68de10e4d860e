use approx::assert_abs_diff_eq;
use igmm::{Covariance, Igmm, Params};
use ndarray::{Array2, Axis};
use proptest::prelude::*;

use crate::{clusters, settings, tables};

/// Gaussian elimination meets only positive pivots exactly when a symmetric matrix is definite.
fn is_positive_definite(mut matrix: Array2<f64>) -> bool {
    (0..matrix.nrows()).all(|i| {
        let pivot_row = matrix.row(i).to_owned();
        for j in i + 1..matrix.nrows() {
            let factor = matrix[[j, i]] / pivot_row[i];
            matrix.row_mut(j).scaled_add(-factor, &pivot_row);
        }
        pivot_row[i] > 0.0
    })
}

proptest! {
    #[test]
    fn covariances_stay_definite_and_priors_sum_to_one(data in tables(), params in settings()) {
        let model = Igmm::fit(data.view(), params).unwrap();
        prop_assert!(model.components().iter().all(|c| is_positive_definite(c.covariance())));
        prop_assert!((model.priors().sum() - 1.0).abs() < 1e-12);
    }

    /// A cap of one makes every novel sample a merger, which must also keep the moments.
    #[test]
    fn one_component_equals_the_batch_estimate(data in tables(), diagonal: bool, merging: bool) {
        let (rows, columns) = data.dim();
        let shape = if diagonal { Covariance::Diagonal } else { Covariance::Full };
        let params = Params::published().covariance(shape).ranges(vec![20.0; columns]).max_components(1);
        let (params, first) = if merging { (params.spread(1e-6).novelty(0.5), 0.0) } else { (params.spread(0.1).novelty(0.0), 4.0) };
        let model = Igmm::fit(data.view(), params).unwrap();
        let mean = data.mean_axis(Axis(0)).unwrap();
        let centred = &data - &mean;
        let mut expected = (centred.t().dot(&centred) + Array2::<f64>::eye(columns) * first) / rows as f64;
        if diagonal {
            expected = Array2::from_diag(&expected.diag());
        }
        assert_abs_diff_eq!(model.components()[0].mean(), mean.as_slice().unwrap(), epsilon = 1e-10);
        assert_abs_diff_eq!(model.components()[0].covariance().flatten().to_vec(), expected.flatten().to_vec(), epsilon = 1e-8);
    }

    #[test]
    fn a_batch_equals_its_samples_in_turn(data in tables(), params in settings()) {
        let mut whole = Igmm::new(data.ncols(), params).unwrap();
        let mut single = whole.clone();
        whole.learn_batch(data.view()).unwrap();
        data.rows().into_iter().for_each(|row| single.learn(row).unwrap());
        prop_assert_eq!(whole, single);
    }
}

#[test]
fn clusters_are_found_with_ranges_from_the_stream() {
    let mut model = Igmm::new(2, Params::default()).unwrap();
    model.learn_batch(clusters(9000).view()).unwrap();
    model.reduce_to(3).unwrap();
    let mut components = model.components().to_vec();
    components.sort_by(|a, b| a.mean()[0].total_cmp(&b.mean()[0]));
    for (component, centre) in components.iter().zip([0.0, 10.0, 20.0]) {
        assert_abs_diff_eq!(component.mean(), &[centre, 0.0][..], epsilon = 0.1);
        assert_abs_diff_eq!(
            component.covariance().flatten().to_vec(),
            vec![1.0, 0.8, 0.8, 1.0],
            epsilon = 0.1
        );
    }
}

#[test]
fn pruning_removes_an_outlier_but_never_the_last_component() {
    let mut data = Array2::zeros((30, 1));
    data[[1, 0]] = 100.0;
    let count = |params: Params| Igmm::fit(data.view(), params).unwrap().components().len();
    assert_eq!(count(Params::published()), 2);
    assert_eq!(count(Params::published().pruning(10, 3.0)), 1);
    assert_eq!(count(Params::published().pruning(0, 1e9)), 1);
}

#[test]
fn near_duplicates_merge_and_distinct_clusters_do_not() {
    let params = Params::published().spread(0.01);
    let count = |params: Params| {
        Igmm::fit(clusters(3000).view(), params)
            .unwrap()
            .components()
            .len()
    };
    assert!(count(params.clone()) > 10);
    assert_eq!(count(params.merge_below(5.0)), 3);
}

#[test]
fn ten_million_samples_leave_the_state_no_larger() {
    let batch = clusters(10_000);
    let mut model = Igmm::new(2, Params::default().max_components(3)).unwrap();
    let numbers = |model: &Igmm| serde_json::to_string(model).unwrap().matches(',').count();
    model.learn_batch(batch.view()).unwrap();
    let early = numbers(&model);
    (1..1000).for_each(|_| model.learn_batch(batch.view()).unwrap());
    assert_eq!((model.samples(), numbers(&model)), (10_000_000, early));
    assert!(
        model
            .components()
            .iter()
            .all(|c| is_positive_definite(c.covariance()))
    );
}
