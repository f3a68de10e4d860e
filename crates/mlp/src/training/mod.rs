//! The loop over epochs: keeps the best weights, stops early and notices divergence.

mod descent;
mod marquardt;
mod objective;
#[cfg(test)]
mod tests;

use learn_core::{Error, OnProgress, Progress, Result, Samples, Split};

use self::descent::Descent;
use self::marquardt::Marquardt;
use self::objective::Objective;
use crate::{Mlp, Optimiser, Trainer};

/// The more rows there are, the less the weights need holding back.
const DECAY_TIMES_ROWS: f64 = 2.0;
const MAX_DEFAULT_DECAY: f64 = 5e-4;
const DEFAULT_VALIDATION: f64 = 0.1;
const MIN_ROWS_FOR_VALIDATION: usize = 100;
/// Without held-out rows, this many training rows judge the weights after an epoch of descent.
const PROBE_ROWS: usize = 4096;
/// A loss this many times that of an untrained network counts as divergence.
const RUNAWAY: f64 = 1e6;

trait Method {
    /// Improves the parameters and returns the training loss, or `None` if it has converged.
    fn epoch(&mut self, epoch: usize, parameters: &mut [f64]) -> Option<f64>;
}

pub(crate) fn run(
    settings: &Trainer,
    network: &mut Mlp,
    samples: &Samples,
    on_progress: OnProgress,
) -> Result<()> {
    let Split { train, validation } = split(settings, samples)?;
    let default_decay =
        (DECAY_TIMES_ROWS / (train.len() + validation.len()) as f64).min(MAX_DEFAULT_DECAY);
    let objective = Objective::new(
        network,
        samples,
        settings.weight_decay.unwrap_or(default_decay),
    )?;
    let (mut method, probe_rows): (Box<dyn Method>, _) = match settings.optimiser {
        Optimiser::LevenbergMarquardt => {
            (Box::new(Marquardt::new(&objective, &train)?), train.len())
        }
        _ => (
            Box::new(Descent::new(settings, &objective, &train)),
            train.len().min(PROBE_ROWS),
        ),
    };
    let judge = |parameters: &[f64]| match validation.as_slice() {
        [] => objective.loss(parameters, &train[..probe_rows]) + objective.penalty(parameters),
        held_out => objective.loss(parameters, held_out),
    };

    network.fences.widen(samples);
    let mut parameters = network.parameters.clone();
    let (mut best_score, mut best_step) = (judge(&parameters), 0);
    let limit = (RUNAWAY * best_score.max(objective.emphasis)).min(f64::MAX);
    for step in 1..=settings.epochs {
        let Some(loss) = method.epoch(step - 1, &mut parameters) else {
            break;
        };
        let score = judge(&parameters);
        if !(loss <= limit && score <= limit && parameters.iter().all(|value| value.is_finite())) {
            return Err(Error::Diverged { epoch: step });
        }
        if score < best_score {
            (best_score, best_step) = (score, step);
            network.parameters.copy_from_slice(&parameters);
        }
        let validation_loss = (!validation.is_empty()).then_some(score);
        let progress = Progress {
            step,
            steps: settings.epochs,
            loss,
            validation_loss,
        };
        network.history.push(progress);
        let stalled = validation_loss.is_some() && step - best_step >= settings.patience;
        if on_progress(progress).is_break() || stalled {
            break;
        }
    }
    Ok(())
}

fn split(settings: &Trainer, samples: &Samples) -> Result<Split> {
    let rows = samples.counted_rows();
    let default = if rows.len() < MIN_ROWS_FOR_VALIDATION {
        0.0
    } else {
        DEFAULT_VALIDATION
    };
    let mut split = Split::holdout(
        rows.len(),
        settings.validation.unwrap_or(default),
        settings.seed,
    )?;
    split
        .train
        .iter_mut()
        .chain(&mut split.validation)
        .for_each(|row| *row = rows[*row]);
    Ok(split)
}
