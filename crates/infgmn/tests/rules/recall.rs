use approx::assert_abs_diff_eq;
use infgmn::{Rule, RuleBase};
use ndarray::Array1;
use proptest::prelude::*;

use crate::{push_law, rule_bases, scatter};

/// Mamdani-Larsen inference step by step, with the centroid summed on a grid.
fn numerical_centroid(base: &RuleBase, row: &[f64], output: usize) -> f64 {
    let implied = |rule: &Rule, y: f64| {
        let truth: f64 = rule
            .tests()
            .map(|(input, set)| base.input_variables()[input].sets[set].membership(row[input]))
            .product();
        let set = &base.output_variables()[output].sets[rule.conclusions[output]];
        rule.log_weight.exp() * truth * set.membership(y) / set.width
    };
    let grid = Array1::linspace(-5.0, 6.0, 400);
    let aggregate = grid.mapv(|y| {
        base.rules()
            .iter()
            .map(|rule| implied(rule, y))
            .sum::<f64>()
    });
    aggregate.dot(&grid) / aggregate.sum()
}

proptest! {
    #[test]
    fn recall_equals_the_numerical_centroid(base in rule_bases()) {
        let rows = scatter(11, 2);
        for ((row, output), &recalled) in base.recall(rows.view()).unwrap().indexed_iter() {
            let row = rows.row(row).to_vec();
            assert_abs_diff_eq!(recalled, numerical_centroid(&base, &row, output), epsilon = 1e-9);
            prop_assert_eq!(recalled, base.recall_row(&row).unwrap()[output]);
            let firings = base.fire(&base.fuzzify(&row).unwrap()).unwrap();
            assert_abs_diff_eq!(recalled, base.defuzzify(&firings).unwrap()[output], epsilon = 1e-12);
        }
    }
}

#[test]
fn the_nearest_rule_still_fires_far_out_of_range() {
    assert_eq!(push_law().recall_row(&[f64::MIN]).unwrap(), [2000.0]);
    assert_eq!(push_law().recall_row(&[1e12]).unwrap(), [0.0]);
    assert!(push_law().covers(&[0.6]) && !push_law().covers(&[0.61]));
}

#[test]
fn an_explanation_ranks_the_rules_and_flags_the_range() {
    let explanation = push_law().explain(&[0.26]).unwrap();
    assert_eq!(explanation.firings[0].rule, 1);
    assert_abs_diff_eq!(
        explanation.firings[0].share,
        1.0 / (1.0 + (-0.5_f64).exp()),
        epsilon = 1e-12
    );
    assert_abs_diff_eq!(
        explanation.firings[0].truth,
        (-2.88_f64).exp(),
        epsilon = 1e-12
    );
    assert_eq!(
        push_law().explain(&[-0.2]).unwrap().to_string(),
        "push = 2,000 N\n100.0%  rule 1: IF gap is touching THEN push is strong (about 2,000 N)\noutside the trained range: gap\n"
    );
}
