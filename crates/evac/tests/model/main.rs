//! Reading and writing models.

use std::path::Path;

use evac::LearnedModel;
use evac::infgmn::Format;
use evac::learn_core::seeded_rng;
use evac::sfm_core::PairLaw;
use rand::RngExt;

const JSON: &str = include_str!("../data/rules-v1.json");

fn fll() -> String {
    LearnedModel::from_json(JSON)
        .unwrap()
        .engine()
        .unwrap()
        .export(Format::Fll)
}

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<LearnedModel, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    LearnedModel::load(&folder.path().join(name)).map_err(|error| error.to_string())
}

#[test]
fn committed_models_load_and_are_near_their_teacher() {
    for name in ["rules-v1.json", "mlp-v1.json", "rbf-v1.json"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data")
            .join(name);
        let law = LearnedModel::load(&path).unwrap().pair_law().unwrap();
        approx::assert_relative_eq!(law.push(0.1), 573.0, max_relative = 0.1);
        approx::assert_relative_eq!(law.drive(1.5), 3.0, max_relative = 0.1);
    }
    let model = LearnedModel::from_json(JSON).unwrap();
    let saved = LearnedModel::from_json(&model.to_json().unwrap()).unwrap();
    assert_eq!(saved.engine().unwrap(), model.engine().unwrap());
}

#[test]
fn files_load_as_editors_save_them() {
    let clean = load("rules.fll", fll())
        .unwrap()
        .pair_law()
        .unwrap()
        .push(0.1);
    let windows = format!("\u{feff}{}", fll().replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        windows.into_bytes(),
        utf16,
        fll().to_uppercase().into_bytes(),
    ] {
        assert_eq!(
            load("RULES.FLL", bytes)
                .unwrap()
                .pair_law()
                .unwrap()
                .push(0.1),
            clean
        );
    }
    assert!(load("rules.json", format!("\u{feff}{JSON}")).is_ok());
}

#[test]
fn a_bad_json_file_is_named_with_the_cause() {
    for (name, text, cause) in [
        (
            "cut.json",
            JSON[..JSON.len() / 2].to_owned(),
            "EOF while parsing",
        ),
        (
            "new.json",
            JSON.replace("\"format_version\": 1", "\"format_version\": 2"),
            "version 2 is newer",
        ),
        (
            "swapped.json",
            JSON.replace("\"drive\": {", "\"wall_push\": {"),
            "no `drive`",
        ),
        (
            "shape.json",
            JSON.replace("\"friction\": {", "\"wall_push\": {"),
            "needs 1 inputs",
        ),
        (
            "renamed.json",
            JSON.replace("\"gap\"", "\"speed\""),
            "in place of `gap`",
        ),
        ("rules.fis", String::new(), "from .json or .fll"),
    ] {
        let message = load(name, text).unwrap_err();
        assert!(
            message.contains(name) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_bad_fll_line_is_named_with_the_cause() {
    let first_rule = fll()
        .lines()
        .find(|line| line.contains("if gap is"))
        .unwrap()
        .to_owned();
    for (from, to, line, cause) in [
        ("UnboundedSum", "Maximum", "Maximum", "Maximum"),
        ("if gap is", "if space is", "if space is", "space"),
        ("gap", "space", "InputVariable: space", "no input `space`"),
        (
            "friction",
            "rubbing",
            "OutputVariable: rubbing",
            "no output `rubbing`",
        ),
        (
            &first_rule,
            &format!(
                "rule: if deficit is none then{}",
                first_rule.split_once("then").unwrap().1
            ),
            "deficit is none then push",
            "may test only gap",
        ),
    ] {
        let text = fll().replace(from, to);
        let number = 1 + text.lines().position(|found| found.contains(line)).unwrap();
        let message = load("edited.fll", text).unwrap_err();
        assert!(
            message.contains(&format!("edited.fll: line {number}: ")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn mutated_files_load_or_are_refused() {
    let mut rng = seeded_rng(1);
    for (text, read) in [
        (JSON.to_owned(), LearnedModel::from_json as fn(&str) -> _),
        (fll(), LearnedModel::from_fll),
    ] {
        let mut loaded = 0;
        for _ in 0..400 {
            let mut bytes = text.clone().into_bytes();
            let place = rng.random_range(0..bytes.len());
            let pieces = ["", "-", "0", "e99", "9", "\n", " ", "nan", "\"", "}"];
            bytes.splice(
                place..=place,
                pieces[rng.random_range(0..pieces.len())].bytes(),
            );
            if let Ok(model) = read(&String::from_utf8_lossy(&bytes)) {
                loaded += 1;
                assert!(model.pair_law().unwrap().push(0.1).is_finite());
            }
        }
        assert!((1..400).contains(&loaded));
    }
}

#[test]
fn a_law_is_learned_from_its_forces_alone() {
    use evac::sfm_core::{Law, Parameters, SocialForce, Tabulated};
    let mut parameters = Parameters::HELBING_2000;
    parameters.strength = 500.0;
    let forces = Tabulated::new(&SocialForce::new(parameters).unwrap()).unwrap();
    let teacher = Law::new("soft", std::sync::Arc::new(forces));
    assert!(teacher.pairs().is_none());
    let trained = evac::train::Teacher::new(&teacher)
        .learn(&Default::default())
        .unwrap();
    let law = trained.model.pair_law().unwrap();
    approx::assert_relative_eq!(law.push(0.0), 500.0, max_relative = 0.15);
    approx::assert_relative_eq!(law.friction(0.02, 1.0), 4800.0, max_relative = 0.01);
    assert!(
        trained.r_squared.unwrap().iter().all(|&axis| axis > 0.9),
        "{:?}",
        trained.r_squared
    );
}
