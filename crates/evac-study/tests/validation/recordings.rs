//! Validating against recordings, and learning from them. The recordings are made by known laws.

use std::path::Path;

use evac::infgmn::Format;
use evac::{LearnedModel, Learner};
use evac_files::output::Output;
use evac_files::trajectory::Writer;
use evac_scenario::{Override, Scenario, Trajectory};
use evac_study::law::{measured_rules, with_people};
use evac_study::train::{Effort, Training, train_from_recordings};
use evac_study::validate::validate;

/// Slower and broader than any first guess.
const KNOWN: &str = "model = { preset = 'measured', desired_speed = 1.05, radius = 0.22 }";

fn room(door: f64) -> String {
    format!(
        "floor.funnel_room = {{ size = [9, 5], door_width = {door} }}\nlines = [{{ name = 'gate', line = 'LINESTRING (9.1 0, 9.1 5)' }}]\n"
    )
}

fn crowd(count: usize) -> String {
    format!("groups = [{{ count = {count}, area = 'POLYGON ((0 0, 6 0, 6 5, 0 5, 0 0))' }}]\n")
}

/// Records a crowd under the known law, and gives the scenario that plays it again.
fn recorded(folder: &Path, door: f64, count: usize) -> Scenario {
    let scenario = Scenario::from_toml(&(room(door) + &crowd(count) + KNOWN), &[]).unwrap();
    let file = folder.join(format!("{count}.txt"));
    let writer = Writer::create(
        Output::create(&file, &[]).unwrap(),
        &scenario.layout().floor.walkable,
        10.0,
    )
    .unwrap();
    scenario
        .start(7)
        .unwrap()
        .watch(&mut [&mut Trajectory::new(writer, 10.0)])
        .unwrap();
    Scenario::from_toml(
        &format!("{}groups = [{{ recording.file = {:?} }}]", room(door), file),
        &[],
    )
    .unwrap()
}

fn under(scenario: &Scenario, model: &LearnedModel) -> Scenario {
    with_people(scenario, model.people())
        .unwrap()
        .with_model(model.force_model().unwrap(), "learned")
}

#[test]
fn the_law_that_made_a_recording_validates_and_another_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let again = recorded(folder.path(), 1.0, 50);
    let known = again
        .with_overrides(&Override::from_toml(KNOWN, "known").unwrap())
        .unwrap();
    let hurried = known
        .with_overrides(&[Override::new("model.desired_speed", "1.5")])
        .unwrap();
    let [own, other] = [&known, &hurried]
        .map(|scenario| validate(std::slice::from_ref(scenario), 3, |_| {}).unwrap());
    assert!(
        own.flow_error.unwrap().worst < 0.1 && own.passage_error.unwrap().worst < 0.1,
        "{}",
        own.verdict()
    );
    assert!(other.flow_error.unwrap().worst > 0.1, "{}", other.verdict());
    let prediction = own.prediction.unwrap();
    assert!(
        prediction.law < 0.5 * prediction.keep_velocity,
        "{}",
        own.verdict()
    );

    // The same recording, measured by hand from the result of its own run.
    let run = Scenario::from_toml(&(room(1.0) + &crowd(50) + KNOWN), &[])
        .unwrap()
        .run(7)
        .unwrap();
    let (times, recorded) = (&run.lines["gate"].times, &own.scenarios[0].recorded);
    approx::assert_relative_eq!(
        recorded.passage,
        times.iter().sum::<f64>() / 50.0,
        max_relative = 0.005
    );
    approx::assert_relative_eq!(
        recorded.flow,
        40.0 / (0.9 * (times[44] - times[5]) + 0.1 * (times[45] - times[4])),
        max_relative = 0.005
    );
    assert_eq!(own.to_html().unwrap().matches("<canvas").count(), 2);

    let without_line = known.edit(|spec| spec.lines.clear()).unwrap();
    assert!(
        validate(&[without_line], 3, |_| {})
            .unwrap()
            .passage_error
            .unwrap()
            .worst
            < 0.1
    );
    let plain = Scenario::from_toml(&(room(1.0) + &crowd(5)), &[]).unwrap();
    assert!(
        validate(&[plain], 1, |_| {})
            .unwrap_err()
            .to_string()
            .contains("has no recording")
    );
}

