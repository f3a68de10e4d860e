//! From the file's keys to everything that the runs of a scenario share.

mod closures;
mod region;
mod routes;
mod sketch;
mod tripwires;

use std::sync::Arc;

use sfm_core::DVec2;

pub(crate) use region::Region;
pub use sketch::Sketch;
pub(crate) use tripwires::Counter;

use crate::error::{Error, within};
use crate::file::Source;
use crate::geometry::Bounds;
use crate::layout::{Goal, Layout, Schedule};
use crate::model::Model;
use crate::network::Network;
use routes::Targets;
use tripwires::Tripwires;

/// A run that has not ended by then, in s, is stopped unless the scenario says otherwise.
const DEFAULT_MAX_TIME: f64 = 4.0 * 3600.0;

#[derive(Debug)]
pub(crate) struct Setup {
    pub source: Source,
    pub name: String,
    pub layout: Layout,
    pub model: Model,
    pub network: Network,
    pub targets: Targets,
    pub tripwires: Tripwires,
    /// By group.
    pub regions: Vec<Arc<Region>>,
    /// The lower left corner of the floor.
    pub origin: DVec2,
    /// Whether any door or exit is ever closed.
    pub has_schedules: bool,
    pub seed: u64,
    pub max_time: f64,
}

impl Setup {
    pub fn new(source: Source) -> Result<Self, Error> {
        Self::build(source.clone()).map_err(|error| source.locate(error))
    }

    fn build(source: Source) -> Result<Self, Error> {
        let keys = source.keys()?;
        let model = Model::new(&keys)?;
        let layout = Layout::new(&keys, &source, &model)?;
        let endless = layout
            .groups
            .iter()
            .any(|group| matches!(group.goal, Goal::Direction(_)))
            && layout.exits.is_empty();
        if endless && keys.run.max_time.is_none() {
            return Err(Error::invalid(
                "run.max_time",
                "must be given, because there is no exit to end the run",
            ));
        }
        let file_name = source
            .path
            .as_ref()
            .and_then(|path| path.file_stem())
            .map(|stem| stem.to_string_lossy().into_owned());
        let mut network = Network::new(&layout)?;
        closures::close_doors(&layout, &mut network)?;
        let setup = Self {
            name: keys
                .name
                .or(file_name)
                .unwrap_or_else(|| "scenario".to_owned()),
            targets: Targets::new(&layout, &network)?,
            tripwires: Tripwires::new(&layout, &network),
            regions: Region::all(&layout.groups, &network)?,
            origin: Bounds::of(&layout.floor.walkable).low,
            has_schedules: network
                .barriers
                .iter()
                .any(|barrier| barrier.schedule != Schedule::OPEN),
            network,
            seed: keys.run.seed.unwrap_or(1),
            max_time: within(
                "run.max_time",
                keys.run.max_time.unwrap_or(DEFAULT_MAX_TIME),
                0.0..=1e6,
            )?,
            source,
            layout,
            model,
        };
        (0..setup.layout.groups.len()).try_for_each(|group| setup.check_starts(group))?;
        Ok(setup)
    }
}
