//! The verification cases, after RiMEA, ISO 20414 and IMO MSC.1/Circ.1533, for any preset or model.
//!
//! ```no_run
//! use evac_study::verify::{Subject, verify};
//!
//! let verification = verify(&Subject::default(), |progress| println!("{} cases done", progress.done))?;
//! assert!(verification.passed);
//! # Ok::<(), evac_scenario::Error>(())
//! ```

mod buildings;
mod cases;
mod crowds;
mod plans;
mod routes;
mod walking;

use evac_scenario::spec::ScenarioSpec;
use evac_scenario::{
    Ensemble, Error, Override, Proceed, Progress, Run, Scenario, Statistics, Tracker,
};
use serde::Serialize;
use sfm_core::Law;

use cases::{CASES, Case, FITTED};

/// What is verified.
#[derive(Clone)]
pub struct Subject {
    /// Applied to every case, such as `model.preset=measured` or `run.seed=7`.
    pub overrides: Vec<Override>,
    /// In place of the preset's equations.
    pub law: Option<Law>,
    /// Those with whom that law was fitted to recordings.
    pub people: Option<evac::People>,
    /// Seeds per case; 10 by default.
    pub runs: u64,
}

impl Default for Subject {
    fn default() -> Self {
        Self {
            overrides: Vec::new(),
            law: None,
            people: None,
            runs: 10,
        }
    }
}

/// One case against its criterion.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CaseResult {
    /// The case's.
    pub name: &'static str,
    /// What must hold.
    pub criterion: &'static str,
    /// What was found, as a mean over the seeds unless it says otherwise.
    pub measured: String,
    /// Whether the criterion holds.
    pub passed: bool,
    /// Whether the preset was fitted to this case or one like it, so that passing shows little.
    pub fitted: bool,
}

/// All the cases.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verification {
    /// The preset.
    pub preset: &'static str,
    /// How the law departs from it, if it does.
    pub model: Option<String>,
    /// In the order of the docs.
    pub cases: Vec<CaseResult>,
    /// Whether every case passed.
    pub passed: bool,
}

/// What was measured, and whether it passes. None if people did not get out.
type Finding = Result<Option<(String, bool)>, Error>;

/// Runs every case. Progress counts them.
pub fn verify<P: Proceed>(
    subject: &Subject,
    on_progress: impl Fn(Progress) -> P + Sync,
) -> Result<Verification, Error> {
    let (any, tracker) = (
        subject.scenario(plans::door_room())?,
        Tracker::new(CASES.len() as u64, on_progress),
    );
    let judge = |&(name, criterion, find): &Case| {
        // The overrides are known to be good, so this is the case's own, such as bodies that do not fit.
        let finding = find(subject).unwrap_or_else(|error| Some((error.to_string(), false)));
        let (measured, passed) =
            finding.unwrap_or_else(|| ("people did not get out".to_owned(), false));
        CaseResult {
            name,
            criterion,
            measured,
            passed,
            fitted: FITTED.contains(&(any.preset(), name)),
        }
    };
    let cases = CASES
        .iter()
        .map(judge)
        .map(|case| tracker.advance(1.0).map(|()| case));
    let cases: Vec<CaseResult> = cases.collect::<Result<_, _>>()?;
    Ok(Verification {
        preset: any.preset(),
        model: any.model_label(),
        passed: cases.iter().all(|case| case.passed),
        cases,
    })
}

impl Subject {
    /// A scenario under this subject's law. Its overrides are the caller's to apply.
    pub fn governing(&self, scenario: &Scenario) -> Result<Scenario, Error> {
        let scenario = crate::law::with_people(scenario, self.people)?;
        Ok(self.law.iter().fold(scenario, |scenario, law| {
            scenario.with_model(law.model().clone(), law.name())
        }))
    }

    pub(crate) fn seeds(&self, scenario: &Scenario) -> impl Iterator<Item = u64> + use<> {
        (scenario.seed()..).take(self.runs.max(1) as usize)
    }

    fn scenario(&self, spec: ScenarioSpec) -> Result<Scenario, Error> {
        self.governing(&Scenario::new(spec)?.with_overrides(&self.overrides)?)
    }

    fn ensemble(&self, spec: ScenarioSpec) -> Result<Ensemble, Error> {
        let scenario = self.scenario(spec)?;
        scenario.ensemble(self.seeds(&scenario), |_| {})
    }

    /// A figure from each seed's run, unless a run has none.
    fn each_run<T: Send>(
        &self,
        spec: ScenarioSpec,
        figure: impl Fn(Run) -> Result<Option<T>, Error> + Sync,
    ) -> Result<Option<Vec<T>>, Error> {
        let scenario = self.scenario(spec)?;
        Ok(scenario
            .each_run(self.seeds(&scenario), figure)?
            .into_iter()
            .collect())
    }

    fn mean(
        &self,
        spec: ScenarioSpec,
        figure: impl Fn(Run) -> Result<Option<f64>, Error> + Sync,
    ) -> Result<Option<f64>, Error> {
        Ok(self
            .each_run(spec, figure)?
            .and_then(|values| Some(Statistics::of(&values)?.mean)))
    }
}

/// Steps a run to its end, showing each state to `watch`. Returns whether everybody got out.
fn watch_to_end(run: Run, mut watch: impl FnMut(&Run)) -> Result<bool, Error> {
    Ok(run.watch(&mut [&mut watch])?.evacuation_time.is_some())
}

fn listed(values: &[f64], decimals: usize) -> String {
    values
        .iter()
        .map(|value| format!("{value:.decimals$}"))
        .collect::<Vec<_>>()
        .join(" ")
}
