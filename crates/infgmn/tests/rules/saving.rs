use infgmn::{Infgmn, RuleBase};
use ndarray::array;
use proptest::prelude::*;

use crate::{push_law, rule_bases};

const RULES: &str = include_str!("rules-1.json");
const NETWORK: &str = include_str!("network-1.json");

proptest! {
    #[test]
    fn saving_and_loading_change_nothing(base in rule_bases()) {
        prop_assert_eq!(serde_json::from_str::<RuleBase>(&serde_json::to_string(&base).unwrap()).unwrap(), base);
    }
}

#[test]
fn version_1_files_load() {
    assert_eq!(serde_json::from_str::<RuleBase>(RULES).unwrap(), push_law());
    let network: Infgmn = serde_json::from_str(NETWORK).unwrap();
    assert_eq!(network.recall(array![[0.0]].view()).unwrap(), array![[3.0]]);
}

/// The expected values are fuzzylite's.
#[test]
fn an_fll_file_of_the_first_release_predicts_as_it_did() {
    let engine = infgmn::Engine::from_fll(include_str!("forces-0.1.0.fll")).unwrap();
    let forces = engine
        .recall(array![[0.03, 0.04, 1.2, 2.5]].view())
        .unwrap();
    approx::assert_relative_eq!(
        forces.flatten().to_vec(),
        vec![1354.161190365, 8919.497425537, 5.089153925],
        max_relative = 1e-8
    );
}

#[test]
fn damaged_and_newer_files_are_refused() {
    let refusal = |text: &str| {
        serde_json::from_str::<RuleBase>(text)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(&RULES[..RULES.len() / 2]).contains("EOF"));
    assert!(refusal(&RULES.replace("\"version\": 1", "\"version\": 3")).contains("version"));
    assert!(
        refusal(&RULES.replace("\"conclusions\": [1]", "\"conclusions\": [2]")).contains("rule 1")
    );
    assert!(
        serde_json::from_str::<Infgmn>(&NETWORK.replacen("\"version\": 1", "\"version\": 2", 1))
            .is_err()
    );
}
