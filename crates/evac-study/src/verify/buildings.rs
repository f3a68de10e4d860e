//! Cases about stairs and floors.

use evac_files::measure::flow;
use evac_scenario::hand_calculation;
use evac_scenario::spec::{
    Distribution, ExitSpec, FloorSpec, GroupSpec, ScenarioSpec, Shape, StairShape, StairSpec,
};
use sfm_core::DVec2;

use super::plans::{Rectangle, area, group};
use super::{Finding, Subject, listed, watch_to_end};

const ROOM: Rectangle = [0.0, 0.0, 10.0, 10.0];

/// Floors named from 0, each so much higher than the last.
fn floors(plans: &[&[Rectangle]], rise: f64) -> ScenarioSpec {
    ScenarioSpec::new().floors((0_u8..).zip(plans).map(|(level, rooms)| {
        let plan = Shape::union(rooms.iter().copied().map(area));
        FloorSpec::new()
            .name(level.to_string())
            .elevation(rise * f64::from(level))
            .wkt(plan)
    }))
}

/// With the same door on each of so many floors.
fn stair(name: &str, width: f64, door: Shape, floors: u8) -> StairSpec {
    StairSpec::new()
        .name(name)
        .width(width)
        .doors((0..floors).map(|level| (level.to_string(), door.clone())))
}

fn door_at(x: f64, [y0, y1]: [f64; 2]) -> Shape {
    Shape::line([x, y0], [x, y1])
}

fn way_out(floor: &str, door: Shape) -> ExitSpec {
    ExitSpec::new().name("out").floor(floor).line(door)
}

/// Two rooms above each other with a stair in the west, and an exit in the east of one.
fn two_rooms(stair: StairSpec, rise: f64, people: GroupSpec, goes_up: bool) -> ScenarioSpec {
    let [from, to] = if goes_up { ["0", "1"] } else { ["1", "0"] };
    floors(&[&[ROOM], &[ROOM]], rise)
        .stairs([stair])
        .exits([way_out(to, door_at(10.0, [2.0, 8.0]))])
        .groups([people.floor(from)])
}

pub(super) fn stair_speed(subject: &Subject) -> Finding {
    const STEPS: f64 = 36.0;
    const SPEEDS: [f64; 2] = [0.5, 0.7];
    let flight = stair("A", 2.0, door_at(0.0, [4.0, 6.0]), 2)
        .shape(StairShape::Straight)
        .flights(1)
        .riser(0.178)
        .tread(0.279);
    let walker = GroupSpec::new()
        .positions([[3.0, 5.0]])
        .desired_speed(1.34)
        .stair_speed_up(SPEEDS[0])
        .stair_speed_down(SPEEDS[1]);
    let time = |goes_up| {
        subject.mean(
            two_rooms(flight.clone(), STEPS * 0.178, walker.clone(), goes_up),
            |run| {
                let mut seconds = 0.0;
                let out = watch_to_end(run, |run| {
                    let on_steps = run.places().filter(|(_, place)| {
                        (1e-6..STEPS * 0.178 - 1e-6).contains(&place.elevation)
                    });
                    seconds += on_steps.count() as f64 * run.time_step();
                })?;
                Ok(out.then_some(seconds))
            },
        )
    };
    Ok(time(true)?.zip(time(false)?).map(|(up, down)| {
        let passed = [up * SPEEDS[0], down * SPEEDS[1]]
            .iter()
            .all(|run| (run / (STEPS * 0.279) - 1.0).abs() <= 0.1);
        (format!("{up:.1} and {down:.1} s"), passed)
    }))
}

pub(super) fn stair_queue(subject: &Subject) -> Finding {
    let room = [-20.0, -1.5, -12.0, 3.5];
    let plan = floors(
        &[&[room, [-12.0, 0.0, 0.0, 2.0]], &[[-12.0, -1.5, 0.0, 3.5]]],
        3.5,
    )
    .stairs([stair("A", 2.0, door_at(0.0, [0.0, 2.0]), 2)])
    .exits([way_out("1", door_at(-12.0, [-1.0, 3.0]))])
    .groups([group(150, room).floor("0")]);
    // For how long the 2 × 2 m before a place hold over 2 people per m².
    let queue_before = |mouth: f64| {
        subject.mean(plan.clone(), |run| {
            let mut seconds = 0.0;
            let out = watch_to_end(run, |run| {
                let is_there = |point: DVec2| {
                    (mouth - 2.0..mouth).contains(&point.x) && (0.0..2.0).contains(&point.y)
                };
                let there = run
                    .places()
                    .filter(|(_, place)| place.elevation == 0.0 && is_there(place.position));
                seconds += if there.count() > 8 {
                    run.time_step()
                } else {
                    0.0
                };
            })?;
            Ok(out.then_some(seconds))
        })
    };
    let queues = queue_before(-12.0)?.zip(queue_before(0.0)?);
    Ok(queues.map(|(door, foot)| (format!("{door:.0} and {foot:.0} s"), door.min(foot) > 10.0)))
}

