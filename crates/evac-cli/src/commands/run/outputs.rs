//! The files that a run writes, all opened before it starts.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use evac_files::output::Output;
use evac_files::trajectory::Writer;
use evac_scenario::{Scenario, Trajectory};
use evac_study::report;

use crate::paths::has_extension;

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Save the result as JSON
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
    /// Write one HTML file with the summary, charts, maps and a replay
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write the first seed's trajectories as .sqlite, .txt or .csv
    #[arg(long, value_name = "OUT")]
    trajectory: Option<PathBuf>,
    /// The trajectories' frames a second, rounded to whole time steps
    #[arg(long, default_value_t = 10.0, value_name = "N", requires = "trajectory", value_parser = parse_fps)]
    fps: f64,
    /// Add each person's pressure (N/m) to CSV trajectories
    #[arg(long, requires = "trajectory")]
    pressure: bool,
}

pub struct Outputs {
    pub result: Option<Output>,
    pub report: Option<Output>,
    pub trajectory: Option<Trajectory>,
}

impl OutputArgs {
    pub fn saves_result(&self) -> bool {
        self.output.is_some()
    }

    pub fn open(&self, scenarios: &[Scenario], inputs: &[&Path]) -> anyhow::Result<Outputs> {
        if self.report.is_some() && scenarios.len() > report::MAX_CASES {
            return Err(report::Error::Cases(scenarios.len()).into());
        }
        let open = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(|path| Output::create(path, inputs))
                .transpose()
        };
        let outputs = [
            open(&self.output)?,
            open(&self.report)?,
            open(&self.trajectory)?,
        ];
        let all = Vec::from_iter(outputs.iter().flatten());
        for (index, output) in all.iter().enumerate() {
            let is_doubled = all[..index].iter().any(|other| other.is_same_file(output));
            ensure!(
                !is_doubled,
                "{} is named for two outputs",
                output.path().display()
            );
        }
        let [result, report, trajectory] = outputs;
        let trajectory = trajectory
            .map(|output| self.start_trajectory(output, scenarios))
            .transpose()?;
        Ok(Outputs {
            result,
            report,
            trajectory,
        })
    }

    fn start_trajectory(
        &self,
        output: Output,
        scenarios: &[Scenario],
    ) -> anyhow::Result<Trajectory> {
        let [scenario] = scenarios else {
            anyhow::bail!("--trajectory takes one scenario; run each on its own");
        };
        ensure!(
            !self.pressure || has_extension(output.path(), "csv"),
            "--pressure needs a .csv trajectory"
        );
        let fps = scenario.start(scenario.seed())?.frame_rate(self.fps);
        if (fps / self.fps - 1.0).abs() > 1e-6 {
            crate::console::note(format_args!(
                "note: frames are whole time steps apart, which makes {fps:.4} a second"
            ));
        }
        let writer = Writer::create(output, &scenario.layout().floor.walkable, fps)?;
        Ok(Trajectory::new(
            if self.pressure {
                writer.with_pressure()
            } else {
                writer
            },
            fps,
        ))
    }
}

fn parse_fps(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|fps| (0.001..=10_000.0).contains(fps))
        .ok_or("expected a number from 0.001 to 10000")
}
