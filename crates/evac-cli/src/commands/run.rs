mod outputs;
pub(super) mod results;
pub(super) mod runner;

use std::path::PathBuf;

use anyhow::ensure;
use evac_scenario::{Batch, Ensemble, Override, Precision, Scenario, Shard, Tracker};
use evac_study::report::{self, Recorder};

use super::Outcome;
use crate::args::{ChangeArgs, ModelArgs};
use crate::console;
use outputs::OutputArgs;

const MOST_RUNS: u64 = 1_000_000;

const AFTER_HELP: &str = "\
Examples:
  evac run office.toml --trajectory office.sqlite
  evac run office.toml --runs 50 --variant exits.east.closed=true --report office.html
  evac run office.toml --precision 1% -o office.json

Ctrl-C ends an ensemble early and keeps its finished runs.";

/// Simulate one scenario, or several side by side
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The scenario files (TOML); later ones are compared with the first
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    changes: ChangeArgs,
    /// Also run the first scenario with these keys changed, apart by semicolons; may be repeated
    #[arg(long, value_name = "KEY=VALUE;...", value_parser = parse_variant)]
    variant: Vec<Variant>,
    #[command(flatten)]
    model: ModelArgs,
    /// The number of runs, on consecutive seeds
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: u64,
    /// Run on until the mean time is known to ± this, with 95% confidence: seconds, or a share such as 1%
    #[arg(long, value_name = "MARGIN", conflicts_with = "shard")]
    precision: Option<Precision>,
    /// Give up on the precision after this many runs
    #[arg(long, default_value_t = 1000, value_name = "N", requires = "precision", value_parser = clap::value_parser!(u64).range(2..=MOST_RUNS))]
    max_runs: u64,
    /// Make only every Nth of the runs, from the Ith; `evac merge` joins the results
    #[arg(long, value_name = "I/N", conflicts_with_all = ["report", "trajectory"])]
    shard: Option<Shard>,
    /// Take the runs that this saved result holds, and make only the others
    #[arg(long, value_name = "RESULT.json", conflicts_with = "trajectory")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Variant(Vec<Override>);

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let scenarios = self.load()?;
        ensure!(
            scenarios.len() == 1 || self.shard.is_none(),
            "--shard takes one scenario; run each on its own"
        );
        ensure!(
            self.shard.is_none() || self.json || self.outputs.saves_result(),
            "--shard needs -o or --json, which `evac merge` reads"
        );
        let inputs = scenarios
            .iter()
            .flat_map(|scenario| self.model.inputs(scenario));
        let outputs = self.outputs.open(
            &scenarios,
            &Vec::from_iter(inputs.chain(self.resume.as_deref())),
        )?;
        let saved = runner::saved(self.resume.as_deref(), &scenarios)?;
        let batch = self.batch();
        if outputs.trajectory.is_some() && batch != Batch::Runs(1) {
            console::note(format_args!(
                "note: the trajectories are those of the first seed, {}",
                scenarios[0].seed()
            ));
        }
        let trajectory = std::sync::Mutex::new(outputs.trajectory);
        let tracker = Tracker::new(
            batch.size() * scenarios.len() as u64,
            runner::interruptible()?,
        );

        let (mut ensembles, mut cases) = (Vec::new(), Vec::new());
        for scenario in &scenarios {
            let recorder = outputs.report.is_some().then(|| Recorder::new(scenario));
            let observers = |seed, is_saved| {
                let mut observers = recorder
                    .as_ref()
                    .map_or(Vec::new(), |recorder| recorder.observers(seed, is_saved));
                if seed == scenario.seed()
                    && let Some(trajectory) =
                        trajectory.lock().ok().and_then(|mut slot| slot.take())
                {
                    observers.push(Box::new(trajectory));
                }
                observers
            };
            let ensemble = scenario.batch(batch, &saved, &observers, &tracker)?;
            let case = recorder.map(|recorder| recorder.finish(ensemble.clone()));
            cases.extend(case.map(|case| {
                self.model
                    .learned()
                    .into_iter()
                    .fold(case, report::Case::with_model_file)
            }));
            ensembles.push(ensemble);
        }
        let was_interrupted = tracker.is_cancelled();
        drop(tracker);
        runner::warn_of_unused(&saved, &ensembles);
        if was_interrupted {
            return results::deliver_partial(&ensembles, self.json, outputs.result);
        }
        self.remark_on_precision(&ensembles);
        let outcome = results::deliver(&ensembles, self.json, outputs.result)?;
        if let Some(output) = outputs.report {
            output.finish_with(report::html(&cases)?)?;
        }
        Ok(outcome)
    }

    fn load(&self) -> anyhow::Result<Vec<Scenario>> {
        let (subject, mut scenarios) = (self.model.subject(&self.changes)?, Vec::new());
        for path in &self.scenarios {
            crate::paths::refuse_plan(path)?;
            scenarios.push(crate::args::load(path, &subject)?);
        }
        for Variant(changes) in &self.variant {
            scenarios.push(scenarios[0].with_overrides(changes)?);
        }
        // So that a crowd that does not fit is found before the other scenarios' runs.
        for scenario in &scenarios[1..] {
            scenario.start(scenario.seed())?;
        }
        Ok(scenarios)
    }

    fn batch(&self) -> Batch {
        match (self.shard, self.precision) {
            (Some(shard), _) => Batch::Shard(self.runs, shard),
            (None, Some(precision)) => Batch::Until {
                precision,
                least: self.runs,
                most: self.max_runs.max(self.runs),
            },
            (None, None) => Batch::Runs(self.runs),
        }
    }

    fn remark_on_precision(&self, ensembles: &[Ensemble]) {
        let Some(precision) = self.precision else {
            return;
        };
        for ensemble in ensembles {
            let cause = match ensemble.evacuation_time() {
                Some(time) if precision.is_met_by(&time) => continue,
                Some(_) => "raise --max-runs",
                None => "a run is unfinished, so there is no mean",
            };
            let (name, runs) = (&ensemble.scenario, ensemble.runs.len());
            console::note(format_args!(
                "warning: {name}: the precision was not reached in {runs} runs; {cause}"
            ));
        }
    }
}

/// A variant is named after its changes, unless one of them sets `name`.
fn parse_variant(text: &str) -> Result<Variant, evac_scenario::Error> {
    let name = Override::new("name", serde_json::Value::from(text.trim()));
    let changes = text.trim().trim_end_matches(';').split(';').map(str::parse);
    let mut changes: Vec<Override> = changes.collect::<Result<_, _>>()?;
    if changes.iter().all(|change| change.key() != "name") {
        changes.push(name);
    }
    Ok(Variant(changes))
}
