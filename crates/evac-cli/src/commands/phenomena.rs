//! `evac verify --phenomena`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use evac_files::output::Output;
use evac_study::phenomena::{Phenomenon, Subject, Verdict};

use super::Outcome;
use crate::console;

#[derive(clap::Args)]
#[group(id = "phenomena-options", requires = "phenomena")]
pub struct Args {
    /// With --phenomena: only these, of lanes, oscillation, stripes, herding, freezing, faster-is-slower, arching
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<Phenomenon>,
    /// With --phenomena: the seeds for each measure [default: 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    runs: Option<u64>,
    /// With --phenomena: draw each as NAME.svg in this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

impl Args {
    pub fn execute(self, mut subject: Subject, json: bool) -> anyhow::Result<Outcome> {
        subject.runs = self.runs.unwrap_or(6);
        let chosen = if self.only.is_empty() {
            Phenomenon::ALL.to_vec()
        } else {
            self.only
        };
        // Before any run, so that an override that fits only some of the scenarios fails at once.
        let scenarios = chosen
            .iter()
            .map(|phenomenon| phenomenon.scenario(&subject))
            .collect::<Result<Vec<_>, _>>()?;

        let bar = console::progress("phenomena", chosen.len() as u64);
        let mut findings = Vec::new();
        for phenomenon in &chosen {
            if let Some(folder) = &self.pictures {
                draw(phenomenon, &subject, folder)?;
            }
            findings.push(phenomenon.study(&subject)?);
            bar.inc(1);
        }
        drop(bar);

        let shown = findings.iter().filter(|finding| finding.shown).count();
        let (preset, model) = (
            scenarios[0].preset(),
            subject.law.as_ref().map(|law| law.name()),
        );
        if json {
            console::print_json(&serde_json::json!({
                "format_version": 1,
                "preset": preset,
                "model": model,
                "runs": subject.runs,
                "phenomena": findings,
                "shown": shown,
                "passed": shown == findings.len(),
            }))?;
        } else {
            let model = model.map_or(String::new(), |label| format!(" with {label}"));
            console::print(format_args!(
                "Preset {preset}{model}, {} seeds a measure",
                subject.runs
            ))?;
            console::print(console::table(
                &findings.iter().flat_map(rows).collect::<Vec<_>>(),
            ))?;
            console::print(format_args!("{shown} of {} shown", findings.len()))?;
        }
        Ok(Outcome::done_if(shown == findings.len()))
    }
}

fn rows(finding: &Verdict) -> [Vec<String>; 3] {
    let verdict = if finding.shown { "shown" } else { "NOT SHOWN" };
    let in_control = if finding.control.present {
        "PRESENT"
    } else {
        "absent"
    };
    let control = format!(
        "{in_control} with {}: {}",
        finding.control_setup, finding.control.measured
    );
    [
        [finding.name, verdict, &finding.scenario.measured],
        ["", "criterion", finding.criterion],
        ["", "control", &control],
    ]
    .map(|row| row.map(String::from).to_vec())
}

fn draw(phenomenon: &Phenomenon, subject: &Subject, folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)
        .map_err(|error| anyhow!("cannot create {}: {error}", folder.display()))?;
    let mut output = Output::create(folder.join(format!("{}.svg", phenomenon.name)), &[])?;
    output.write_all(phenomenon.picture(subject)?.as_bytes())?;
    Ok(output.finish()?)
}
