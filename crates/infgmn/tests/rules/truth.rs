//! Rules that mean what they say.

use infgmn::{Estimator, Fit, RuleBase, Samples, Schema, Shape, silent};
use learn_core::metrics::r_squared;
use ndarray::{Array2, Axis};
use rand::RngExt;

use crate::{column_of, push_law, quick, scatter};

/// The definition again, from the memberships alone. Also checks what the rules report.
fn assert_true(base: &RuleBase, inputs: &Array2<f64>, targets: &Array2<f64>) {
    let mut won = vec![Vec::new(); base.rules().len()];
    for (row, &target) in inputs.rows().into_iter().zip(targets) {
        let firings = base.rules().iter().map(|rule| {
            let memberships = rule
                .tests()
                .map(|(input, set)| base.input_variables()[input].sets[set].membership(row[input]));
            -memberships.product::<f64>()
        });
        won[firings
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
            .0]
            .push(target);
    }
    for ((rule, won), evidence) in base.rules().iter().zip(won).zip(base.evidence()) {
        let output = &base.output_variables()[0];
        let (share, mean) = (
            won.len() as f64 / targets.len() as f64,
            won.iter().sum::<f64>() / won.len() as f64,
        );
        let conclusion = output.sets[rule.conclusions[0]].centre;
        assert!(
            share >= 0.01 && (conclusion - mean).abs() <= 0.5 * targets.std(0.0),
            "{base}"
        );
        assert!(output.covers(conclusion) && rule.log_weight == 0.0);
        approx::assert_abs_diff_eq!(
            &[evidence.share, evidence.means[0]][..],
            &[share, mean][..],
            epsilon = 1e-9
        );
    }
    assert_eq!(base.evidence().len(), base.rules().len());
}

/// Friedman's first problem, with unit noise and three idle inputs.
fn friedman(rows: usize, seed: u64) -> (Array2<f64>, Array2<f64>) {
    let mut rng = learn_core::seeded_rng(seed);
    let inputs = Array2::from_shape_simple_fn((rows, 8), || rng.random::<f64>());
    let targets = column_of(&inputs, |x| {
        10.0 * (std::f64::consts::PI * x[0] * x[1]).sin()
            + 20.0 * (x[2] - 0.5).powi(2)
            + 10.0 * x[3]
            + 5.0 * x[4]
    });
    (
        inputs,
        targets.mapv(|y| y + 3_f64.sqrt() * rng.random_range(-1.0..1.0)),
    )
}

#[test]
fn default_rules_are_true_and_accurate() {
    let ((inputs, targets), (unseen, truth)) = (friedman(1000, 1), friedman(1000, 2));
    for budget in [8, 16] {
        let base = Fit::at_most(budget)
            .regression(inputs.view(), targets.view())
            .unwrap();
        assert_true(&base, &inputs, &targets);
        assert!(
            r_squared(truth.view(), base.recall(unseen.view()).unwrap().view()).unwrap() > 0.91
        );
        assert!(
            base.to_string().contains("% of rows, which average")
                && !base.to_string().contains("weight")
        );
    }
}

#[test]
fn a_fit_that_is_stopped_or_barely_tuned_is_still_true() {
    let (inputs, targets) = friedman(400, 3);
    let (samples, mut calls) = (Samples::new(inputs.view(), targets.view()).unwrap(), 0);
    let mut stop = |_| {
        calls += 1;
        std::ops::ControlFlow::Break(())
    };
    assert_true(
        &Fit::default()
            .fit_with_progress(&samples, &mut stop)
            .unwrap(),
        &inputs,
        &targets,
    );
    assert_eq!(calls, 1);
    assert_true(
        &Fit::default().effort(0.01).fit(&samples).unwrap(),
        &inputs,
        &targets,
    );
}

#[test]
fn an_untrue_rule_is_found_out_and_training_mends_it() {
    let gaps = scatter(300, 1) * 0.7 - 0.1;
    let pushes = gaps.mapv(|gap| if gap < 0.25 { 900.0 } else { 0.0 });
    let (samples, mut law) = (
        Samples::new(gaps.view(), pushes.view()).unwrap(),
        push_law(),
    );
    assert_eq!(law.true_of(&samples).unwrap(), [false, true]);
    Fit::default()
        .train(&mut law, &samples, &mut silent)
        .unwrap();
    assert_true(&law, &gaps, &pushes);
    assert_eq!(law.output_variables()[0].unit, "N");
    assert!(law.edited(|_, _, _| ()).unwrap().evidence().is_empty());
}

#[test]
fn words_follow_values() {
    // All that matters happens in the top fifth, so no set there may be called low.
    let inputs = scatter(800, 1);
    let targets = inputs.mapv(|x| (x - 0.8).max(0.0));
    let base = quick(6).regression(inputs.view(), targets.view()).unwrap();
    let sets = &base.input_variables()[0].sets;
    assert!(sets.len() > 2);
    for set in sets {
        assert_eq!(
            (set.word.contains("low"), set.word.contains("high")),
            (set.centre < 0.4375, set.centre > 0.5625),
            "{base}"
        );
    }
}

#[test]
fn texts_and_flags_have_words_of_their_own() {
    let plain = scatter(600, 2);
    let inputs = Array2::from_shape_fn((600, 4), |(row, column)| {
        f64::from(if column < 3 {
            (plain[[row, 0]] * 3.0) as usize == column
        } else {
            plain[[row, 1]] < 0.5
        })
    });
    let targets = (&inputs.column(1) * 10.0 + &inputs.column(3) * 4.0).insert_axis(Axis(1));
    let schema = Schema::named(&["door=ajar", "door=open", "door=shut", "alarm"], &["flow"]);
    let base = Fit::default()
        .schema(schema)
        .regression(inputs.view(), targets.view())
        .unwrap();
    assert_true(&base, &inputs, &targets);
    assert!(
        base.sentences()[0].starts_with("IF door is open AND alarm is yes THEN"),
        "{base}"
    );
    assert!(base.to_string().contains("door is not open"), "{base}");
    assert_eq!(base.input_variables()[3].sets[1].shape, Shape::RampUp);
}
