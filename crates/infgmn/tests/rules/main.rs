//! The fuzzy learner's behaviour, through its public interface.

mod fitting;
mod fll;
mod hostile;
mod one_pass;
mod recall;
mod saving;
mod shapes;
mod truth;
mod writing;

use infgmn::{Fit, Rule, RuleBase, Set, Variable};
use ndarray::{Array2, ArrayView1};
use proptest::prelude::*;

/// Rows scattered evenly over the unit cube.
fn scatter(rows: usize, columns: usize) -> Array2<f64> {
    let primes = [2.0_f64, 3.0, 5.0, 7.0, 11.0];
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        (row as f64 * primes[column].sqrt()).fract()
    })
}

fn column_of(inputs: &Array2<f64>, target: impl Fn(ArrayView1<f64>) -> f64) -> Array2<f64> {
    Array2::from_shape_fn((inputs.nrows(), 1), |(row, _)| target(inputs.row(row)))
}

fn quick(max_rules: usize) -> Fit {
    Fit::at_most(max_rules).attempts(1).effort(0.5)
}

fn push_law() -> RuleBase {
    let gap = Variable::new(
        "gap",
        [-0.1, 0.6],
        [
            Set::new("touching", 0.0, 0.1),
            Set::new("quite far", 0.5, 0.1),
        ],
    );
    let push = Variable::new(
        "push",
        [0.0, 2000.0],
        [
            Set::new("none", 0.0, 100.0),
            Set::new("strong", 2000.0, 300.0),
        ],
    );
    RuleBase::new(
        vec![gap.unit("m")],
        vec![push.unit("N")],
        vec![Rule::new([Some(0)], [1]), Rule::new([Some(1)], [0])],
    )
    .unwrap()
}

/// Any rule base with two inputs and two outputs of three sets each.
fn rule_bases() -> impl Strategy<Value = RuleBase> {
    let variable = |name: &'static str| {
        prop::array::uniform3((0.0..1.0, 0.1..0.5)).prop_map(move |shapes| {
            let sets = ["a", "very b", "and"]
                .into_iter()
                .zip(shapes)
                .map(|(word, (centre, width))| Set::new(word, centre, width));
            Variable::new(name, [0.0, 1.0], sets)
        })
    };
    let rule = (
        prop::collection::vec(prop::option::of(0..3_usize), 2),
        prop::collection::vec(0..3_usize, 2),
        -3.0..3.0,
    )
        .prop_map(|(conditions, conclusions, log_weight)| Rule {
            conditions,
            conclusions,
            log_weight,
        });
    (
        [variable("max"), variable("größe-1")],
        [variable("y"), variable("y")],
        prop::collection::vec(rule, 1..8),
    )
        .prop_map(|(inputs, outputs, rules)| {
            RuleBase::new(inputs.into(), outputs.into(), rules).unwrap()
        })
}
