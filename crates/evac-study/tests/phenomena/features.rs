use approx::assert_relative_eq;
use evac_scenario::Statistics;
use sfm_core::DVec2;

use crate::{SMALL_ROOM, scenario};

const ENDLESS: &str = r#"
    floor = { wkt = "POLYGON ((0 0, 60 0, 60 60, 0 60, 0 0))", periodic = "xy" }
    groups = [{ count = 40, direction = [1, 0] }]
    model.preset = "helbing2000"
    run.max_time = 60
"#;

const SOURCE: &str = r#"
    floor.wkt = "POLYGON ((0 0, 20 0, 20 3, 0 3, 0 0))"
    exits = [{ area = "POLYGON ((19 0, 20 0, 20 3, 19 3, 19 0))" }]
    lines = [{ name = "middle", line = "LINESTRING (10 0, 10 3)" }]
    groups = [{ count = 80, rate = 1.5, area = "POLYGON ((0 0, 2 0, 2 3, 0 3, 0 0))" }]
    model.preset = "helbing2000"
"#;

#[test]
fn the_seam_of_a_periodic_floor_slows_nobody() {
    let scenario = scenario(ENDLESS, &[]);
    let mut run = scenario.start(1).unwrap();
    while run.step().unwrap() {}
    assert_eq!(run.people().count(), 40);
    for (person, _) in run.people() {
        assert!(person.velocity.distance(DVec2::new(1.34, 0.0)) < 0.02);
        assert!((0.0..=60.0).contains(&person.position.x));
    }
}

#[test]
fn noise_has_the_same_effect_at_any_time_step() {
    for step in ["run.time_step=0.02", "run.time_step=0.002"] {
        let scenario = scenario(ENDLESS, &["model.noise=0.4", step]);
        let (mut run, mut sideways) = (scenario.start(1).unwrap(), Vec::new());
        while run.step().unwrap() {
            if run.time() > 2.0 && run.time().fract() < run.time_step() {
                sideways.extend(run.people().map(|(person, _)| person.velocity.y));
            }
        }
        // An Ornstein-Uhlenbeck process settles at noise × √(τ / 2).
        assert_relative_eq!(
            Statistics::of(&sideways).unwrap().sd.unwrap(),
            0.2,
            max_relative = 0.06
        );
    }
}

#[test]
fn a_source_keeps_its_rate() {
    let result = scenario(SOURCE, &[]).run(1).unwrap();
    assert_eq!(result.evacuated, 80);
    assert_relative_eq!(
        result.lines["middle"].flow.unwrap(),
        1.5,
        max_relative = 0.05
    );
}

#[test]
fn an_overfull_source_waits_for_room_and_loses_nobody() {
    let scenario = scenario(SOURCE, &["groups.0.rate=100"]);
    let (mut run, mut entered) = (scenario.start(1).unwrap(), 0);
    while run.step().unwrap() {
        let people: Vec<_> = run.people().map(|(person, _)| person).collect();
        let known = entered;
        for new in people.iter().filter(|person| person.id >= known) {
            entered += 1;
            for other in people.iter().filter(|other| other.id != new.id) {
                // They have moved for one step since entering.
                assert!(new.position.distance(other.position) > new.radius + other.radius - 0.02);
            }
        }
    }
    assert_eq!((entered, run.result().evacuated), (80, 80));
}

#[test]
fn the_injured_stay_put_and_are_never_evacuated() {
    let scenario = scenario(
        SMALL_ROOM,
        &["groups.0.desired_speed=5", "model.injury_pressure=6000"],
    );
    let (mut run, mut fallen) = (scenario.start(1).unwrap(), std::collections::HashMap::new());
    while run.step().unwrap() {
        for (person, _) in run.people().filter(|(person, _)| person.pinned) {
            assert!(
                fallen
                    .entry(person.id)
                    .or_insert(person.position)
                    .distance(person.position)
                    < 1e-4
            );
        }
    }
    let result = run.result();
    assert!(result.injured > 0 && result.evacuation_time.is_none());
    assert_eq!(result.injured, fallen.len());
    assert_eq!(result.evacuated + result.injured + result.inside, 30);
    assert!(
        run.departures()
            .iter()
            .all(|departure| !fallen.contains_key(&departure.id))
    );
}

#[test]
fn people_go_round_a_column_and_through_a_funnel() {
    let changes = [
        "floor.columns=[{ centre = [4.5, 3], radius = 0.5 }]",
        "floor.funnel_room.angle=30",
    ];
    let scenario = scenario(SMALL_ROOM, &changes);
    let mut run = scenario.start(1).unwrap();
    while run.step().unwrap() {
        for (person, _) in run.people() {
            assert!(person.position.distance(DVec2::new(4.5, 3.0)) > 0.4 + person.radius);
        }
    }
    assert_eq!(run.result().evacuated, 30);
}
