//! Floor plans from WKT and DXF files.

#[cfg(feature = "dxf")]
mod building;
mod contents;
#[cfg(feature = "dxf")]
mod drawing;
mod position;
mod scale;

use std::path::Path;

use geo::LineString;

pub use crate::unit::Unit;
use crate::wkt::Parts;
use crate::{Error, Result, limits, text_file};
pub use contents::{
    DrawnDoor, DrawnExit, DrawnGroup, LayerSummary, Note, Plan, PlanOptions, Role, Room,
};
#[cfg(feature = "dxf")]
pub use drawing::from_dxf;
use position::{Footprint, check_elevations};
use scale::Scale;

/// Reads a `.wkt` file or, with the `dxf` feature, a `.dxf` file.
pub fn read(path: &Path, options: &PlanOptions) -> Result<Plan> {
    let bytes = || text_file::read_bytes(path, limits::PLAN_BYTES);
    match text_file::extension(path).as_str() {
        "wkt" | "txt" => bytes().and_then(|bytes| from_wkt(&text_file::decode(&bytes), options)),
        #[cfg(feature = "dxf")]
        "dxf" => bytes().and_then(|bytes| from_dxf(&bytes, options)),
        #[cfg(not(feature = "dxf"))]
        "dxf" => Err(Error::FeatureOff("dxf")),
        _ => Err(Error::UnknownFormat {
            expected: ".wkt or .dxf",
        }),
    }
    .map_err(|error| error.in_file(path))
}

/// Reads a plan from WKT: polygons are the floor, their holes obstacles, and lines thin walls.
pub fn from_wkt(text: &str, options: &PlanOptions) -> Result<Plan> {
    let scale = options.units.map_or(Scale::WKT, Scale::chosen);
    let parts = Parts::parse(text, scale.metres)?;
    scale.check(parts.polygons.iter().map(|polygon| polygon.exterior()))?;
    check_elevations(&parts.polygon_levels, &parts.line_levels)?;
    let walkable = parts.area()?;
    let footprint = Footprint::of(&walkable);
    parts
        .lines
        .iter()
        .try_for_each(|line| footprint.check(line))?;
    let seams = parts.seams();
    let notes = seams.iter().map(Note::thin_wall).collect();
    let thin_walls = [seams, parts.lines].concat();
    Ok(Plan {
        thin_walls,
        notes,
        ..Plan::new(walkable)
    })
}

/// The lines of a plan's file as they were drawn, for showing a plan that [`read`] refuses.
pub fn sketch(path: &Path, options: &PlanOptions) -> Result<Vec<LineString>> {
    let lines = |bytes: Vec<u8>| match text_file::extension(path).as_str() {
        #[cfg(feature = "dxf")]
        "dxf" => drawing::sketch(&bytes, options),
        _ => sketch_wkt(&text_file::decode(&bytes), options),
    };
    text_file::read_bytes(path, limits::PLAN_BYTES)
        .and_then(lines)
        .map_err(|error| error.in_file(path))
}

/// The layers of a drawing, each with a proposed role unless `options` gives it one. WKT has none.
pub fn layers(path: &Path, options: &PlanOptions) -> Result<Vec<LayerSummary>> {
    #[cfg(feature = "dxf")]
    if text_file::extension(path) == "dxf" {
        return text_file::read_bytes(path, limits::PLAN_BYTES)
            .and_then(|bytes| drawing::layer_summaries(&bytes, options))
            .map_err(|error| error.in_file(path));
    }
    let _ = (path, options);
    Ok(Vec::new())
}

/// As [`sketch`], for a plan that [`from_wkt`] refuses.
pub fn sketch_wkt(text: &str, options: &PlanOptions) -> Result<Vec<LineString>> {
    Parts::sketch(text, options.units.map_or(1.0, Unit::metres))
}

/// Everything that the polygons cover, exact to a micrometre. They may overlap.
pub fn union(polygons: &[geo::Polygon]) -> Result<geo::MultiPolygon> {
    crate::geometry::union(polygons)
}
