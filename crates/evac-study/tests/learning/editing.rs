use evac::infgmn::Format;
use evac::{LearnedModel, Part};

use crate::{RULES, assert_within, judge, room};

fn exported() -> String {
    RULES.model.engine().unwrap().export(Format::Fll)
}

#[test]
fn the_unedited_fll_is_the_same_law() {
    let read = LearnedModel::from_fll(&exported()).unwrap();
    let (before, after) = (RULES.model.pair_law().unwrap(), read.pair_law().unwrap());
    for set in &RULES.sets {
        for row in set.inputs.outer_iter().map(|row| row.to_vec()) {
            approx::assert_relative_eq!(
                set.part.of(&before, &row).unwrap(),
                set.part.of(&after, &row).unwrap(),
                max_relative = 1e-6,
                epsilon = 1e-9
            );
        }
    }
    assert_within(0.05, &room(&[]), &read);
}

#[test]
fn halving_the_drive_in_the_fll_is_like_doubling_the_relaxation_time() {
    let mut in_drive = false;
    let halve = |line: &str| {
        if !line.starts_with(' ') {
            in_drive = line == "OutputVariable: drive";
        }
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["term:", word, shape, centre, width] if in_drive => format!(
                "term: {word} {shape} {} {width}\n",
                centre.parse::<f64>().unwrap() / 2.0
            ),
            _ => format!("{line}\n"),
        }
    };
    let weak = LearnedModel::from_fll(&exported().lines().map(halve).collect::<String>()).unwrap();
    assert!(judge(&room(&[]), &weak, 8).models[0].error.unwrap().mean > 0.15);
    assert_within(0.07, &room(&[("model.relaxation_time", "1.0")]), &weak);
}

#[test]
fn consequents_can_be_replaced() {
    let before = RULES.model.consequents().unwrap();
    let values: Vec<f64> = before
        .iter()
        .map(|set| {
            if set.part == Part::Push {
                3.0 * set.value
            } else {
                set.value
            }
        })
        .collect();
    let (old, new) = (
        RULES.model.pair_law().unwrap(),
        RULES
            .model
            .with_consequents(&values)
            .unwrap()
            .pair_law()
            .unwrap(),
    );
    approx::assert_relative_eq!(
        Part::Push.of(&new, &[0.1]).unwrap(),
        3.0 * Part::Push.of(&old, &[0.1]).unwrap(),
        max_relative = 1e-12
    );
    assert_eq!(Part::Drive.of(&new, &[1.0]), Part::Drive.of(&old, &[1.0]));
    assert!(RULES.model.with_consequents(&values[1..]).is_err());
}
