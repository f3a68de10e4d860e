use evac::sfm_core::PairLaw;
use evac::{Layout, Learner, Part};
use evac_study::train::{Training, train, write_samples};

use crate::{RULES, assert_within, learn, room};

#[test]
fn fourteen_rules_trained_at_a_walk_survive_a_rush() {
    assert!(RULES.model.rule_count().unwrap() <= 14);
    assert_within(0.05, &room(&[]), &RULES.model);
    let rush = assert_within(0.1, &room(&[("groups.0.desired_speed", "5")]), &RULES.model);
    assert!(
        rush.models[0].evacuations.out_of_range < 1e-3,
        "{:?}",
        rush.rows()
    );
    assert!(
        rush.models[0]
            .r_squared
            .unwrap()
            .iter()
            .all(|&axis| axis > 0.9),
        "{:?}",
        rush.rows()
    );
}

#[test]
fn push_never_rises() {
    let law = RULES.model.pair_law().unwrap();
    let pushes: Vec<f64> = (-700..1500)
        .map(|millimetres| law.push(f64::from(millimetres) / 1000.0))
        .collect();
    assert!(
        pushes
            .windows(2)
            .all(|pair| pair[1] <= pair[0] * (1.0 + 1e-12))
    );
}

#[test]
fn each_rule_is_true_at_its_own_words() {
    let scenario = room(&[]);
    for (part, predictor) in RULES.model.parts() {
        let base = predictor.rules().unwrap();
        for rule in base.rules() {
            // An input without a condition may have any value, so it takes its largest.
            let inputs = base.input_variables().iter().zip(&rule.conditions);
            let at: Vec<f64> = inputs
                .map(|(input, set)| set.map_or(input.range[1], |set| input.sets[set].centre))
                .collect();
            assert!(part == Part::Push || at.iter().all(|&value| value >= 0.0));
            let said = base.output_variables()[0].sets[rule.conclusions[0]].centre;
            approx::assert_relative_eq!(
                said,
                part.of(scenario.law().pairs().unwrap(), &at).unwrap(),
                max_relative = 0.2
            );
        }
    }
    let text = RULES.model.describe().unwrap();
    assert!(text.contains("rub past each other") && text.contains("halfway between"));
}

#[test]
fn pairwise_networks_match_the_equations() {
    for learner in [Learner::Mlp, Learner::Rbf] {
        let model = learn(
            &room(&[]),
            Training {
                learner,
                ..Training::default()
            },
        )
        .model;
        assert_eq!((model.learner(), model.rule_count()), (learner, None));
        assert_within(0.05, &room(&[]), &model);
    }
}

#[test]
fn per_axis_models_match_the_equations_without_contact() {
    let scenario = room(&[("model.contact", "false")]);
    for (learner, fit, error) in [
        (Learner::Infgmn, 0.8, 0.15),
        (Learner::Mlp, 0.9, 0.1),
        (Learner::Rbf, 0.9, 0.1),
    ] {
        let model = learn(
            &scenario,
            Training {
                learner,
                layout: Layout::PerAxis,
                ..Training::default()
            },
        )
        .model;
        let comparison = crate::judge(&scenario, &model, 6);
        let result = &comparison.models[0];
        assert!(
            result.r_squared.unwrap().iter().all(|&axis| axis > fit)
                && result.error.unwrap().mean.abs() < error,
            "{:?}",
            comparison.rows()
        );
    }
}

#[test]
fn a_law_that_looks_ahead_is_learned_in_two_dozen_rules() {
    let scenario = room(&[("model.preset", "\"measured\"")]);
    let model = learn(&scenario, Training::default()).model;
    assert!(model.rule_count().unwrap() <= 24 && model.parts().any(|(part, _)| part == Part::Pace));
    assert_within(0.1, &scenario, &model);
}

#[test]
fn threads_do_not_change_the_model() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let alone = pool.install(|| learn(&room(&[]), Training::default()));
    assert_eq!(
        alone.model.to_json().unwrap(),
        RULES.model.to_json().unwrap()
    );
}

#[test]
fn settings_that_cannot_be_met_are_refused() {
    let refusal = |training| {
        train(&room(&[]), &training, |_, _| {})
            .unwrap_err()
            .to_string()
    };
    assert!(
        refusal(Training {
            max_rules: Some(2),
            ..Training::default()
        })
        .contains("for a law of 3 parts")
    );
    assert!(
        refusal(Training {
            max_rules: Some(usize::MAX),
            ..Training::default()
        })
        .contains("to 768")
    );
    assert!(
        refusal(Training {
            learner: Learner::Mlp,
            max_rules: Some(9),
            ..Training::default()
        })
        .contains("not mlp")
    );
}

#[test]
fn samples_are_the_teacher_s_values() {
    let mut table = Vec::new();
    write_samples(&RULES.sets, &mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    assert!(table.starts_with("part,gap,overlap,sliding,deficit,output,scale\n"));
    let row: Vec<&str> = table.lines().last().unwrap().split(',').collect();
    assert_eq!(row[..4], ["drive", "", "", ""]);
    assert_eq!(
        row[5].parse::<f64>().unwrap(),
        row[4].parse::<f64>().unwrap() / 0.5
    );
}
