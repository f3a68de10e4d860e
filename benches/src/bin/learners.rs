//! Our side of `benches/peers/learners.py`: `learners TRAIN TEST INPUTS LEARNER SIZES...`.
//!
//! The files hold rows of inputs and a target, as little-endian `f64`. It prints as JSON the test
//! RMSE, and the seconds to fit and to predict one row.

use std::error::Error;
use std::hint::black_box;

use evac_benches::fuzzy::{best_seconds, read_rows};
use learn_core::{Estimator, Regressor, Samples, metrics};
use ndarray::Axis;
use serde_json::json;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The test rows that are predicted one by one.
const SINGLE_ROWS: usize = 2000;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [train, test, width, learner, sizes @ ..] = arguments.as_slice() else {
        return Err("usage: learners TRAIN TEST INPUTS LEARNER SIZES...".into());
    };
    let width: usize = width.parse()?;
    let sizes = sizes
        .iter()
        .map(|size| size.parse())
        .collect::<Result<Vec<usize>, _>>()?;
    let (train, test) = (read_rows(train, width + 1)?, read_rows(test, width + 1)?);
    let (inputs, targets) = train.view().split_at(Axis(1), width);
    let samples = Samples::new(inputs, targets)?;
    let (fitting, model) = best_seconds(|| fit(learner, &sizes, &samples))?;

    let (inputs, targets) = test.view().split_at(Axis(1), width);
    let predicted = model.predict(inputs)?;
    let rows = Vec::from_iter(
        inputs
            .rows()
            .into_iter()
            .take(SINGLE_ROWS)
            .map(|row| row.to_vec()),
    );
    let (one_by_one, ()) = best_seconds(|| {
        rows.iter()
            .try_for_each(|row| model.predict_row(row, black_box(&mut [0.0])))
    })?;
    let (row, rmse) = (
        one_by_one / rows.len() as f64,
        metrics::rmse(targets, predicted.view())?,
    );
    println!("{}", json!({"fit": fitting, "row": row, "rmse": rmse}));
    Ok(())
}

fn fit(learner: &str, sizes: &[usize], samples: &Samples) -> Outcome<Box<dyn Regressor>> {
    Ok(match (learner, sizes) {
        ("infgmn", &[rules]) => Box::new(infgmn::Fit::at_most(rules).fit(samples)?),
        ("interpolation", &[rules]) => {
            Box::new(infgmn::Interpolation::at_most(rules).fit(samples)?)
        }
        ("igmm", &[components]) => Box::new(
            igmm::Params::default()
                .max_components(components)
                .fit(samples)?,
        ),
        ("mlp", [epochs, hidden @ ..]) => {
            // The settings of scikit-learn's MLPRegressor.
            let trainer = mlp::Trainer::default()
                .hidden(hidden)
                .epochs(*epochs)
                .batch_size(200)
                .learning_rate(1e-3)
                .schedule(mlp::Schedule::Constant)
                .weight_decay(1e-4 / 200.0)
                .validation(0.0);
            Box::new(trainer.fit(samples)?)
        }
        ("rbf", &[centres, factor]) => {
            let trainer = rbf::Trainer::default()
                .centres(centres)
                .width_factor(factor as f64)
                .ridge(rbf::Ridge::Fixed(0.0));
            Box::new(trainer.fit(samples)?)
        }
        _ => return Err("unknown learner or wrong sizes".into()),
    })
}
