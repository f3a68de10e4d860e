//! What the replay shows behind the people, and which part of the plan each picture shows.

use evac_scenario::{Scenario, Schedule};
use geo::{BoundingRect, Coord, Intersects, LineString, MultiPolygon, Rect};
use serde_json::{Value, json};

use super::Case;
use crate::check::{RoomContents, titles};

/// For each case a view of one size, so that all have one scale. Floors that overlap share theirs.
pub(super) fn views(cases: &[Case]) -> Vec<Rect> {
    let bounds = Vec::from_iter(cases.iter().map(|case| {
        let layout = case.scenario.layout();
        let areas = layout
            .exits
            .iter()
            .map(|exit| &exit.area)
            .chain([&layout.floor.walkable]);
        around(areas.filter_map(BoundingRect::bounding_rect))
    }));
    let views = bounds
        .iter()
        .map(|own| around(bounds.iter().copied().filter(|other| other.intersects(own))));
    let views = Vec::from_iter(views);
    let [x, y] = [Rect::width, Rect::height]
        .map(|side| views.iter().copied().map(side).fold(0.0, f64::max) / 2.0);
    let half = Coord { x, y };
    Vec::from_iter(
        views
            .iter()
            .map(|view| Rect::new(view.center() - half, view.center() + half)),
    )
}

fn around(parts: impl Iterator<Item = Rect>) -> Rect {
    let parts = MultiPolygon::from_iter(parts.map(Rect::to_polygon));
    parts
        .bounding_rect()
        .unwrap_or(Rect::new((0.0, 0.0), (1.0, 1.0)))
}

/// What assets/pane.js draws. Coordinates count from `origin`.
pub(super) fn to_json(scenario: &Scenario, origin: Coord) -> Value {
    let layout = scenario.layout();
    let times = |schedule: Schedule| [schedule.opens_at, schedule.closes_at.min(f64::MAX)];
    let point = |point: Coord| {
        <[f64; 2]>::from(point - origin).map(|value| (value * 1000.0).round() / 1000.0)
    };
    let line = |line: &LineString| Vec::from_iter(line.coords().copied().flat_map(point));
    let rings = |area: &MultiPolygon| {
        let all = area
            .iter()
            .flat_map(|polygon| std::iter::once(polygon.exterior()).chain(polygon.interiors()));
        Vec::from_iter(all.map(line))
    };
    let exits = layout.exits.iter();
    let exits = exits.map(|exit| json!({ "name": exit.name, "rings": rings(&exit.area), "schedule": times(exit.schedule) }));
    let doors = layout.doors.iter();
    let doors = doors.map(|door| json!({ "name": door.name, "rings": [line(&door.line)], "schedule": times(door.schedule) }));
    let stairs = layout.stairs.iter().flat_map(|stair| {
stair.doors.iter().map(|door| json!({ "name": format!("stair {}", stair.name), "rings": [line(&door.line)], "schedule": times(stair.schedule) }))
});
    let barriers = scenario.barriers();
    let barriers = barriers
        .map(|(door, schedule)| json!({ "rings": [line(&door)], "schedule": times(schedule) }));
    let lines = layout
        .lines
        .iter()
        .map(|counter| json!({ "name": counter.name, "rings": [line(&counter.line)] }));
    let zones = layout
        .zones
        .iter()
        .map(|zone| json!({ "name": zone.name, "rings": rings(&zone.area), "schedule": [0.0, zone.blocked_at.unwrap_or(f64::MAX)] }));
    let rooms = RoomContents::of(&layout.floor.plan).into_iter();
    let rooms =
        rooms.map(|room| json!({ "name": room.name, "rings": [point(room.centre.into())] }));
    json!({
        "floor": rings(&layout.floor.walkable),

        "exits": Vec::from_iter(exits),
        "doors": Vec::from_iter(stairs.chain(doors)),
        "barriers": Vec::from_iter(barriers),
        "lines": Vec::from_iter(lines),
        "zones": Vec::from_iter(zones),
        "rooms": Vec::from_iter(titles(layout).map(|(title, place)| json!({ "name": title, "rings": [point(place)] })).chain(rooms)),
    })
}
