use std::ops::ControlFlow;

use learn_core::metrics::accuracy;
use ndarray::{Array1, Axis, array};
use rbf::{Estimator, Method, Progress, Regressor, Ridge, Samples, Trainer, Widths, silent};

use crate::{METHODS, landscape, rmse};

#[test]
fn each_method_learns_two_outputs_at_any_scale() {
    for scales in [array![1.0, 1.0], array![1e-12, 1e12]] {
        let [(x, y), unseen] = [1, 2]
            .map(|seed| landscape(400, seed))
            .map(|(x, y)| (x * &scales, y));
        for method in METHODS {
            let mut reports = 0;
            let mut count = |_| {
                reports += 1;
                ControlFlow::Continue(())
            };
            let trainer = Trainer::default().method(method).centres(60);
            let network = trainer
                .fit_with_progress(&Samples::new(x.view(), y.view()).unwrap(), &mut count)
                .unwrap();
            let error = rmse(&network, &unseen);
            assert!(error < 0.02 && reports > 0, "{method:?}: {error}");
        }
    }
}

#[test]
fn descent_improves_few_units_and_keeps_their_shape() {
    let data = landscape(400, 1);
    let samples = Samples::new(data.0.view(), data.1.view()).unwrap();
    for (widths, distinct, share) in [
        (Widths::Shared, 1, 1.0),
        (Widths::PerUnit, 5, 1.0),
        (Widths::PerDimension, 10, 0.7),
    ] {
        let trainer = Trainer::default().centres(5).widths(widths);
        let mut network = trainer.fit(&samples).unwrap();
        let before = rmse(&network, &data);
        trainer.train(&mut network, &samples, &mut silent).unwrap();
        let after = rmse(&network, &data);
        assert!(
            after < share * before,
            "{widths:?}: from {before} to {after}"
        );

        let mut scaled = (&network.units().widths() / &data.0.std_axis(Axis(0), 0.0))
            .flatten()
            .to_vec();
        scaled.sort_by(f64::total_cmp);
        scaled.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
        assert_eq!(scaled.len(), distinct);
    }
}

#[test]
fn growth_stops_at_the_first_size_that_meets_the_goal() {
    let data = landscape(300, 1);
    let samples = Samples::new(data.0.view(), data.1.view()).unwrap();
    let trainer = Trainer::default().method(Method::Growth { goal: 0.01 });
    let network = trainer.fit(&samples).unwrap();
    assert!(rmse(&network, &data) <= 0.01);

    let fewer = network.units().count() - 1;
    let mut stop = |progress: Progress| {
        if progress.step == fewer {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    assert!(
        rmse(
            &trainer.fit_with_progress(&samples, &mut stop).unwrap(),
            &data
        ) > 0.01
    );
}

#[test]
fn it_classifies_a_chequerboard() {
    let [(x, classes), (unseen, truth)] = [1, 2].map(|seed| {
        let x = landscape(600, seed).0;
        let classes = x
            .mapv(|value| (2.0 * value) as usize)
            .sum_axis(Axis(1))
            .to_vec();
        (x, classes)
    });
    let network = Trainer::default().fit_classes(x.view(), &classes).unwrap();
    assert!(accuracy(&truth, &network.classify(unseen.view()).unwrap()).unwrap() > 0.93);
}

#[test]
fn a_ridge_shrinks_the_weights_but_not_the_bias() {
    let (x, y) = landscape(200, 1);
    let network = Trainer::default()
        .centres(10)
        .ridge(Ridge::Fixed(1e12))
        .fit(&Samples::new(x.view(), y.view()).unwrap())
        .unwrap();
    approx::assert_abs_diff_eq!(
        network.predict(x.view()).unwrap().row(0).flatten().to_vec(),
        y.mean_axis(Axis(0)).unwrap().flatten().to_vec(),
        epsilon = 1e-6
    );
}

#[test]
fn weights_give_a_small_relative_error_over_five_decades() {
    let gap = Array1::<f64>::linspace(-0.25, 0.8, 500);
    let push = gap.mapv(|gap| 2000.0 * (-gap / 0.08).exp());
    let [x, y] = [&gap, &push].map(|values| values.view().insert_axis(Axis(1)));
    let samples = Samples::new(x, y)
        .unwrap()
        .weighted(push.powi(-2).view())
        .unwrap();
    let predicted = Trainer::default()
        .centres(40)
        .fit(&samples)
        .unwrap()
        .predict(x)
        .unwrap();
    let worst = (predicted / y).fold(0.0, |worst, ratio| (ratio - 1.0).abs().max(worst));
    assert!(worst < 0.01, "{worst}");
}

#[test]
fn threads_change_nothing() {
    let (x, y) = landscape(5000, 1);
    for method in METHODS {
        let trainer = Trainer::default().method(method).centres(12).epochs(2);
        let [one, three] = [1, 3].map(|threads| {
            let fit = || {
                trainer
                    .fit(&Samples::new(x.view(), y.view())?)?
                    .predict(x.view())
            };
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(fit)
                .unwrap()
        });
        assert_eq!(one, three, "{method:?}");
    }
}

#[test]
fn long_tailed_inputs_do_not_make_it_swing() {
    let [(x, y), unseen] = [1, 2].map(|seed| {
        let x = landscape(600, seed).0.recip();
        let y = x.ln().sum_axis(Axis(1)).insert_axis(Axis(1));
        (x, y)
    });
    let network = Trainer::default()
        .fit(&Samples::new(x.view(), y.view()).unwrap())
        .unwrap();
    let error = rmse(&network, &unseen);
    assert!(error < unseen.1.std(0.0), "{error}");
}
