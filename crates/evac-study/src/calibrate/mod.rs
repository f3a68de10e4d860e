//! Fits a law's parameters, or a rule base's conclusions, to measured flows, speeds and times.
//!
//! A [`Calibration`] is a TOML file of parameter ranges and targets. The search is the one that
//! learns from recordings. Each generation runs on new seeds, so that no lucky seed is fitted.

mod candidates;
mod file;
mod target;

use std::path::{Path, PathBuf};

use evac::LearnedModel;
use evac_scenario::{Override, Proceed, Progress, Tracker};
use rayon::prelude::*;
use serde::Serialize;

pub use candidates::Calibrated;
use candidates::Candidate;
pub(crate) use candidates::Space;

pub use crate::law::{MEASURED_RULES, measured_rules};
use crate::search::{Search, softened};
use crate::validate::in_order;
use target::Target;

/// The seeds on which a fit is reported.
const CHECK_RUNS: u64 = 10;
/// The misfit of a target whose run did not finish, in tolerances.
const FAILED: f64 = 30.0;
/// The cost of moving a parameter through its whole range, in tolerances squared.
const PULL: f64 = 0.1;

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
    #[serde(skip)]
    is_time: bool,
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

impl Agreement {
    /// Above zero if the figure is too high. A jam is an endless time, and no flow or speed.
    fn signed_misfit(&self) -> f64 {
        let is_high = self
            .simulated
            .map_or(self.is_time, |figure| figure > self.target);
        if is_high { self.misfit } else { -self.misfit }
    }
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
            if point.is_empty() {
                return Err(invalid("there are no [parameters] to fit".to_owned()));
            }
            let search = Search {
                bounds: vec![[0.0, 1.0]; point.len()],
                start: point,
                step: self.keys.step,
                pull: PULL,
                rounds: generations,
                pairs: self.keys.population / 2,
                seed: first.seed(),
            };
            let weight = (self.targets.len() as f64).sqrt().recip();
            let misfits = |point: &[f64], round: u64| {
                let seed = first.seed() + CHECK_RUNS + round * self.keys.runs;
                let agreements = space
                    .candidate(point)
                    .and_then(|candidate| self.agreements(&candidate, seed..seed + self.keys.runs));
                // A law that cannot be run is as bad as one that jams.
                let signed = agreements.map_or(vec![FAILED; self.targets.len()], |all| {
                    all.iter().map(Agreement::signed_misfit).collect()
                });
                Ok::<_, Error>(
                    signed
                        .into_iter()
                        .map(|misfit| weight * softened(misfit))
                        .collect(),
                )
            };
            point = search.run(misfits, &Tracker::new(generations as u64, on_progress))?;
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
        in_order(
            self.targets.par_iter().map(|target| {
                target.agreement(&candidate.apply(target.scenario())?, seeds.clone())
            }),
        )
    }
}
