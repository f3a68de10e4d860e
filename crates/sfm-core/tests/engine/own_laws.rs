//! Laws that users write.

use std::sync::Arc;

use sfm_core::{
    DVec2, Intent, Law, Neighbour, Parameters, Person, PersonLaw, Scalar, Settings, Simulation,
    SocialForce, View, Walls,
};

use crate::{by_id, helbing, person, rectangle, run_until};

/// The published law, written out for one person.
struct Published;

impl PersonLaw for Published {
    fn reach(&self) -> f64 {
        0.79
    }

    fn force(&self, me: &View<'_>) -> DVec2 {
        assert!(me.position.x > 99.0);
        let push = |other: &Neighbour| {
            let overlap = me.radius + other.radius - other.offset.length();
            -other.offset.normalize() * 2000.0 * (overlap / 0.08).exp()
        };
        me.drive(0.5)
            + me.neighbours
                .iter()
                .chain(me.walls)
                .map(push)
                .sum::<DVec2>()
    }
}

#[test]
fn a_scalar_law_moves_people_as_the_same_law_does_in_lanes() {
    let after_a_second = |model: Arc<dyn sfm_core::ForceModel>| {
        let walls = Walls::builder().outline(&rectangle([100.0, 0.0], [104.0, 2.0]));
        let mut crowd =
            Simulation::new(Arc::new(walls.build().unwrap()), model, Settings::default()).unwrap();
        for (x, y, radius) in [(102.0, 0.4, 0.2), (102.45, 0.6, 0.3), (103.2, 0.5, 0.25)] {
            crowd
                .add(
                    Person {
                        radius,
                        ..person([x, y], [0.0, 0.3])
                    },
                    (),
                )
                .unwrap();
        }
        crowd.steer(|_, _| Intent::walk(DVec2::X, 1.5));
        run_until(&mut crowd, 1.0);
        by_id(&crowd)
    };
    let (scalar, lanes) = (
        after_a_second(Arc::new(Scalar::new(Published).unwrap())),
        after_a_second(Arc::new(helbing())),
    );
    assert!(
        scalar
            .iter()
            .zip(&lanes)
            .all(|(a, b)| a.position.distance(b.position) < 2e-3),
        "{scalar:?}"
    );
}

#[test]
fn a_digest_follows_the_forces_and_not_the_name() {
    let digest = |name: &str, friction| {
        let law = SocialForce::new(Parameters {
            friction,
            ..Parameters::HELBING_2000
        })
        .unwrap();
        Law::new(name, Arc::new(law)).digest()
    };
    assert_eq!(digest("one", 1e5), digest("other", 1e5));
    assert_ne!(digest("one", 1e5), digest("one", 1.0001e5));
}
