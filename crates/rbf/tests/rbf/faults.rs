use std::assert_matches;

use approx::assert_abs_diff_eq;
use ndarray::{Array2, array};
use rbf::{Error, Estimator, Method, Regressor, Ridge, Samples, Trainer, Units, silent};

use crate::{METHODS, landscape};

#[test]
fn repeated_rows_constant_columns_and_too_many_centres_still_fit() {
    for (x, y) in [
        (
            array![[0.0, 5.0], [1.0, 5.0], [1.0, 5.0], [2.0, 5.0]],
            array![[1.0], [3.0], [3.0], [2.0]],
        ),
        (Array2::ones((30, 2)), Array2::ones((30, 1))),
        (array![[1.0]], array![[4.0]]),
    ] {
        for method in METHODS {
            let network = Trainer::default()
                .method(method)
                .centres(50)
                .fit(&Samples::new(x.view(), y.view()).unwrap())
                .unwrap();
            assert!(network.units().count() <= 3);
            assert_abs_diff_eq!(
                network.predict(x.view()).unwrap().flatten().to_vec(),
                y.flatten().to_vec(),
                epsilon = 1e-6
            );
        }
    }
}

#[test]
fn duplicate_centres_share_their_weight() {
    let (x, y) = landscape(50, 1);
    let weights = |copies| {
        let units = Units::round(Array2::zeros((copies, 2)).view(), &vec![1.0; copies]).unwrap();
        let network =
            Trainer::default().fit_units(units, &Samples::new(x.view(), y.view()).unwrap());
        network.unwrap().weights().row(1).to_owned()
    };
    assert_abs_diff_eq!(
        (weights(2) * 2.0).flatten().to_vec(),
        weights(1).flatten().to_vec(),
        epsilon = 1e-9
    );
}

#[test]
fn each_bad_setting_is_named() {
    let (x, y) = landscape(20, 1);
    let samples = Samples::new(x.view(), y.view()).unwrap();
    let message = |trainer: Trainer| trainer.fit(&samples).unwrap_err().to_string();
    assert!(message(Trainer::default().centres(0)).contains("too few centres"));
    assert!(message(Trainer::default().centres(usize::MAX)).contains("too many centres"));
    assert!(message(Trainer::default().width_factor(f64::NAN)).contains("width factor"));
    assert!(message(Trainer::default().ridge(Ridge::Fixed(-1.0))).contains("ridge"));
    assert!(message(Trainer::default().epochs(0)).contains("epochs"));
    assert!(message(Trainer::default().learning_rate(0.0)).contains("learning rate"));
    assert!(message(Trainer::default().method(Method::Growth { goal: f64::NAN })).contains("goal"));
    for widths in [&[0.0][..], &[f64::NAN], &[1e-320], &[1.0, 1.0]] {
        assert!(Units::round(array![[0.0]].view(), widths).is_err());
    }
}

#[test]
fn divergence_and_wrong_shapes_leave_the_network_as_it_was() {
    let (x, y) = landscape(200, 1);
    let samples = Samples::new(x.view(), y.view()).unwrap();
    let good = Trainer::default().centres(8).fit(&samples).unwrap();
    let mut network = good.clone();
    let wild = Trainer::default()
        .learning_rate(1e4)
        .train(&mut network, &samples, &mut silent);
    assert_eq!(wild, Err(Error::Diverged { epoch: 1 }));
    let wide = Array2::zeros((200, 3));
    let misfit = Trainer::default().train(
        &mut network,
        &Samples::new(wide.view(), y.view()).unwrap(),
        &mut silent,
    );
    assert_matches!(misfit, Err(Error::Shape { .. }));
    assert_eq!(network, good);

    assert_matches!(
        good.predict(array![[f64::INFINITY, 0.0]].view()),
        Err(Error::NotFinite { .. })
    );
    let unfenced = rbf::Rbf::new(good.units().clone(), good.weights()).unwrap();
    assert_eq!(
        unfenced
            .predict(array![[f64::MAX, 0.0]].view())
            .unwrap()
            .row(0),
        good.weights().row(0)
    );
    assert_eq!(
        good.predict(Array2::zeros((0, 2)).view()).unwrap().dim(),
        (0, 2)
    );
}
