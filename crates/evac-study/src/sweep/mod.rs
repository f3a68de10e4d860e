//! One ensemble for each value of a scenario key, or each combination of several.
//!
//! ```
//! use evac_scenario::Scenario;
//! use evac_study::sweep::{Figure, Sweep};
//!
//! let room = "floor.funnel_room = { size = [6, 6], door_width = 1 }
//!             groups = [{ count = 30, area = 'POLYGON ((0 0, 6 0, 6 6, 0 6, 0 0))' }]";
//! let room = Scenario::from_toml(room, &[])?;
//! let doors = "floor.funnel_room.door_width=0.9,2".parse()?;
//! let results = Sweep::new(&room, vec![doors], vec![Figure::EvacuationTime])?.run(3, |_progress| {})?;
//! let mean = |point: usize| results.points[point].figures[0].statistics.unwrap().mean;
//! assert!(mean(1) < mean(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
mod figure;
mod plot;
mod results;

use evac_scenario::{Batch, Ensemble, Override, Proceed, Progress, Scenario, Tracker};
use rayon::prelude::*;

pub use axis::Axis;
pub use figure::Figure;
pub(crate) use results::median;
pub use results::{Point, Results, Summary};

/// The most combinations of values in one sweep.
pub const MAX_POINTS: usize = 10_000;

