//! The figures of the page, which templates/report.html lays out and escapes.

use std::io;

use askama::Template;
use evac_draw::Colour;
use evac_scenario::{Cleared, Ensemble, Passage, Statistics};

use super::figures::{self, PassageRow};
use super::inputs::{self, Inputs};
use super::maps::{self, Map, MapRow};
use super::player::{Player, SCRIPT};
use super::replay::{MOST_POSITIONS, Replay};
use super::{Case, Error, charts, floors, scenery};

/// The most scenarios in one report: as many as there are colours to tell them apart.
pub const MAX_CASES: usize = 8;

pub(super) const STYLE: &str = include_str!("assets/report.css");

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
    clearing: Option<String>,
    has_clearances: bool,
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
    queues: &'a [String],
    warnings: Vec<String>,
    notes: Vec<&'a str>,
    passages: Vec<(&'static str, Vec<PassageRow>)>,
    clearances: Vec<[String; 3]>,
    exit_flows: Map,
    replay_note: String,
    ending: String,
    worst_moment: Map,
    inputs: Inputs,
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
    let views = scenery::views(cases);
    let flows = charts::exit_flows(&Vec::from_iter(cases.iter().map(|case| &case.ensemble)));
    let (mut columns, mut player) = (Vec::new(), Player::default());
    for (index, (inputs, exit_flows)) in inputs::of(cases)?.into_iter().zip(flows).enumerate() {
        let (case, view) = (&cases[index], views[index]);
        let mut replay = case.replay.clone();
        replay.thin_to(MOST_POSITIONS / cases.len());
        player.add_pane(&replay, &case.scenario)?;
        let ensemble = &case.ensemble;
        let rows = |(kind, passages): (_, Vec<Passage>)| {
            (
                kind,
                Vec::from_iter(
                    passages
                        .iter()
                        .map(|passage| PassageRow::new(passage, ensemble)),
                ),
            )
        };
        let notes = case.scenario.layout().floor.plan.notes.iter();
        columns.push(CaseColumn {
            name: distinct_name(cases, index),
            colour: Colour::series(index),
            ensemble,
            law: ensemble.law_in_words(),
            time: ensemble.evacuation_time(),
            delay: ensemble
                .delay_against(&cases[0].ensemble)
                .filter(|_| index > 0),
            queues: &case.queues,
            warnings: ensemble.warnings(),
            notes: notes.map(|note| note.message.as_str()).collect(),
            passages: ensemble.passages().into_iter().map(rows).collect(),
            clearances: ensemble.clearances().iter().map(Cleared::cells).collect(),
            exit_flows,
            replay_note: replay_note(case, &replay),
            ending: ending(case),
            worst_moment: maps::worst_moment(case, view),
            inputs,
        });
    }
    let named = Vec::from_iter(
        columns
            .iter()
            .map(|column| (column.name.as_str(), column.ensemble)),
    );
    let has_spread = |case: &Case| case.ensemble.runs.len() - case.ensemble.unfinished() > 1;
    player.add_scene("All floors", views.iter().copied().enumerate());
    let mut storeys = Vec::from_iter(&cases[0].scenario.layout().storeys);
    storeys.sort_by(|one, other| other.elevation.total_cmp(&one.elevation));
    for storey in storeys.iter().filter(|_| storeys.len() > 1) {
        let tile = |case: &Case| {
            Some(
                case.scenario
                    .layout()
                    .storeys
                    .iter()
                    .find(|own| own.name == storey.name)?
                    .tile,
            )
        };
        player.add_scene(
            &format!("Floor {}", storey.name),
            cases
                .iter()
                .enumerate()
                .filter_map(|(pane, case)| Some((pane, tile(case)?))),
        );
    }
    let page = Page {
        title: cases[0].ensemble.scenario.clone(),
        version: env!("CARGO_PKG_VERSION"),
        style: STYLE,
        script: SCRIPT,
        figures: figures::summary(cases),
        exit_curve: charts::exit_curve(&named),
        spread: cases.iter().any(has_spread).then(|| charts::spread(&named)),
        clearing: floors::clearing_chart(named.iter().map(|(name, _)| *name).zip(cases)),
        has_clearances: columns.iter().any(|column| !column.clearances.is_empty()),
        maps: maps::rows(cases, &views),
        player_data: player.data(maps::top_pressure(cases)),
        columns,
    };
    Ok(page.render().map_err(io::Error::other)?)
}

fn distinct_name(cases: &[Case], index: usize) -> String {
    let name = &cases[index].ensemble.scenario;
    match cases[..index]
        .iter()
        .any(|other| other.ensemble.scenario == *name)
    {
        true => format!("{name} ({})", index + 1),
        false => name.clone(),
    }
}

fn replay_note(case: &Case, replay: &Replay) -> String {
    let why = match case.replay_seed == case.scenario.seed() {
        true => "",
        false => ", the first in which not everyone got out",
    };
    let sample = match replay.sampling {
        1 => String::new(),
        every => format!(", one person in {every}"),
    };
    format!(
        "Seed {}{why}, recorded every {} s{sample}.",
        case.replay_seed, replay.interval
    )
}

/// How the replayed run ended.
fn ending(case: &Case) -> String {
    let run = case
        .ensemble
        .runs
        .iter()
        .find(|run| run.seed == case.replay_seed);
    run.map_or(String::new(), |run| {
        let outcome = match (run.left_inside(), run.injured) {
            (0, _) => "everyone out".to_owned(),
            (left, 0) => format!("{left} left inside"),
            (left, injured) => format!("{left} left inside, {injured} of them injured"),
        };
        format!(
            "The run ended at {:.1} s with {outcome}.",
            run.simulated_time
        )
    })
}
