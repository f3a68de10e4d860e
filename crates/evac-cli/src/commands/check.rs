use std::path::PathBuf;

use evac_files::output::Output;
use evac_study::check::{Check, Contents, FloorContents, RoomContents};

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
    /// Draw only this floor, with its coordinates
    #[arg(long, value_name = "NAME", requires = "svg")]
    floor: Option<String>,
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
            let inputs = Vec::from_iter(
                [path]
                    .into_iter()
                    .chain(check.plan_file())
                    .chain(check.input_files())
                    .chain(plan),
            );
            let picture = match self
                .floor
                .as_ref()
                .map(|name| (name, check.floor_to_svg(name)))
            {
                Some((_, Some(picture))) => picture,
                Some((name, None)) if check.faults() == 0 => {
                    anyhow::bail!("--floor: the scenario has no floor `{name}`")
                }
                _ => check.to_svg(),
            };
            Output::create(svg, &inputs)?.finish_with(picture)?;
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
        "{:.1} m² around ({x:.2}, {y:.2}){}; doors: {}",
        room.area,
        on(&room.floor),
        room.doors
    );
    vec!["room".to_owned(), room.name.clone(), figures]
}

fn on(floor: &Option<String>) -> String {
    floor
        .as_ref()
        .map_or(String::new(), |floor| format!(" on {floor}"))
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
    if !contents.floors.is_empty() {
        let row = |floor: &FloorContents| {
            vec![
                "floor".to_owned(),
                floor.name.clone(),
                format!("{:.1} m² at {} m", floor.area, floor.elevation),
            ]
        };
        rows = contents.floors.iter().map(row).collect();
    }
    rows.extend(contents.stairs.iter().map(|stair| {
        let figures = format!(
            "{} m wide, {:.2} /s down by hand; doors on {}; {}",
            stair.width,
            stair.hand_flow,
            stair.floors.join(", "),
            stair.schedule
        );
        vec![
            "stair".to_owned(),
            stair.name.clone(),
            figures.trim_end_matches("; ").to_owned(),
        ]
    }));
    rows.extend(contents.rooms.iter().map(room_row));
    for (kind, passages) in [("exit", &contents.exits), ("door", &contents.doors)] {
        rows.extend(passages.iter().map(|passage| {
            let place = format!(
                "at {}{}, {}",
                point(passage.centre),
                on(&passage.floor),
                passage.schedule
            );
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
