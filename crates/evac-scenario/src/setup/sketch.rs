//! As much of a faulty scenario's geometry as can be read.

use std::path::Path;

use evac_files::plan::{self, PlanOptions};
use geo::LineString;

use crate::Floor;
use crate::file::Source;
use crate::model::Model;
use crate::{Layout, Override};

/// What can be drawn of a scenario, from the most to the least.
#[derive(Debug)]
pub enum Sketch {
    /// Everything but the routes.
    Layout(Box<Layout>),
    /// The floor is sound, and the exits, groups or model are not.
    Floor(Box<Floor>),
    /// The lines as they were drawn, which make no floor. None if even those cannot be read.
    Lines(Vec<LineString>),
}

impl Sketch {
    /// Reads what it can. [`Scenario::load`](crate::Scenario::load) tells what is wrong.
    pub fn load(path: &Path, overrides: &[Override]) -> Self {
        Self::of(path, overrides).unwrap_or(Self::Lines(Vec::new()))
    }

    fn of(path: &Path, overrides: &[Override]) -> Option<Self> {
        let source = Source::read(path, overrides).ok()?;
        let spec = source.spec().ok()?;
        if let Ok(layout) =
            Model::new(&spec).and_then(|model| Layout::new(&spec, &source.folder, &model, None))
        {
            return Some(Self::Layout(Box::new(layout)));
        }
        let spec = spec.floor?;
        if let Ok(floor) = Floor::new("floor", &spec, &source.folder) {
            return Some(Self::Floor(Box::new(floor)));
        }
        let options = PlanOptions {
            units: spec.units,
            layers: spec.layers,
        };
        let lines = match spec.file {
            Some(file) => plan::sketch(&source.folder.join(file), &options),
            None => plan::sketch_wkt(spec.wkt?.as_wkt(), &options),
        };
        let obstacles = spec
            .obstacles
            .iter()
            .flat_map(|shape| plan::sketch_wkt(shape.as_wkt(), &PlanOptions::default()));
        Some(Self::Lines(
            lines.ok()?.into_iter().chain(obstacles.flatten()).collect(),
        ))
    }
}
