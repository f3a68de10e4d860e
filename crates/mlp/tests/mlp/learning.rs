use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use learn_core::metrics;
use mlp::{Activation, Optimiser, Progress, Regressor, Samples, Trainer, silent};
use ndarray::{Array1, Axis, array, s};

use crate::{unseen_rmse, waves};

fn precise() -> Trainer {
    let trainer = Trainer::default()
        .hidden(&[10])
        .activation(Activation::Tanh);
    trainer
        .optimiser(Optimiser::LevenbergMarquardt)
        .weight_decay(0.0)
}

#[test]
fn each_optimiser_and_activation_learns_two_outputs() {
    let (x, y) = waves(400, 1);
    let samples = Samples::new(x.view(), y.view()).unwrap();
    let small = || Trainer::default().hidden(&[16, 16]).weight_decay(0.0);
    for (trainer, limit) in [
        (Trainer::default(), 0.03),
        (small().activation(Activation::Logistic), 0.03),
        (
            small()
                .activation(Activation::Tanh)
                .optimiser(Optimiser::Sgd { momentum: 0.9 }),
            0.03,
        ),
        (precise(), 0.002),
    ] {
        let rmse = unseen_rmse(&trainer.fit(&samples).unwrap());
        assert!(rmse < limit, "{rmse} from {trainer:?}");
    }
}

#[test]
fn linear_units_recover_a_plane_at_any_scale_beside_a_constant_column() {
    for scale in [1e-12, 1.0, 1e12] {
        let mut x = waves(50, 1).0 * scale;
        x.column_mut(1).fill(7.0);
        let y = &x.slice(s![.., ..1]) * 3.0 + scale;
        let samples = Samples::new(x.view(), y.view()).unwrap();
        let network = precise()
            .activation(Activation::Linear)
            .fit(&samples)
            .unwrap();
        let predicted = network.predict(array![[2.0 * scale, 7.0]].view()).unwrap();
        assert_abs_diff_eq!(predicted[[0, 0]] / scale, 7.0, epsilon = 1e-6);
    }
}

#[test]
fn classifiers_give_probabilities_and_find_rings() {
    let rings = |seed| {
        let x = waves(600, seed).0;
        let classes = x
            .outer_iter()
            .map(|row| (row.dot(&row) * 2.5).min(2.0) as usize)
            .collect::<Vec<_>>();
        (x, classes)
    };
    let ((x, classes), (unseen, truth)) = (rings(1), rings(2));
    for trainer in [Trainer::default(), precise().epochs(60)] {
        let network = trainer.fit_classes(x.view(), &classes).unwrap();
        assert!(
            metrics::accuracy(&truth, &network.classify(unseen.view()).unwrap()).unwrap() > 0.93
        );
        assert_abs_diff_eq!(
            network
                .predict(x.view())
                .unwrap()
                .sum_axis(Axis(1))
                .flatten()
                .to_vec(),
            vec![1.0; 600],
            epsilon = 1e-12
        );
    }
}

#[test]
fn weights_trade_absolute_for_relative_error() {
    let x = Array1::<f64>::linspace(-0.25, 0.8, 500).insert_axis(Axis(1));
    let y = (&x / -0.08).exp() * 2000.0;
    let size = &y + 10.0;
    let noisy = &y * (&waves(500, 1).0.slice(s![.., ..1]) * 0.05 + 1.0);
    let weights = size.column(0).powi(-2);
    let samples = Samples::new(x.view(), noisy.view())
        .unwrap()
        .weighted(weights.view())
        .unwrap();
    let [weighted, plain] =
        [samples, Samples::new(x.view(), noisy.view()).unwrap()].map(|samples| {
            let predicted = precise()
                .epochs(500)
                .fit(&samples)
                .unwrap()
                .predict(x.view())
                .unwrap();
            ((predicted - &y) / &size).abs().mean().unwrap()
        });
    assert!(
        weighted < 0.01 && weighted < plain / 3.0,
        "{weighted} against {plain}"
    );
}

#[test]
fn rows_of_zero_weight_are_ignored() {
    let (x, mut y) = waves(200, 1);
    y.slice_mut(s![..50, ..]).fill(1e3);
    let weights = Array1::from_shape_fn(200, |row| f64::from(row >= 50));
    let samples = Samples::new(x.view(), y.view())
        .unwrap()
        .weighted(weights.view())
        .unwrap();
    assert!(unseen_rmse(&precise().fit(&samples).unwrap()) < 0.01);
}

#[test]
fn training_stops_on_request_and_can_go_on() {
    let (x, y) = waves(300, 1);
    let samples = Samples::new(x.view(), y.view()).unwrap();
    let mut stop = |progress: Progress| {
        if progress.step < 3 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let mut network = precise().fit_with_progress(&samples, &mut stop).unwrap();
    assert_eq!(network.history().len(), 3);
    let before = unseen_rmse(&network);
    precise()
        .epochs(50)
        .train(&mut network, &samples, &mut silent)
        .unwrap();
    assert_eq!(network.history().len(), 53);
    assert!(unseen_rmse(&network) < before / 10.0);
}

#[test]
fn early_stopping_and_decay_each_resist_noise() {
    let (x, noise) = (waves(120, 1).0, waves(120, 2).0);
    let samples = Samples::new(x.view(), noise.view()).unwrap();
    let swing = |network: &mlp::Mlp| {
        network
            .predict(x.view())
            .unwrap()
            .std_axis(Axis(0), 0.0)
            .sum()
    };
    let free = Trainer::default().weight_decay(0.0).validation(0.0);
    let stopped = free
        .clone()
        .validation(0.3)
        .patience(5)
        .fit(&samples)
        .unwrap();
    assert!(stopped.history().len() < 50);
    let limit = swing(&free.fit(&samples).unwrap()) / 3.0;
    assert!(
        swing(&stopped) < limit && swing(&free.weight_decay(0.1).fit(&samples).unwrap()) < limit
    );
}

#[test]
fn the_seed_decides_the_network_and_the_threads_do_not() {
    let (x, y) = waves(5000, 1);
    let samples = Samples::new(x.view(), y.view()).unwrap();
    for trainer in [
        Trainer::default().hidden(&[160, 160]).epochs(1),
        precise().epochs(3),
    ] {
        let run = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                trainer
                    .clone()
                    .seed(seed)
                    .fit(&samples)
                    .unwrap()
                    .predict(x.view())
                    .unwrap()
            })
        };
        assert_eq!(run(1, 1), run(3, 1));
        assert_ne!(run(1, 1), run(1, 2));
    }
}
