use sfm_core::{
    DVec2, Error, PairLaw, Parameters, Person, Settings, SocialForce, Tabulated, Walls,
};

use crate::{rectangle, simulation};

fn name_in<T>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::OutOfRange { name, .. } | Error::LawNotFinite { part: name, .. }) => name,
        _ => "no error",
    }
}

#[test]
fn bad_numbers_are_named() {
    let helbing = Parameters::HELBING_2000;
    for bad in [f64::NAN, -1.0, f64::INFINITY] {
        assert_eq!(
            name_in(SocialForce::new(Parameters {
                strength: bad,
                ..helbing
            })),
            "strength"
        );
        assert_eq!(
            name_in(SocialForce::new(Parameters {
                wall_range: bad,
                ..helbing
            })),
            "wall_range"
        );
        assert_eq!(
            name_in(SocialForce::new(Parameters {
                relaxation_time: bad,
                ..helbing
            })),
            "relaxation_time"
        );
        assert_eq!(
            name_in(
                Settings {
                    time_step: bad,
                    ..Settings::default()
                }
                .check()
            ),
            "time_step"
        );
        let mut empty = simulation(Walls::builder(), 0.01, &[]);
        assert_eq!(
            name_in(empty.add(
                Person {
                    radius: bad,
                    ..Person::default()
                },
                ()
            )),
            "radius"
        );
        assert_eq!(
            name_in(empty.add(
                Person {
                    position: DVec2::NAN,
                    ..Person::default()
                },
                ()
            )),
            "x"
        );
        assert_eq!((empty.count(), empty.step()), (0, Ok(())));
    }
    assert_eq!(
        name_in(
            Walls::builder()
                .outline(&rectangle([0.0; 2], [f64::NAN, 1.0]))
                .build()
        ),
        "a wall's x"
    );
    assert_eq!(
        name_in(
            Walls::builder()
                .outline(&rectangle([0.0; 2], [1e6, 1.0]))
                .build()
        ),
        "the floor's extent in m"
    );
}

#[test]
fn a_law_that_is_not_finite_is_refused() {
    struct Root;
    impl PairLaw for Root {
        fn reach(&self) -> f64 {
            1.0
        }
        fn push(&self, gap: f64) -> f64 {
            gap.sqrt()
        }
    }
    assert_eq!(name_in(Tabulated::new(&Root)), "push");
}
