//! Triangles, trapezoids and ramps.

use approx::assert_abs_diff_eq;
use infgmn::{
    Engine, Estimator, Format, Interpolation, Monotone, Rule, RuleBase, Samples, Set, Variable,
};
use ndarray::{Array1, array};

use crate::{column_of, push_law, scatter};

fn stairs() -> RuleBase {
    let sets = [
        Set::ramp("low", 1.0, 0.0),
        Set::triangle("middle", [0.0, 1.0, 3.0]),
        Set::trapezoid("high", [1.0, 3.0, 4.0, 5.0]),
    ];
    let levels = [
        Set::triangle("a", [0.0, 0.0, 3.0]),
        Set::trapezoid("b", [2.0, 4.0, 6.0, 8.0]),
        Set::new("c", 9.0, 0.1),
    ];
    let rules = (0..3).map(|k| Rule::new([Some(k)], [k])).collect();
    RuleBase::new(
        vec![Variable::new("x", [0.0, 5.0], sets)],
        vec![Variable::new("y", [0.0, 9.0], levels)],
        rules,
    )
    .unwrap()
}

#[test]
fn straight_sets_blend_their_centroids_and_the_nearest_fills_a_hole() {
    let rows = array![[-9.0], [0.25], [1.0], [2.0], [4.5], [7.0]];
    let expected = array![[1.0], [2.0], [5.0], [7.0], [9.0], [9.0]];
    let read = Engine::from_fll(&Engine::from(stairs()).export(Format::Fll)).unwrap();
    assert_abs_diff_eq!(
        stairs().recall(rows.view()).unwrap().flatten().to_vec(),
        expected.flatten().to_vec(),
        epsilon = 1e-12
    );
    assert_abs_diff_eq!(
        read.recall(rows.view()).unwrap().flatten().to_vec(),
        expected.flatten().to_vec(),
        epsilon = 1e-12
    );
    assert_eq!(read.input_variables(), stairs().input_variables());
}

#[test]
fn an_imported_conclusion_counts_by_its_area() {
    let text = Engine::from(push_law()).export(Format::Fll);
    let text = text
        .replace("Gaussian 0.0 50.0", "Triangle -100 0 100")
        .replace("Gaussian 2000.0 50.0", "Ramp 9400 10000");
    // Areas of 100 and 300 fire equally, and the range cuts the ramp to a triangle around 9,800.
    let push = Engine::from_fll(&text)
        .unwrap()
        .recall(array![[0.25]].view())
        .unwrap();
    assert_abs_diff_eq!(push[[0, 0]], 0.75 * 9800.0, epsilon = 1e-9);
}

#[test]
fn fcl_is_standard_unless_a_gaussian_forbids_it() {
    let standard = Engine::from(stairs()).export(Format::Fcl);
    assert!(
        standard.contains("TERM low := (0.0, 1) (1.0, 0);") && standard.contains("TERM b := 5.0;")
    );
    assert!(!standard.contains("Gaussian") && !standard.contains("RANGE"));
    assert!(
        Engine::from(push_law())
            .export(Format::Fcl)
            .contains("Gaussian")
    );
}

#[test]
fn a_product_takes_three_rules_and_is_exact() {
    let mut inputs = scatter(500, 2);
    inputs.row_mut(1).fill(1.0);
    let targets = column_of(&inputs, |x| 240.0 * x[0] * x[1]);
    let rules = Interpolation::at_most(9)
        .fit(&Samples::new(inputs.view(), targets.view()).unwrap())
        .unwrap();
    assert_eq!(rules.rules().len(), 3, "{rules}");
    assert_abs_diff_eq!(
        rules.recall(inputs.view()).unwrap().flatten().to_vec(),
        targets.flatten().to_vec(),
        epsilon = 1e-6
    );
}

#[test]
fn each_rule_holds_at_its_word_over_five_decades() {
    let law = |gap: f64| 2000.0 * (-gap / 0.08).exp() + 1.2e5 * (-gap).max(0.0);
    let gaps = scatter(2000, 1) * 0.95 - 0.17;
    let pushes = gaps.mapv(law);
    let weights: Array1<f64> = pushes
        .iter()
        .map(|push| 1.0 / (push * push + 900.0))
        .collect();
    let samples = Samples::new(gaps.view(), pushes.view())
        .unwrap()
        .weighted(weights.view())
        .unwrap();
    let rules = Interpolation::at_most(9)
        .monotone(0, Monotone::Falling)
        .word_at(0, 0.0)
        .fit(&samples)
        .unwrap();
    let sets = &rules.input_variables()[0].sets;
    assert!(
        sets.len() == 9 && sets.iter().any(|set| set.centre == 0.0),
        "{rules}"
    );
    for set in sets {
        approx::assert_relative_eq!(
            rules.recall_row(&[set.centre]).unwrap()[0],
            law(set.centre),
            max_relative = 0.15
        );
    }
    let squares = (rules.recall(gaps.view()).unwrap() - &pushes).pow2();
    assert!(
        (squares.column(0).dot(&weights) / 2000.0).sqrt() < 0.06,
        "{rules}"
    );
}
