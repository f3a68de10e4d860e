//! Places and times without a way out.

use evac_scenario::Layout;
use geo::{Area, Coord, InteriorPoint, Intersects, Polygon};

use super::Finding;

/// A cut-off place with less room for centres than this, in m², is a niche and not a room.
const NICHE: f64 = 0.5;

/// The parts of the floor from which a body of this radius reaches no open exit, largest first.
/// The part around the place of a `known` fault is left out.
pub(super) fn cut_off_areas(layout: &Layout, radius: f64, known: Option<[f64; 2]>) -> Vec<Finding> {
    let open = Vec::from_iter(layout.exits.iter().filter(|exit| exit.closes_at > 0.0));
    if open.is_empty() {
        return Vec::new();
    }
    let is_cut_off = |part: &Polygon| {
        part.unsigned_area() >= NICHE
            && !known.is_some_and(|place| part.intersects(&Coord::from(place)))
            && !open.iter().any(|exit| exit.area.intersects(part))
    };
    let mut parts = Vec::from_iter(
        layout
            .floor
            .free_space(radius)
            .into_iter()
            .filter(is_cut_off),
    );
    parts.sort_by(|one, other| other.unsigned_area().total_cmp(&one.unsigned_area()));
    let finding = |part: &Polygon| {
        let (x, y) = part.interior_point()?.x_y();
        let message = format!(
            "a body {:.2} m wide can reach no open exit from the {:.1} m² around ({x:.2}, {y:.2})",
            2.0 * radius,
            part.unsigned_area()
        );
        Some(Finding::warning(message, Some([x, y])))
    };
    parts.iter().filter_map(finding).collect()
}

/// Whether there comes a time when every exit is closed.
pub(super) fn closing_exits(layout: &Layout) -> Option<Finding> {
    let last = layout
        .exits
        .iter()
        .map(|exit| exit.closes_at)
        .fold(0.0, f64::max);
    let message =
        || format!("every exit is closed from {last} s on, and whoever is inside then stays");
    (last > 0.0 && last.is_finite()).then(|| Finding::warning(message(), None))
}
