//! Our side of `benches/peers/networks.py`: fits one set of rows and scores another.
//!
//! Usage: `networks TRAIN TEST rbf CENTRES WIDTH_FACTOR` or `networks TRAIN TEST mlp EPOCHS UNITS...`.
//! The files hold rows of eight inputs and a target, as little-endian `f64`. Prints the test RMSE.

use std::error::Error;

use learn_core::{Regressor, Samples, metrics};
use ndarray::{Array2, Axis};

const INPUTS: usize = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [train, test, learner, sizes @ ..] = arguments.as_slice() else {
        return Err("too few arguments".into());
    };
    let sizes = sizes
        .iter()
        .map(|size| size.parse())
        .collect::<Result<Vec<usize>, _>>()?;
    let (train, test) = (read(train)?, read(test)?);
    let (inputs, targets) = train.view().split_at(Axis(1), INPUTS);
    let samples = Samples::new(inputs, targets)?;

    let model: Box<dyn Regressor> = match (learner.as_str(), sizes.as_slice()) {
        ("mlp", [epochs, hidden @ ..]) => {
            // The settings of scikit-learn's MLPRegressor.
            let trainer = mlp::Trainer::default()
                .hidden(hidden)
                .epochs(*epochs)
                .batch_size(200);
            let trainer = trainer
                .learning_rate(1e-3)
                .schedule(mlp::Schedule::Constant);
            Box::new(
                trainer
                    .weight_decay(1e-4 / 200.0)
                    .validation(0.0)
                    .fit(&samples)?,
            )
        }
        ("rbf", &[centres, factor]) => {
            let trainer = rbf::Trainer::default()
                .centres(centres)
                .width_factor(factor as f64);
            Box::new(trainer.ridge(rbf::Ridge::Fixed(0.0)).fit(&samples)?)
        }
        _ => return Err("unknown learner or wrong sizes".into()),
    };
    let (inputs, targets) = test.view().split_at(Axis(1), INPUTS);
    println!("{}", metrics::rmse(targets, model.predict(inputs)?.view())?);
    Ok(())
}

fn read(path: &str) -> Result<Array2<f64>, Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let values: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f64::from_le_bytes)
        .collect();
    Ok(Array2::from_shape_vec(
        (values.len() / (INPUTS + 1), INPUTS + 1),
        values,
    )?)
}
