use std::assert_matches;

use mlp::{Error, Optimiser, Regressor, Samples, Task, Trainer, silent};
use ndarray::{Array2, array, s};

use crate::waves;

#[test]
fn each_bad_setting_is_named() {
    let (x, y) = waves(20, 1);
    let default = Trainer::default;
    for (trainer, name) in [
        (default().hidden(&[4, 0]), "units in a layer"),
        (default().hidden(&[usize::MAX]), "too many units"),
        (default().hidden(&[5000, 5000]), "too many weights"),
        (default().learning_rate(f64::NAN), "learning rate"),
        (default().weight_decay(-1.0), "weight decay"),
        (default().validation(1.0), "validation share"),
        (default().epochs(0), "epochs"),
        (default().patience(0), "patience"),
        (default().batch_size(0), "batch"),
        (
            default().optimiser(Optimiser::Sgd { momentum: 1.0 }),
            "momentum",
        ),
        (
            default().optimiser(Optimiser::LevenbergMarquardt),
            "Levenberg-Marquardt",
        ),
        (default().task(Task::Classification), "class"),
    ] {
        let error = trainer
            .fit(&Samples::new(x.view(), y.view()).unwrap())
            .unwrap_err()
            .to_string();
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn divergence_and_wrong_shapes_keep_the_last_good_weights() {
    let (x, y) = waves(200, 1);
    let samples = Samples::new(x.view(), y.view()).unwrap();
    let mut network = Trainer::default().hidden(&[8]).fit(&samples).unwrap();
    let before = network.predict(x.view()).unwrap();
    for optimiser in [Optimiser::Sgd { momentum: 0.9 }, Optimiser::Adam] {
        let wild = Trainer::default().optimiser(optimiser).learning_rate(1e4);
        assert_matches!(
            wild.train(&mut network, &samples, &mut silent),
            Err(Error::Diverged { .. })
        );
    }
    let narrow = Samples::new(x.slice(s![.., ..1]), y.view()).unwrap();
    assert_matches!(
        Trainer::default().train(&mut network, &narrow, &mut silent),
        Err(Error::Shape { .. })
    );
    assert_eq!(network.predict(x.view()).unwrap(), before);

    assert_matches!(
        network.predict(array![[0.0, f64::NAN]].view()),
        Err(Error::NotFinite { .. })
    );
    assert_matches!(
        network.predict(array![[0.0]].view()),
        Err(Error::Shape { .. })
    );
    assert_eq!(
        network.predict(Array2::zeros((0, 2)).view()).unwrap().dim(),
        (0, 2)
    );
}

#[test]
fn a_single_row_is_predicted_exactly() {
    let (x, y) = (array![[1.0, 2.0]], array![[3.0]]);
    let network = Trainer::default()
        .fit(&Samples::new(x.view(), y.view()).unwrap())
        .unwrap();
    assert_eq!(network.predict(x.view()).unwrap(), y);
}
