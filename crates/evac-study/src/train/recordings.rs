//! Learning a force law from recorded people.
//!
//! A law that only predicts the next seconds fails as a crowd: it follows its neighbours without
//! knowing what sets their speed. So short predictions give a start, and the search then asks
//! for both them and whole runs.

use std::collections::BTreeMap;

use evac::train::{Curves, Teacher};
use evac::{Layout, LearnedModel, Learner};
use evac_scenario::spec::ModelSpec;
use evac_scenario::{Override, Proceed, Progress, Scenario, Tracker};
use sfm_core::DVec2;

use super::{TrainError, Training};
use crate::calibrate::{Calibrated, Space};
use crate::law::with_people;
use crate::search::{Search, softened};
use crate::validate::{self, Recording, Snapshot};

/// The errors that count as one: in the flow, in the passage time of all and of the first quarter,
/// and in the time spent just before the line.
const TOLERANCES: [f64; 4] = [0.025, 0.08, 0.25, 0.4];
/// Fewer people than this pass more by chance, and their tolerances grow with it.
const MANY: f64 = 150.0;
/// What the least error of prediction costs, beside those errors squared. So predictions count the
/// more, the better a law can make them.
const PREDICTION_COST: f64 = 4.0;
/// Errors of prediction below this, in m, count by their square, and larger ones by their size.
const SWAY: f64 = 0.05;
/// Predictions count so many times more while they are all that is asked for.
const SHAPING: f64 = 10.0;
/// This share of the rounds takes steps of this length, in s, which halves their cost.
const ROUGH: (f64, f64) = (0.7, 0.05);
/// The first trial steps, and the cost of leaving the start, for numbers that are logarithms.
const STEP: f64 = 0.25;
const PULL: f64 = 0.03;
/// In all, for each trial.
const PREDICTIONS: usize = 2000;
/// Takes the search's seeds far from those on which a law is judged.
const FIRST_SEED: u64 = 1 << 40;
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

/// What a law is held to.
struct Evidence {
    recordings: Vec<Recording>,
    /// By recording.
    snapshots: Vec<Vec<Snapshot>>,
}

impl Evidence {
    fn of(scenarios: &[Scenario]) -> Result<Self, validate::Error> {
        scenarios.first().ok_or(validate::Error::Empty)?;
        let recordings: Vec<_> = scenarios
            .iter()
            .map(Recording::new)
            .collect::<Result<_, _>>()?;
        let snapshots = Vec::from_iter(
            recordings
                .iter()
                .map(|one| one.snapshots(PREDICTIONS / recordings.len() + 1)),
        );
        Ok(Self {
            recordings,
            snapshots,
        })
    }

    /// `unit` is the length of a step that changes a number by the factor e, and `governed` gives the
    /// scenarios under the law at a point.
    fn search<P: Proceed>(
        &self,
        start: Vec<f64>,
        bounds: Vec<[f64; 2]>,
        unit: f64,
        effort: Effort,
        governed: impl Fn(&[f64]) -> Result<Vec<Scenario>, TrainError> + Sync,
        on_progress: impl Fn(Progress) -> P + Sync,
    ) -> Result<Vec<f64>, TrainError> {
        let seed = self.recordings[0].scenario.seed();
        let mut search = Search {
            start,
            bounds,
            step: STEP * unit,
            pull: PULL / (unit * unit),
            rounds: effort.rounds / 2,
            pairs: 10,
            seed,
        };
        let tracker = Tracker::new((search.rounds + effort.rounds) as u64, on_progress);
        let errors_at = |point: &[f64]| Ok::<_, TrainError>(self.errors(&governed(point)?)?);
        let scale = mean_size(&errors_at(&search.start)?);
        let shaped = search.run(
            |point, _| errors_at(point).map(|errors| prediction_misfits(&errors, scale / SHAPING)),
            &tracker,
        )?;

        let scale = mean_size(&errors_at(&shaped)?);
        let misfits = |point: &[f64], round: u64| {
            let mut scenarios = governed(point)?;
            if (round as f64) < ROUGH.0 * effort.rounds as f64 {
                let rough = |scenario: &Scenario| {
                    scenario.edit(|spec| spec.run.get_or_insert_default().time_step = Some(ROUGH.1))
                };
                scenarios = scenarios.iter().map(rough).collect::<Result<_, _>>()?;
            }
            let mut misfits =
                self.run_misfits(&scenarios, seed.wrapping_add(FIRST_SEED + round))?;
            misfits.extend(prediction_misfits(&self.errors(&scenarios)?, scale));
            Ok::<_, TrainError>(misfits)
        };
        let cost = |point: &[f64]| {
            misfits(point, effort.rounds as u64)
                .map(|all| all.iter().map(|one| one * one).sum::<f64>())
        };
        if cost(&shaped)? < cost(&search.start)? {
            search.start = shaped;
        }
        search.rounds = effort.rounds;
        search.run(misfits, &tracker)
    }

    /// By recording, how far each prediction is from the real place, in m.
    fn errors(&self, scenarios: &[Scenario]) -> Result<Vec<Vec<DVec2>>, evac_scenario::Error> {
        let of_recording = |(snapshots, scenario): (&Vec<Snapshot>, _)| {
            let errors = snapshots.iter().map(|snapshot| snapshot.errors(scenario));
            Ok(errors
                .collect::<Result<Vec<_>, evac_scenario::Error>>()?
                .concat())
        };
        self.snapshots
            .iter()
            .zip(scenarios)
            .map(of_recording)
            .collect()
    }

    /// Their squares sum to the mean cost of a recording.
    fn run_misfits(
        &self,
        scenarios: &[Scenario],
        seed: u64,
    ) -> Result<Vec<f64>, evac_scenario::Error> {
        let (mut misfits, weight) = (Vec::new(), 1.0 / self.recordings.len() as f64);
        for (recording, scenario) in self.recordings.iter().zip(scenarios) {
            let simulated = recording
                .simulate(scenario, seed, 1.5 * recording.duration + 10.0)?
                .passages;
            let [simulated, recorded] = [&simulated, &recording.recorded].map(|crowd| {
                [
                    crowd.flow(),
                    crowd.passage(1.0),
                    crowd.passage(0.25),
                    crowd.dwell,
                ]
                .map(|figure| figure.max(1e-3))
            });
            let chance = (MANY / recording.recorded.people() as f64).sqrt().max(1.0);
            let misfit = |figure: usize| {
                softened(
                    (simulated[figure] / recorded[figure]).ln() / (TOLERANCES[figure] * chance),
                )
            };
            misfits.extend((0..TOLERANCES.len()).map(|figure| misfit(figure) * weight.sqrt()));
        }
        Ok(misfits)
    }
}

/// In m, and never so small that sway would decide.
fn mean_size(errors: &[Vec<DVec2>]) -> f64 {
    let sizes = errors.iter().flatten().map(|error| error.length());
    validate::mean(sizes).unwrap_or(0.0).max(SWAY / 2.0)
}

/// Their squares sum to about [`PREDICTION_COST`] if the errors' mean is `scale` m. Each recording counts alike.
fn prediction_misfits(errors: &[Vec<DVec2>], scale: f64) -> Vec<f64> {
    let misfits = errors.iter().flat_map(|own| {
        let cost = PREDICTION_COST / (scale * (errors.len() * own.len()) as f64);
        own.iter()
            .flat_map(move |error| (error * (cost / (error.length() + SWAY)).sqrt()).to_array())
    });
    misfits.collect()
}
