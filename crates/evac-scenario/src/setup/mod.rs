//! From the file's keys to everything that the runs of a scenario share.

mod floor;
mod groups;
mod layout;
mod model;
mod profiles;
mod region;
mod routes;
mod sketch;

pub use floor::Floor;
pub use groups::Group;
pub(crate) use groups::{Goal, Smoke};
pub use layout::{CountingLine, Exit, Layout, Zone};
pub(crate) use model::Model;
pub use model::PRESETS;
pub(crate) use profiles::Profile;
pub(crate) use region::Region;
pub(crate) use routes::Routes;
pub use sketch::Sketch;

use crate::error::{Error, within};
use crate::file::Source;

/// A run that has not ended by then, in s, is stopped unless the scenario says otherwise.
const DEFAULT_MAX_TIME: f64 = 4.0 * 3600.0;

#[derive(Debug)]
pub(crate) struct Setup {
    pub source: Source,
    pub name: String,
    pub layout: Layout,
    pub model: Model,
    /// By group.
    pub routes: Vec<Routes>,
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
        Ok(Self {
            name: keys
                .name
                .or(file_name)
                .unwrap_or_else(|| "scenario".to_owned()),
            routes: Routes::for_groups(&layout, model.law.parameters().look_ahead.is_none())?,
            seed: keys.run.seed.unwrap_or(1),
            max_time: within(
                "run.max_time",
                keys.run.max_time.unwrap_or(DEFAULT_MAX_TIME),
                0.0..=1e6,
            )?,
            source,
            layout,
            model,
        })
    }
}
