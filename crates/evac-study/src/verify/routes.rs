//! Cases about which way people take.

use evac_scenario::spec::{GroupSpec, ScenarioSpec};
use geo::{Contains, Point};

use super::plans::{exit, floor, group, hall};
use super::{Finding, Subject, listed, watch_to_end};

pub(super) fn corner(subject: &Subject) -> Finding {
    let plan = floor(&[[0.0, 0.0, 12.0, 2.0], [10.0, 2.0, 12.0, 13.0]])
        .exits([exit("out", [10.0, 12.0, 12.0, 13.0])])
        .groups([group(20, [0.0, 0.0, 6.0, 2.0])]);
    let scenario = subject.scenario(plan.clone())?;
    let walkable = &scenario.layout().floor.walkable;
    let faults = subject.each_run(plan, |mut run| {
        let mut outside = 0;
        while run.step()? {
            outside += run
                .people()
                .filter(|(person, _)| {
                    !walkable.contains(&Point::new(person.position.x, person.position.y))
                })
                .count();
        }
        let result = run.result();
        Ok(result
            .evacuation_time
            .map(|_| outside as u64 + result.wall_stops))
    })?;
    Ok(faults
        .map(|faults| faults.iter().sum::<u64>())
        .map(|faults| (format!("{faults} times in all"), faults == 0)))
}

pub(super) fn assigned_exits(subject: &Subject) -> Finding {
    let (mut rooms, mut groups) = (vec![[-2.0, 0.0, 20.0, 1.2]], Vec::new());
    // The two cabins nearest to each end are sent to the other, so the nearest exit is the wrong one.
    let own_exit = |cabin: usize| usize::from(matches!(cabin / 2, 0 | 3 | 4));
    for cabin in 0..12u8 {
        let x = 3.0 * f64::from(cabin / 2);
        let (door, room) = if cabin % 2 == 0 {
            ([1.2, 1.3], [1.3, 6.0])
        } else {
            ([-0.1, 0.0], [-4.8, -0.1])
        };
        rooms.extend([
            [x + 1.0, door[0], x + 1.9, door[1]],
            [x, room[0], x + 2.9, room[1]],
        ]);
        let name = ["west", "east"][own_exit(cabin.into())];
        groups.push(group(2, [x, room[0], x + 2.9, room[1]]).exit(name));
    }
    let exits = [
        exit("west", [-2.0, 0.0, -1.0, 1.2]),
        exit("east", [19.0, 0.0, 20.0, 1.2]),
    ];
    let strays = subject.each_run(floor(&rooms).exits(exits).groups(groups), |run| {
        let mut strays = 0;
        let out = watch_to_end(run, |run| {
            strays = run
                .departures()
                .iter()
                .filter(|left| left.exit != own_exit(left.group))
                .count()
        })?;
        Ok(out.then_some(strays))
    })?;
    Ok(strays
        .map(|strays| strays.iter().sum::<usize>())
        .map(|strays| (format!("{strays} took another"), strays == 0)))
}

pub(super) fn exit_choice(subject: &Subject) -> Finding {
    let plan = hall(&[("near", 18.0, 20.0), ("far", 27.0, 20.0)]);
    let runs = subject.ensemble(plan.groups([group(1000, [0.0, 0.0, 17.0, 20.0])]))?;
    let near = runs.statistics(|run| {
        run.evacuation_time
            .and(run.exits.get("near"))
            .map(|&count| count as f64)
    });
    Ok(near.map(|near| {
        (
            format!("{:.0} and {:.0}", near.mean, 1000.0 - near.mean),
            near.mean > 500.0 && near.mean <= 900.0,
        )
    }))
}

pub(super) fn wide_corner(subject: &Subject) -> Finding {
    let start = [-12.0, 0.0, 0.0, 20.0];
    let straight = |length: f64| {
        floor(&[[-12.0, 0.0, length + 1.0, 20.0]])
            .exits([exit("out", [length, 0.0, length + 1.0, 20.0])])
    };
    let bent = floor(&[[-12.0, 0.0, 34.0, 20.0], [14.0, 20.0, 34.0, 51.0]])
        .exits([exit("out", [14.0, 50.0, 34.0, 51.0])]);
    let mut times = Vec::new();
    for plan in [straight(44.0), bent, straight(75.0)] {
        let Some(time) = subject
            .ensemble(plan.groups([group(500, start)]))?
            .evacuation_time()
        else {
            return Ok(None);
        };
        times.push(time.mean);
    }
    Ok(Some((
        format!("{} s", listed(&times, 0)),
        times.is_sorted(),
    )))
}

/// A room with a passage of 1.5 × 6 m to its exit.
fn passage() -> ScenarioSpec {
    floor(&[
        [0.0, 0.0, 5.0, 4.0],
        [5.0, 1.25, 11.0, 2.75],
        [11.0, 0.0, 16.0, 4.0],
    ])
    .exits([exit("out", [15.0, 0.0, 16.0, 4.0])])
}

pub(super) fn wheelchair(subject: &Subject) -> Finding {
    let others = group(24, [0.0, 0.0, 4.0, 4.0]).name("others");
    let first = GroupSpec::new().positions([[5.0, 2.0]]);
    let time = |first: GroupSpec| {
        let runs = subject.ensemble(passage().groups([others.clone(), first]))?;
        Ok::<_, evac_scenario::Error>(
            runs.statistics(|run| run.evacuation_time.and(run.groups.get("others")?.cleared)),
        )
    };
    let times = time(first.clone().radius(0.45).desired_speed(0.8))?.zip(time(first)?);
    Ok(times.map(|(with, without)| {
        (
            format!("{:.1} against {:.1} s", with.mean, without.mean),
            with.mean > without.mean,
        )
    }))
}

pub(super) fn waiting_in_the_way(subject: &Subject) -> Finding {
    const PREMOVEMENT: f64 = 90.0;
    let waiter = GroupSpec::new()
        .name("waiter")
        .positions([[4.5, 2.0]])
        .premovement(PREMOVEMENT);
    let runs = subject
        .ensemble(passage().groups([group(40, [0.0, 0.0, 4.0, 4.0]).name("others"), waiter]))?;
    let times = |group: &str| {
        runs.runs
            .iter()
            .map(|run| run.groups.get(group)?.cleared)
            .collect::<Option<Vec<f64>>>()
    };
    Ok(times("waiter")
        .zip(times("others"))
        .map(|(waiter, others)| {
            let (earliest, latest) = (
                waiter.into_iter().fold(f64::MAX, f64::min),
                others.into_iter().fold(0.0, f64::max),
            );
            (
                format!("out after {earliest:.0} s at least, the others by {latest:.0} s"),
                earliest > PREMOVEMENT && latest < PREMOVEMENT,
            )
        }))
}