#[test]
fn training_tries_no_body_that_is_too_broad_for_the_recorded_door() {
    let folder = tempfile::tempdir().unwrap();
    let recording = [recorded(folder.path(), 0.36, 6)];
    let rules = train_from_recordings(
        &recording,
        &Training::default(),
        Effort { rounds: 4 },
        |_| {},
    )
    .unwrap();
    assert_eq!(under(&recording[0], &rules).run(1).unwrap().evacuated, 6);
}

#[test]
fn training_recovers_a_known_law_on_another_plan() {
    let folder = tempfile::tempdir().unwrap();
    let recordings =
        [(0.9, 30), (2.0, 60), (3.0, 10)].map(|(door, count)| recorded(folder.path(), door, count));
    let rules = train_from_recordings(&recordings, &Training::default(), Effort::default(), |_| {})
        .unwrap();
    assert_eq!(rules.rule_count(), Some(24));
    let plan = "floor.wkt = 'POLYGON ((0 0, 8 0, 8 3, 14 3, 14 12, 12.6 12, 12.6 4.4, 8 4.4, 8 8, 0 8, 0 0))'
        exits = [{ line = 'LINESTRING (12.6 12, 14 12)' }]\n".to_owned() + &crowd(60);
    let time = |scenario: Scenario| {
        scenario
            .ensemble(1..=10, |_| {})
            .unwrap()
            .evacuation_time()
            .unwrap()
            .mean
    };
    let from_file = LearnedModel::from_fll(&rules.export(Format::Fll).unwrap()).unwrap();
    assert_eq!(from_file.people(), rules.people());
    let (known, learned) = (
        Scenario::from_toml(&(plan.clone() + KNOWN), &[]).unwrap(),
        under(&Scenario::from_toml(&plan, &[]).unwrap(), &from_file),
    );
    approx::assert_relative_eq!(time(learned), time(known), max_relative = 0.05);
}

#[test]
fn training_gives_the_same_on_any_number_of_threads_and_a_network_follows_the_rules() {
    let folder = tempfile::tempdir().unwrap();
    let recordings = [recorded(folder.path(), 1.2, 20)];
    let train = |threads, learner| {
        let (pool, training) = (
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap(),
            Training {
                learner,
                ..Training::default()
            },
        );
        pool.install(|| train_from_recordings(&recordings, &training, Effort { rounds: 4 }, |_| {}))
            .unwrap()
    };
    let rules = train(1, Learner::Infgmn);
    assert_eq!(
        rules.to_json().unwrap(),
        train(3, Learner::Infgmn).to_json().unwrap()
    );
    let passage = |model: &LearnedModel| {
        validate(&[under(&recordings[0], model)], 10, |_| {})
            .unwrap()
            .passage_error
            .unwrap()
            .mean
    };
    for learner in [Learner::Mlp, Learner::Rbf] {
        approx::assert_abs_diff_eq!(passage(&train(2, learner)), passage(&rules), epsilon = 0.04);
    }
}

#[test]
fn under_the_built_in_rules_a_crush_builds_pressure_and_nobody_passes_through() {
    const INJURIOUS: f64 = 1600.0;
    let rules = measured_rules().unwrap();
    let watch = |speed: f64| {
        let scenario = Scenario::from_toml(
            &(room(0.8) + &crowd(120)),
            &[Override::new("groups.0.desired_speed", speed)],
        )
        .unwrap();
        let mut closest = f64::MAX;
        let mut look = |run: &evac_scenario::Run| {
            let places = Vec::from_iter(run.people().map(|(person, _)| person.position));
            for (index, one) in places.iter().enumerate() {
                closest = places[..index]
                    .iter()
                    .map(|other| one.distance(*other))
                    .fold(closest, f64::min);
            }
        };
        let result = under(&scenario, &rules)
            .start(1)
            .unwrap()
            .watch(&mut [&mut look])
            .unwrap();
        (result, closest)
    };
    let ((calm, _), (crush, closest)) = (watch(1.4), watch(6.0));
    assert!(
        calm.peak_pressure < INJURIOUS && crush.peak_pressure > 1.5 * INJURIOUS,
        "{} against {}",
        crush.peak_pressure,
        calm.peak_pressure
    );
    assert!(closest > 0.15 && crush.evacuated == 120, "{closest}");
}
