use evac_study::compare::compare;

use crate::{RULES, judge, room};

#[test]
fn the_figures_are_those_of_plain_runs() {
    let scenario = room(&[]);
    let comparison = judge(&scenario, &RULES.model, 2);
    let mean = |scenario: &evac_scenario::Scenario| {
        (0..2)
            .map(|run| scenario.run(scenario.seed() + run).unwrap().exit_times[53] / 2.0)
            .sum::<f64>()
    };
    let (equations, rules) = (
        mean(&scenario),
        mean(&scenario.with_model(RULES.model.force_model().unwrap(), "rules")),
    );
    let json = serde_json::to_value(&comparison).unwrap();
    approx::assert_relative_eq!(
        json["equations"]["time_90"]["mean"].as_f64().unwrap(),
        equations,
        epsilon = 1e-9
    );
    approx::assert_relative_eq!(
        json["models"][0]["error"]["mean"].as_f64().unwrap(),
        rules / equations - 1.0,
        epsilon = 1e-9
    );
}

#[test]
fn a_model_far_outside_its_range_is_called_out() {
    let comparison = judge(&room(&[("groups.0.desired_speed", "10")]), &RULES.model, 1);
    assert!(
        comparison.warnings().concat().contains("outside the range"),
        "{:?}",
        comparison.rows()
    );
    assert!(comparison.to_html("room").contains("outside the range"));
}

#[test]
fn a_model_that_leaves_people_inside_has_no_time() {
    let idle = RULES
        .model
        .with_consequents(&vec![0.0; RULES.model.consequents().unwrap().len()])
        .unwrap();
    let comparison = judge(&room(&[]), &idle, 2);
    assert_eq!(
        (
            comparison.models[0].error,
            comparison.models[0].evacuations.time_90
        ),
        (None, None)
    );
    assert!(comparison.warnings().concat().contains("model: In "));
}

#[test]
fn names_stay_text_in_the_report() {
    let comparison = compare(
        &room(&[]),
        &[("<b>rules</b>".into(), RULES.model.clone())],
        1,
        |_, _| {},
    )
    .unwrap();
    let page = comparison.to_html("<i>room</i>");
    let time = comparison.equations.time_90.unwrap().mean;
    assert!(page.contains(&format!("are out after {time:.1} s; ")));
    assert!(!page.contains("<b>") && !page.contains("<i>") && page.contains("&#60;b&#62;rules"));
    assert!(
        page.contains("IF gap is") && page.contains("Mean force along y") && !page.contains("NaN")
    );
}
