//! Pieces of the cases' scenarios.

use evac_scenario::spec::{ExitSpec, FloorSpec, GroupSpec, LineSpec, ScenarioSpec, Shape};

/// The corners x0, y0, x1, y1.
pub(super) type Rectangle = [f64; 4];

pub(super) fn area([x0, y0, x1, y1]: Rectangle) -> Shape {
    Shape::rectangle([x0, y0], [x1, y1])
}

/// A scenario whose floor is the union of rectangles.
pub(super) fn floor(rooms: &[Rectangle]) -> ScenarioSpec {
    ScenarioSpec::new().floor(FloorSpec::new().wkt(Shape::union(rooms.iter().copied().map(area))))
}

pub(super) fn exit(name: &str, place: Rectangle) -> ExitSpec {
    ExitSpec::new().name(name).area(area(place))
}

pub(super) fn group(count: usize, place: Rectangle) -> GroupSpec {
    GroupSpec::new().count(count).area(area(place))
}

pub(super) fn line_at(name: &str, x: f64, [y0, y1]: [f64; 2]) -> LineSpec {
    LineSpec::new()
        .name(name)
        .line(Shape::line([x, y0], [x, y1]))
}

/// A 30 × 20 m hall with 1 m doors in its long walls, each at an x and a y.
pub(super) fn hall(doors: &[(&str, f64, f64)]) -> ScenarioSpec {
    let door = |&(name, x, y): &(&str, f64, f64)| {
        ExitSpec::new()
            .name(name)
            .line(Shape::line([x - 0.5, y], [x + 0.5, y]))
    };
    floor(&[[0.0, 0.0, 30.0, 20.0]]).exits(doors.iter().map(door))
}

/// 100 people in an 8 × 5 m room with a 1 m door in a short wall.
pub(super) fn door_room() -> ScenarioSpec {
    let room = [0.0, 0.0, 8.0, 5.0];
    floor(&[room, [8.0, 2.0, 8.2, 3.0], [8.2, 0.0, 12.0, 5.0]])
        .exits([exit("out", [10.0, 0.0, 12.0, 5.0])])
        .lines([line_at("door", 8.1, [2.0, 3.0])])
        .groups([group(100, room)])
}
