//! From a description to everything that the runs of a scenario share.

mod closures;
mod dead_ends;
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
use crate::spec::ScenarioSpec;
use routes::Targets;
use tripwires::Tripwires;

/// A run that has not ended by then, in s, is stopped unless the scenario says otherwise.
const DEFAULT_MAX_TIME: f64 = 4.0 * 3600.0;

#[derive(Debug)]
pub(crate) struct Setup {
    pub spec: ScenarioSpec,
    pub source: Source,
    pub layout: Layout,
    pub model: Model,
    pub network: Arc<Network>,
    pub targets: Targets,
    pub tripwires: Tripwires,
    /// By group.
    pub regions: Vec<Arc<Region>>,
    /// The lower left corner of the floor.
    pub origin: DVec2,
    /// Whether any door or exit is ever closed.
    pub has_schedules: bool,
    pub offers_choices: bool,
    /// Whether anybody is in smoke, and whether anybody there follows others.
    pub has_smoke: bool,
    pub has_herding: bool,
    pub max_time: f64,
}

impl Setup {
    /// It shares with `earlier` what has not changed.
    pub fn new(spec: ScenarioSpec, source: Source, earlier: Option<&Self>) -> Result<Self, Error> {
        let setup = Self::unchecked(spec, source.clone(), earlier, 0.0).and_then(|setup| {
            (0..setup.layout.groups.len()).try_for_each(|group| setup.check_starts(group))?;
            Ok(setup)
        });
        setup.map_err(|error| source.locate(error))
    }

    /// Without the proof that everybody has a way out, and with the zones that have started by `time`.
    pub fn unchecked(
        spec: ScenarioSpec,
        source: Source,
        earlier: Option<&Self>,
        time: f64,
    ) -> Result<Self, Error> {
        let model = Model::new(&spec)?;
        let layout = Layout::new(
            &spec,
            &source.folder,
            &model,
            earlier.map(|earlier| (&earlier.spec, &earlier.layout)),
        )?;
        let max_time = spec.run.as_ref().and_then(|run| run.max_time);
        let is_endless = layout.exits.is_empty()
            && layout
                .groups
                .iter()
                .any(|group| matches!(group.goal, Goal::Direction(_)));
        if is_endless && max_time.is_none() {
            return Err(Error::invalid(
                "run.max_time",
                "must be given, because there is no exit to end the run",
            ));
        }
        // Which door closes with an exit that stands apart depends on where people start.
        let earlier = earlier.filter(|earlier| {
            earlier.layout.shares_building(&layout)
                && (earlier.spec.groups == spec.groups
                    || !layout.exits.iter().any(closures::needs_door))
        });
        let mut network = match earlier {
            Some(earlier) => earlier.network.clone(),
            None => Arc::new(closures::close_doors(&layout, Network::new(&layout)?)?),
        };
        let has_changed = layout
            .zones
            .iter()
            .any(|zone| 0.0 < zone.starts_at && zone.starts_at <= time);
        if has_changed {
            Arc::make_mut(&mut network).start_zones(&layout, time);
        }
        let earlier = earlier.filter(|_| !has_changed);
        Ok(Self {
            targets: Targets::new(&layout, &network, earlier.map(|earlier| &earlier.targets))?,
            tripwires: Tripwires::new(&layout, &network),
            regions: Region::all(&layout.groups, &network)?,
            origin: Bounds::of(&layout.floor.walkable).low,
            has_schedules: network
                .barriers
                .iter()
                .any(|barrier| barrier.schedule != Schedule::OPEN),
            offers_choices: network.offers_choices(),
            has_smoke: layout.groups.iter().any(|group| group.smoke.is_some()),
            has_herding: layout
                .groups
                .iter()
                .any(|group| group.smoke.is_some_and(|smoke| smoke.herding > 0.0)),
            max_time: within(
                "run.max_time",
                max_time.unwrap_or(DEFAULT_MAX_TIME),
                0.0..=1e6,
            )?,
            network,
            spec,
            source,
            layout,
            model,
        })
    }
}
