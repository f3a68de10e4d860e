//! y = x² from three Gaussian units placed by hand.

use std::io::Write;
use std::process::ExitCode;

use evac_draw::Chart;
use evac_examples::{Outcome, save_chart};
use ndarray::{Array1, Axis, array};
use rbf::{Regressor, Samples, Trainer, Units};

fn main() -> ExitCode {
    evac_examples::run(parabola)
}

fn parabola(out: &mut dyn Write) -> Outcome {
    let x = Array1::<f64>::linspace(0.0, 1.0, 21).insert_axis(Axis(1));
    let y = x.pow2();
    let units = Units::round(
        array![[0.175], [0.525], [0.85]].view(),
        &[1.5, 0.875, 7.0 / 6.0].map(f64::sqrt),
    )?;
    let network = Trainer::default().fit_units(units, &Samples::new(x.view(), y.view())?)?;

    let fitted = network.predict(x.view())?;
    writeln!(
        out,
        "Weights, bias first: {:.6}",
        network.weights().column(0)
    )?;
    writeln!(
        out,
        "y(0.5) = {:.6}",
        network.predict(array![[0.5]].view())?[[0, 0]]
    )?;
    writeln!(
        out,
        "Half the squared error: {:.4}",
        0.5 * (&fitted - &y).pow2().sum()
    )?;

    let chart = Chart::new("y = x² from three Gaussian units", "x", "y")
        .line("network", x.iter().copied().zip(fitted))
        .points("samples", x.into_iter().zip(y));
    save_chart(out, "parabola", &chart)
}
