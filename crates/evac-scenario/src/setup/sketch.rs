//! As much of a faulty scenario's geometry as can be read.

use std::path::Path;

use evac_files::plan::{self, PlanOptions};
use geo::LineString;

use crate::Floor;
use crate::file::Source;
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
        Layout::load(path, overrides)
            .ok()
            .map(|layout| Self::Layout(Box::new(layout)))
            .or_else(|| Self::of_floor(path, overrides))
            .unwrap_or(Self::Lines(Vec::new()))
    }

    fn of_floor(path: &Path, overrides: &[Override]) -> Option<Self> {
        let source = Source::read(path, overrides).ok()?;
        let keys = source.keys().ok()?.floor;
        if let Ok(floor) = Floor::new(&keys, &source) {
            return Some(Self::Floor(Box::new(floor)));
        }
        let options = PlanOptions {
            units: keys.units,
            layers: keys.layers,
        };
        let lines = match keys.file {
            Some(file) => plan::sketch(&source.resolve(&file), &options),
            None => plan::sketch_wkt(&keys.wkt?, &options),
        };
        let obstacles = keys
            .obstacles
            .iter()
            .flat_map(|text| plan::sketch_wkt(text, &PlanOptions::default()));
        Some(Self::Lines(
            lines.ok()?.into_iter().chain(obstacles.flatten()).collect(),
        ))
    }
}
