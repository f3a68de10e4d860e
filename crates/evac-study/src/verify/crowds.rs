//! Cases about how fast crowds move.

use evac_scenario::hand_calculation;
use evac_scenario::spec::{FloorSpec, GroupSpec, Periodic, RunSpec, ScenarioSpec};
use rayon::prelude::*;

use super::plans::{area, door_room, exit, floor, group, hall, line_at};
use super::{Finding, Subject, listed, watch_to_end};

/// Density per m² and speed in m/s in a 1.8 m corridor, from the Pedestrian Dynamics Data Archive
/// of Forschungszentrum Jülich (doi:10.34735/ped.da).
const MEASURED: [(f64, f64); 5] = [
    (0.50, 1.34),
    (1.14, 1.20),
    (1.68, 0.96),
    (2.06, 0.66),
    (3.06, 0.34),
];

pub(super) fn speed_and_density(subject: &Subject) -> Finding {
    let mut speeds = Vec::new();
    for (density, _) in MEASURED {
        let corridor = ScenarioSpec::new()
            .floor(
                FloorSpec::new()
                    .wkt(area([0.0, 0.0, 25.0, 1.8]))
                    .periodic(Periodic::X),
            )
            .run(RunSpec::new().max_time(60))
            .groups([GroupSpec::new().density(density).direction([1.0, 0.0])]);
        speeds.extend(subject.mean(corridor, |run| {
            let (mut sum, mut count) = (0.0, 0.0);
            watch_to_end(run, |run| {
                run.people()
                    .filter(|_| run.time() > 15.0)
                    .for_each(|(person, _)| (sum, count) = (sum + person.velocity.x, count + 1.0))
            })?;
            Ok(Some(sum / count))
        })?);
    }
    let is_design = subject.scenario(door_room())?.preset() == "design";
    let tolerance = if is_design { 0.1 } else { 0.2 };
    let wanted = MEASURED.map(|(density, speed)| {
        if is_design {
            hand_calculation::speed(density)
        } else {
            speed
        }
    });
    let close = speeds
        .iter()
        .zip(wanted)
        .all(|(speed, wanted)| (speed - wanted).abs() <= tolerance);
    Ok(Some((
        format!(
            "{} m/s against {} ± {tolerance}",
            listed(&speeds, 2),
            listed(&wanted, 2)
        ),
        close && speeds.is_sorted_by(|a, b| a > b),
    )))
}

pub(super) fn door_flow(subject: &Subject) -> Finding {
    let flow = subject
        .ensemble(door_room())?
        .statistics(|run| run.evacuation_time.and(run.lines.get("door")?.flow));
    Ok(flow.map(|flow| (format!("{:.2} /s", flow.mean), flow.mean <= 1.33)))
}

/// Each width in a thin wall, a thick one and as a corridor. The larger crowds take turns.
pub(super) fn hand_calculation(subject: &Subject) -> Finding {
    const WIDTHS: [f64; 6] = [0.75, 0.9, 1.2, 1.8, 2.4, 3.6];
    const DEPTHS: [f64; 3] = [0.02, 0.4, 10.0];
    let small = WIDTHS
        .into_iter()
        .flat_map(|width| DEPTHS.map(|depth| (width, depth, 100)));
    let large = WIDTHS.into_iter().zip(DEPTHS.into_iter().cycle());
    let large = large.map(|(width, depth)| (width, depth, if width < 1.5 { 300 } else { 1000 }));
    let ratio = |(width, depth, count): (f64, f64, usize)| {
        let side = (count as f64 / 1.5).sqrt().max(10.0);
        let room = [-side, -side / 2.0, 0.0, side / 2.0];
        let door = [-width / 2.0, width / 2.0];
        let plan = floor(&[
            room,
            [0.0, door[0], depth, door[1]],
            [depth, -4.0, depth + 4.0, 4.0],
        ])
        .exits([exit("out", [depth + 2.0, -4.0, depth + 4.0, 4.0])])
        .lines([line_at("middle", depth / 2.0, door)])
        .groups([group(count, room)]);
        let few = Subject {
            runs: subject.runs.min(if count > 100 { 1 } else { 3 }),
            ..subject.clone()
        };
        let flow = few
            .ensemble(plan)?
            .statistics(|run| run.evacuation_time.and(run.lines.get("middle")?.flow));
        Ok(flow.map(|flow| flow.mean / hand_calculation::flow(width)))
    };
    let ratios: Vec<Result<_, evac_scenario::Error>> = Vec::from_iter(small.chain(large))
        .into_par_iter()
        .map(ratio)
        .collect();
    let ratios: Option<Vec<f64>> = ratios.into_iter().collect::<Result<_, _>>()?;
    Ok(ratios.map(|ratios| {
        let [least, most] =
            [f64::min, f64::max].map(|extreme| ratios.iter().copied().fold(ratios[0], extreme));
        (
            format!("{least:.2} to {most:.2} times"),
            least >= 0.85 && most <= 1.05,
        )
    }))
}

