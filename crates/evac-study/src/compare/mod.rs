//! Learned models against a scenario's own law, on the same seeds.

mod forces;
mod page;
mod table;
mod verdict;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use evac::{Layout, LearnedModel, Learner};
use evac_scenario::{Ensemble, RunResult, Scenario, Statistics};
use serde::Serialize;

use forces::Probe;

/// Models are judged on the time until this share of the people is out, which one straggler cannot move.
pub const JUDGED_SHARE: f64 = 0.9;
/// The points on an exit curve.
const CURVE_POINTS: usize = 100;

/// Why a comparison could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum CompareError {
    /// A model cannot be run.
    #[error("{name}: {fault}")]
    Model { name: String, fault: evac::Error },
    /// A run under a model failed.
    #[error("{name}: {fault}")]
    ModelRun {
        name: String,
        fault: evac_scenario::Error,
    },
    /// A run under the scenario's own law failed.
    #[error(transparent)]
    Run(#[from] evac_scenario::Error),
}

/// The result of [`compare`]. It gives the [`rows`](Self::rows) of a table, and it serialises to JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The first seed.
    pub seed: u64,
    /// The runs of each law.
    pub runs: u64,
    /// The people in a run.
    pub people: usize,
    /// The scenario's own law.
    pub equations: Evacuations,
    /// The learned models, in the order given.
    pub models: Vec<ModelResults>,
    #[serde(skip)]
    probe: Probe,
}

/// How the runs under one law went.
#[derive(Clone, Debug, Serialize)]
pub struct Evacuations {
    /// The law's name.
    pub name: String,
    /// The time until 90% are out, in s, over the runs that got that far.
    pub time_90: Option<Estimate>,
    /// The time until everybody is out, or `None` if any run ended with people inside.
    pub evacuation_time: Option<Estimate>,
    /// The runs that ended with people inside.
    pub unfinished_runs: usize,
    /// How often, in all runs, the engine had to stop a centre at a wall.
    pub wall_stops: u64,
    /// The mean share of calls outside the trained range.
    pub out_of_range: f64,
    /// What a reader must know before trusting its figures.
    pub warnings: Vec<String>,
    /// The mean time at which so many people were out.
    #[serde(skip)]
    curve: Vec<(f64, f64)>,
}

/// One learned model's results.
#[derive(Clone, Debug, Serialize)]
pub struct ModelResults {
    /// Its runs.
    #[serde(flatten)]
    pub evacuations: Evacuations,
    /// Its kind.
    pub learner: Learner,
    /// Its layout.
    pub layout: Layout,
    /// Its rules, or `None` for a network.
    pub rules: Option<usize>,
    /// The numbers that it learned.
    pub parameters: usize,
    /// Its time until 90% are out over that of the equations, less 1, on the seeds on which both
    /// got that far. Above zero it is slower.
    pub error: Option<Estimate>,
    /// R² of the force along x and y, on what people sensed in a run of the equations.
    pub r_squared: Option<[f64; 2]>,
    #[serde(skip)]
    forces: Vec<[f64; 2]>,
    #[serde(skip)]
    model: LearnedModel,
}

/// A mean over runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// How far its 95% confidence interval reaches to each side, or `None` for a single run.
    /// That of a time stops at zero.
    pub margin: Option<f64>,
    /// The runs that it is the mean of.
    pub runs: u64,
}

impl Estimate {
    fn of(values: impl Iterator<Item = Option<f64>>) -> Option<Self> {
        let values: Vec<f64> = values.flatten().collect();
        let statistics = Statistics::of(&values)?;
        Some(Self {
            mean: statistics.mean,
            margin: statistics.margin(),
            runs: values.len() as u64,
        })
    }
}

