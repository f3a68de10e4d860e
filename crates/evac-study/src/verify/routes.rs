//! Cases about which way people take.

use geo::{Contains, Point};

use super::plans::{exit, floor, group, hall};
use super::{Finding, Subject, watch_to_end};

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
