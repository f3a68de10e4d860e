use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use evac::infgmn::Format;
use evac_files::output::Output;
use evac_scenario::Scenario;
use evac_study::train::Training;

use super::{Outcome, compare, train};
use crate::console;

const SCENARIO: &str = include_str!("demo.toml");
const RUNS: u64 = 20;

/// Simulate a built-in room, learn its law as rules, compare the two and write a report
#[derive(clap::Args)]
pub struct Args {
    /// The folder for the scenario, the rules and the report
    #[arg(long, default_value = "evac-demo", value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        fs::create_dir_all(&self.out)
            .map_err(|error| anyhow!("cannot make the folder {}: {error}", self.out.display()))?;
        let room = self.write("room.toml", SCENARIO)?;
        let scenario = Scenario::from_toml(SCENARIO, &[])?;

        console::note(
            "Simulating 200 people who leave a room, and learning the forces between them.",
        );
        let model = train::learn(&scenario, &Training::default())?.model;
        let engine = model.engine()?;
        let rules = self.write("rules.fll", &engine.export(Format::Fll))?;
        self.write("rules.json", &model.to_json()?)?;
        console::print(model.describe()?)?;

        console::note(format_args!(
            "Evacuating the room {RUNS} times with the equations and {RUNS} times with the rules."
        ));
        let comparison = compare::judge(&scenario, &[("rules".into(), model)], RUNS)?;
        let report = self.write("report.html", &comparison.to_html(scenario.name()))?;
        let [room, rules, report] = [&room, &rules, &report].map(|path| path.display());
        console::print(format_args!(
            "{}\n\nThe report is {report}. Edit the rules and try them:\n  evac run {room} --model {rules}",
            compare::table(&comparison)
        ))?;
        Ok(Outcome::Done)
    }

    /// The demo invites editing its files, so running it again must not undo that.
    fn write(&self, name: &str, text: &str) -> anyhow::Result<PathBuf> {
        let path = self.out.join(name);
        let differs = fs::read(&path).is_ok_and(|old| old != text.as_bytes());
        ensure!(
            !differs,
            "{} exists with other contents: remove it, or choose another folder with --out",
            path.display()
        );
        let mut output = Output::create(&path, &[])?;
        output.write_all(text.as_bytes())?;
        output.finish()?;
        Ok(path)
    }
}
