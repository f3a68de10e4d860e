//! Cases about people who walk alone.

use super::plans::{exit, floor, line_at, polygon};
use super::{Finding, Subject, watch_to_end};

fn corridor(length: f64, width: f64) -> String {
    floor(&[[-1.0, 0.0, length + 2.0, width]]) + &exit("out", [length, 0.0, length + 2.0, width])
}

pub(super) fn free_speed(subject: &Subject) -> Finding {
    let text = corridor(40.0, 2.0) + "[[groups]]\npositions = [[0, 1]]\ndesired_speed = 1.33\n";
    let time = subject.ensemble(&text)?.evacuation_time();
    Ok(time.map(|time| {
        (
            format!("{:.1} s", time.mean),
            (26.0..=34.0).contains(&time.mean),
        )
    }))
}

pub(super) fn stairs(subject: &Subject) -> Finding {
    let flight = |uphill: i32| {
        let zone = format!(
            "[[zones]]\narea = {}\nuphill = [{uphill}, 0]\nup = 0.6\ndown = 0.8\n",
            polygon([2.0, 0.0, 12.0, 2.0])
        );
        let lines = line_at("first", 2.0, [0.0, 2.0]) + &line_at("last", 12.0, [0.0, 2.0]);
        let runs = subject.ensemble(
            &(corridor(14.0, 2.0)
                + &zone
                + &lines
                + "[[groups]]\npositions = [[0, 1]]\ndesired_speed = 1\n"),
        );
        runs.map(|runs| {
            runs.statistics(|run| {
                Some(
                    run.lines.get("last")?.times.first()?
                        - run.lines.get("first")?.times.first()?,
                )
            })
        })
    };
    Ok(flight(1)?.zip(flight(-1)?).map(|(up, down)| {
        let passed = [up.mean * 0.6, down.mean * 0.8]
            .iter()
            .all(|metres| (metres - 10.0).abs() <= 1.0);
        (format!("{:.1} and {:.1} s", up.mean, down.mean), passed)
    }))
}

pub(super) fn premovement(subject: &Subject) -> Finding {
    let person = |index: u32| {
        format!(
            "[[groups]]\npositions = [[1, {}]]\npremovement = {}\n",
            1 + 2 * index,
            10 + 10 * index
        )
    };
    let scenario =
        subject.scenario(&(corridor(8.0, 20.0) + &(0..10).map(person).collect::<String>()))?;
    let delays = subject.each_run(&scenario, |run| {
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
    })?;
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
    let positions: Vec<[u32; 2]> = (0..50).map(|lane| [0, 2 + 4 * lane]).collect();
    let text = corridor(60.0, 200.0)
        + &format!(
            "[[groups]]\npositions = {positions:?}\ndesired_speed = {{ uniform = {SPEEDS:?} }}\n"
        );
    let speeds = subject.each_run(&subject.scenario(&text)?, |run| {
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
