//! Zones that begin or become blocked at a time.

use crate::*;

/// A ring of corridors: the south one is the short way to the exit, and has the zone `smoke`.
fn ring() -> String {
    floor(&[
        [0.0, 0.0, 30.0, 2.0],
        [0.0, 10.0, 30.0, 12.0],
        [0.0, 0.0, 2.0, 12.0],
        [28.0, 0.0, 30.0, 12.0],
    ]) + &lined("exits", "out", [30.0, 0.2, 30.0, 1.8])
        + &lined("lines", "north", [15.0, 10.0, 15.0, 12.0])
        + &format!(
            "[[zones]]\nname = 'smoke'\narea = {}\n",
            rectangle([10.0, -1.0, 20.0, 3.0])
        )
}

fn walkers(places: &str) -> String {
    format!("[[groups]]\npositions = {places}\ndesired_speed = 1\n")
}

#[test]
fn people_go_round_a_blocked_zone_and_those_in_it_or_past_it_go_on() {
    let text = ring() + &walkers("[[1, 1], [12, 1], [19, 1]]");
    let open = run(&text, &[]);
    assert_eq!(
        (open.lines["north"].times.len(), open.zones["smoke"].exposed),
        (0, 0)
    );
    approx::assert_abs_diff_eq!(open.zones["smoke"].cleared.unwrap(), 19.6, epsilon = 0.5);

    let blocked = run(&text, &["zones.smoke.blocked_at=4"]);
    assert_eq!(
        (
            blocked.evacuated,
            blocked.lines["north"].times.len(),
            blocked.zones["smoke"].exposed
        ),
        (3, 1, 1)
    );
    approx::assert_abs_diff_eq!(blocked.zones["smoke"].cleared.unwrap(), 8.6, epsilon = 0.5);
}

#[test]
fn those_who_are_cut_off_leave_the_zone_and_are_reported() {
    let zone = |name: &str, x: f64| {
        format!(
            "[[zones]]\nname = '{name}'\nblocked_at = 2\narea = {}\n",
            rectangle([x, 0.0, x + 4.0, 2.0])
        )
    };
    let text = room(30.0, 2.0)
        + &zone("near", 5.0)
        + &zone("far", 15.0)
        + &walkers("[[1, 1], [5.5, 1], [22, 1]]");
    let ensemble = scenario(&text, &[]).ensemble(1..=1, |_| {}).unwrap();
    let result = &ensemble.runs[0];
    assert_eq!((result.evacuated, result.evacuation_time), (1, None));
    assert!(
        result.remaining.iter().all(|person| person.cut_off)
            && result.zones["near"].cleared.is_some()
    );
    assert!(
        ensemble
            .warnings()
            .concat()
            .contains("2 people were cut off")
    );
    assert_refused(
        &text,
        &["zones.far.blocked_at=0"],
        &["no exit can be reached", "blocked zone"],
    );
}

#[test]
fn a_zone_slows_people_from_when_it_starts() {
    let text = room(30.5, 2.0)
        + &format!(
            "[[zones]]\nspeed_factor = 0.5\narea = {}\n",
            rectangle([0.0, 0.0, 31.0, 2.0])
        )
        + &walkers("[[1, 1]]");
    // After 10 s at 1 m/s, 19 m are left.
    approx::assert_abs_diff_eq!(time(&text, &["zones.0.starts_at=10"]), 48.6, epsilon = 1.5);
}
