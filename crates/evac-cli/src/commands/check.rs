use std::path::PathBuf;

use evac_files::output::Output;
use evac_study::check::{Check, Contents, RoomContents};

use super::Outcome;
use crate::args::ScenarioArgs;
use crate::console;

/// Show what was understood of a scenario and what is wrong, without simulating
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evac check office.toml --svg office.svg\n\n\
The status is 1 if there is a fault, and 0 if there are only warnings and notes.")]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Draw the plan, with a mark at each finding
    #[arg(long, value_name = "OUT.svg")]
    svg: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let path = self.scenario.scenario.as_path();
        crate::paths::refuse_plan(path)?;
        let check = Check::of(path, &self.scenario.changes.overrides());
        if let Some(svg) = &self.svg {
            // A fault can hide which plan the scenario names, so any plan may be the input.
            let plan = Some(svg.as_path()).filter(|svg| crate::paths::is_plan(svg));
            let inputs = Vec::from_iter([path].into_iter().chain(check.plan_file()).chain(plan));
            Output::create(svg, &inputs)?.finish_with(check.to_svg())?;
        }
        if self.json {
            console::print_json(&check)?;
        } else {
            let others = check.findings.iter().skip(check.faults().min(1));
            let findings = others.map(ToString::to_string);
            let verdict = (check.faults() == 0).then(|| "No faults.".to_owned());
            let parts = check
                .contents
                .iter()
                .map(describe)
                .chain(findings)
                .chain(verdict);
            let listing = Vec::from_iter(parts).join("\n");
            if !listing.is_empty() {
                console::print(listing.trim_end())?;
            }
        }
        // Faults come first. Standard error has the one that stops a run, for scripts and pipes.
        match check.findings.first().filter(|_| check.faults() > 0) {
            Some(fault) => anyhow::bail!("{}", fault.message),
            None => Ok(Outcome::Done),
        }
    }
}

pub(super) fn room_row(room: &RoomContents) -> Vec<String> {
    let [x, y] = room.centre;
    let figures = format!(
        "{:.1} m² around ({x:.2}, {y:.2}); doors: {}",
        room.area, room.doors
    );
    vec!["room".to_owned(), room.name.clone(), figures]
}

fn describe(contents: &Contents) -> String {
    let point = |[x, y]: [f64; 2]| format!("({x:.2}, {y:.2})");
    let [low, high] = contents.bounds.map(point);
    let floor = format!(
        "from {low} to {high}; obstacles: {}, thin walls: {}",
        contents.obstacles, contents.thin_walls
    );
    let mut rows = vec![vec![
        "floor".to_owned(),
        format!("{:.1} m²", contents.area),
        floor,
    ]];
    rows.extend(contents.rooms.iter().map(room_row));
    for (kind, passages) in [("exit", &contents.exits), ("door", &contents.doors)] {
        rows.extend(passages.iter().map(|passage| {
            let place = format!("at {}, {}", point(passage.centre), passage.schedule);
            vec![
                kind.to_owned(),
                passage.name.clone(),
                place.trim_end_matches(", ").to_owned(),
            ]
        }));
    }
    for group in &contents.groups {
        let density = group
            .density
            .map_or(String::new(), |density| format!(", {density:.2} per m²"));
        let people = format!(
            "{} up to {:.2} m wide{density}",
            console::people(group.count),
            2.0 * group.radius
        );
        rows.push(vec!["group".to_owned(), group.name.clone(), people]);
    }
    console::table(&rows) + "\n"
}
