use approx::assert_abs_diff_eq;
use infgmn::{Engine, Error, Format};
use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{push_law, rule_bases, scatter};

fn exported() -> String {
    Engine::from(push_law()).export(Format::Fll)
}

fn push_midway(text: &str) -> f64 {
    Engine::from_fll(text)
        .unwrap()
        .recall(array![[0.25]].view())
        .unwrap()[[0, 0]]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn an_export_reads_back_with_its_names_and_answers(base in rule_bases()) {
        let engine = Engine::from(base);
        let read = Engine::from_fll(&engine.export(Format::Fll)).unwrap();
        let rows = scatter(20, 2);
        assert_abs_diff_eq!(read.recall(rows.view()).unwrap().flatten().to_vec(), engine.recall(rows.view()).unwrap().flatten().to_vec(), epsilon = 1e-12);
        prop_assert_eq!(read.input_variables(), engine.input_variables());
        prop_assert_eq!(read.rule_count(), engine.rule_count());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_file_is_refused_or_gives_finite_answers(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "|[-:#\n_é\\[\\]]|if|then|and|with|any|gap|push|0|1e-99|1e99|1e308|nan"), 1..4),
    ) {
        let text = exported();
        let mut words: Vec<String> = text.split_inclusive([' ', '\n']).map(String::from).collect();
        for (place, word) in edits {
            let old = place.get_mut(&mut words);
            *old = word + &old[old.trim_end().len()..];
        }
        if let Ok(engine) = Engine::from_fll(&words.concat()) {
            let row = Array2::from_elem((1, engine.input_variables().len()), 0.2);
            prop_assert!(engine.recall(row.view()).unwrap().iter().all(|y| y.is_finite()));
            prop_assert!(!engine.export(Format::Text).is_empty());
        }
    }
}

#[test]
fn files_as_people_save_them_read_alike() {
    let text = exported();
    let variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', " \r\n\r\n"),
        text.replace(' ', "\t "),
        text.to_uppercase(),
        text.replace("if gap is touching then", "IF Gap IS Touching THEN"),
        format!("# my notes: 1\n{}", text.trim_end()),
    ];
    for variant in variants {
        assert_abs_diff_eq!(push_midway(&variant), 1000.0, epsilon = 1e-9);
    }
}

#[test]
fn edits_take_effect_as_in_any_mamdani_engine() {
    let edits = [
        ("Gaussian 2000.0 50.0", "Gaussian 1000 50", 500.0),
        ("Gaussian 2000.0 50.0", "Gaussian 8000 50", 4000.0),
        ("Gaussian 2000.0 50.0", "Gaussian 2000 150", 1500.0),
        ("Gaussian 0.0 0.1", "Gaussian 0 0.1 0.25", 400.0),
        (
            "  rule: if gap is quite_far",
            "# rule: if gap is quite_far",
            2000.0,
        ),
    ];
    for (old, new, expected) in edits {
        assert_abs_diff_eq!(
            push_midway(&exported().replace(old, new)),
            expected,
            epsilon = 1e-9
        );
    }
}

#[test]
fn each_fault_names_its_line_and_cause() {
    let faults = [
        (
            "gap is touching",
            "gap is touching or gap is quite_far",
            "operator `or`",
        ),
        ("gap is touching", "gap is very touching", "operator `very`"),
        (
            "if gap is touching",
            "if gaap is touching",
            "no input `gaap`",
        ),
        (
            "then push is strong",
            "then shove is strong",
            "no output `shove`",
        ),
        ("push is strong", "push is mighty", "no term `mighty`"),
        ("touching then", "touching", "expected `rule: if"),
        (
            "conjunction: AlgebraicProduct",
            "conjunction: Minimum",
            "not supported",
        ),
        ("UnboundedSum", "Maximum", "not supported"),
        ("Centroid", "Bisector", "not supported"),
        ("Gaussian 0.0 0.1", "Bell -1 0 1", "`Bell` is not supported"),
        ("Gaussian 0.0 0.1", "Triangle 1 0 2", "rising order"),
        ("Gaussian 0.0 0.1", "Trapezoid 0 1 2", "LEFT FROM TO RIGHT"),
        ("Gaussian 0.0 0.1", "Gaussian 0,0 0,1", "comma"),
        ("Gaussian 0.0 0.1", "Gaussian 0 0", "width above 0"),
        ("Gaussian 2000.0", "Gaussian 90000", "cuts off `strong`"),
        ("lock-range: false", "lock-range: true", "not supported"),
        ("range: -0.1", "ragne: -0.1", "no key `ragne`"),
        ("Engine:", "# notes\rEngine:", "carriage return"),
        ("Engine:", "My rules\nEngine:", "a comment starts with #"),
    ];
    let text = exported();
    for (old, new, cause) in faults {
        let expected = 1 + text.lines().position(|line| line.contains(old)).unwrap();
        match Engine::from_fll(&text.replacen(old, new, 1)) {
            Err(Error::Fll { line, fault }) => {
                assert!(line == expected && fault.contains(cause), "{line}: {fault}")
            }
            other => panic!("{new}: {other:?}"),
        }
    }
}

#[test]
fn too_many_rules_are_refused() {
    let with_rules =
        |count| exported() + &"rule: if gap is touching then push is none\n".repeat(count);
    assert!(Engine::from_fll(&with_rules(infgmn::MAX_RULES - 2)).is_ok());
    assert!(
        Engine::from_fll(&with_rules(infgmn::MAX_RULES))
            .unwrap_err()
            .to_string()
            .contains("too many")
    );
}
