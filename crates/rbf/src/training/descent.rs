//! Minibatch Adam on the centres, widths and weights.

use learn_core::{Adam, Error, OnProgress, Progress, Result, cosine_decay, seeded_rng};
use rand::seq::SliceRandom;

use super::Problem;
use super::gradient::{error, flatten, unflatten};
use crate::{Ridge, Units};

/// Of enough rows, one in this many is held out to pick the best epoch.
const HELD_OUT: usize = 10;
const MIN_ROWS_FOR_VALIDATION: usize = 100;
/// Per row. Plain least squares gives huge weights that cancel, which one step would upset.
const START_RIDGE: f64 = 1e-4;
/// The scaled targets have a variance of 1, so an error this large is divergence.
const RUNAWAY: f64 = 1e6;

/// The units of the best epoch.
pub(crate) fn descend(problem: &Problem, start: &Units, on_progress: OnProgress) -> Result<Units> {
    let (settings, rows) = (problem.settings, problem.rows());
    let trained = if rows < MIN_ROWS_FOR_VALIDATION {
        rows
    } else {
        rows - rows / HELD_OUT
    };
    let mut order = Vec::from_iter(0..trained);
    let judges = Vec::from_iter(if trained < rows {
        trained..rows
    } else {
        0..rows
    });
    let batch_size = (trained / 24).clamp(16, 256).next_multiple_of(8);

    let weights = problem
        .least_squares(trained, start)?
        .solve(Ridge::Fixed(START_RIDGE * trained as f64))?
        .weights;
    let mut parameters = flatten(start, weights.view());
    let (mut best_score, mut best) = (
        error(problem, &parameters, &judges, None)?,
        parameters.clone(),
    );
    let (mut adam, mut gradient) = (Adam::new(parameters.len()), vec![0.0; parameters.len()]);
    let mut rng = seeded_rng(settings.seed.wrapping_add(2));
    for step in 1..=settings.epochs {
        // The parameters can only be refused for having left the finite numbers.
        let diverged = Error::Diverged { epoch: step };
        let checked = |error: Result<f64>| {
            error
                .ok()
                .filter(|&error| error < RUNAWAY)
                .ok_or(diverged.clone())
        };
        let (rate, mut loss) = (
            cosine_decay(settings.learning_rate, step - 1, settings.epochs),
            0.0,
        );
        order.shuffle(&mut rng);
        for batch in order.chunks(batch_size) {
            loss += checked(error(problem, &parameters, batch, Some(&mut gradient)))?
                * batch.len() as f64;
            adam.step(&mut parameters, &gradient, rate);
        }
        let score = checked(error(problem, &parameters, &judges, None))?;
        if score < best_score {
            best_score = score;
            best.copy_from_slice(&parameters);
        }
        let (loss, validation_loss) = (loss / trained as f64, (trained < rows).then_some(score));
        if on_progress(Progress {
            step,
            steps: settings.epochs,
            loss,
            validation_loss,
        })
        .is_break()
        {
            break;
        }
    }
    Ok(unflatten(problem, &best)?.0)
}
