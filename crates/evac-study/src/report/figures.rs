//! The rows of the tables.

use evac_scenario::{Ensemble, Passage, RunResult};

use super::{Case, charts, maps};

pub(super) struct PassageRow {
    pub name: String,
    pub people: String,
    pub percent: f64,
    pub flow: String,
    pub hand_flow: String,
    pub last: String,
}

impl PassageRow {
    pub fn new(passage: &Passage, ensemble: &Ensemble) -> Self {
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
pub(super) fn summary(cases: &[Case]) -> Vec<(&'static str, Vec<String>)> {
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
