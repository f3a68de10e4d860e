use std::io::Write;
use std::path::PathBuf;

use evac_files::output::Output;
use evac_study::sweep::{Axis, Figure, Sweep};

use super::Outcome;
use super::run::{results::deliver_partial, runner};
use crate::args::{ModelArgs, ScenarioArgs};
use crate::console;
use crate::paths::has_extension;

const EXAMPLES: &str = "\
Examples:
  evac sweep room.toml --vary groups.0.count=50,100,200
  evac sweep room.toml --vary groups.0.desired_speed=1,1.5,3,5 --figure t90 --plot speed.svg
  evac sweep room.toml --vary 'floor.columns.0.centre=[13,7],[12,7]' --vary model.noise=0,1 --csv out.csv

Exit status: 3 if some run did not reach a figure.";

/// Run one ensemble for each value of a scenario key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// A key and its values, each TOML; repeat it for every combination of several keys
    #[arg(long, required = true, value_name = "KEY=A,B,C")]
    vary: Vec<Axis>,
    #[arg(long, value_name = "NAME", default_values = ["evacuation_time", "t90"])]
    #[arg(help = format!("What to read from each run; may be repeated: {}", Figure::CHOICES))]
    figure: Vec<Figure>,
    #[command(flatten)]
    model: ModelArgs,
    /// The runs for each value, on consecutive seeds
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    runs: u64,
    /// Save every run, as `evac run` does for several scenarios
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
    /// Take the runs that this saved file holds, and make only the others
    #[arg(long, value_name = "RUNS.json")]
    resume: Option<PathBuf>,
    /// Write the table as CSV
    #[arg(long, value_name = "OUT.csv")]
    csv: Option<PathBuf>,
    /// Draw the first figure as SVG
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let scenario = self
            .scenario
            .load_under(&self.model.subject(&self.scenario.changes)?)?;
        if let Some(path) = &self.plot {
            let is_svg = has_extension(path, "svg");
            anyhow::ensure!(
                is_svg,
                "{}: the plot is SVG, so end its name in .svg",
                path.display()
            );
            anyhow::ensure!(
                self.plot != self.csv,
                "{}: give --csv and --plot a file each",
                path.display()
            );
        }
        let mut inputs = self.model.inputs(&scenario);
        inputs.extend(self.resume.as_deref());
        let create =
            |path: Option<PathBuf>| path.map(|path| Output::create(path, &inputs)).transpose();
        let (csv, plot, output) = (create(self.csv)?, create(self.plot)?, create(self.output)?);
        anyhow::ensure!(
            output.iter().all(|output| csv
                .iter()
                .chain(&plot)
                .all(|other| !other.is_same_file(output))),
            "give -o a file of its own"
        );

        let sweep = Sweep::new(&scenario, self.vary, self.figure)?;
        let saved = runner::saved(self.resume.as_deref(), sweep.scenarios())?;
        let ensembles = sweep.ensembles(self.runs, &saved, runner::interruptible()?)?;
        runner::warn_of_unused(&saved, &ensembles);
        if ensembles
            .iter()
            .any(|ensemble| !ensemble.missing_seeds.is_empty())
        {
            return deliver_partial(&ensembles, self.json, output);
        }
        if let Some(output) = output {
            output.finish_with(evac_scenario::Ensemble::all_to_json(&ensembles)? + "\n")?;
        }
        let results = sweep.results(&ensembles)?;

        if self.json {
            console::print_json(&results)?;
        } else {
            let runs = match results.runs {
                1 => "one run each".to_owned(),
                runs => format!("mean of {runs} runs, with its 95% confidence interval"),
            };
            console::print(format_args!(
                "{}, {}: {runs}",
                results.scenario,
                results.law()
            ))?;
            console::print(console::table(&results.table()))?;
        }
        if let Some(mut output) = csv {
            results.write_csv(&mut output)?;
            output.finish()?;
        }
        if let Some(mut output) = plot {
            output.write_all(results.chart().to_svg().as_bytes())?;
            output.finish()?;
        }
        if !results.is_complete() {
            console::note(
                "A figure that some run did not reach has no mean. `evac run` with the same value says who \
                 remained and why; raise run.max_time, or choose a figure such as --figure t90 or evacuated.",
            );
        }
        Ok(Outcome::done_if(results.is_complete()))
    }
}