/// Of 100 people on each of these widths, per second.
fn stair_flows(
    subject: &Subject,
    widths: [f64; 3],
    goes_up: bool,
) -> Result<Option<Vec<f64>>, evac_scenario::Error> {
    let of_width = |width: f64| {
        let plan = two_rooms(
            stair("A", width, door_at(0.0, [4.0, 6.0]), 2),
            3.5,
            group(100, ROOM),
            goes_up,
        );
        let flows = subject
            .ensemble(plan)?
            .statistics(|run| run.evacuation_time.and(flow(&run.exit_times)));
        Ok(flows.map(|flows| flows.mean))
    };
    widths.into_iter().map(of_width).collect()
}

pub(super) fn stair_width(subject: &Subject) -> Finding {
    let widths = [1.0, 1.4, 1.8];
    Ok(stair_flows(subject, widths, false)?
        .zip(stair_flows(subject, widths, true)?)
        .map(|(down, up)| {
            let rise = [&down, &up]
                .iter()
                .all(|flows| flows.is_sorted_by(|a, b| a < b));
            let passed = rise && down.iter().zip(&up).all(|(down, up)| down > up);
            (
                format!("down {}, up {} /s", listed(&down, 2), listed(&up, 2)),
                passed,
            )
        }))
}

pub(super) fn stair_flow(subject: &Subject) -> Finding {
    let widths = [1.0, 1.2, 1.8];
    Ok(stair_flows(subject, widths, false)?.map(|flows| {
        let by_hand =
            |width| hand_calculation::flow(width) * hand_calculation::stair_factor(0.175, 0.28);
        let ratios = Vec::from_iter(
            flows
                .iter()
                .zip(widths)
                .map(|(flow, width)| flow / by_hand(width)),
        );
        (
            format!("{} times", listed(&ratios, 2)),
            ratios.iter().all(|ratio| (0.85..=1.05).contains(ratio)),
        )
    }))
}

pub(super) fn three_storeys(subject: &Subject) -> Finding {
    let plan = floors(&[&[ROOM], &[ROOM], &[ROOM]], 3.5)
        .stairs([stair("A", 1.2, door_at(0.0, [4.0, 5.2]), 3)])
        .exits([way_out("0", door_at(10.0, [4.0, 6.0]))]);
    let usual = group(20, ROOM).desired_speed(1.3);
    let time = |people: GroupSpec| {
        let runs = subject.ensemble(
            plan.clone()
                .groups(["0", "1", "2"].map(|floor| people.clone().floor(floor))),
        )?;
        Ok(runs.evacuation_time().map(|time| time.mean))
    };
    let variants = [
        usual.clone(),
        usual.clone().desired_speed(0.8),
        usual.premovement(Distribution::Uniform(20.0, 60.0)),
    ];
    let times: Option<Vec<f64>> = variants
        .into_iter()
        .map(time)
        .collect::<Result<_, evac_scenario::Error>>()?;
    Ok(times.map(|times| {
        (
            format!("{} s", listed(&times, 0)),
            times[0] < times[1].min(times[2]),
        )
    }))
}

pub(super) fn over_another_floor(subject: &Subject) -> Finding {
    // The way on the level is a U with legs of this length. Its ends have a stair each, to a bridge.
    let share_on_stairs = |leg: f64| {
        let level = [
            [0.0, 0.0, 4.0, leg],
            [0.0, leg, 14.0, leg + 2.0],
            [10.0, 0.0, 14.0, leg],
        ];
        let plan = floors(&[&level, &[[0.0, 0.0, 14.0, 4.0]]], 3.5)
            .stairs(
                [("A", 0.0), ("B", 14.0)]
                    .map(|(name, x)| stair(name, 1.5, door_at(x, [1.0, 2.5]), 2)),
            )
            .exits([way_out("0", Shape::line([11.0, 0.0], [13.0, 0.0]))])
            .groups([group(10, [0.0, 0.0, 4.0, 4.0]).floor("0")]);
        let runs = subject.ensemble(plan)?;
        Ok::<_, evac_scenario::Error>(runs.statistics(|run| {
            run.evacuation_time
                .and(Some(run.stairs.get("A")?.people as f64))
        }))
    };
    Ok(share_on_stairs(70.0)?
        .zip(share_on_stairs(10.0)?)
        .map(|(long, short)| {
            (
                format!("{:.0} and {:.0} of 10", long.mean, short.mean),
                long.mean > 9.0 && short.mean < 1.0,
            )
        }))
}
