//! Learning a force law in a scenario's crowds. [`evac::train`] does the learning.

mod evidence;
mod recordings;

use std::io::{self, Write};
use std::sync::Arc;

use evac::train::Teacher;
pub use evac::train::{Trained, Training, TrainingSet};
use evac_scenario::Scenario;
pub use recordings::{Effort, fit_formula, train_from_recordings};
use sfm_core::{ForceModel, Law, PairLaw};

/// A run is watched for at most this many steps times people, which takes a few seconds.
const MAX_PERSON_STEPS: usize = 40_000_000;
const COUNT_EVERY: usize = 20;

/// Why a law could not be learned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A run failed.
    #[error(transparent)]
    Run(#[from] evac_scenario::Error),
    /// The settings cannot be met, or a learner failed.
    #[error(transparent)]
    Learning(#[from] evac::Error),
    /// The recordings cannot be used.
    #[error(transparent)]
    Recording(#[from] crate::validate::Error),
    /// The formula's parameters cannot be moved.
    #[error(transparent)]
    Formula(#[from] crate::calibrate::Error),
    /// A setting is only for learning from a formula.
    #[error("{0} is for learning from a formula, not from recordings")]
    NotFromRecordings(&'static str),
}

/// The preset, and how the scenario departs from it.
pub(crate) fn law_name(scenario: &Scenario) -> String {
    match scenario.model_label() {
        Some(changes) => format!("{} ({changes})", scenario.preset()),
        None => scenario.preset().into(),
    }
}

/// Learns the law that moves the scenario's people. `on_progress` is told the steps done and the steps in all.
pub fn train(
    scenario: &Scenario,
    training: &Training,
    on_progress: impl FnMut(usize, usize),
) -> Result<Trained, TrainError> {
    let law = Law::new(law_name(scenario), scenario.law().model().clone());
    let run = |model, seed| Ok(watch(scenario, model, seed)?);
    Teacher::new(&law).learn_in(run, scenario.seed(), training, on_progress)
}

/// Like [`train`], for any `teacher`, which the model remembers by `name`.
pub fn train_from(
    teacher: &dyn PairLaw,
    name: &str,
    scenario: &Scenario,
    training: &Training,
    on_progress: impl FnMut(usize, usize),
) -> Result<Trained, TrainError> {
    let run = |model, seed| Ok(watch(scenario, model, seed)?);
    Teacher::from_pairs(teacher, name)?.learn_in(run, scenario.seed(), training, on_progress)
}

/// Runs the scenario under `model` for as long as it is worth watching.
pub(crate) fn watch(
    scenario: &Scenario,
    model: Arc<dyn ForceModel>,
    seed: u64,
) -> Result<(), evac_scenario::Error> {
    let scenario = scenario.with_model(model, "recorded");
    let mut run = scenario.start(seed)?;
    let (mut steps, mut work) = (0_usize, 0);
    while work < MAX_PERSON_STEPS && run.step()? {
        steps += 1;
        if steps.is_multiple_of(COUNT_EVERY) {
            work += COUNT_EVERY * run.people().count();
        }
    }
    Ok(())
}

/// Writes the training sets as one CSV table: the part, every input, the output and its scale.
/// An input that a row's part does not take is blank.
pub fn write_samples(sets: &[TrainingSet], out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let inputs = sets
        .iter()
        .flat_map(|set| set.part.inputs())
        .map(|input| input.name);
    let header: Vec<&str> = ["part"]
        .into_iter()
        .chain(inputs)
        .chain(["output", "scale"])
        .collect();
    table.write_record(&header)?;
    let mut first = 1;
    for set in sets {
        let mut record = vec![String::new(); header.len()];
        record[0] = set.part.to_string();
        for (row, inputs) in set.inputs.outer_iter().enumerate() {
            for (cell, value) in record[first..].iter_mut().zip(inputs) {
                *cell = value.to_string();
            }
            record[header.len() - 2] = set.targets[row].to_string();
            record[header.len() - 1] = set.scales[row].to_string();
            table.write_record(&record)?;
        }
        first += set.inputs.ncols();
    }
    table.flush()
}
