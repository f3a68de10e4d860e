//! Minibatch gradient descent, plain or by Adam.

use fearless_simd::{Level, dispatch};
use learn_core::{Adam, SeededRng, cosine_decay, seeded_rng};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{Method, Objective};
use crate::pass::Pass;
use crate::{Optimiser, Schedule, Trainer};

/// A batch is shared between threads in parts of at least this many rows,
const MIN_PART_ROWS: usize = 96;
/// and this many rows times weights.
const MIN_PART_WORK: usize = 2_000_000;
const MAX_PARTS: usize = 8;

pub(super) struct Descent<'a> {
    settings: &'a Trainer,
    objective: &'a Objective,
    order: Vec<usize>,
    batch_size: usize,
    rng: SeededRng,
    parts: Vec<Part<'a>>,
    rule: Rule,
}

/// The working memory for one part of a batch. The parts depend on the sizes, never on the threads.
struct Part<'a> {
    pass: Pass<'a>,
    gradient: Vec<f64>,
    loss: f64,
}

enum Rule {
    Momentum { momentum: f64, velocity: Vec<f64> },
    Adam(Adam),
}

impl<'a> Descent<'a> {
    pub fn new(settings: &'a Trainer, objective: &'a Objective, rows: &[usize]) -> Self {
        let size = objective.layers.parameters();
        let batch_size = settings
            .batch_size
            .unwrap_or((rows.len() / 24).clamp(16, 256))
            .min(rows.len());
        let parts =
            (batch_size / MIN_PART_ROWS).min(batch_size.saturating_mul(size) / MIN_PART_WORK);
        let part = |_| Part {
            pass: Pass::new(&objective.layers),
            gradient: vec![0.0; size],
            loss: 0.0,
        };
        Self {
            settings,
            objective,
            order: rows.to_vec(),
            batch_size,
            rng: seeded_rng(settings.seed.wrapping_add(1)),
            parts: (0..parts.clamp(1, MAX_PARTS)).map(part).collect(),
            rule: match settings.optimiser {
                Optimiser::Sgd { momentum } => Rule::Momentum {
                    momentum,
                    velocity: vec![0.0; size],
                },
                _ => Rule::Adam(Adam::new(size)),
            },
        }
    }
}

impl Method for Descent<'_> {
    fn epoch(&mut self, epoch: usize, parameters: &mut [f64]) -> Option<f64> {
        let Self {
            settings,
            objective,
            order,
            batch_size,
            rng,
            parts,
            rule,
        } = self;
        let rate = match settings.schedule {
            Schedule::Constant => settings.learning_rate,
            Schedule::Cosine => cosine_decay(settings.learning_rate, epoch, settings.epochs),
        };
        order.shuffle(rng);
        // Batches of nearly equal size: a last one of a few rows would end on a wild step.
        let (batches, mut total) = (order.len().div_ceil(*batch_size), 0.0);
        for index in 0..batches {
            let batch = &order[index * order.len() / batches..(index + 1) * order.len() / batches];
            let count = parts.len();
            let run = |(index, part): (usize, &mut Part)| {
                let rows = &batch[index * batch.len() / count..(index + 1) * batch.len() / count];
                part.loss = objective.gradient(
                    &mut part.pass,
                    parameters,
                    rows,
                    batch.len(),
                    &mut part.gradient,
                );
            };
            if count == 1 || rayon::current_num_threads() == 1 {
                parts.iter_mut().enumerate().for_each(run);
            } else {
                parts.par_iter_mut().enumerate().for_each(run);
            }
            total += parts.iter().map(|part| part.loss).sum::<f64>() * batch.len() as f64;
            dispatch!(Level::new(), _simd => step(objective, parts, rule, parameters, rate));
        }
        Some(total / order.len() as f64)
    }
}

#[inline(always)]
fn step(
    objective: &Objective,
    parts: &mut [Part],
    rule: &mut Rule,
    parameters: &mut [f64],
    rate: f64,
) {
    let Some((Part { gradient, .. }, others)) = parts.split_first_mut() else {
        return;
    };
    for other in others {
        for (sum, slope) in gradient.iter_mut().zip(&other.gradient) {
            *sum += slope;
        }
    }
    objective.add_penalty_gradient(parameters, gradient);
    match rule {
        Rule::Adam(adam) => adam.step(parameters, gradient, rate),
        Rule::Momentum { momentum, velocity } => {
            for ((parameter, velocity), slope) in parameters.iter_mut().zip(velocity).zip(gradient)
            {
                *velocity = *momentum * *velocity - rate * *slope;
                *parameter += *velocity;
            }
        }
    }
}
