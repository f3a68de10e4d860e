//! What a law is held to when it learns from recordings.
//!
//! A law that only predicts the next seconds fails as a crowd: it follows its neighbours without
//! knowing what sets their speed. So short predictions give a start, and the search then asks
//! for both them and whole runs.

use evac_scenario::{Proceed, Progress, Scenario, Tracker};
use sfm_core::DVec2;

use super::{Effort, TrainError};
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

pub(super) struct Evidence {
    recordings: Vec<Recording>,
    /// By recording.
    snapshots: Vec<Vec<Snapshot>>,
}

impl Evidence {
    pub fn of(scenarios: &[Scenario]) -> Result<Self, validate::Error> {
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
    pub fn search<P: Proceed>(
        &self,
        start: Vec<f64>,
        bounds: Vec<[f64; 2]>,
        unit: f64,
        effort: Effort,
        governed: impl Fn(&[f64]) -> Result<Vec<Scenario>, TrainError> + Sync,
        on_progress: impl Fn(Progress) -> P + Sync,
    ) -> Result<Vec<f64>, TrainError> {
        let seed = self.recordings[0].scenario.seed();
        let can_start = |point: &[f64]| {
            governed(point).is_ok_and(|all| all.iter().all(|scenario| scenario.start(seed).is_ok()))
        };
        let mut search = Search {
            bounds: narrowed(&start, bounds, can_start),
            start,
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

/// Lowers each upper bound to where the scenarios `can_start`. Recorded people got through their
/// doors, so bodies that are too broad for those are no candidates.
fn narrowed(
    start: &[f64],
    mut bounds: Vec<[f64; 2]>,
    can_start: impl Fn(&[f64]) -> bool,
) -> Vec<[f64; 2]> {
    const HALVINGS: usize = 12;
    for (axis, [_, most]) in bounds.iter_mut().enumerate() {
        let fits = |value: f64| {
            let mut point = start.to_vec();
            point[axis] = value;
            can_start(&point)
        };
        if !fits(*most) {
            let (fitting, _) = (0..HALVINGS).fold((start[axis], *most), |(low, high), _| {
                let middle = low.midpoint(high);
                if fits(middle) {
                    (middle, high)
                } else {
                    (low, middle)
                }
            });
            *most = fitting;
        }
    }
    bounds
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
