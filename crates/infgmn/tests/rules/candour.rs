use infgmn::{Fit, Monotone, Readability, RuleBase};
use ndarray::Array2;

fn line(fit: Fit) -> RuleBase {
    let x = Array2::from_shape_fn((400, 1), |(row, _)| row as f64 / 100.0);
    let y = &x * 2.0;
    let weights = y.column(0).mapv(|y| 1.0 / (y * y + 0.25));
    let fit = fit.monotone(0, Monotone::Rising).odd(0);
    fit.weighted_regression(x.view(), y.view(), weights.view())
        .unwrap()
}

#[test]
fn an_odd_fit_is_mirrored_and_leaves_zero_in_a_straight_line() {
    let rules = line(Fit::at_most(3));
    let at = |x: f64| rules.recall_row(&[x]).unwrap()[0];
    for x in [0.001, 0.1, 1.0, 3.0] {
        approx::assert_relative_eq!(at(x), 2.0 * x, max_relative = 0.03);
        approx::assert_relative_eq!(at(-x), -at(x), max_relative = 1e-6);
    }
    assert!(
        Fit::default()
            .odd(1)
            .regression(Array2::eye(1).view(), Array2::eye(1).view())
            .is_err()
    );
}

#[test]
fn candid_rules_are_true_at_their_own_centres() {
    let worst_untruth = |candour| {
        let base = line(Fit::at_most(3).readability(Readability {
            candour,
            ..Readability::default()
        }));
        let untruth = |rule: &infgmn::Rule| {
            let input = base.input_variables()[0].sets[rule.conditions[0].unwrap()].centre;
            (base.output_variables()[0].sets[rule.conclusions[0]].centre - 2.0 * input).abs()
        };
        base.rules().iter().map(untruth).fold(0.0, f64::max)
    };
    let (candid, plain) = (worst_untruth(0.002), worst_untruth(0.0));
    assert!(
        candid < 1.0 && candid < plain / 2.0,
        "{candid} against {plain}"
    );
}
