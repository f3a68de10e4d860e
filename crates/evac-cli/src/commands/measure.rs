use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::anyhow;
use evac_draw::Chart;
use evac_files::measure::{self, Measures};
use evac_files::output::Output;
use evac_files::trajectory::{self, Columns, ReadOptions};
use evac_files::{Unit, wkt};

use super::Outcome;
use crate::console;

/// Measure flow, density and speed in a trajectory file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evac measure run.sqlite --line 'LINESTRING (15 7, 15 8)'\n  \
evac measure corridor.txt --units cm --fps 16 --frames 200..800 \\\n    \
--area 'POLYGON ((0 -2, 1.8 -2, 1.8 0, 0 0, 0 -2))' --plot diagram.svg"
)]
pub struct Args {
    /// JuPedSim SQLite, Jülich text, CSV, or the output of Pathfinder or Vadere
    trajectory: PathBuf,
    /// A counting line, in metres; may be repeated
    #[arg(long, value_name = "WKT")]
    line: Vec<String>,
    /// An area for density and speed, in metres; may be repeated
    #[arg(long, value_name = "WKT")]
    area: Vec<String>,
    /// The file's unit, if it states none: m, cm, mm, ft or in
    #[arg(long, value_name = "UNIT")]
    units: Option<Unit>,
    /// By how much the frame number rises in a second, if the file does not say
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// The columns in order, if no header names them, such as frame,id,x,y; - passes one over
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    columns: Option<Columns>,
    /// In a CSV file of several floors, the one to measure
    #[arg(long, value_name = "NAME")]
    floor: Option<String>,
    /// Accept speeds that nobody walks
    #[arg(long)]
    any_speed: bool,
    /// Measure the areas in these frames only, both ends included; either may be left out
    #[arg(long, value_name = "FIRST..LAST", value_parser = parse_frames, requires = "area")]
    frames: Option<RangeInclusive<i64>>,
    /// Draw the areas' fundamental diagram: speed against density
    #[arg(long, value_name = "OUT.svg", requires = "area")]
    plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let lines = parse_all("--line", &self.line, wkt::parse_line)?;
        let areas = parse_all("--area", &self.area, wkt::parse_area)?;
        let plot = self
            .plot
            .map(|path| Output::create(path, &[&self.trajectory]))
            .transpose()?;
        let options = ReadOptions {
            units: self.units,
            fps: self.fps,
            columns: self.columns,
            any_speed: self.any_speed,
        };
        let recording = match &self.floor {
            Some(floor) => trajectory::read_floor(&self.trajectory, &options, floor),
            None => trajectory::read(&self.trajectory, &options),
        }?;
        let measures = measure::all(&recording, &lines, &areas, self.frames)?;
        if let Some(plot) = plot {
            plot.finish_with(fundamental_diagram(&measures).to_svg())?;
        }
        let jumps: usize = recording
            .stretches()
            .map(|stretches| stretches.len() - 1)
            .sum();
        if jumps > 0 {
            console::note(format_args!(
                "note: {jumps} jumps from side to side, as on a periodic floor, count as no walking"
            ));
        }
        let unused_lines = measures.lines.iter().map(|line| line.count == 0);
        if unused_lines
            .chain(measures.areas.iter().map(|area| area.max_density == 0.0))
            .any(|unused| unused)
        {
            console::note(
                "warning: a line or area met nobody; its coordinates are metres, whatever the file's unit",
            );
        }
        if self.json {
            console::print_json(&measures)?;
        } else {
            let (first, last) = recording
                .frames()
                .map_or((0, 0), RangeInclusive::into_inner);
            let head = format!(
                "{} in frames {first} to {last}, at {} frames a second",
                console::people(measures.people),
                recording.fps()
            );
            console::print(format!("{head}\n{}", table(&measures)).trim_end())?;
        }
        Ok(Outcome::Done)
    }
}

fn parse_all<Shape>(
    option: &str,
    texts: &[String],
    parse: fn(&str) -> evac_files::Result<Shape>,
) -> anyhow::Result<Vec<Shape>> {
    texts
        .iter()
        .map(|text| parse(text).map_err(|error| anyhow!("{option} '{text}': {error}")))
        .collect()
}

fn parse_frames(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let end = |text: &str, open: i64| {
        if text.trim().is_empty() {
            Some(open)
        } else {
            text.trim().parse().ok()
        }
    };
    text.split_once("..")
        .and_then(|(first, last)| Some(end(first, i64::MIN)?..=end(last, i64::MAX)?))
        .filter(|frames| !frames.is_empty())
        .ok_or("expected FIRST..LAST in rising order, such as 200..800")
}

fn table(measures: &Measures) -> String {
    let lines = (1..).zip(&measures.lines).map(|(number, line)| {
        let flow = line
            .flow
            .map_or(String::new(), |flow| format!("flow {flow:.3} /s"));
        vec![
            format!("line {number}"),
            format!("{} crossed", line.count),
            flow,
        ]
    });
    let areas = (1..).zip(&measures.areas).map(|(number, area)| {
        let density = format!(
            "density {:.2} /m², at most {:.2}",
            area.density, area.max_density
        );
        let speed = area
            .speed
            .map_or(String::new(), |speed| format!("speed {speed:.2} m/s"));
        vec![format!("area {number}"), density, speed]
    });
    console::table(&Vec::from_iter(lines.chain(areas)))
}

fn fundamental_diagram(measures: &Measures) -> Chart {
    let chart = Chart::new(
        "Fundamental diagram: mean and sd",
        "density (people per m²)",
        "speed (m/s)",
    )
    .x_range(0.0..f64::INFINITY)
    .y_range(0.0..f64::INFINITY);
    (1..)
        .zip(&measures.areas)
        .fold(chart, |chart, (number, area)| {
            let bins = area
                .fundamental_diagram
                .iter()
                .map(|bin| (bin.density, bin.speed, bin.speed_sd));
            chart.error_bars(format!("area {number}"), bins)
        })
}
