//! Two crowds pass each other under the power law of Karamouzas, Skinner and Guy (2014), in which
//! people react to how soon they would collide and not to how near they are. Then rules learn that law.
//!
//! `cargo run --release --example time_to_collision`

use std::sync::Arc;

use evac_scenario::Scenario;
use evac_scenario::sfm_core::{DVec2, Neighbour, PersonLaw, Scalar, View};
use evac_scenario::spec::{ExitSpec, FloorSpec, GroupSpec, ScenarioSpec, Shape};

use evac_study::train::{Training, train};

/// The energy of a pair is `k e^(−τ / horizon) / τ²`, for a time to collision τ.
struct TimeToCollision {
    k: f64,
    horizon: f64,
}

impl PersonLaw for TimeToCollision {
    fn reach(&self) -> f64 {
        4.0
    }

    fn force(&self, me: &View) -> DVec2 {
        let avoid = |other: &Neighbour| {
            let (x, v) = (-other.offset, me.velocity - other.velocity);
            let (a, b) = (v.length_squared(), -x.dot(v));
            let c = x.length_squared() - (me.radius + other.radius).powi(2);
            let root = (b * b - a * c).sqrt();
            let time = (b - root) / a;
            if !(root > 0.0 && time > 0.0) {
                return DVec2::ZERO;
            }
            let energy = self.k * (-time / self.horizon).exp() / (time * time);
            let slope = energy * (2.0 / time + 1.0 / self.horizon);
            // Minus the gradient of the energy, at most what legs can do.
            (-slope / a * (v - (a * x + b * v) / root)).clamp_length_max(10.0)
        };
        let others = me.neighbours.iter().chain(me.walls);
        me.drive(0.5) + me.mass * others.map(avoid).sum::<DVec2>()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let end = |name, x| {
        ExitSpec::new()
            .name(name)
            .line(Shape::line([x, 0.0], [x, 5.0]))
    };
    let crowd = |x: f64, exit| {
        let area = Shape::rectangle([x, 0.0], [x + 8.0, 5.0]);
        GroupSpec::new().count(30).area(area).exit(exit)
    };
    let corridor = ScenarioSpec::new()
        .floor(FloorSpec::new().wkt(Shape::rectangle([0.0, 0.0], [30.0, 5.0])))
        .exits([end("west", 0.0), end("east", 30.0)])
        .groups([crowd(1.0, "east"), crowd(21.0, "west")]);
    let built_in = Scenario::new(corridor)?;
    let law = Scalar::new(TimeToCollision {
        k: 1.5,
        horizon: 3.0,
    })?;
    let own = built_in.with_model(Arc::new(law), "time to collision");

    let rules = train(&own, &Training::default(), |_, _| {})?.model;
    println!("{}", rules.describe()?);
    let learned = own.with_model(rules.force_model()?, "its rules");

    for scenario in [built_in, own, learned] {
        let time = scenario.ensemble(1..=10, |_| {})?.evacuation_time();
        let time = time.ok_or("people remained inside")?;
        println!("{}: all have passed after {time} s", scenario.law().name());
    }
    Ok(())
}
