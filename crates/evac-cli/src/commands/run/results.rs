//! Ensembles as text and as JSON, printed and saved.

use evac_files::output::Output;
use evac_scenario::{Cleared, Ensemble, Passage, Statistics};

use crate::commands::Outcome;
use crate::console;

/// Saves and prints the result. Neither is skipped because the other failed.
pub fn deliver(
    ensembles: &[Ensemble],
    as_json: bool,
    output: Option<Output>,
) -> anyhow::Result<Outcome> {
    let json = || Ensemble::all_to_json(ensembles);
    let saved = output.map(|output| anyhow::Ok(output.finish_with(json()? + "\n")?));
    if as_json {
        for warning in ensembles.iter().flat_map(|ensemble| ensemble.warnings()) {
            console::note(format_args!("warning: {warning}"));
        }
        console::print(json()?)?;
    } else {
        let summaries = (0..ensembles.len())
            .map(|index| summary(&ensembles[index], ensembles[..index].first()));
        console::print(Vec::from_iter(summaries).join("\n\n"))?;
    }
    saved.transpose()?;
    Ok(Outcome::done_if(
        ensembles.iter().all(|ensemble| ensemble.unfinished() == 0),
    ))
}

/// After Ctrl-C: the finished runs go beside the output, which keeps whatever it held.
pub fn deliver_partial(
    ensembles: &[Ensemble],
    as_json: bool,
    output: Option<Output>,
) -> anyhow::Result<Outcome> {
    if ensembles.iter().all(|ensemble| ensemble.runs.is_empty()) {
        console::note("interrupted before any run had finished");
        return Ok(Outcome::Interrupted);
    }
    console::note(
        "interrupted: the finished runs may be the quicker ones, so do not rely on their statistics",
    );
    let output = output.map(Output::into_partial).transpose()?;
    let path = output
        .as_ref()
        .map(|output| output.path().display().to_string());
    deliver(ensembles, as_json, output)?;
    if let Some(path) = path {
        console::note(format_args!(
            "To go on, repeat the command with --resume {path}"
        ));
    }
    Ok(Outcome::Interrupted)
}

fn summary(ensemble: &Ensemble, baseline: Option<&Ensemble>) -> String {
    let Some(first) = ensemble.runs.first() else {
        return format!("{}: no runs", ensemble.scenario);
    };
    let head = format!(
        "{}: {}, {}, {}",
        ensemble.scenario,
        console::people(first.people),
        ensemble.law_in_words(),
        ensemble.seeds_in_words()
    );
    let mut rows = times(ensemble);
    if let Some((baseline, delay)) =
        baseline.and_then(|baseline| Some((baseline, ensemble.delay_against(baseline)?)))
    {
        rows.push((
            "difference",
            format!("{delay:+} s against {}", baseline.scenario),
        ));
    }
    let peak = ensemble
        .runs
        .iter()
        .map(|run| run.peak_pressure)
        .fold(0.0, f64::max);
    rows.push(("highest pressure", format!("{peak:.0} N/m")));
    let rows = Vec::from_iter(
        rows.into_iter()
            .map(|(label, figure)| vec![label.to_owned(), figure]),
    );

    let decimals = usize::from(ensemble.runs.len() > 1);
    let tables = ensemble
        .passages()
        .into_iter()
        .map(|(kind, passages)| table(kind, &passages, decimals));
    let cleared = Vec::from_iter(
        ensemble
            .clearances()
            .iter()
            .map(|part| part.cells().to_vec()),
    );
    let cleared = (!cleared.is_empty()).then(|| {
        console::table(&[vec![Cleared::HEADINGS.map(String::from).to_vec()], cleared].concat())
    });
    let warnings = ensemble
        .warnings()
        .into_iter()
        .map(|warning| format!("Warning: {warning}"));
    Vec::from_iter(
        [head, console::table(&rows)]
            .into_iter()
            .chain(tables)
            .chain(cleared)
            .chain(warnings),
    )
    .join("\n\n")
}

fn times(ensemble: &Ensemble) -> Vec<(&'static str, String)> {
    let mut rows = Vec::new();
    match (ensemble.evacuation_time(), &ensemble.runs[..]) {
        (
            Some(Statistics {
                mean,
                sd: Some(sd),
                p95,
                ci95: Some([low, high]),
                count,
            }),
            _,
        ) => rows.extend([
            (
                "evacuation time",
                format!("{mean:.1} s, the mean of {count} runs"),
            ),
            (
                "95% confidence interval",
                format!("{low:.1} to {high:.1} s"),
            ),
            ("standard deviation", format!("{sd:.1} s")),
            ("95th percentile", format!("{p95:.1} s")),
        ]),
        (Some(time), _) => rows.push(("evacuation time", format!("{time} s"))),
        (None, [run]) => rows.push((
            "evacuation time",
            format!(
                "none: {} out, {} injured and {} inside after {:.1} s",
                run.evacuated, run.injured, run.inside, run.simulated_time
            ),
        )),
        (None, runs) => rows.push((
            "evacuation time",
            format!(
                "none: {} of {} runs did not finish",
                ensemble.unfinished(),
                runs.len()
            ),
        )),
    }
    rows.extend(
        ensemble
            .statistics(|run| run.time_until(0.9))
            .map(|time| ("90% out after", format!("{time} s"))),
    );
    rows
}

fn table(kind: &str, passages: &[Passage], decimals: usize) -> String {
    let head = [kind, "people", "flow (/s)", "by hand (/s)", "last (s)"]
        .map(str::to_owned)
        .to_vec();
    let row = |passage: &Passage| {
        vec![
            passage.name.clone(),
            format!("{:.decimals$}", passage.people),
            passage
                .flow
                .map_or("-".to_owned(), |flow| format!("{flow:.2}")),
            passage
                .hand_flow
                .map_or("-".to_owned(), |flow| format!("{flow:.2}")),
            passage
                .last
                .map_or("-".to_owned(), |last| format!("{:.1}", last.mean)),
        ]
    };
    console::table(&Vec::from_iter(
        [head].into_iter().chain(passages.iter().map(row)),
    ))
}
