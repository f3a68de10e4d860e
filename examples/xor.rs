//! XOR, which no linear model can learn, by two Gaussian units and by a small perceptron.

use std::io::Write;
use std::process::ExitCode;

use evac_draw::Chart;
use evac_examples::{Outcome, save_chart};
use learn_core::{Regressor, Samples};
use mlp::Activation;
use ndarray::{Array1, Array2, array};
use rbf::Units;

fn main() -> ExitCode {
    evac_examples::run(xor)
}

fn xor(out: &mut dyn Write) -> Outcome {
    let corners = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let truth = array![[0.0], [1.0], [1.0], [0.0]];
    let samples = Samples::new(corners.view(), truth.view())?;

    // The width 1/√2 makes φ = exp(−d²).
    let units = Units::round(
        array![[0.25, 0.25], [0.75, 0.75]].view(),
        &[0.5_f64.sqrt(); 2],
    )?;
    let gaussians = rbf::Trainer::default().fit_units(units, &samples)?;
    writeln!(
        out,
        "RBF weights, bias first: {:.6}",
        gaussians.weights().column(0)
    )?;

    let trainer = mlp::Trainer::default()
        .hidden(&[4])
        .activation(Activation::Tanh);
    let perceptron = trainer
        .learning_rate(0.05)
        .weight_decay(0.0)
        .epochs(400)
        .fit(&samples)?;
    writeln!(out, "\nAn MLP with 4 tanh units learns it:\nepoch  loss")?;
    for progress in perceptron.history().iter().step_by(50) {
        writeln!(out, "{:>5}  {:.2e}", progress.step, progress.loss)?;
    }

    let (by_rbf, by_mlp) = (
        gaussians.predict(corners.view())?,
        perceptron.predict(corners.view())?,
    );
    writeln!(out, "\ninput   XOR      RBF      MLP")?;
    for (row, corner) in corners.outer_iter().enumerate() {
        let at = [row, 0];
        writeln!(
            out,
            "{corner}  {:>3}  {:>7.4}  {:>7.4}",
            truth[at], by_rbf[at], by_mlp[at]
        )?;
    }

    // Once round the unit square, through all four corners.
    let way = Array1::linspace(0.0, 4.0, 201);
    let edge = Array2::from_shape_fn((way.len(), 2), |(row, axis)| {
        (1.5 - f64::abs(way[row] - 1.5 - axis as f64)).clamp(0.0, 1.0)
    });
    let chart = Chart::new(
        "XOR round the unit square",
        "distance from (0, 0) via (1, 0), (1, 1) and (0, 1)",
        "output",
    )
    .line(
        "RBF",
        way.iter().copied().zip(gaussians.predict(edge.view())?),
    )
    .line(
        "MLP",
        way.iter().copied().zip(perceptron.predict(edge.view())?),
    )
    .points(
        "XOR",
        (0..=4).map(|corner| (f64::from(corner), f64::from(corner % 2))),
    );
    save_chart(out, "xor", &chart)
}
