//! The figures of the page, which templates/report.html lays out and escapes.

use std::io;

use askama::Template;
use evac_draw::Colour;
use evac_scenario::{Ensemble, Passage, RunResult, Statistics};
use serde_json::json;

use super::inputs::{self, Inputs};
use super::maps::{self, MapRow};
use super::replay::MOST_POSITIONS;
use super::{Case, Error, charts};

/// The most scenarios in one report: as many as there are colours to tell them apart.
pub const MAX_CASES: usize = 8;

const STYLE: &str = include_str!("assets/report.css");
const SCRIPT: &str = concat!(
    include_str!("assets/tracks.js"),
    include_str!("assets/pane.js"),
    include_str!("assets/gif.js"),
    include_str!("assets/player.js"),
);

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: String,
    version: &'static str,
    style: &'static str,
    script: &'static str,
    columns: Vec<CaseColumn<'a>>,
    figures: Vec<(&'static str, Vec<String>)>,
    exit_curve: String,
    spread: Option<String>,
    maps: Vec<MapRow>,
    player_data: String,
}

/// All that the page says of one case.
struct CaseColumn<'a> {
    name: String,
    colour: Colour,
    ensemble: &'a Ensemble,
    law: String,
    time: Option<Statistics>,
    delay: Option<Statistics>,
    warnings: Vec<String>,
    notes: Vec<&'a str>,
    passages: Vec<(&'static str, Vec<PassageRow>)>,
    exit_flows: String,
    replay_note: String,
    inputs: Inputs,
}

struct PassageRow {
    name: String,
    people: String,
    percent: f64,
    flow: String,
    hand_flow: String,
    last: String,
}

/// The report on these cases, side by side. Later ones are compared with the first.
pub fn html(cases: &[Case]) -> Result<String, Error> {
    if !(1..=MAX_CASES).contains(&cases.len()) {
        return Err(Error::Cases(cases.len()));
    }
    if let Some(case) = cases
        .iter()
        .find(|case| case.ensemble.runs.is_empty() || case.totals.runs == 0)
    {
        return Err(Error::NoRuns(case.ensemble.scenario.clone()));
    }
    let (mut columns, mut replays) = (Vec::new(), Vec::new());
    for ((index, case), inputs) in cases.iter().enumerate().zip(inputs::of(cases)?) {
        let mut replay = case.replay.clone();
        replay.thin_to(MOST_POSITIONS / cases.len());
        replays.push(replay.to_json(&case.scenario)?);
        let sample = match replay.sampling {
            1 => String::new(),
            every => format!(", one person in {every}"),
        };
        let note = format!(
            "Seed {}, recorded every {} s{sample}.",
            case.scenario.seed(),
            replay.interval
        );
        columns.push(CaseColumn::new(cases, index, inputs, note));
    }
    let named = Vec::from_iter(
        columns
            .iter()
            .map(|column| (column.name.as_str(), column.ensemble)),
    );
    let has_spread = |case: &Case| case.ensemble.runs.len() - case.ensemble.unfinished() > 1;
    let ramp = Vec::from_iter(
        (0..24).map(|shade| Colour::ramp(0.12 + 0.88 * f64::from(shade) / 23.0).to_string()),
    );
    let player =
        json!({ "replays": replays, "ramp": ramp, "topPressure": maps::top_pressure(cases) });
    let page = Page {
        title: cases[0].ensemble.scenario.clone(),
        version: env!("CARGO_PKG_VERSION"),
        style: STYLE,
        script: SCRIPT,
        figures: figures(cases),
        exit_curve: charts::exit_curve(&named),
        spread: cases.iter().any(has_spread).then(|| charts::spread(&named)),
        maps: maps::rows(cases),
        // Inside a script element only `<` can end the data early.
        player_data: player.to_string().replace('<', "\\u003c"),
        columns,
    };
    Ok(page.render().map_err(io::Error::other)?)
}

