//! Places and times without a way out.

use evac_scenario::{Layout, Scenario};

use super::Finding;

/// The parts of the floor from which no exit can be reached, largest first.
pub(super) fn cut_off_areas(scenario: &Scenario) -> Vec<Finding> {
    let finding = |(place, area): (sfm_core::DVec2, f64)| {
        let [x, y] = place.to_array();
        let message =
            format!("no open exit can be reached from the {area:.1} m² around ({x:.2}, {y:.2})");
        Finding::warning(message, Some([x, y]))
    };
    scenario.cut_off_places().into_iter().map(finding).collect()
}

/// Whether there comes a time when every exit is closed.
pub(super) fn closing_exits(layout: &Layout) -> Option<Finding> {
    let last = layout
        .exits
        .iter()
        .map(|exit| exit.schedule.closed_for_good())
        .fold(0.0, f64::max);
    let message =
        || format!("every exit is closed from {last} s on, and whoever is inside then stays");
    (last > 0.0 && last.is_finite()).then(|| Finding::warning(message(), None))
}