/// Why a sweep could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not `KEY=A,B,C`.
    #[error("`{text}`: {cause}; expected KEY=A,B,C, such as groups.0.count=50,100")]
    Axis {
        /// What was given.
        text: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The text names no [`Figure`].
    #[error("`{0}` is no figure; choose from {choices}", choices = Figure::CHOICES)]
    Figure(String),
    /// A figure names a line or an exit that the scenario lacks.
    #[error("the scenario has no {kind} named `{name}`; it has [{}]", known.join(", "))]
    UnknownName {
        /// "line" or "exit".
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
    /// A key or a figure is given twice.
    #[error("`{0}` is given twice")]
    Repeated(String),
    /// There is no key, no figure or no run.
    #[error("a sweep needs at least one {0}")]
    Nothing(&'static str),
    /// There are more than [`MAX_POINTS`] combinations.
    #[error("the values make more than {MAX_POINTS} combinations; vary fewer at once")]
    TooLarge,
    /// The scenario is invalid, or its run failed, at one combination.
    #[error("with {point}: {cause}")]
    Point {
        /// Such as `groups.0.count=50`.
        point: String,
        /// What went wrong.
        cause: Box<evac_scenario::Error>,
    },
}

/// A checked sweep, ready to run.
#[derive(Clone, Debug)]
pub struct Sweep {
    scenario: Scenario,
    keys: Vec<String>,
    /// The value of each key at each point. The last key changes fastest.
    points: Vec<Vec<String>>,
    /// By point.
    scenarios: Vec<Scenario>,
    figures: Vec<Figure>,
}

impl Sweep {
    /// Sets every combination up once, so that a bad value fails before any time is spent on runs.
    pub fn new(scenario: &Scenario, axes: Vec<Axis>, figures: Vec<Figure>) -> Result<Self, Error> {
        let keys: Vec<String> = axes.iter().map(|axis| axis.key().to_owned()).collect();
        check_list("key to vary", &keys)?;
        check_list("figure", &figures)?;
        let mut points = vec![Vec::new()];
        for axis in &axes {
            if points.len().saturating_mul(axis.values().len()) > MAX_POINTS {
                return Err(Error::TooLarge);
            }
            let extend = |point: Vec<String>| {
                let values = axis.values().iter();
                values.map(move |value| [&point, std::slice::from_ref(value)].concat())
            };
            points = points.into_iter().flat_map(extend).collect();
        }
        let mut sweep = Self {
            scenario: scenario.clone(),
            keys,
            points,
            scenarios: Vec::new(),
            figures,
        };
        let scenarios: Vec<_> = sweep
            .points
            .par_iter()
            .map(|values| sweep.checked(values))
            .collect();
        sweep.scenarios = scenarios.into_iter().collect::<Result<_, _>>()?;
        Ok(sweep)
    }

    /// The scenario of each combination.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// Runs every combination on the same `runs` seeds, in parallel.
    pub fn run<P: Proceed>(
        &self,
        runs: u64,
        on_progress: impl Fn(Progress) -> P + Sync,
    ) -> Result<Results, Error> {
        self.results(&self.ensembles(runs, &[], on_progress)?)
    }

    /// The runs of each combination, with those that `saved` holds already taken from it. If
    /// `on_progress` cancels, the seeds that were cut short are missing.
    pub fn ensembles<P: Proceed>(
        &self,
        runs: u64,
        saved: &[Ensemble],
        on_progress: impl Fn(Progress) -> P + Sync,
    ) -> Result<Vec<Ensemble>, Error> {
        let tracker = Tracker::new(runs.saturating_mul(self.points.len() as u64), on_progress);
        let run = |(scenario, values): (&Scenario, &Vec<String>)| {
            scenario
                .batch(Batch::Runs(runs), saved, &|_, _| Vec::new(), &tracker)
                .map_err(|cause| self.at(values, cause))
        };
        let ensembles: Vec<_> = self
            .scenarios
            .par_iter()
            .zip(&self.points)
            .with_max_len(1)
            .map(run)
            .collect();
        ensembles.into_iter().collect()
    }

    /// The figures of what [`Self::ensembles`] gave. Fails if seeds are missing.
    pub fn results(&self, ensembles: &[Ensemble]) -> Result<Results, Error> {
        let points: Vec<Point> = self
            .points
            .iter()
            .zip(ensembles)
            .map(|(values, ensemble)| self.point(values, ensemble))
            .collect::<Result<_, _>>()?;
        let runs = ensembles
            .first()
            .map(|first| first.runs.len() as u64)
            .filter(|&runs| runs > 0)
            .ok_or(Error::Nothing("run"))?;
        Ok(Results {
            scenario: self.scenario.name().to_owned(),
            preset: self.scenario.preset().to_owned(),
            model: self.scenario.model_label(),
            keys: self.keys.clone(),
            figures: self.figures.clone(),
            runs,
            points,
        })
    }

    fn checked(&self, values: &[String]) -> Result<Scenario, Error> {
        let overrides = Vec::from_iter(
            self.keys
                .iter()
                .zip(values)
                .map(|(key, value)| Override::new(key, value)),
        );
        let scenario = self
            .scenario
            .with_overrides(&overrides)
            .and_then(|scenario| scenario.start(scenario.seed()).map(|_| scenario));
        let scenario = scenario.map_err(|cause| self.at(values, cause))?;
        self.figures
            .iter()
            .try_for_each(|figure| figure.check(scenario.layout()))?;
        Ok(scenario)
    }

    fn point(&self, values: &[String], ensemble: &Ensemble) -> Result<Point, Error> {
        if !ensemble.missing_seeds.is_empty() {
            return Err(self.at(values, evac_scenario::Error::Cancelled));
        }
        let summarise = |figure: &Figure| {
            let by_run: Vec<_> = ensemble.runs.iter().map(|run| figure.of(run)).collect();
            let statistics = ensemble.statistics(|run| figure.of(run));
            Summary {
                median: median(&by_run).filter(|_| figure.is_time() || statistics.is_some()),
                by_run,
                statistics,
            }
        };
        Ok(Point {
            values: values.to_vec(),
            unfinished: ensemble.unfinished(),
            figures: self.figures.iter().map(summarise).collect(),
        })
    }

    fn at(&self, values: &[String], mut cause: evac_scenario::Error) -> Error {
        // The point already says where a varied value came from.
        if let evac_scenario::Error::Invalid { origin, key, .. } = &mut cause
            && self.keys.contains(key)
        {
            *origin = None;
        }
        Error::Point {
            point: settings(self.keys.iter().zip(values)),
            cause: Box::new(cause),
        }
    }
}

/// Such as `groups.0.count=50, model.noise=1`.
fn settings<'a>(pairs: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    let pairs: Vec<_> = pairs.map(|(key, value)| format!("{key}={value}")).collect();
    pairs.join(", ")
}

fn check_list<T: PartialEq + ToString>(what: &'static str, items: &[T]) -> Result<(), Error> {
    if items.is_empty() {
        return Err(Error::Nothing(what));
    }
    let repeated = (0..items.len()).find(|&index| items[..index].contains(&items[index]));
    repeated.map_or(Ok(()), |index| {
        Err(Error::Repeated(items[index].to_string()))
    })
}
