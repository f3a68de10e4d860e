//! The level of a draining tank, identified by a linear ARX model and by six Gaussian units.
//!
//! Both learn the next level from the inflow and the present level. Both then run freely, fed
//! their own predictions, on an inflow that they have not seen.

use std::io::Write;
use std::process::ExitCode;

use evac_draw::Chart;
use evac_examples::{Outcome, save_chart};
use learn_core::least_squares::{LeastSquares, Ridge, Solver};
use learn_core::{Regressor, Samples, metrics, seeded_rng};
use ndarray::{Array2, Axis, array, aview1, concatenate};
use rand::RngExt;
use rbf::{Rbf, Trainer, Units};

const STEPS: usize = 2000;
const HOLD_STEPS: usize = 20;
const FIRST_LEVEL: f64 = 3.0;
const NODES: usize = 6;
const WIDTH: f64 = 22.0;
/// The fits vary with the inflows drawn, so the whole experiment is repeated.
const REPEATS: u64 = 51;

/// The linear model's coefficients, and three free runs on unseen inflow.
struct Experiment {
    a: f64,
    b: f64,
    tank: Vec<f64>,
    arx: Vec<f64>,
    rbf: Vec<f64>,
}

fn main() -> ExitCode {
    evac_examples::run(report)
}

fn report(out: &mut dyn Write) -> Outcome {
    let [a, b, arx, rbf] = medians()?;
    writeln!(
        out,
        "Free run on {STEPS} steps of unseen inflow, median of {REPEATS} experiments"
    )?;
    writeln!(out, "Linear ARX, h ← {a:.3} h + {b:.3} u: fit {arx:.1}%")?;
    writeln!(out, "{NODES} RBF nodes of width {WIDTH}: fit {rbf:.1}%")?;

    let Experiment { tank, arx, rbf, .. } = experiment(0)?;
    let [tank, arx, rbf] = [tank, arx, rbf].map(|levels| (0..).map(f64::from).zip(levels));
    let chart = Chart::new("Tank level in free run on unseen inflow", "step", "level")
        .points("tank", tank.step_by(10))
        .line("linear ARX", arx)
        .line("six RBF nodes", rbf);
    save_chart(out, "tank", &chart)
}

/// Of a, b, the linear model's fit and the network's.
fn medians() -> Outcome<[f64; 4]> {
    let mut results = Vec::new();
    for number in 0..REPEATS {
        let Experiment {
            a,
            b,
            tank,
            arx,
            rbf,
        } = experiment(number)?;
        results.push([a, b, fit_percent(&tank, &arx)?, fit_percent(&tank, &rbf)?]);
    }
    Ok(std::array::from_fn(|column| {
        results.sort_by(|x, y| x[column].total_cmp(&y[column]));
        results[results.len() / 2][column]
    }))
}

fn experiment(number: u64) -> Outcome<Experiment> {
    let (seen, unseen) = (inflow(2 * number), inflow(2 * number + 1));
    let levels = simulate(&seen, tank)?;
    let inputs = Array2::from_shape_fn((STEPS, 2), |(step, column)| {
        [seen[step], levels[step]][column]
    });
    let targets = aview1(&levels[1..]).insert_axis(Axis(1)).to_owned();
    let (a, b) = fit_arx(&inputs, &targets)?;
    let network = fit_rbf(&Samples::new(inputs.view(), targets.view())?)?;
    let predict = |inflow, level| Ok(network.predict(array![[inflow, level]].view())?[[0, 0]]);
    Ok(Experiment {
        a,
        b,
        tank: simulate(&unseen, tank)?,
        arx: simulate(&unseen, |inflow, level| Ok(a * level + b * inflow))?,
        rbf: simulate(&unseen, predict)?,
    })
}

fn tank(inflow: f64, level: f64) -> Outcome<f64> {
    Ok(level + 0.031 * inflow - 0.043 * level.sqrt())
}

fn inflow(seed: u64) -> Vec<f64> {
    let mut rng = seeded_rng(seed);
    (0..STEPS / HOLD_STEPS)
        .flat_map(|_| [rng.random_range(1.0..4.0); HOLD_STEPS])
        .collect()
}

fn simulate(inflow: &[f64], next: impl Fn(f64, f64) -> Outcome<f64>) -> Outcome<Vec<f64>> {
    let mut levels = vec![FIRST_LEVEL];
    for (step, &inflow) in inflow.iter().enumerate() {
        levels.push(next(inflow, levels[step])?);
    }
    Ok(levels)
}

/// An ARX model has no constant term. Adding each sample's mirror image forces it to zero.
fn fit_arx(inputs: &Array2<f64>, targets: &Array2<f64>) -> Outcome<(f64, f64)> {
    let [inputs, targets] = [inputs, targets].map(|data| concatenate![Axis(0), *data, -data]);
    let problem =
        LeastSquares::linear(&Samples::new(inputs.view(), targets.view())?, Solver::Faer)?;
    let weights = problem.solve(Ridge::Fixed(0.0))?.weights;
    Ok((weights[[2, 0]], weights[[1, 0]]))
}

/// Centres by k-means, with a width far beyond the data's range.
fn fit_rbf(samples: &Samples) -> Outcome<Rbf> {
    let clustered = Trainer::default().centres(NODES).fit(samples)?;
    let units = Units::round(clustered.units().centres(), &[WIDTH; NODES])?;
    Ok(Trainer::default().fit_units(units, samples)?)
}

/// 100 (1 − ‖error‖ / ‖level − mean‖), the usual measure in system identification.
fn fit_percent(truth: &[f64], model: &[f64]) -> Outcome<f64> {
    let [truth, model] = [truth, model].map(|levels| aview1(levels).insert_axis(Axis(1)));
    Ok(100.0 * (1.0 - (1.0 - metrics::r_squared(truth, model)?).sqrt()))
}

#[test]
fn the_network_follows_the_tank_where_the_linear_model_cannot() -> Outcome {
    let [a, b, arx, rbf] = medians()?;
    assert!(
        (a - 0.979).abs() < 0.003 && (b - 0.028).abs() < 0.003,
        "a {a}, b {b}"
    );
    assert!(
        (50.0..65.0).contains(&arx) && rbf > 95.0,
        "ARX {arx}, RBF {rbf}"
    );
    Ok(())
}
