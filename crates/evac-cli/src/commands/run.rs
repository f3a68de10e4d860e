use std::path::PathBuf;

use evac_files::output::Output;
use evac_files::trajectory::Writer;
use evac_scenario::Ensemble;

use super::Outcome;
use crate::args::{ModelArgs, ScenarioArgs};
use crate::console;

/// Simulate a scenario
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// The number of runs, on consecutive seeds
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    runs: u64,
    /// Write the trajectories as .sqlite, .txt or .csv
    #[arg(long, value_name = "OUT")]
    trajectory: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let scenario = self.scenario.load_with(&self.model.load()?)?;
        let seed = scenario.seed();
        let bar = console::progress("runs", self.runs);
        let ensemble = if let Some(path) = &self.trajectory {
            let run = scenario.start(seed)?;
            let output = Output::create(path, &self.model.inputs(&scenario))?;
            let mut writer = Writer::create(
                output,
                &scenario.layout().floor.plan.walkable,
                run.frame_rate(10.0),
            )?;
            let result = run.record(10.0, |frame, samples| {
                anyhow::Ok(writer.write_frame(frame, samples)?)
            })?;
            writer.finish()?;
            Ensemble::new(&scenario, vec![result])
        } else {
            scenario.ensemble(seed..seed + self.runs, |_| bar.inc(1))?
        };
        drop(bar);
        if self.json {
            console::print_json(&ensemble)?;
        } else {
            let row = |run: &evac_scenario::RunResult| {
                vec![
                    run.seed.to_string(),
                    format!("{} of {} out", run.evacuated, run.people),
                    format!("{} s", run.simulated_time),
                    format!("{:?} {:?}", run.ending, run.remaining.first()),
                ]
            };
            console::print(console::table(
                &ensemble.runs.iter().map(row).collect::<Vec<_>>(),
            ))?;
        }
        Ok(Outcome::done_if(ensemble.unfinished() == 0))
    }
}
