use igmm::{Covariance, Igmm, Params};
use ndarray::{Array2, array, s};

use crate::clusters;

#[test]
fn degenerate_tables_and_distant_rows_give_finite_answers() {
    let plain = clusters(500);
    let pick = |value: &dyn Fn(usize, usize) -> f64| {
        Array2::from_shape_fn((500, 2), |(row, column)| value(row, column))
    };
    let tables = [
        pick(&|row, column| if column == 0 { 0.0 } else { plain[[row, 1]] }),
        pick(&|row, _| plain[[row, 0]]),
        pick(&|_, _| 7.0),
        pick(&|row, column| plain[[row, column]] * [1e12, 1e-12][column]),
        pick(&|row, column| plain[[row, column]] * [1e48, 1e-300][column]),
        plain.slice(s![..1, ..]).to_owned(),
    ];
    let queries = array![[0.0, 0.0], [1e12, -1e12], [f64::MAX, f64::MIN]];
    for (table, shape) in tables
        .iter()
        .flat_map(|table| [(table, Covariance::Full), (table, Covariance::Diagonal)])
    {
        let model = Igmm::fit(
            table.view(),
            Params::default().covariance(shape).max_components(4),
        )
        .unwrap();
        let prediction = model
            .predict(&[1], queries.slice(s![.., 1..]), &[0])
            .unwrap();
        let (density, posteriors) = (
            model.log_density(queries.view()).unwrap(),
            model.posteriors(queries.view()).unwrap(),
        );
        let mut answers = density
            .iter()
            .chain(&posteriors)
            .chain(&prediction.mean)
            .chain(&prediction.variance);
        assert!(answers.all(|x| x.is_finite()), "{model:?}");
    }
}

#[test]
fn bad_data_is_refused_and_changes_nothing() {
    let mut model = Igmm::fit(clusters(50).view(), Params::default()).unwrap();
    let before = model.clone();
    for bad in [f64::INFINITY, 1e200] {
        assert!(
            model
                .learn_batch(array![[1.0, 2.0], [3.0, bad]].view())
                .is_err()
        );
    }
    assert!(model.learn(array![1.0].view()).is_err());
    assert!(model.reduce_to(0).is_err());
    assert!(
        model
            .impute(array![[f64::INFINITY, f64::NAN]].view())
            .is_err()
    );
    assert!(model.predict(&[0], array![[1.0]].view(), &[0]).is_err());
    assert!(model.predict(&[0], array![[1.0]].view(), &[2]).is_err());
    assert_eq!(model, before);
}

#[test]
fn an_untrained_model_answers_with_errors() {
    let (model, row) = (Igmm::new(1, Params::default()).unwrap(), array![[0.0]]);
    assert!(model.log_density(row.view()).is_err());
    assert!(model.impute(row.view()).is_err());
    assert!(model.sample(1, 0).is_err());
}

#[test]
fn each_bad_parameter_is_named() {
    let usual = Params::default;
    let cases = [
        (usual().spread(f64::NAN), "spread"),
        (usual().novelty(1.0), "novelty"),
        (usual().pruning(1, -1.0), "pruning"),
        (usual().merge_below(0.0), "merging"),
        (usual().forgetting(3), "forgetting"),
        (usual().memory(usize::MAX), "memory"),
        (usual().max_components(0), "components"),
        (usual().ranges([1.0, 1.0]), "ranges"),
        (usual().ranges([-1.0]), "range"),
    ];
    for (params, name) in cases {
        assert!(
            Igmm::new(1, params).unwrap_err().to_string().contains(name),
            "{name}"
        );
    }
}
