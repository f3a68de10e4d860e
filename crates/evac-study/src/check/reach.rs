//! Places and times without a way out.

use evac_scenario::{Exit, Layout, Scenario};

use super::Finding;
use super::contents::centre;

/// The parts of the floor from which no exit can be reached, largest first.
pub(super) fn cut_off_areas(scenario: &Scenario) -> Vec<Finding> {
    let finding = |(place, area): (sfm_core::DVec2, f64)| {
        let message = format!(
            "no open exit can be reached from the {area:.1} m² around {}",
            scenario.layout().show(place)
        );
        Finding::warning(message, Some(place.into()))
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

/// The open exits that a body which needs this gap, in m, cannot enter.
pub(super) fn impassable_exits(layout: &Layout, gap: f64) -> Vec<Finding> {
    let open = layout
        .exits
        .iter()
        .filter(|exit| exit.schedule.is_ever_open());
    let finding = |exit: &Exit| {
        let message = format!(
            "some people cannot use an exit: {}",
            exit.obstruction(layout, gap)?
        );
        Some(Finding::warning(message, Some(centre(&exit.area))))
    };
    open.filter_map(finding).collect()
}