impl<'a> CaseColumn<'a> {
    fn new(cases: &'a [Case], index: usize, inputs: Inputs, replay_note: String) -> Self {
        let Case {
            ensemble, scenario, ..
        } = &cases[index];
        let is_ambiguous = cases[..index]
            .iter()
            .any(|other| other.ensemble.scenario == ensemble.scenario);
        let longest = cases
            .iter()
            .map(|case| charts::duration(&case.ensemble))
            .fold(0.0, f64::max);
        let rows = |passages: Vec<Passage>| {
            Vec::from_iter(
                passages
                    .iter()
                    .map(|passage| PassageRow::new(passage, ensemble)),
            )
        };
        Self {
            name: if is_ambiguous {
                format!("{} ({})", ensemble.scenario, index + 1)
            } else {
                ensemble.scenario.clone()
            },
            colour: Colour::series(index),
            ensemble,
            law: ensemble.law_in_words(),
            time: ensemble.evacuation_time(),
            delay: ensemble
                .delay_against(&cases[0].ensemble)
                .filter(|_| index > 0),
            warnings: ensemble.warnings(),
            notes: scenario
                .layout()
                .floor
                .plan
                .notes
                .iter()
                .map(|note| note.message.as_str())
                .collect(),
            passages: Vec::from_iter(
                ensemble
                    .passages()
                    .into_iter()
                    .map(|(kind, passages)| (kind, rows(passages))),
            ),
            exit_flows: charts::exit_flows(ensemble, longest),
            replay_note,
            inputs,
        }
    }
}

impl PassageRow {
    fn new(passage: &Passage, ensemble: &Ensemble) -> Self {
        Self {
            name: passage.name.clone(),
            people: format!(
                "{:.*}",
                usize::from(ensemble.runs.len() > 1),
                passage.people
            ),
            percent: (100.0 * passage.people / ensemble.runs[0].people as f64).round(),
            flow: or_dash(passage.flow.map(|flow| format!("{flow:.2}"))),
            hand_flow: or_dash(passage.hand_flow.map(|flow| format!("{flow:.2}"))),
            last: or_dash(passage.last.map(|last| format!("{:.1}", last.mean))),
        }
    }
}

/// The rows of the summary table.
fn figures(cases: &[Case]) -> Vec<(&'static str, Vec<String>)> {
    let row = |label, figure: &dyn Fn(&Ensemble) -> Option<String>| {
        (
            label,
            Vec::from_iter(cases.iter().map(|case| or_dash(figure(&case.ensemble)))),
        )
    };
    let seconds = |time: f64| format!("{time:.1} s");
    let until = |ensemble: &Ensemble, share| {
        Some(format!(
            "{} s",
            ensemble.statistics(|run| run.time_until(share))?
        ))
    };
    let highest = |ensemble: &Ensemble, figure: fn(&RunResult) -> f64| {
        ensemble.runs.iter().map(figure).fold(0.0, f64::max)
    };
    let mut rows = vec![
        row("People", &|ensemble| {
            Some(ensemble.runs[0].people.to_string())
        }),
        row("Runs with everyone out", &|ensemble| {
            Some(format!(
                "{} of {}",
                ensemble.runs.len() - ensemble.unfinished(),
                ensemble.runs.len()
            ))
        }),
        row("Half are out after", &|ensemble| until(ensemble, 0.5)),
        row("90% are out after", &|ensemble| until(ensemble, 0.9)),
        row("Everyone is out after", &|ensemble| {
            Some(format!("{} s", ensemble.evacuation_time()?))
        }),
    ];
    if cases.iter().any(|case| case.ensemble.runs.len() > 1) {
        rows.extend([
            row("Standard deviation", &|ensemble| {
                ensemble.evacuation_time()?.sd.map(seconds)
            }),
            row("95th percentile", &|ensemble| {
                Some(seconds(ensemble.evacuation_time()?.p95))
            }),
            row("Slowest run", &|ensemble| {
                ensemble
                    .evacuation_time()
                    .map(|_| seconds(charts::duration(ensemble)))
            }),
        ]);
    }
    rows.push((
        "Congestion",
        cases.iter().map(maps::congestion_in_words).collect(),
    ));
    rows.push(row("Highest pressure", &|ensemble| {
        Some(format!(
            "{:.0} N/m",
            highest(ensemble, |run| run.peak_pressure)
        ))
    }));
    if cases.iter().any(|case| case.ensemble.unfinished() > 0) {
        rows.push(row("Left inside, at most", &|ensemble| {
            Some(highest(ensemble, |run| run.left_inside() as f64).to_string())
        }));
    }
    if cases
        .iter()
        .flat_map(|case| &case.ensemble.runs)
        .any(|run| run.injured > 0)
    {
        rows.push(row("Injured, at most", &|ensemble| {
            Some(highest(ensemble, |run| run.injured as f64).to_string())
        }));
    }
    rows
}

fn or_dash(figure: Option<String>) -> String {
    figure.unwrap_or_else(|| "–".to_owned())
}
