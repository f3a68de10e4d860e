//! Recorded crowds beside their simulation.
//!
//! Each scenario has a group from a `recording`. Its people appear when and where they were first
//! seen, and the same code measures both crowds at the scenario's first counting line.
//!
//! ```no_run
//! use evac_scenario::Scenario;
//!
//! let scenarios = [Scenario::load("corridor.toml", &[])?];
//! let validation = evac_study::validate::validate(&scenarios, 10, |_progress| {})?;
//! println!("flows are off by {:?}", validation.flow_error);
//! # Ok::<(), evac_study::validate::Error>(())
//! ```

mod prediction;
mod recording;
mod table;

use evac_files::measure::{self, AreaMeasure, DiagramBin};
use evac_files::trajectory::{Sample, Trajectories};
use evac_scenario::{Proceed, Progress, Scenario, Tracker, Trail};
use geo::{BooleanOps, MultiPolygon};
use rayon::prelude::*;
use serde::Serialize;
use sfm_core::DVec2;

pub(crate) use prediction::Snapshot;
pub(crate) use recording::Recording;
use recording::{INTERVAL, Passages};

/// The most predictions of two seconds that are made of one recording.
const PREDICTIONS: usize = 5000;

/// Why recordings could not be simulated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No scenario was given.
    #[error("give at least one scenario with a recording")]
    Empty,
    /// The scenario of this name has no recording.
    #[error(
        "`{0}` has no recording; give a group such as recording = {{ file = \"run.txt\", units = \"m\", fps = 25 }}"
    )]
    NoRecording(String),
    /// Nothing can be measured in the scenario of this name.
    #[error(
        "fewer than two recorded people of `{0}` walk a metre and cross its first line; move the line, or leave it out"
    )]
    NoCrossings(String),
    /// A run failed.
    #[error(transparent)]
    Run(#[from] evac_scenario::Error),
    /// A crowd could not be measured.
    #[error(transparent)]
    Measure(#[from] evac_files::Error),
}

/// What is measured of a crowd.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Four fifths of the people, over the time between the first and the ninth decile of their crossings, per second.
    pub flow: f64,
    /// The mean time from when a person was first recorded to their crossing, in s.
    pub passage: f64,
    /// In the 2 × 2 m before the line and between those deciles, per m².
    pub density: f64,
    /// There and then, in m/s.
    pub speed: f64,
    /// Speed against density in that square, over the whole run; of the first seed.
    pub fundamental_diagram: Vec<DiagramBin>,
}

/// One recording beside its simulation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Replication {
    /// The scenario's.
    pub name: String,
    /// Those in the recording.
    pub people: usize,
    /// The real crowd.
    pub recorded: Figures,
    /// The means over the seeds; none if a run left people inside.
    pub simulated: Option<Figures>,
    /// The simulated flow over the recorded one, less 1.
    pub flow_error: Option<f64>,
    /// The same for the passage time.
    pub passage_error: Option<f64>,
    /// None if nobody is in view for long enough.
    pub prediction: Option<Prediction>,
    #[serde(skip)]
    pub(crate) scenario: Scenario,
    /// The recorded crowd, and the simulated one of the first seed.
    #[serde(skip)]
    pub(crate) trails: [Vec<Trail>; 2],
}

/// The mean distance from a person's real place after 2 s among the recorded neighbours, in m.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prediction {
    /// Under the law, at the mean desired speed.
    pub law: f64,
    /// If they keep the velocity of their last half second.
    pub keep_velocity: f64,
}

/// The size of an error over all recordings, as a share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Errors {
    /// The mean.
    pub mean: f64,
    /// The largest.
    pub worst: f64,
}

/// All recordings beside their simulations. It serialises as the JSON of `evac validate`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Of the first scenario.
    pub preset: &'static str,
    /// How its law departs from that, if it does.
    pub model: Option<String>,
    /// The seeds of each scenario.
    pub runs: u64,
    /// In the order given.
    pub scenarios: Vec<Replication>,
    /// None if a run left people inside.
    pub flow_error: Option<Errors>,
    /// Likewise.
    pub passage_error: Option<Errors>,
    /// The mean over the recordings.
    pub prediction: Option<Prediction>,
}

