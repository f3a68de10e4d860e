use std::path::{Path, PathBuf};

use evac_files::Unit;
use evac_files::geo::Vector2DOps;
use evac_files::output::Output;
use evac_files::plan::{self, LayerSummary, Plan, PlanOptions, Role};
use evac_study::check::RoomContents;
use evac_study::check::template::{self, PlanFile};

use super::Outcome;
use crate::console;

/// Write a commented scenario, for a plan or from scratch
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evac init -o room.toml\n  evac init --plan office.dxf -o office.toml"
)]
pub struct Args {
    /// The floor plan, as .dxf or .wkt [default: a room with two doors]
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The plan's unit, over what it declares: m, cm, mm, ft or in
    #[arg(long, value_name = "UNIT", requires = "plan")]
    units: Option<Unit>,
    /// A role for a layer, over the proposed one: walls, windows, doors, rooms, obstacles, walkablearea, exits or ignore; may be repeated
    #[arg(long, value_name = "NAME=ROLE", requires = "plan", value_parser = parse_layer)]
    layer: Vec<(String, Role)>,
    /// The scenario file to write [default: standard output]
    #[arg(short, long, value_name = "OUT.toml")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Outcome> {
        let inputs = Vec::from_iter(self.plan.as_deref());
        let output = self
            .output
            .as_ref()
            .map(|path| Output::create(path, &inputs))
            .transpose()?;
        if let Some(path) = self
            .output
            .as_ref()
            .filter(|path| path.is_file() && !self.force)
        {
            anyhow::bail!("{} exists; give --force to replace it", path.display());
        }
        let text = match &self.plan {
            Some(plan) => self.for_plan(plan)?,
            None => template::from_scratch(),
        };
        match output {
            Some(output) => output.finish_with(text)?,
            None => console::print(text.trim_end())?,
        }
        Ok(Outcome::Done)
    }

    fn for_plan(&self, path: &Path) -> anyhow::Result<String> {
        let mut options = PlanOptions {
            units: self.units,
            layers: self.layer.iter().cloned().collect(),
        };
        let layers = plan::layers(path, &options)?;
        let listed = layers.iter().filter(|layer| layer.needs_listing);
        options.layers = listed
            .filter_map(|layer| Some((layer.name.clone(), layer.role?)))
            .collect();
        // The scenario is written even so, as `units`, `layers` and `evac check` need one.
        let plan = plan::read(path, &options);
        let file = self
            .path_from_scenario(path)
            .map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))?;
        let file = file
            .to_str()
            .ok_or_else(|| anyhow::anyhow!("{}: the path is not UTF-8", path.display()))?;
        let file = PlanFile {
            path: file,
            units: self.units,
            layers: &layers,
        };
        if !layers.is_empty() {
            console::note(describe(&layers, plan.as_ref().ok()));
        }
        let plan = match plan {
            Ok(plan) => plan,
            Err(error) if !layers.is_empty() || plan::sketch(path, &options).is_ok() => {
                console::note(format_args!(
                    "warning: {error}\nThe scenario lists no exits or groups. Once the plan is mended, or with --units or --layer, init lists them."
                ));
                return Ok(template::for_faulty_plan(file));
            }
            Err(error) => return Err(error.into()),
        };
        let template = template::for_plan(&plan, file);
        if !template.guesses.is_empty() {
            console::note(format_args!(
                "warning: the plan does not give {}; edit the lines marked GUESS",
                template.guesses.join(" or ")
            ));
        }
        Ok(template.text)
    }

    fn path_from_scenario(&self, plan: &Path) -> std::io::Result<PathBuf> {
        let folder_of = |path: &Path| std::path::absolute(path)?.with_file_name("").canonicalize();
        let folder = folder_of(self.output.as_deref().unwrap_or(Path::new("scenario.toml")))?;
        let found = folder_of(plan)?.join(plan.file_name().unwrap_or_default());
        // An absolute path stays, unless the plan lies with the scenario and can move with it.
        let is_near = plan.is_relative() || found.starts_with(&folder);
        Ok(pathdiff::diff_paths(&found, folder)
            .filter(|_| is_near)
            .unwrap_or(found))
    }
}

fn parse_layer(text: &str) -> Result<(String, Role), String> {
    let (name, role) = text
        .rsplit_once('=')
        .ok_or("expected NAME=ROLE, such as A-WALL=walls")?;
    Ok((
        name.to_owned(),
        role.parse::<Role>().map_err(|error| error.to_string())?,
    ))
}

/// The layers with their roles, and what was found on them.
fn describe(layers: &[LayerSummary], plan: Option<&Plan>) -> String {
    let mut rows = Vec::from_iter(layers.iter().map(|layer| {
        let role = layer
            .role
            .map_or("no role".to_owned(), |role| role.to_string());
        let holds = format!(
            "{role} ({}); shapes: {}, texts: {}",
            layer.reason, layer.shapes, layer.texts
        );
        vec!["layer".to_owned(), layer.name.clone(), holds]
    }));
    if let Some(plan) = plan {
        rows.extend(RoomContents::of(plan).iter().map(super::check::room_row));
        rows.extend(plan.exits.iter().filter_map(|exit| {
            let width = format!("{:.2} m wide", exit.line?.delta().magnitude());
            Some(vec!["exit".to_owned(), exit.name.clone(), width])
        }));
    }
    console::table(&rows)
}
