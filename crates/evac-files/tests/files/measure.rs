use approx::assert_relative_eq;
use evac_files::measure::{self, crossing, flow};
use evac_files::trajectory::{Sample, Trajectories};
use evac_files::wkt::{parse_area, parse_line};

use crate::refused;

/// Twenty people in single file, 1 m apart at 1.25 m/s, seen in every `stride`th of 20 frames a second.
fn procession(stride: usize) -> Trajectories {
    let mut trajectories = Trajectories::new(20.0).unwrap();
    for frame in (0..400).step_by(stride) {
        let person = |id| Sample {
            id,
            position: [frame as f64 / 16.0 - f64::from(id) - 0.01, 0.5],
            ..Sample::default()
        };
        trajectories
            .push_frame(frame, &Vec::from_iter((0..20).map(person)))
            .unwrap();
    }
    trajectories
}

#[test]
fn a_crossing_counts_once_in_either_direction() {
    let line = parse_line("LINESTRING (0 0, 0 2, 1 4)").unwrap();
    assert_eq!(crossing([-1.0, 1.0], [3.0, 1.0], &line), Some(0.25));
    assert_eq!(crossing([3.0, 1.0], [-1.0, 1.0], &line), Some(0.75));
    assert_eq!(crossing([-1.0, 2.0], [1.0, 2.0], &line), Some(0.5));
    assert_eq!(crossing([-1.0, 1.0], [0.0, 1.0], &line), None);
    assert_eq!(crossing([0.0, 1.0], [1.0, 1.0], &line), Some(0.0));
    assert_eq!(crossing([-1.0, -0.1], [1.0, -0.1], &line), None);
    assert_eq!(crossing([0.0, 0.5], [0.0, 0.5], &line), None);
}

#[test]
fn flow_needs_two_different_times() {
    assert_eq!(
        [
            flow(&[]),
            flow(&[3.0]),
            flow(&[3.0, 3.0]),
            flow(&[5.0, 1.0, 2.0])
        ],
        [None, None, None, Some(0.5)]
    );
}

#[test]
fn a_procession_has_its_known_flow_density_and_speed() {
    let lines = [parse_line("LINESTRING (0 0, 0 1)").unwrap()];
    let areas = [parse_area("POLYGON ((0 0, 2 0, 2 1, 0 1, 0 0))").unwrap()];
    for stride in [1, 10] {
        let found = measure::all(&procession(stride), &lines, &areas, Some(95..=300)).unwrap();
        let json = serde_json::to_value(&found).unwrap();
        assert_eq!(
            (&json["people"], &json["lines"][0]["count"]),
            (&20.into(), &20.into())
        );
        assert_relative_eq!(
            json["lines"][0]["flow"].as_f64().unwrap(),
            1.25,
            epsilon = 1e-9
        );
        assert_relative_eq!(json["areas"][0]["density"].as_f64().unwrap(), 1.0);
        assert_relative_eq!(
            json["areas"][0]["speed"].as_f64().unwrap(),
            1.25,
            epsilon = 1e-9
        );
    }
    let whole = measure::area(&procession(1), &areas[0], None).unwrap();
    assert_relative_eq!(whole.density, 0.8);
    assert_eq!(
        Vec::from_iter(
            whole
                .fundamental_diagram
                .iter()
                .map(|bin| (bin.density, bin.frames))
        ),
        [(0.5, 32), (1.0, 304)]
    );
    refused(
        measure::area(&procession(1), &areas[0], Some(500..=600)),
        &["500 to 600", "0 to 399"],
    );
}

#[test]
fn the_jump_at_a_periodic_edge_is_no_walk() {
    let floor = parse_area("POLYGON ((0 0, 10 0, 10 1, 0 1, 0 0))").unwrap();
    let line = parse_line("LINESTRING (5 0, 5 1)").unwrap();
    for fps in [10, 1] {
        let mut lap = Trajectories::new(fps as f64).unwrap();
        for frame in 0..20 * fps {
            let x = (7.01 + 1.25 * frame as f64 / fps as f64) % 10.0;
            let person = Sample {
                position: [x, 0.5],
                ..Sample::default()
            };
            lap.push_frame(frame, &[person]).unwrap();
        }
        let speed = measure::area(&lap, &floor, None).unwrap().speed;
        assert_relative_eq!(speed.unwrap(), 1.25, epsilon = 1e-9);
        assert_relative_eq!(
            measure::line(&lap, &line).times[0],
            7.99 / 1.25,
            epsilon = 1e-9
        );
    }
}
