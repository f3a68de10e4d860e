//! Prints what a plan or a trajectory file holds, as JSON.
//!
//! ```text
//! inspect plan FILE [units=mm]
//! inspect measure FILE [units=cm] [fps=16] [line=WKT] [area=WKT] [frames=FIRST..LAST]
//! ```

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use evac_files::measure;
use evac_files::plan::{self, PlanOptions};
use evac_files::trajectory::{self, ReadOptions};
use evac_files::wkt::{parse_area, parse_line};
use serde_json::{Value, json};
use wkt::ToWkt;

fn main() -> ExitCode {
    match inspect(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(found) => println!("{found}"),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn inspect(arguments: &[String]) -> Result<Value, Box<dyn Error>> {
    let usage = "usage: inspect plan|measure FILE [KEY=VALUE]...";
    let [command, file, settings @ ..] = arguments else {
        return Err(usage.into());
    };
    let (mut options, mut lines, mut areas, mut frames) =
        (ReadOptions::default(), vec![], vec![], None);
    for setting in settings {
        match setting.split_once('=').ok_or(usage)? {
            ("units", unit) => options.units = Some(unit.parse()?),
            ("fps", fps) => options.fps = Some(fps.parse()?),
            ("line", text) => lines.push(parse_line(text)?),
            ("area", text) => areas.push(parse_area(text)?),
            ("frames", range) => {
                let (first, last) = range.split_once("..").ok_or(usage)?;
                frames = Some(first.parse()?..=last.parse()?);
            }
            _ => return Err(usage.into()),
        }
    }
    match command.as_str() {
        "plan" => Ok(describe(&plan::read(
            Path::new(file),
            &PlanOptions {
                units: options.units,
                ..PlanOptions::default()
            },
        )?)),
        "measure" => {
            let trajectories = trajectory::read(Path::new(file), &options)?;
            Ok(json!(measure::all(&trajectories, &lines, &areas, frames)?))
        }
        _ => Err(usage.into()),
    }
}

fn describe(plan: &plan::Plan) -> Value {
    let group = |group: &plan::DrawnGroup| json!({ "area": group.area.wkt_string(), "count": group.count, "radius": group.radius });
    json!({
        "walkable": plan.walkable.wkt_string(),
        "thin_walls": Vec::from_iter(plan.thin_walls.iter().map(ToWkt::wkt_string)),
        "exits": Vec::from_iter(plan.exits.iter().map(|exit| exit.area.wkt_string())),
        "groups": Vec::from_iter(plan.groups.iter().map(group)),
        "notes": Vec::from_iter(plan.notes.iter().map(|note| &note.message)),
    })
}
