use std::collections::HashSet;

use infgmn::{Estimator, Fit, Monotone, Readability, RuleBase, Samples};
use learn_core::metrics::{accuracy, r_squared};
use ndarray::{Array1, Array2, Axis, concatenate};

use crate::{column_of, quick, scatter};

fn assert_readable(base: &RuleBase, limits: Readability) {
    for input in base.input_variables() {
        assert!(input.sets.len() <= limits.input_sets);
        assert!(input.sets.iter().all(|set| input.covers(set.centre)));
        assert!(input.sets.is_sorted_by(|a, b| a.centre < b.centre));
    }
    for output in base.output_variables() {
        assert!(output.sets.len() <= limits.output_sets);
        assert!(
            output
                .sets
                .windows(2)
                .all(|pair| pair[0].centre < pair[1].centre)
        );
    }
    assert!(
        base.rules()
            .iter()
            .all(|rule| (1..=limits.conditions).contains(&rule.tests().count()))
    );
    assert_eq!(
        base.rules()
            .iter()
            .map(|rule| &rule.conditions)
            .collect::<HashSet<_>>()
            .len(),
        base.rules().len()
    );
}

#[test]
fn rules_are_accurate_readable_and_ignore_an_idle_input() {
    let inputs = scatter(1200, 5);
    let targets = column_of(&inputs, |x| {
        (3.0 * x[0] * x[1]).sin() + (x[2] - 0.5).abs() + 0.5 * x[3]
    });
    let (seen, unseen) = (
        inputs.view().split_at(Axis(0), 800),
        targets.view().split_at(Axis(0), 800),
    );
    for (limits, least) in [(Readability::default(), 0.95), (Readability::STRICT, 0.8)] {
        let base = Fit::at_most(8)
            .readability(limits)
            .regression(seen.0, unseen.0)
            .unwrap();
        assert!(base.rules().len() <= 8);
        assert_readable(&base, limits);
        assert!(base.input_variables()[4].sets.is_empty(), "{base}");
        assert!(r_squared(unseen.1, base.recall(seen.1).unwrap().view()).unwrap() > least);
    }
}

#[test]
fn weights_fit_the_relative_error() {
    let inputs = scatter(1000, 1);
    let targets = (&inputs * 5.0).exp();
    let relative_error = |weights: Array1<f64>| {
        let samples = Samples::new(inputs.view(), targets.view())
            .unwrap()
            .weighted(weights.view())
            .unwrap();
        let law = Fit::at_most(5).fit(&samples).unwrap();
        (law.recall(inputs.view()).unwrap() / &targets - 1.0)
            .pow2()
            .mean()
            .unwrap()
            .sqrt()
    };
    let (weighted, even) = (
        relative_error(targets.column(0).powi(-2)),
        relative_error(Array1::ones(1000)),
    );
    assert!(
        weighted < 0.1 && weighted < even / 2.0,
        "{weighted} against {even}"
    );
}

#[test]
fn monotony_holds_everywhere_even_against_the_data() {
    let inputs = scatter(400, 3);
    let targets = column_of(&inputs, |x| {
        x[0] + 0.4 * (12.0 * x[0]).sin() - x[1] + (5.0 * x[2]).cos()
    });
    let fit = quick(8)
        .monotone(0, Monotone::Rising)
        .monotone(1, Monotone::Falling);
    let base = fit.regression(inputs.view(), targets.view()).unwrap();
    assert!(r_squared(targets.view(), base.recall(inputs.view()).unwrap().view()).unwrap() > 0.6);
    let probes = scatter(5000, 3) * 3.0 - 1.0;
    for step in [[0.01, 0.0, 0.0], [0.0, -0.01, 0.0]] {
        let moved = &probes + &Array1::from(step.to_vec());
        let change = base.recall(moved.view()).unwrap() - base.recall(probes.view()).unwrap();
        assert!(change.iter().all(|&change| change > -1e-12));
    }
}

#[test]
fn several_outputs_are_learned_from_rows_with_gaps() {
    let mut inputs = scatter(500, 2);
    let (sum, bowl) = (
        column_of(&inputs, |x| 1e6 * x.sum()),
        column_of(&inputs, |x| (x[0] - 0.5).powi(2)),
    );
    let targets = concatenate![Axis(1), sum, bowl];
    (0..500)
        .step_by(50)
        .for_each(|row| inputs[[row, 1]] = f64::NAN);
    let base = quick(8).regression(inputs.view(), targets.view()).unwrap();
    assert!(r_squared(targets.view(), base.recall(inputs.view()).unwrap().view()).unwrap() > 0.9);
}

#[test]
fn a_classifier_uses_no_more_rules_than_it_needs() {
    let inputs = scatter(600, 3);
    let classes: Vec<usize> = inputs
        .column(1)
        .iter()
        .map(|x| (x * 3.0) as usize)
        .collect();
    let classifier = quick(12)
        .classification(inputs.view(), &classes, &["red", "green", "blue", "unseen"])
        .unwrap();
    assert!(accuracy(&classes, &classifier.classify(inputs.view()).unwrap()).unwrap() > 0.97);
    assert!(classifier.rule_base().rules().len() <= 4);
    assert!(
        classifier
            .to_string()
            .contains("IF x2 is lowest THEN class is red"),
        "{classifier}"
    );
}

#[test]
fn the_report_shows_what_more_rules_buy() {
    let inputs = scatter(200, 1);
    let report = quick(1)
        .regression_report(inputs.view(), (&inputs * 6.0).sin().view(), &[1, 4])
        .unwrap();
    assert_eq!(report.scores[0].rules, 1);
    assert!(
        report.scores[1].score < report.scores[0].score / 4.0,
        "{report}"
    );
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let inputs: Array2<f64> = scatter(100, 2);
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            quick(4)
                .attempts(3)
                .regression(inputs.view(), inputs.pow2().view())
                .unwrap()
        })
    };
    assert_eq!(fit(1), fit(3));
}