pub(super) fn closed_exits(subject: &Subject) -> Finding {
    let doors = [
        ("a", 7.5, 20.0),
        ("b", 22.5, 20.0),
        ("c", 7.5, 0.0),
        ("d", 22.5, 0.0),
    ];
    let open = hall(&doors).groups([GroupSpec::new().count(1000)]);
    let mut half_closed = open.clone();
    half_closed.exits[2..]
        .iter_mut()
        .for_each(|exit| exit.closed = Some(true));
    Ok(subject
        .ensemble(open)?
        .evacuation_time()
        .zip(subject.ensemble(half_closed)?.evacuation_time())
        .map(|(four, two)| {
            let ratio = two.mean / four.mean;
            (
                format!("{:.0} / {:.0} s = {ratio:.2}", two.mean, four.mean),
                (1.7..=2.3).contains(&ratio),
            )
        }))
}

pub(super) fn counterflow(subject: &Subject) -> Finding {
    let rooms = floor(&[
        [-3.0, 0.0, 10.0, 10.0],
        [10.0, 4.0, 20.0, 6.0],
        [20.0, 0.0, 33.0, 10.0],
    ]);
    let plan = rooms.exits([
        exit("west", [-3.0, 0.0, -2.0, 10.0]),
        exit("east", [32.0, 0.0, 33.0, 10.0]),
    ]);
    let mut times = Vec::new();
    for against in [0, 10, 50, 100] {
        let groups = [
            group(100, [0.0, 0.0, 6.0, 10.0]).exit("east"),
            group(against, [24.0, 0.0, 30.0, 10.0]).exit("west"),
        ];
        let time = subject.mean(plan.clone().groups(groups), |run| {
            let mut last_in_corridor = 0.0;
            let out = watch_to_end(run, |run| {
                if run
                    .people()
                    .any(|(person, group)| group == 0 && person.position.x < 20.0)
                {
                    last_in_corridor = run.time();
                }
            })?;
            Ok(out.then_some(last_in_corridor))
        })?;
        let Some(time) = time else { return Ok(None) };
        times.push(time);
    }
    Ok(Some((
        format!("{} s", listed(&times, 0)),
        times.is_sorted_by(|a, b| a < b),
    )))
}

pub(super) fn two_bottlenecks(subject: &Subject) -> Finding {
    let rooms = floor(&[
        [0.0, 0.0, 10.0, 10.0],
        [10.0, 4.5, 15.0, 5.5],
        [15.0, 0.0, 25.0, 10.0],
        [25.0, 4.5, 27.0, 5.5],
    ]);
    let plan = rooms
        .exits([exit("out", [26.0, 4.5, 27.0, 5.5])])
        .groups([group(150, [0.0, 0.0, 7.0, 10.0])]);
    // In the 2 × 2 m before a mouth, while the middle third of the people leave.
    let density_before = |mouth: f64| {
        subject.mean(plan.clone(), |run| {
            let (mut people, mut steps) = (0.0, 0.0);
            let out = watch_to_end(run, |run| {
                if (50..100).contains(&run.departures().len()) {
                    people += run
                        .people()
                        .filter(|(person, _)| {
                            (mouth - 2.0..mouth).contains(&person.position.x)
                                && (4.0..6.0).contains(&person.position.y)
                        })
                        .count() as f64;
                    steps += 1.0;
                }
            })?;
            Ok(out.then_some(people / steps / 4.0))
        })
    };
    Ok(density_before(10.0)?
        .zip(density_before(25.0)?)
        .map(|(first, second)| {
            (
                format!("{first:.1} and {second:.1} /m²"),
                first > 2.0 && second < first / 2.0,
            )
        }))
}
