//! Learning a scenario's force law.
//!
//! [`train`] simulates the scenario as it is and as a rush, turns what people sensed into a
//! [`Lesson`] for each part of the law, and fits a rule base or a network to each.

mod budget;
mod error;
mod fit;
mod lesson;
mod observe;
mod pairwise;
mod per_axis;

use std::sync::Arc;

use evac::{Layout, LearnedModel, Learner, Part};
use evac_scenario::Scenario;
use serde::Serialize;
use sfm_core::{PairLaw, Tabulated};

pub use error::TrainError;
pub use lesson::{Lesson, write_samples};
pub(crate) use observe::observe;

/// What to learn with. The same settings and scenario give the same model on any number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Training {
    /// Rules, by default, or a network.
    pub learner: Learner,
    /// Pairwise by default.
    pub layout: Layout,
    /// The most rules in the whole model. Default: 14 for push, friction and drive, and five more
    /// for each further part up to 24; or 16 for each axis.
    pub max_rules: Option<usize>,
    /// Keeps the rules of one pass over the samples, as published, without tuning them.
    pub one_pass: bool,
}

/// A learned law, and what it was learned from.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The law.
    pub model: LearnedModel,
    /// The samples of each part.
    pub lessons: Vec<Lesson>,
    /// How well each part fits.
    pub scores: Vec<PartScore>,
}

/// How well one part fits the samples that were held out of its training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PartScore {
    /// The part.
    pub part: Part,
    /// Its rules, or `None` for a network.
    pub rules: Option<usize>,
    /// The samples, including those held out.
    pub samples: usize,
    /// The root of the mean squared error, relative to [`Lesson::scales`].
    pub relative_error: f64,
}

/// The preset, and how the scenario departs from it.
pub(crate) fn law_name(scenario: &Scenario) -> String {
    match scenario.model_label() {
        Some(changes) => format!("{} ({changes})", scenario.preset()),
        None => scenario.preset().into(),
    }
}

/// Learns the scenario's own law. `on_progress` is told the steps done and the steps in all.
pub fn train(
    scenario: &Scenario,
    training: &Training,
    on_progress: impl FnMut(usize, usize),
) -> Result<Trained, TrainError> {
    train_from(
        scenario.law().pairs().ok_or(TrainError::NothingSeen)?,
        &law_name(scenario),
        scenario,
        training,
        on_progress,
    )
}

/// Like [`train`], for any `teacher`, which the model remembers by `name`.
pub fn train_from(
    teacher: &dyn PairLaw,
    name: &str,
    scenario: &Scenario,
    training: &Training,
    mut on_progress: impl FnMut(usize, usize),
) -> Result<Trained, TrainError> {
    let parts = match training.layout {
        Layout::Pairwise => pairwise::parts_of(teacher),
        Layout::PerAxis => vec![Part::ForceX, Part::ForceY],
    };
    let budgets = budget::share(training, &parts)?;
    let forces = Arc::new(Tabulated::new(teacher)?);
    let seen = observe::walk_and_rush(scenario, forces.clone())?;
    on_progress(1, parts.len() + 1);

    // The last parts are the simplest, so they go first and leave what they do not need to the push.
    let (mut predictors, mut lessons, mut scores, mut spare) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    for (&part, budget) in parts.iter().zip(budgets).rev() {
        let lesson = match training.layout {
            Layout::Pairwise => pairwise::lesson(part, teacher, &seen),
            Layout::PerAxis => per_axis::lesson(part, teacher, &*forces, &seen, scenario.seed()),
        };
        let budget = (budget + spare).min(budget::MOST_PER_PART);
        let (predictor, score) = fit::fit(&lesson, training, budget, scenario.seed())?;
        spare = budget - score.rules.unwrap_or(budget);
        predictors.push((part, predictor));
        lessons.insert(0, lesson);
        scores.insert(0, score);
        on_progress(scores.len() + 1, parts.len() + 1);
    }
    Ok(Trained {
        model: LearnedModel::new(name, predictors)?,
        lessons,
        scores,
    })
}
