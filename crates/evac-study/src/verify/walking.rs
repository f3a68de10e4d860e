//! Cases about people who walk alone.

use evac_scenario::spec::{Distribution, GroupSpec, ScenarioSpec, ZoneSpec};

use super::plans::{area, exit, floor, line_at};
use super::{Finding, Subject, watch_to_end};

fn corridor(length: f64, width: f64) -> ScenarioSpec {
    floor(&[[-1.0, 0.0, length + 2.0, width]])
        .exits([exit("out", [length, 0.0, length + 2.0, width])])
}

fn walker(x: f64, y: f64) -> GroupSpec {
    GroupSpec::new().positions([[x, y]])
}

pub(super) fn free_speed(subject: &Subject) -> Finding {
    let plan = corridor(40.0, 2.0).groups([walker(0.0, 1.0).desired_speed(1.33)]);
    let time = subject.ensemble(plan)?.evacuation_time();
    Ok(time.map(|time| {
        (
            format!("{:.1} s", time.mean),
            (26.0..=34.0).contains(&time.mean),
        )
    }))
}

pub(super) fn stairs(subject: &Subject) -> Finding {
    let flight = |uphill: f64| {
        let plan = corridor(14.0, 2.0)
            .zones([ZoneSpec::new()
                .area(area([2.0, 0.0, 12.0, 2.0]))
                .uphill([uphill, 0.0])
                .up(0.6)
                .down(0.8)])
            .lines([
                line_at("first", 2.0, [0.0, 2.0]),
                line_at("last", 12.0, [0.0, 2.0]),
            ])
            .groups([walker(0.0, 1.0).desired_speed(1.0)]);
        let runs = subject.ensemble(plan);
        runs.map(|runs| {
            runs.statistics(|run| {
                Some(
                    run.lines.get("last")?.times.first()?
                        - run.lines.get("first")?.times.first()?,
                )
            })
        })
    };
    Ok(flight(1.0)?.zip(flight(-1.0)?).map(|(up, down)| {
        let passed = [up.mean * 0.6, down.mean * 0.8]
            .iter()
            .all(|metres| (metres - 10.0).abs() <= 1.0);
        (format!("{:.1} and {:.1} s", up.mean, down.mean), passed)
    }))
}

pub(super) fn premovement(subject: &Subject) -> Finding {
    let person = |index: f64| walker(1.0, 1.0 + 2.0 * index).premovement(10.0 + 10.0 * index);
    let delays = subject.each_run(
        corridor(8.0, 20.0).groups((0..10).map(f64::from).map(person)),
        |run| {
            let mut delays = [None; 10];
            let out = watch_to_end(run, |run| {
                for (_, index) in run
                    .people()
                    .filter(|(person, _)| person.velocity.length() > 0.2)
                {
                    delays[index].get_or_insert(run.time() - 10.0 - 10.0 * index as f64);
                }
            })?;
            Ok(delays
                .into_iter()
                .collect::<Option<Vec<f64>>>()
                .filter(|_| out))
        },
    )?;
    Ok(delays.map(|delays| {
        let (least, most) = delays
            .iter()
            .flatten()
            .fold((f64::MAX, f64::MIN), |(least, most), &delay| {
                (least.min(delay), most.max(delay))
            });
        (
            format!("{least:.2} to {most:.2} s after"),
            least >= 0.0 && most <= 0.5,
        )
    }))
}

pub(super) fn population(subject: &Subject) -> Finding {
    const SPEEDS: [f64; 2] = [0.97, 1.62];
    let positions = Vec::from_iter((0..50).map(|lane| [0.0, f64::from(2 + 4 * lane)]));
    let people = GroupSpec::new()
        .positions(positions)
        .desired_speed(Distribution::Uniform(SPEEDS[0], SPEEDS[1]));
    let speeds = subject.each_run(corridor(60.0, 200.0).groups([people]), |run| {
        let mut seconds = [0.0; 50];
        let out = watch_to_end(run, |run| {
            run.people()
                .filter(|(person, _)| person.position.x >= 5.0)
                .for_each(|(person, _)| seconds[person.id as usize] += run.time_step());
        })?;
        Ok(out.then(|| seconds.map(|seconds| 55.0 / seconds)))
    })?;
    Ok(speeds.map(|speeds| {
        let mut speeds = speeds.concat();
        speeds.sort_by(f64::total_cmp);
        let count = speeds.len() as f64;
        let departure = |(rank, speed): (usize, &f64)| {
            let expected = ((speed - SPEEDS[0]) / (SPEEDS[1] - SPEEDS[0])).clamp(0.0, 1.0);
            (expected - (rank as f64 + 0.5) / count).abs() + 0.5 / count
        };
        let (distance, critical) = (
            speeds.iter().enumerate().map(departure).fold(0.0, f64::max),
            1.63 / count.sqrt(),
        );
        (
            format!("distance {distance:.3}, limit {critical:.3}"),
            distance <= critical,
        )
    }))
}
