//! Fits a law's parameters, or a rule base's conclusions, to measured flows, speeds and times.
//!
//! A [`Calibration`] is a TOML file of parameter ranges and targets. The
//! optimiser is CMA-ES. Each generation runs on new seeds and the answer is the final mean,
//! so that no lucky seed is fitted.

mod candidates;
mod file;
mod target;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use cmaes::{CMAESOptions, DVector};
use evac::LearnedModel;
use evac_scenario::{Override, Proceed, Progress, Tracker};
use rayon::prelude::*;
use serde::Serialize;

pub use candidates::Calibrated;
use candidates::{Candidate, Space};
use target::Target;

/// The seeds on which a fit is reported.
const CHECK_RUNS: u64 = 10;
/// The misfit of a target whose run did not finish, in tolerances.
const FAILED: f64 = 30.0;

/// Why a calibration could not be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The calibration file is unreadable or wrong.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The key and what is wrong with it.
        cause: String,
    },
    /// A target's scenario is wrong.
    #[error(transparent)]
    Scenario(#[from] evac_scenario::Error),
    /// A target's trajectory or shape is wrong.
    #[error(transparent)]
    Measure(#[from] evac_files::Error),
    /// The model to be fitted is no rule base.
    #[error(transparent)]
    Model(#[from] evac::Error),
}

/// Stands for [`measured_rules`] where a model's file is named.
pub const MEASURED_RULES: &str = "measured-rules";

/// The 24 rules that were learned from the preset `measured` and then calibrated. Run them with
/// that preset, which supplies the people's sizes, speeds and noise.
pub fn measured_rules() -> Result<LearnedModel, evac::Error> {
    LearnedModel::from_json(include_str!("../../models/measured-rules.json"))
}

/// Targets, and the parameters that may move to meet them.
pub struct Calibration {
    path: PathBuf,
    keys: file::CalibrationKeys,
    targets: Vec<Target>,
}

/// How a law meets one target, over ten seeds that the fit did not use.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Agreement {
    /// The target's name.
    pub name: String,
    /// The value asked for, in /s, m/s or s.
    pub target: f64,
    /// Whether `target` is to be met, or is an upper or lower limit.
    pub goal: Goal,
    /// The mean; none if a run did not finish.
    pub simulated: Option<f64>,
    /// By how many tolerances it misses.
    pub misfit: f64,
}

/// What a target asks of its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// As near as possible.
    #[default]
    Equal,
    /// Anything lower will do.
    AtMost,
    /// Anything higher will do.
    AtLeast,
}

impl Calibration {
    /// Reads the file and its scenarios, to each of which `overrides` apply, and measures its
    /// trajectories.
    pub fn load(path: &Path, overrides: &[Override]) -> Result<Self, Error> {
        let keys = file::read(path)?;
        let shared = keys
            .set
            .iter()
            .map(|text| text.parse())
            .collect::<Result<Vec<Override>, _>>()?;
        let overrides = [&shared, overrides].concat();
        let targets = keys
            .targets
            .iter()
            .enumerate()
            .map(|(index, target)| Target::new(path, index, target, &overrides))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            path: path.to_owned(),
            keys,
            targets,
        })
    }

    /// The number of generations that the file asks for.
    pub fn generations(&self) -> usize {
        self.keys.generations
    }

    /// Every file that was read.
    pub fn input_files(&self) -> Vec<&Path> {
        self.targets
            .iter()
            .flat_map(Target::input_files)
            .chain([self.path.as_path()])
            .collect()
    }

    /// Fits the file's parameters or, given `rules`, their conclusions. With no generations it only
    /// reports. Progress counts the generations.
    pub fn fit<P: Proceed>(
        &self,
        rules: Option<&LearnedModel>,
        generations: usize,
        on_progress: impl Fn(Progress) -> P + Sync,
    ) -> Result<(Calibrated, Vec<Agreement>), Error> {
        let invalid = |cause: String| Error::File {
            path: self.path.clone(),
            cause,
        };
        let first = self
            .targets
            .first()
            .ok_or_else(|| invalid("there are no [[targets]]".to_owned()))?
            .scenario();
        let space = match rules {
            Some(rules) => Space::of_rules(rules)?,
            None => {
                Space::of_parameters(first.model_spec(), &self.keys.parameters).map_err(invalid)?
            }
        };
        let mut point = space.start();
        // Faults that every candidate would share are errors, not misfits.
        self.agreements(&space.candidate(&point)?, 0..0)?;

        if generations > 0 {
            let next_seed = AtomicU64::new(first.seed() + CHECK_RUNS);
            let objective = |point: &DVector<f64>| {
                let seed = next_seed.load(Ordering::Relaxed);
                let agreements = space
                    .candidate(point.as_slice())
                    .and_then(|candidate| self.agreements(&candidate, seed..seed + self.keys.runs));
                let squares = agreements.map_or(FAILED * FAILED, |all| {
                    all.iter().map(|one| one.misfit.powi(2)).sum::<f64>() / all.len() as f64
                });
                squares.sqrt() + candidates::excess(point.as_slice())
            };
            let options = CMAESOptions::new(point.clone(), self.keys.step)
                .population_size(self.keys.population)
                .seed(first.seed());
            let mut search = options.build(objective).map_err(|error| {
                invalid(format!(
                    "`parameters`, `population` or `step` cannot be used: {error:?}"
                ))
            })?;
            let tracker = Tracker::new(generations as u64, on_progress);
            for _ in 0..generations {
                let converged = search.next_parallel().is_some();
                next_seed.fetch_add(self.keys.runs, Ordering::Relaxed);
                tracker.advance(1.0)?;
                if converged {
                    break;
                }
            }
            point = search.mean().as_slice().to_vec();
        }
        let candidate = space.candidate(&point)?;
        let agreements = self.agreements(&candidate, first.seed()..first.seed() + CHECK_RUNS)?;
        Ok((candidate.law, agreements))
    }

    fn agreements(
        &self,
        candidate: &Candidate,
        seeds: std::ops::Range<u64>,
    ) -> Result<Vec<Agreement>, Error> {
        self.targets
            .par_iter()
            .map(|target| target.agreement(&candidate.apply(target.scenario())?, seeds.clone()))
            .collect::<Vec<_>>()
            .into_iter()
            .collect()
    }
}
