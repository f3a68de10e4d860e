//! Those whose premovement has not ended hold their place, and step aside for those who pass.

use sfm_core::{DVec2, Intent, Neighbour, Neighbours, PersonState};

use crate::geometry::least_by;

/// They notice somebody who is coming from this gap, in m, and at this speed, in m/s.
const NOTICED: f64 = 0.7;
const COMING: f64 = 0.15;
/// Somebody slower and within this gap, in m, is held up by them.
const HELD_UP: f64 = 0.3;
/// They leave this much between their body and the other's path, in m.
const LEEWAY: f64 = 0.1;
/// They step no further from their place than this, in m, and at this speed, in m/s.
const LEASH: f64 = 0.8;
const STEPPING: f64 = 0.6;
/// No more than this happens to them before they look again, in m.
const STEP: f64 = 0.15;
/// Their radius when they have turned sideways, in m.
pub(super) const TURNED: f64 = 0.125;
/// Where that leaves no room, as in a row of seats, they draw back further at this rate, in m/s.
const DRAWING_BACK: f64 = 0.05;

/// What to do for the next `elapsed` s, and the most that the radius may be meanwhile. The crowd
/// can move them only across its own path and to where they `may_go`, so it never carries them along.
pub(super) fn make_way(
    person: &PersonState,
    neighbours: Neighbours<'_>,
    home: DVec2,
    elapsed: f64,
    may_go: impl Fn(DVec2) -> bool,
) -> (Intent, f64) {
    let gap = |other: &Neighbour| other.offset.length() - other.radius - person.radius;
    let mut is_alone = true;
    let walkers = neighbours
        .iter()
        .filter(|other| !other.braced && gap(other) < NOTICED)
        .inspect(|_| is_alone = false);
    let needs_room = |other: &Neighbour| {
        let (heading, speed) = other.velocity.normalize_and_length();
        let is_in_path =
            heading.perp_dot(other.offset).abs() < other.radius + person.radius + LEEWAY;
        if speed > COMING {
            heading.dot(other.offset) < 0.0 && is_in_path
        } else {
            gap(other) < HELD_UP
        }
    };
    let away = person.position - home;
    let Some(other) = least_by(walkers.filter(needs_room), gap) else {
        let goes_back = is_alone && away.length() > LEASH / 2.0;
        let intent = Intent::walk(-away, if goes_back { STEPPING } else { 0.0 });
        return (
            intent.braced(),
            if is_alone {
                f64::INFINITY
            } else {
                person.radius
            },
        );
    };
    let path = if other.velocity.length() > COMING {
        other.velocity
    } else {
        -other.offset
    };
    let across = path.perp().normalize_or_zero();
    let is_dead_ahead = across.dot(other.offset).abs() < 0.05;
    let aside = across
        * across
            .dot(if is_dead_ahead { away } else { -other.offset })
            .signum();
    let is_free = |aside: &DVec2| {
        let stays_near = (away + *aside * STEP).length() < LEASH && away.length() < LEASH + STEP;
        stays_near
            && [-STEP, STEP]
                .iter()
                .all(|step| may_go(person.position + *aside * *step))
    };
    // With no room on that side, they make some by going back to their place.
    let back = (-away)
        .try_normalize()
        .filter(|_| other.velocity.length() < COMING && gap(&other) > 0.0);
    let intent = Intent::walk(
        Some(aside).filter(is_free).or(back).unwrap_or_default(),
        STEPPING,
    );
    let drawn_back = if other.velocity.length() < COMING || gap(&other) < 0.0 {
        DRAWING_BACK * elapsed
    } else {
        0.0
    };
    (intent.braced(), person.radius.min(TURNED) - drawn_back)
}
