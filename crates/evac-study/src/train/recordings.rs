//! Learning a force law from recorded people.

use std::collections::BTreeMap;

use evac::train::{Curves, Teacher};
use evac::{Layout, LearnedModel, Learner};
use evac_scenario::spec::ModelSpec;
use evac_scenario::{Override, Proceed, Progress, Scenario};

use super::evidence::Evidence;
use super::{TrainError, Training};
use crate::calibrate::{Calibrated, Space};
use crate::law::with_people;

/// What the learned law remembers as its source.
const TEACHER: &str = "recordings";

/// Where a fit of the formula starts. It is not the preset, which has seen recordings.
const FIRST_GUESS: &str = "{ preset = 'measured', desired_speed.normal = [1.4, 0.15], radius = 0.18, \
    strength = 50, range = 0.12, wall_strength = 150, wall_range = 0.07, stiffness = 15000, friction = 10000, \
    relaxation_time = 0.5, sight = 1.1, focus = 0.8, tolerance = 0.25, sharpness = 0.2, creep = 0.15, evasion = 3 }";
/// The parameters of the formula that a fit moves, with their ranges.
const FORMULA: [(&str, [f64; 2]); 16] = [
    ("desired_speed.normal.0", [0.4, 5.0]),
    ("desired_speed.normal.1", [0.08, 0.3]),
    ("radius", [0.14, 0.35]),
    ("strength", [2.0, 2500.0]),
    ("range", [0.02, 0.3]),
    ("wall_strength", [2.0, 2500.0]),
    ("wall_range", [0.02, 0.15]),
    ("stiffness", [1e4, 1.5e5]),
    ("friction", [500.0, 3e5]),
    ("relaxation_time", [0.15, 0.9]),
    ("sight", [0.4, 1.6]),
    ("focus", [-0.9, 0.93]),
    ("tolerance", [0.03, 5.0]),
    ("sharpness", [0.0, 1.0]),
    ("creep", [0.06, 0.9]),
    ("evasion", [0.3, 40.0]),
];

/// How long a search goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// Each runs every recording twenty times; 40 by default.
    pub rounds: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { rounds: 40 }
    }
}

/// Learns a law and its people from the scenarios' recordings. The first scenario's seed decides
/// the search. A network learns the rules that were found. Progress counts the rounds, and half
/// as many short ones before them.
pub fn train_from_recordings<P: Proceed>(
    scenarios: &[Scenario],
    training: &Training,
    effort: Effort,
    on_progress: impl Fn(Progress) -> P + Sync,
) -> Result<LearnedModel, TrainError> {
    let refused = [
        ("the layout per-axis", training.layout != Layout::Pairwise),
        ("one-pass learning", training.one_pass),
    ];
    if let Some((setting, _)) = refused.into_iter().find(|(_, is_given)| *is_given) {
        return Err(TrainError::NotFromRecordings(setting));
    }
    training.check()?;
    let (curves, evidence) = (Curves::new(training.max_rules)?, Evidence::of(scenarios)?);
    let bounds = curves.bounds();
    let governed = |point: &[f64]| {
        let model = curves.model(TEACHER, point)?;
        let forces = model.force_model()?;
        let govern = |scenario| {
            Ok(with_people(scenario, model.people())?.with_model(forces.clone(), TEACHER))
        };
        scenarios.iter().map(govern).collect()
    };
    let point = evidence.search(
        vec![0.0; bounds.len()],
        bounds,
        1.0,
        effort,
        governed,
        on_progress,
    )?;
    let rules = curves.model(TEACHER, &point)?;
    if training.learner == Learner::Infgmn {
        return Ok(rules);
    }
    let network = Teacher::from_pairs(&rules.pair_law()?, TEACHER)?
        .learn(training)?
        .model;
    Ok(network.with_people(rules.people()))
}

/// Fits the formula's parameters and its people in the same way.
pub fn fit_formula<P: Proceed>(
    scenarios: &[Scenario],
    effort: Effort,
    on_progress: impl Fn(Progress) -> P + Sync,
) -> Result<ModelSpec, TrainError> {
    let guessed =
        |scenario: &Scenario| scenario.with_overrides(&[Override::new("model", FIRST_GUESS)]);
    let scenarios: Vec<_> = scenarios.iter().map(guessed).collect::<Result<_, _>>()?;
    let evidence = Evidence::of(&scenarios)?;
    let ranges = BTreeMap::from(FORMULA.map(|(name, range)| (name.to_owned(), range)));
    let space = Space::of_parameters(scenarios[0].model_spec(), &ranges).map_err(|cause| {
        crate::calibrate::Error::File {
            path: "measured".into(),
            cause,
        }
    })?;
    let governed = |point: &[f64]| {
        let candidate = space.candidate(point)?;
        scenarios
            .iter()
            .map(|scenario| Ok(candidate.apply(scenario)?))
            .collect()
    };
    // The ranges span about three units of the logarithm.
    let point = evidence.search(
        space.start(),
        vec![[0.0, 1.0]; FORMULA.len()],
        1.0 / 3.0,
        effort,
        governed,
        on_progress,
    )?;
    match space.candidate(&point)?.law {
        Calibrated::Parameters(model) => Ok(*model),
        Calibrated::Rules(_) => Err(TrainError::NotFromRecordings("a rule base")),
    }
}