/// Simulates each scenario on so many seeds. Progress counts the runs.
pub fn validate<P: Proceed>(
    scenarios: &[Scenario],
    runs: u64,
    on_progress: impl Fn(Progress) -> P + Sync,
) -> Result<Validation, Error> {
    let (first, runs) = (scenarios.first().ok_or(Error::Empty)?, runs.max(1));
    let tracker = Tracker::new(runs.saturating_mul(scenarios.len() as u64), on_progress);
    let recordings: Vec<_> = scenarios
        .iter()
        .map(Recording::new)
        .collect::<Result<_, _>>()?;
    let all = in_order(
        recordings
            .par_iter()
            .map(|recording| recording.replicate(runs, &tracker)),
    )?;
    let errors = |error: fn(&Replication) -> Option<f64>| {
        let sizes: Vec<f64> = all
            .iter()
            .map(|one| error(one).map(f64::abs))
            .collect::<Option<_>>()?;
        Some(Errors {
            mean: mean(sizes.iter().copied())?,
            worst: sizes.into_iter().fold(0.0, f64::max),
        })
    };
    let predictions = || all.iter().filter_map(|one| one.prediction);
    Ok(Validation {
        preset: first.preset(),
        model: first.model_label(),
        runs,
        flow_error: errors(|one| one.flow_error),
        passage_error: errors(|one| one.passage_error),
        prediction: Prediction::of(
            predictions().map(|one| one.law),
            predictions().map(|one| one.keep_velocity),
        ),
        scenarios: all,
    })
}

impl Prediction {
    fn of(
        law: impl Iterator<Item = f64>,
        keep_velocity: impl Iterator<Item = f64>,
    ) -> Option<Self> {
        Some(Self {
            law: mean(law)?,
            keep_velocity: mean(keep_velocity)?,
        })
    }
}

impl Recording {
    fn replicate(&self, runs: u64, tracker: &Tracker<'_>) -> Result<Replication, Error> {
        let scenario = &self.scenario;
        let all = in_order((0..runs as usize).into_par_iter().map(|run| {
            let simulated = self.simulate(
                scenario,
                scenario.seed().wrapping_add(run as u64),
                self.patience(),
            )?;
            tracker.advance(1.0)?;
            let figures = simulated
                .finished
                .then(|| self.figures(simulated.trails.iter().flatten(), &simulated.passages));
            let trails =
                Vec::from_iter(simulated.trails.into_iter().flatten().filter(|_| run == 0));
            Ok::<_, Error>((figures.transpose()?, trails))
        }))?;
        let (all, trails): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let simulated = all
            .into_iter()
            .collect::<Option<Vec<Figures>>>()
            .map(|all| {
                let over_seeds =
                    |figure: fn(&Figures) -> f64| mean(all.iter().map(figure)).unwrap_or_default();
                Figures {
                    flow: over_seeds(|one| one.flow),
                    passage: over_seeds(|one| one.passage),
                    density: over_seeds(|one| one.density),
                    speed: over_seeds(|one| one.speed),
                    ..all[0].clone()
                }
            });
        let recorded = self.figures(self.people.iter().map(|(_, trail)| trail), &self.recorded)?;
        let snapshots = self.snapshots(PREDICTIONS);
        let errors = in_order(
            snapshots
                .par_iter()
                .map(|snapshot| snapshot.errors(scenario)),
        )?;
        let kept = snapshots.iter().flat_map(Snapshot::errors_of_keeping);
        Ok(Replication {
            name: scenario.name().to_owned(),
            people: self.people.len(),
            flow_error: simulated.as_ref().map(|own| own.flow / recorded.flow - 1.0),
            passage_error: simulated
                .as_ref()
                .map(|own| own.passage / recorded.passage - 1.0),
            prediction: Prediction::of(
                errors.into_iter().flatten().map(DVec2::length),
                kept.map(DVec2::length),
            ),
            recorded,
            simulated,
            scenario: scenario.clone(),
            trails: [
                self.people.iter().map(|(_, trail)| trail.clone()).collect(),
                trails.concat(),
            ],
        })
    }

    fn figures<'a>(
        &self,
        trails: impl Iterator<Item = &'a Trail>,
        passages: &Passages,
    ) -> Result<Figures, Error> {
        let mut frames: Vec<Vec<Sample>> = Vec::new();
        for (id, trail) in (0..).zip(trails) {
            for frame in
                (trail.start() / INTERVAL).ceil() as usize..=(trail.end() / INTERVAL) as usize
            {
                frames.resize(frames.len().max(frame + 1), Vec::new());
                frames[frame].push(Sample {
                    id,
                    position: trail.at(frame as f64 * INTERVAL).into(),
                    ..Sample::default()
                });
            }
        }
        let mut trajectories = Trajectories::new(1.0 / INTERVAL)?;
        (0..)
            .zip(&frames)
            .try_for_each(|(frame, samples)| trajectories.push_frame(frame, samples))?;
        let area =
            MultiPolygon::from(self.square).intersection(&self.scenario.layout().floor.walkable);
        let [first, last] = passages.deciles().map(|time| (time / INTERVAL) as i64);
        let AreaMeasure { density, speed, .. } =
            measure::area(&trajectories, &area, Some(first..=last))?;
        Ok(Figures {
            flow: passages.flow(),
            passage: passages.passage(1.0),
            density,
            speed: speed.unwrap_or_default(),
            fundamental_diagram: measure::area(&trajectories, &area, None)?.fundamental_diagram,
        })
    }
}

/// Collected whole, so that the first error is the same on any number of threads.
pub(crate) fn in_order<T: Send, E: Send>(
    results: impl IndexedParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    results
        .with_max_len(1)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}
