use evac_study::sweep::{Axis, Error, Figure, Results, Sweep};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{SMALL_ROOM, scenario};

fn plan(axes: &[&str], figures: &[&str]) -> Result<Sweep, Error> {
    let axes = axes
        .iter()
        .map(|axis| axis.parse())
        .collect::<Result<_, _>>()?;
    let figures = figures
        .iter()
        .map(|figure| figure.parse())
        .collect::<Result<_, _>>()?;
    Sweep::new(&scenario(SMALL_ROOM, &[]), axes, figures)
}

fn sweep(axes: &[&str], figures: &[&str]) -> Results {
    plan(axes, figures).unwrap().run(3, |_| {}).unwrap()
}

fn csv(results: &Results) -> String {
    let mut bytes = Vec::new();
    results.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn each_combination_is_the_ensemble_with_those_overrides() {
    let results = sweep(
        &["groups.0.count=10,20", "floor.funnel_room.angle=0,45"],
        &["evacuation_time"],
    );
    let values: Vec<_> = results
        .points
        .iter()
        .map(|point| point.values.join(" "))
        .collect();
    assert_eq!(values, ["10 0", "10 45", "20 0", "20 45"]);
    let direct = scenario(
        SMALL_ROOM,
        &["groups.0.count=20", "floor.funnel_room.angle=45"],
    );
    let expected = direct
        .ensemble(1..4, |_| {})
        .unwrap()
        .evacuation_time()
        .unwrap();
    assert_eq!(results.points[3].figures[0].statistics, Some(expected));

    assert_eq!(
        results.table()[4][2],
        format!("{:.1} ± {:.1}", expected.mean, expected.margin().unwrap())
    );
    assert!(csv(&results).contains(&format!("\n20,45,3,0,{:.4},", expected.mean)));
    let point = &serde_json::to_value(&results).unwrap()["points"][3];
    assert_eq!(point["values"]["floor.funnel_room.angle"], 45);
    assert_eq!(point["evacuation_time"]["mean"], expected.mean);
    assert!(
        results
            .chart()
            .to_svg()
            .contains("floor.funnel_room.angle=45")
    );
}

#[test]
fn unfinished_runs_are_counted_and_leave_no_mean() {
    // Between the quickest and the slowest seed, so that some runs finish.
    let whole = scenario(SMALL_ROOM, &[]).ensemble(1..4, |_| {}).unwrap();
    let limit = whole.evacuation_time().unwrap().mean;
    let results = sweep(
        &[&format!("run.max_time={limit},600")],
        &["evacuation_time", "t50", "evacuated:100"],
    );
    let cut = &results.points[0];
    assert!((1..3).contains(&cut.unfinished) && !results.is_complete());
    assert_eq!(
        (cut.figures[0].statistics, cut.figures[0].missing()),
        (None, cut.unfinished)
    );
    assert_eq!(cut.figures[1], results.points[1].figures[1]);
    assert_eq!(cut.figures[2].missing(), cut.unfinished);
    assert_eq!(results.points[1].figures[2].by_run, [Some(30.0); 3]);
    assert!(results.table()[1][1].starts_with("not reached in"));
    assert!(csv(&results).contains(&format!(",3,{0},,,,,{0},", cut.unfinished)));
}

#[test]
fn a_time_keeps_its_median_while_most_runs_reach_it() {
    let whole = &sweep(&["run.max_time=600"], &["evacuation_time"]).points[0].figures[0];
    let mut times: Vec<f64> = whole.by_run.iter().flatten().copied().collect();
    times.sort_by(f64::total_cmp);
    assert_eq!(whole.median, Some(times[1]));

    let limits = format!(
        "run.max_time={},{}",
        times[0].midpoint(times[1]),
        times[1].midpoint(times[2])
    );
    let results = sweep(&[&limits], &["evacuation_time", "evacuated:100"]);
    assert_eq!(results.points[0].figures[0].median, None);
    assert_eq!(results.points[1].figures[0].median, whole.median);
    assert_eq!(results.points[1].figures[1].median, None);
    let svg = results.chart().to_svg();
    assert!(svg.contains("1 of 2 points missing") && svg.contains("median"));
}

#[test]
fn threads_change_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| sweep(&["model.noise=0,0.5,1"], &["t90", "peak_pressure"]))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn text_stays_text() {
    let results = sweep(&["name==1+1,<b>"], &["exit:door"]);
    assert!(csv(&results).contains("\n'=1+1,3,0,30.0000"));
    assert!(!results.chart().to_svg().contains("<b>"));
}

#[test]
fn commas_in_brackets_and_quotes_belong_to_the_value() {
    for values in [
        ["1", "-2.5"],
        ["[1, 2]", "[[3, 4], [5, 6]]"],
        ["{ uniform = [1, 2] }", "1"],
        ["POLYGON ((0 0, 1 0, 1 1, 0 0))", "St John's"],
        [r#""a,\",]""#, "'b,('"],
    ] {
        let axis: Axis = format!(" key = {}", values.join(" , ")).parse().unwrap();
        assert_eq!(
            (axis.key(), axis.values()),
            ("key", &values.map(String::from)[..])
        );
    }
}

#[test]
fn bad_input_fails_before_any_run_and_names_the_cause() {
    let many = |key| format!("{key}={}", ["1"; 101].join(","));
    let cases: [(&[&str], &str, &str); 13] = [
        (&[], "t90", "at least one key"),
        (&["count"], "t90", "no `=`"),
        (&["=1"], "t90", "key is missing"),
        (&["a=1,,2"], "t90", "value is empty"),
        (&["a=[1,2"], "t90", "left open"),
        (&["a=[1,2)"], "t90", "do not match"),
        (&["model.noise=0", "model.noise=1"], "t90", "given twice"),
        (&[&many("a"), &many("b")], "t90", "combinations"),
        (&["groups.0.cont=1"], "t90", "did you mean `count`"),
        (
            &["groups.0.count=10,5000"],
            "t90",
            "with groups.0.count=5000: ",
        ),
        (&["model.noise=0"], "t101", "is no figure"),
        (&["model.noise=0"], "exit:west", "it has [door]"),
        (&["model.noise=0"], "flow:door", "no line named `door`"),
    ];
    for (axes, figure, cause) in cases {
        let message = plan(axes, &[figure]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn mutated_text_is_refused_or_survives_a_round_trip() {
    let alphabet: Vec<char> = "[]{}(),=:\"'\\ é1t.-".chars().collect();
    let (mut rng, mut accepted) = (ChaCha8Rng::seed_from_u64(1), 0);
    for original in [
        r#"a.0=[1, 2],{ b = "c,\"" },'d'"#,
        "evacuated:30",
        "t90",
        "flow:a",
    ]
    .repeat(2000)
    {
        let mut text: Vec<char> = original.chars().collect();
        for _ in 0..rng.random_range(1..4) {
            let place = rng.random_range(0..text.len());
            text[place] = alphabet[rng.random_range(0..alphabet.len())];
        }
        let text = String::from_iter(text);
        if let Ok(axis) = text.parse::<Axis>() {
            assert_eq!(
                format!("{}={}", axis.key(), axis.values().join(","))
                    .parse::<Axis>()
                    .unwrap(),
                axis
            );
            accepted += 1;
        }
        if let Ok(figure) = text.parse::<Figure>() {
            assert_eq!(figure.to_string().parse::<Figure>().unwrap(), figure);
            accepted += 1;
        }
    }
    assert!(accepted > 500);
}
