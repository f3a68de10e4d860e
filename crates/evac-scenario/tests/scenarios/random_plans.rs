//! Seeded properties over random plans. `PROPTEST_CASES=10000` runs them at length.

use evac_scenario::files::measure::crossing;
use evac_scenario::sfm_core::DVec2;
use evac_scenario::{Error, Scenario};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{mean, scenario, try_scenario};

/// A room with slanted blocks, thin walls and an exit, which can be moved and turned as a whole.
#[derive(Clone, Debug)]
struct Plan {
    size: DVec2,
    /// Where, as shares of the size; the angle; the length; and the thickness, or none.
    obstacles: Vec<([f64; 2], f64, f64, Option<f64>)>,
    exit: [f64; 2],
}

fn plans() -> impl Strategy<Value = Plan> {
    let angle = prop_oneof![Just(0.0), Just(std::f64::consts::FRAC_PI_2), 0.0..3.2];
    let obstacle = (
        [0.0..1.0, 0.0..1.0],
        angle,
        0.3..8.0,
        prop::option::of(0.02..2.0),
    );
    (
        [5.0..18.0, 3.0..12.0],
        prop::collection::vec(obstacle, 0..10),
        [0.0..1.0, 0.0..1.0],
    )
        .prop_map(|(size, obstacles, exit)| Plan {
            size: size.into(),
            obstacles,
            exit,
        })
}

