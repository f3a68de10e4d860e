use infgmn::{
    Column, Engine, Estimator, Fit, Format, Infgmn, Interpolation, Monotone, Readability, Samples,
    Schema,
};
use ndarray::{Array2, array, s};

use crate::{column_of, push_law, quick, scatter};

#[test]
fn degenerate_tables_and_distant_rows_give_finite_answers() {
    let plain = scatter(60, 2);
    let tables = [
        &plain * &array![0.0, 1.0],
        Array2::from_shape_fn((60, 2), |(row, _)| plain[[row, 0]]),
        Array2::from_elem((60, 2), 7.0),
        &plain * &array![1e12, 1e-12],
        &plain * &array![1e-12, 1e12],
        &plain * &array![1e-300, 1e49],
        &plain + 1e12,
        plain.slice(s![1..2, ..]).to_owned(),
        plain.slice(s![1..3, ..]).to_owned(),
    ];
    let queries = array![
        [0.0, 0.0],
        [1e12, -1e12],
        [f64::MAX, f64::MIN],
        [f64::NAN, f64::NAN]
    ];
    for inputs in tables {
        let targets = column_of(&inputs, |x| x[0]);
        let network = Infgmn::fit(
            Schema::numbered(2, 1),
            Infgmn::published(),
            inputs.view(),
            targets.view(),
        )
        .unwrap();
        let fit = |fit: Fit| {
            fit.effort(0.1)
                .regression(inputs.view(), targets.view())
                .unwrap()
        };
        for base in [
            network.rule_base().unwrap(),
            fit(quick(4)),
            Interpolation::at_most(6)
                .fit(&Samples::new(inputs.view(), targets.view()).unwrap())
                .unwrap(),
            fit(quick(4).monotone(0, Monotone::Falling)),
        ] {
            assert!(
                base.recall(queries.view())
                    .unwrap()
                    .iter()
                    .all(|y| y.is_finite()),
                "{base}"
            );
            let engine = Engine::from(base);
            assert!(
                Format::ALL
                    .iter()
                    .all(|&(_, format)| !engine.export(format).contains("NaN"))
            );
            assert_eq!(
                Engine::from_fll(&engine.export(Format::Fll))
                    .unwrap()
                    .rule_count(),
                engine.rule_count()
            );
        }
    }
}

#[test]
fn a_handful_of_clean_rows_is_fitted() {
    let inputs = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let targets = array![[0.0], [1.0], [1.0], [0.0]];
    let base = Fit::at_most(4)
        .regression(inputs.view(), targets.view())
        .unwrap();
    approx::assert_abs_diff_eq!(
        base.recall(inputs.view()).unwrap().flatten().to_vec(),
        targets.flatten().to_vec(),
        epsilon = 0.2
    );
    let classifier = Fit::at_most(4)
        .classification(inputs.view(), &[0, 1, 1, 0], &["even", "odd"])
        .unwrap();
    assert_eq!(classifier.classify(inputs.view()).unwrap(), [0, 1, 1, 0]);
}

#[test]
fn bad_data_is_refused_and_changes_nothing() {
    let mut network = Infgmn::new(Schema::numbered(1, 1), Infgmn::published()).unwrap();
    let (good, infinite) = (array![[0.0], [1.0]], array![[0.0], [f64::INFINITY]]);
    assert!(network.recall(good.view()).is_err());
    network.learn_batch(good.view(), good.view()).unwrap();
    let before = network.clone();
    for bad in [infinite, array![[0.0]], array![[0.0, 1.0], [2.0, 3.0]]] {
        assert!(network.learn_batch(good.view(), bad.view()).is_err());
        assert!(
            quick(2)
                .schema(Schema::numbered(1, 1))
                .regression(bad.view(), good.view())
                .is_err()
        );
    }
    assert_eq!(network, before);
    assert!(push_law().recall_row(&[f64::INFINITY]).is_err());
    assert!(push_law().explain(&[]).is_err());
    assert!(
        quick(2)
            .regression(good.slice(s![..0, ..]), good.slice(s![..0, ..]))
            .is_err()
    );
    let uneven = Samples::new(good.view(), good.view())
        .unwrap()
        .weighted(array![1.0, 2.0].view())
        .unwrap();
    assert!(
        Infgmn::published()
            .fit(&uneven)
            .unwrap_err()
            .to_string()
            .contains("weights")
    );
    assert!(
        quick(1)
            .classification(good.view(), &[0, 1], &["a", "b"])
            .is_err()
    );
}

#[test]
fn each_bad_setting_is_named() {
    let usual = Readability::default();
    let words = |column: Column| quick(2).schema(Schema::new([column], [Column::new("y")]));
    let cases = [
        (quick(0), "rules"),
        (quick(1000), "rules"),
        (quick(2).attempts(0), "attempts"),
        (quick(2).effort(f64::NAN), "effort"),
        (quick(2).tolerance(0.0), "tolerance"),
        (quick(2).monotone(1, Monotone::Rising), "monotone"),
        (
            quick(2).readability(Readability {
                input_sets: 1,
                ..usual
            }),
            "sets",
        ),
        (words(Column::new("x").words(["a", "a"])), "two sets"),
        (
            words(Column::new("x").words_near([("a", 1.0), ("b", 0.0)])),
            "rise",
        ),
    ];
    let data = scatter(10, 1);
    for (fit, name) in cases {
        assert!(
            fit.regression(data.view(), data.view())
                .unwrap_err()
                .to_string()
                .contains(name),
            "{name}"
        );
    }
}

#[test]
fn an_edit_is_checked() {
    assert!(
        push_law()
            .edited(|inputs, _, _| inputs[0].sets[0].width = 0.0)
            .is_err()
    );
    assert!(
        push_law()
            .edited(|_, outputs, _| outputs[0].sets[0].centre = f64::NAN)
            .is_err()
    );
    assert!(
        push_law()
            .edited(|_, _, rules| rules[0].conditions[0] = Some(2))
            .is_err()
    );
    assert!(push_law().edited(|_, _, rules| rules.clear()).is_err());
}
