//! The list of cases.

use super::{Finding, Subject, buildings, crowds, routes, walking};

pub(super) type Case = (&'static str, &'static str, fn(&Subject) -> Finding);

pub(super) const CASES: [Case; 22] = [
    (
        "free speed",
        "40 m at 1.33 m/s take 26 to 34 s",
        walking::free_speed,
    ),
    (
        "stairs",
        "10 m up and down within 10% of 16.7 and 12.5 s",
        walking::stairs,
    ),
    (
        "speed and density",
        "falls, close to the hand calculation's curve (design) or to measured speeds",
        crowds::speed_and_density,
    ),
    (
        "premovement",
        "each sets off within 0.5 s after their time",
        walking::premovement,
    ),
    (
        "corner",
        "nobody crosses or has to be stopped at a wall",
        routes::corner,
    ),
    (
        "population",
        "speeds follow their distribution (KS test at 1%)",
        walking::population,
    ),
    (
        "door flow",
        "at most 1.33 /s through 1 m (a design value)",
        crowds::door_flow,
    ),
    (
        "hand calculation",
        "doors and corridors of 0.75 to 3.6 m pass 0.85 to 1.05 times its flow",
        crowds::hand_calculation,
    ),
    (
        "closed exits",
        "closing two of four takes 1.7 to 2.3 times as long",
        crowds::closed_exits,
    ),
    (
        "assigned exits",
        "everyone takes their own",
        routes::assigned_exits,
    ),
    (
        "exit choice",
        "most take the nearer, and at least 10% the other",
        routes::exit_choice,
    ),
    (
        "counterflow",
        "time rises against 0, 10, 50, 100; no deadlock",
        crowds::counterflow,
    ),
    (
        "two bottlenecks",
        "over 2 /m² before the first, under half that before the second",
        crowds::two_bottlenecks,
    ),
    (
        "stair speed",
        "10 m of steps up and down within 10% of 20.1 and 14.3 s",
        buildings::stair_speed,
    ),
    (
        "stair queue",
        "over 2 /m² for over 10 s at the room's door and at the stair's foot",
        buildings::stair_queue,
    ),
    (
        "stair width",
        "flow rises over 1.0, 1.4 and 1.8 m, and is higher down than up",
        buildings::stair_width,
    ),
    (
        "stair flow",
        "1.0, 1.2 and 1.8 m pass 0.85 to 1.05 times the hand calculation (a design value)",
        buildings::stair_flow,
    ),
    (
        "three storeys",
        "slower people, or a longer premovement, take longer",
        buildings::three_storeys,
    ),
    (
        "way over another floor",
        "two stairs are taken beside a long way on the level, and not beside a short one",
        buildings::over_another_floor,
    ),
    (
        "wide corner",
        "500 people: the corner's time lies between those of 44 and 75 m straight",
        routes::wide_corner,
    ),
    (
        "wheelchair",
        "24 people behind one on a 1.5 m ramp are later than without",
        routes::wheelchair,
    ),
    (
        "waiting in the way",
        "somebody in a queue leaves after their 90 s, and the others pass",
        routes::waiting_in_the_way,
    ),
];

/// The cases that resemble what a preset was fitted to, that its limit on flows settles, or that
/// wayfinding was tuned on.
pub(super) const FITTED: [(&str, &str); 11] = [
    ("design", "stair flow"),
    ("design", "exit choice"),
    ("design", "wide corner"),
    ("design", "speed and density"),
    ("design", "door flow"),
    ("design", "hand calculation"),
    ("design", "closed exits"),
    ("design", "counterflow"),
    ("measured", "speed and density"),
    ("measured", "exit choice"),
    ("measured", "wide corner"),
];
