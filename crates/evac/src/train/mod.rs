//! Learning a force law from what people sense under it.
//!
//! A crowd is watched as it is and as a rush. What people sensed becomes a [`TrainingSet`] for each
//! part of the law, and a rule base or a network is fitted to each.

mod budget;
mod crowd;
mod curves;
mod fit;
mod measured;
#[cfg(any(feature = "mlp", feature = "rbf"))]
mod networks;
mod pairwise;
mod per_axis;
mod training_set;

use std::sync::Arc;

use serde::Serialize;
use sfm_core::{ForceModel, Law, PairLaw, Tabulated};

use crate::{Error, Layout, LearnedModel, Learner, Part, Result, force_r_squared, replay};
pub use curves::Curves;
use measured::Measured;
pub use training_set::TrainingSet;

/// What to learn with. The same settings and crowd give the same model on any number of threads.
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
    pub sets: Vec<TrainingSet>,
    /// How well each part fits.
    pub scores: Vec<PartScore>,
    /// R² of the net force along x and y in the crowd that was watched. It is low if the teacher
    /// depends on something that the layout does not see.
    pub r_squared: Option<[f64; 2]>,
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
    /// The root of the mean squared error, relative to [`TrainingSet::scales`].
    pub relative_error: f64,
}

/// A law to learn from.
pub struct Teacher<'a> {
    name: &'a str,
    forces: Arc<dyn ForceModel>,
    /// Its functions, if it tells them.
    pairs: Option<&'a dyn PairLaw>,
}

impl<'a> Teacher<'a> {
    /// Any law. Unless it tells its functions, the pairwise parts are measured from its forces on
    /// one person with one neighbour. That misses looking ahead and whatever else is no sum over
    /// pairs: [`Trained::r_squared`] shows how much, and [`Layout::PerAxis`] learns the whole force.
    pub fn new(law: &'a Law) -> Self {
        Self {
            name: law.name(),
            forces: law.model().clone(),
            pairs: law.pairs(),
        }
    }

    /// A law of pairs, which the learned model remembers by `name`.
    ///
    /// # Errors
    /// If the simulator cannot run it.
    pub fn from_pairs(law: &'a dyn PairLaw, name: &'a str) -> Result<Self> {
        Ok(Self {
            name,
            forces: Arc::new(Tabulated::new(law)?),
            pairs: Some(law),
        })
    }

    /// Learns the law in a small built-in crowd.
    ///
    /// # Errors
    /// If the settings cannot be met, or the crowd cannot be run under the law.
    pub fn learn(&self, training: &Training) -> Result<Trained> {
        self.learn_in(crowd::two_rooms, 0, training, |_, _| {})
    }

    /// Like [`learn`](Self::learn), in your own crowd: `run` simulates it under a model, from a seed
    /// that follows from `seed`. `on_progress` is told the steps done and the steps in all.
    pub fn learn_in<E: From<Error> + Send>(
        &self,
        run: impl Fn(Arc<dyn ForceModel>, u64) -> Result<(), E> + Sync,
        seed: u64,
        training: &Training,
        mut on_progress: impl FnMut(usize, usize),
    ) -> Result<Trained, E> {
        let measured = Measured(&*self.forces);
        let law = self.pairs.unwrap_or(&measured);
        let parts = match training.layout {
            Layout::Pairwise => pairwise::parts_of(law),
            Layout::PerAxis => vec![Part::ForceX, Part::ForceY],
        };
        let budgets = budget::share(training, &parts)?;
        let seen = crowd::walk_and_rush(self.forces.clone(), seed, run)?;
        on_progress(1, parts.len() + 1);

        // The last parts are the simplest, so they go first and leave what they do not need to the push.
        let (mut predictors, mut sets, mut scores, mut spare) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for (&part, budget) in parts.iter().zip(budgets).rev() {
            let set = match training.layout {
                Layout::Pairwise => pairwise::training_set(part, law, &seen),
                Layout::PerAxis => per_axis::training_set(part, self, &seen, seed),
            };
            let budget = (budget + spare).min(budget::MOST_PER_PART);
            let fitted = fit::fit(&set, training, budget, seed);
            let (predictor, score) = fitted.map_err(|fault| Error::Fit {
                part,
                fault: fault.into(),
            })?;
            spare = budget - score.rules.unwrap_or(budget);
            predictors.push((part, predictor));
            sets.insert(0, set);
            scores.insert(0, score);
            on_progress(scores.len() + 1, parts.len() + 1);
        }
        let model = LearnedModel::new(self.name, predictors)?;
        let [truth, learned] =
            [&*self.forces, &*model.force_model()?].map(|forces| replay(forces, &seen.walk));
        Ok(Trained {
            model,
            sets,
            scores,
            r_squared: force_r_squared(&truth, &learned),
        })
    }
}