/// Runs the scenario's law and each named model on `runs` seeds from the scenario's own.
/// `on_progress` is told the runs done and the runs in all.
pub fn compare(
    scenario: &Scenario,
    models: &[(String, LearnedModel)],
    runs: u64,
    on_progress: impl Fn(usize, usize) + Sync,
) -> Result<Comparison, CompareError> {
    let prepare = |(name, model): &(String, LearnedModel)| {
        model.force_model().map_err(|fault| CompareError::Model {
            name: name.clone(),
            fault,
        })
    };
    let force_models: Vec<_> = models.iter().map(prepare).collect::<Result<_, _>>()?;
    let (done, total) = (
        AtomicUsize::new(1),
        (runs as usize).saturating_mul(models.len() + 1),
    );
    let run = |scenario: &Scenario| {
        scenario.ensemble(
            (0..runs).map(|run| scenario.seed().wrapping_add(run)),
            |_| on_progress(done.fetch_add(1, Relaxed), total),
        )
    };
    let reference = run(scenario)?;
    let equations = Evacuations::of(&crate::train::law_name(scenario), &reference);
    let probe = Probe::new(scenario)?;

    let mut judged = Vec::new();
    for ((name, model), force_model) in models.iter().zip(force_models) {
        let forces = probe.forces_under(&*force_model);
        let peopled = crate::law::with_people(scenario, model.people());
        let results = peopled
            .and_then(|scenario| run(&scenario.with_model(force_model, name)))
            .map_err(|fault| CompareError::ModelRun {
                name: name.clone(),
                fault,
            })?;
        let paired_error = |(ours, theirs): (&RunResult, &RunResult)| {
            let mean = equations
                .time_90
                .map(|time| time.mean)
                .filter(|&mean| mean > 0.0)?;
            Some((ours.time_until(JUDGED_SHARE)? - theirs.time_until(JUDGED_SHARE)?) / mean)
        };
        judged.push(ModelResults {
            evacuations: Evacuations::of(name, &results),
            learner: model.learner(),
            layout: model.layout(),
            rules: model.rule_count(),
            parameters: model.parameter_count(),
            error: Estimate::of(results.runs.iter().zip(&reference.runs).map(paired_error)),
            r_squared: evac::force_r_squared(&probe.truth, &forces),
            forces,
            model: model.clone(),
        });
    }
    let people = reference.runs.first().map_or(0, |run| run.people);
    Ok(Comparison {
        seed: scenario.seed(),
        runs,
        people,
        equations,
        models: judged,
        probe,
    })
}

impl Evacuations {
    fn of(name: &str, ensemble: &Ensemble) -> Self {
        let runs = &ensemble.runs;
        let out_in_all = runs
            .iter()
            .map(|run| run.exit_times.len())
            .min()
            .unwrap_or(0);
        let mean = |of: &dyn Fn(&RunResult) -> f64| {
            runs.iter().map(of).sum::<f64>() / runs.len().max(1) as f64
        };
        let points = CURVE_POINTS.min(out_in_all);
        let counts = (1..=points).map(|point| point * out_in_all / points);
        let curve = counts.map(|out| (mean(&|run| run.exit_times[out - 1]), out as f64));
        Self {
            name: name.into(),
            time_90: Estimate::of(runs.iter().map(|run| run.time_until(JUDGED_SHARE))),
            evacuation_time: Estimate::of(runs.iter().map(|run| run.evacuation_time))
                .filter(|_| ensemble.unfinished() == 0),
            unfinished_runs: ensemble.unfinished(),
            wall_stops: runs.iter().map(|run| run.wall_stops).sum(),
            out_of_range: mean(&|run| run.out_of_range),
            warnings: ensemble.warnings(),
            curve: [(0.0, 0.0)].into_iter().chain(curve).collect(),
        }
    }
}

impl Comparison {
    fn all(&self) -> impl Iterator<Item = &Evacuations> {
        [&self.equations]
            .into_iter()
            .chain(self.models.iter().map(|model| &model.evacuations))
    }

    /// What a reader must know before trusting the figures.
    pub fn warnings(&self) -> Vec<String> {
        let named = |law: &Evacuations| -> Vec<String> {
            law.warnings
                .iter()
                .map(|warning| format!("{}: {warning}", law.name))
                .collect()
        };
        self.all().flat_map(named).collect()
    }
}
