//! The typed description, and runs that are watched, changed, cancelled and resumed.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use evac_scenario::sfm_core::{DVec2, Parameters, SocialForce};
use evac_scenario::spec::{Distribution, ExitSpec, FloorSpec, GroupSpec, ScenarioSpec, Shape};
use evac_scenario::{Batch, Ensemble, Observer, Run, Scenario, Tracker};

use crate::scenario;

fn room() -> Scenario {
    let exit = |name, x| {
        ExitSpec::new()
            .name(name)
            .line(Shape::line([x, 2.0], [x, 3.0]))
    };
    let spec = ScenarioSpec::new()
        .floor(FloorSpec::new().wkt(Shape::rectangle([0.0, 0.0], [8.0, 5.0])))
        .exits([exit("west", 0.0), exit("east", 8.0)])
        .groups([GroupSpec::new()
            .count(30)
            .desired_speed(Distribution::Uniform(1.0, 1.5))]);
    Scenario::new(spec).unwrap()
}

#[test]
fn a_description_and_its_file_give_the_same_result() {
    for original in [room(), scenario(include_str!("every-key.toml"), &[])] {
        let reread = scenario(&original.spec().to_toml().unwrap(), &[]);
        assert_eq!(reread.spec(), original.spec());
        assert_eq!(reread.run(1).unwrap(), original.run(1).unwrap());
    }
}

#[test]
fn other_people_or_another_law_share_the_building_and_need_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let plan = folder.path().join("plan.wkt");
    std::fs::write(&plan, "POLYGON ((0 0, 8 0, 8 5, 0 5, 0 0))").unwrap();
    let first = room()
        .edit(|spec| spec.floor = Some(FloorSpec::new().file(&plan)))
        .unwrap();
    std::fs::remove_file(plan).unwrap();
    let changes = ["groups.0.count=9", "model.tau=0.3"].map(|change| change.parse().unwrap());
    let second = first.with_overrides(&changes).unwrap();
    assert!(std::ptr::eq(&first.layout().floor, &second.layout().floor));
    let closed = second
        .edit(|spec| spec.exits[0].closed = Some(true))
        .unwrap();
    assert_eq!(closed.run(1).unwrap().exits["east"], 9);
}

#[test]
fn a_fingerprint_follows_the_forces_of_a_plugged_in_law() {
    let under = |strength| {
        let law = SocialForce::new(Parameters {
            strength,
            ..Parameters::HELBING_2000
        })
        .unwrap();
        room().with_model(Arc::new(law), "mine")
    };
    let made = Ensemble::new(&under(900.0), Vec::new());
    assert!(made.is_of(&under(900.0)) && !made.is_of(&under(901.0)));
    assert!(room().law().looks_ahead() && !under(900.0).law().looks_ahead());
}

#[test]
fn a_run_outlives_its_scenario_and_shows_every_step_to_each_observer() {
    let run = room().start(1).unwrap();
    let (result, steps, fullest) = std::thread::spawn(|| {
        let (mut steps, mut fullest) = (0, 0);
        let observers: &mut [&mut dyn Observer] =
            &mut [&mut |_: &Run| steps += 1, &mut |run: &Run| {
                fullest = run.people().count().max(fullest)
            }];
        (run.watch(observers).unwrap(), steps, fullest)
    })
    .join()
    .unwrap();
    assert_eq!((&result, fullest), (&room().run(1).unwrap(), 30));
    assert_eq!(steps, (result.simulated_time / 0.02).ceil() as usize + 1);
}

#[test]
fn doors_and_people_can_be_changed_in_flight() {
    let mut run = room().start(1).unwrap();
    while run.time() < 3.0 && run.step().unwrap() {}
    run.edit(|spec| spec.exits[0].closed = Some(true)).unwrap();
    let someone = run.people().next().unwrap().0.id;
    assert!(run.remove_person(someone) && !run.remove_person(someone));
    let latecomers = [0.5, 4.5].map(|y| run.add_person(0, DVec2::new(4.0, y)).unwrap());
    assert!(latecomers == [30, 31] && run.add_person(0, DVec2::new(4.0, 0.5)).is_err());
    assert!(run.edit(|spec| spec.groups[0].count = Some(3)).is_err());
    let result = run.finish().unwrap();
    assert_eq!((result.people, result.evacuated), (31, 31));
    assert!(result.times_by_exit["west"].iter().all(|&time| time <= 3.0));
}

#[test]
fn a_cancelled_ensemble_resumes_to_the_same_runs() {
    let (room, pool) = (
        room(),
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap(),
    );
    let stop = |progress: evac_scenario::Progress| {
        if progress.done < 2.5 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let cut_short = pool.install(|| room.ensemble(1..=6, stop)).unwrap();
    assert_eq!(
        (cut_short.runs.len(), cut_short.missing_seeds.len()),
        (2, 4)
    );

    let started = AtomicUsize::new(0);
    let count = |_, is_saved: bool| {
        started.fetch_add(usize::from(!is_saved), Relaxed);
        Vec::new()
    };
    let resumed = room.batch(
        Batch::Runs(6),
        &[cut_short],
        &count,
        &Tracker::new(6, |_| {}),
    );
    assert_eq!(
        (resumed.unwrap(), started.into_inner()),
        (room.ensemble(1..=6, |_| {}).unwrap(), 4)
    );
}