impl Plan {
    fn to_toml(&self, turn: f64, origin: DVec2) -> String {
        let list = |points: &[DVec2]| {
            let moved = points
                .iter()
                .map(|&point| origin + DVec2::from_angle(turn).rotate(point));
            moved
                .map(|point| format!("{} {}", point.x, point.y))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let block = |corner: DVec2, along: DVec2, across: DVec2| {
            format!(
                "'POLYGON (({}))'",
                list(&[
                    corner,
                    corner + along,
                    corner + along + across,
                    corner + across,
                    corner
                ])
            )
        };
        let obstacle = |&(at, angle, length, thickness): &([f64; 2], f64, f64, Option<f64>)| {
            let (start, along) = (self.size * DVec2::from(at), DVec2::from_angle(angle));
            thickness.map_or_else(
                || format!("'LINESTRING ({})'", list(&[start, start + along * length])),
                |thickness| block(start, along * length, along.perp() * thickness),
            )
        };
        format!(
            "floor.wkt = {}\nfloor.obstacles = [{}]\nexits = [{{ name = 'out', area = {} }}]\n",
            block(DVec2::ZERO, self.size.with_y(0.0), self.size.with_x(0.0)),
            self.obstacles
                .iter()
                .map(obstacle)
                .collect::<Vec<_>>()
                .join(", "),
            block(
                (self.size - 1.2) * DVec2::from(self.exit),
                DVec2::X * 1.2,
                DVec2::Y * 1.2
            ),
        )
    }
}

/// None if the plan is refused with a message, as one with a walled-in room is.
fn accepted(text: &str, overrides: &[&str]) -> Option<Scenario> {
    match try_scenario(text, overrides)
        .and_then(|scenario| scenario.start(1).map(drop).map(|()| scenario))
    {
        Ok(scenario) => Some(scenario),
        Err(Error::Invalid { .. }) => None,
        Err(other) => panic!("{other}"),
    }
}

pub fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok())
        .unwrap_or(cases);
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn nobody_is_lost_or_crosses_a_wall(plan in plans(), count in 1..40, preset in 0..3usize, speed in 0.3..10.0, injuries: bool) {
        let text = plan.to_toml(0.0, DVec2::ZERO) + &format!("groups = [{{ count = {count}, desired_speed = {speed} }}]\nrun.max_time = 8");
        let scenario = accepted(&text, &[&format!("model.preset={}", evac_scenario::PRESETS[preset].0), &format!("model.injuries={injuries}")]);
        prop_assume!(scenario.is_some());
        let scenario = scenario.unwrap();
        let walls: Vec<_> = scenario.layout().floor.walkable.iter().flat_map(|part| part.interiors().iter().chain([part.exterior()])).collect();
        let mut run = scenario.start(1).unwrap();
        let mut places: Vec<DVec2> = run.people().map(|(person, _)| person.position).collect();
        while run.step().unwrap() {
            for (person, _) in run.people() {
                let before = std::mem::replace(&mut places[person.id as usize], person.position);
                prop_assert!(person.position.is_finite() && person.pressure.is_finite());
                prop_assert!(walls.iter().all(|wall| crossing(before.into(), person.position.into(), wall).is_none()), "{text}");
            }
        }
        let result = run.result();
        prop_assert_eq!(result.evacuated + result.injured + result.inside, count as usize);
    }

    #[test]
    fn a_plan_that_is_accepted_empties_under_the_default_preset(plan in plans(), count in 1..60, speed in prop::option::weighted(0.3, 0.4..10.0)) {
        let speed = speed.map_or(String::new(), |speed| format!(", desired_speed = {speed}"));
        let text = plan.to_toml(0.0, DVec2::ZERO) + &format!("groups = [{{ count = {count}{speed} }}]");
        let scenario = accepted(&text, &[]);
        prop_assume!(scenario.is_some());
        let result = scenario.unwrap().run(1).unwrap();
        prop_assert!(result.evacuation_time.is_some(), "{text}\n{:?}", result.remaining);
    }

    #[test]
    fn nobody_is_out_before_their_premovement_and_half_their_walk(plan in plans(), crowd in 10..80, late in 1..8usize, wait in 5.0..60.0, preset in 0..3usize) {
        let text = plan.to_toml(0.0, DVec2::ZERO) + &format!("run.max_time = 150\nmodel.desired_speed = 1.3\ngroups = [{{ count = {late}, premovement = {wait} }}, {{ count = {crowd} }}]");
        let preset = format!("model.preset={}", evac_scenario::PRESETS[preset].0);
        let scenario = accepted(&text, &[&preset]);
        prop_assume!(scenario.is_some());
        let scenario = scenario.unwrap();
        let mut run = scenario.start(1).unwrap();
        let starts: std::collections::HashMap<u64, DVec2> = run.people().map(|(person, _)| (person.id, person.position)).collect();
        while run.step().unwrap() {}
        for departure in run.departures() {
            // No walk is shorter than the straight line.
            let start = geo::Point::from(starts[&departure.id].to_array());
            let walk = geo::Distance::distance(&geo::Euclidean, &start, &scenario.layout().exits[0].area) / 1.3;
            let earliest = if departure.group == 0 { wait } else { 0.0 } + walk / 2.0;
            prop_assert!(departure.time >= earliest, "{departure:?} before {earliest} s under {preset}\n{text}");
        }
    }

    #[test]
    fn a_lone_walker_takes_as_long_on_a_moved_and_turned_plan(plan in plans(), start in [0.0..1.0, 0.0..1.0], turn in 0.0..6.3) {
        let time = |turn: f64, origin: DVec2| {
            let position = (origin + DVec2::from_angle(turn).rotate(plan.size * DVec2::from(start))).to_array();
            let text = plan.to_toml(turn, origin) + &format!("groups = [{{ positions = [{position:?}], desired_speed = 1 }}]");
            accepted(&text, &["model.noise=0"]).map(|scenario| scenario.run(1).unwrap().simulated_time)
        };
        let here = time(0.0, DVec2::ZERO);
        prop_assume!(here.is_some());
        let (here, there) = (here.unwrap(), time(turn, DVec2::new(395_007.0, 5_268_028.0)).unwrap_or(f64::NAN));
        prop_assert!((here - there).abs() < 0.2 + 0.03 * here, "{here} s against {there} s");
    }
}

#[test]
fn a_crowd_takes_as_long_on_a_moved_and_turned_plan() {
    let plan = Plan {
        size: DVec2::new(14.0, 7.0),
        obstacles: vec![([0.8, 0.0], std::f64::consts::FRAC_PI_2, 6.0, None)],
        exit: [1.0, 0.0],
    };
    let time = |turn, origin| {
        mean(
            &scenario(
                &(plan.to_toml(turn, origin) + "groups = [{ count = 80 }]"),
                &[],
            ),
            16,
            |run| run.evacuation_time,
        )
    };
    approx::assert_relative_eq!(
        time(0.0, DVec2::ZERO),
        time(0.7, DVec2::new(395_007.0, 5_268_028.0)),
        max_relative = 0.05
    );
}
