//! The exit curve, the spread of evacuation times, and the flow at each exit.

use std::collections::BTreeMap;

use evac_draw::{Chart, Colour};
use evac_files::natural_order;
use evac_scenario::{Ensemble, Statistics};

use super::maps::Map;

const SIZE: (u32, u32) = (520, 350);
/// Points along a curve.
const POINTS: u32 = 240;
/// More curves than this repeat colours.
const MOST_EXITS: usize = 8;

/// People out against time: the mean, in a band from the 5th to the 95th percentile of the runs.
pub(super) fn exit_curve(ensembles: &[(&str, &Ensemble)]) -> String {
    let chart = chart("People out", "time (s)", "people").x_range(0.0..f64::INFINITY);
    let with_curve = |chart: Chart, &(name, ensemble): &(&str, &Ensemble)| {
        let (mut means, mut band) = (Vec::new(), Vec::new());
        for time in moments(ensemble) {
            let mut out = Vec::from_iter(
                ensemble
                    .runs
                    .iter()
                    .map(|run| passed(&run.exit_times, time)),
            );
            out.sort_by(f64::total_cmp);
            let [low, high] =
                [0.05, 0.95].map(|share| Statistics::quantile(&out, share).unwrap_or(f64::NAN));
            means.push((time, out.iter().sum::<f64>() / out.len() as f64));
            band.push((time, low, high));
        }
        chart.band(name, band).line(name, means)
    };
    ensembles.iter().fold(chart, with_curve).to_svg()
}

/// The share of the runs that have finished, against time. Unfinished runs keep it below 100%.
pub(super) fn spread(ensembles: &[(&str, &Ensemble)]) -> String {
    let chart = chart("Runs with everyone out", "time (s)", "% of runs").y_range(0.0..100.0);
    let with_steps = |chart: Chart, &(name, ensemble): &(&str, &Ensemble)| {
        let mut times = Vec::from_iter(ensemble.runs.iter().filter_map(|run| run.evacuation_time));
        times.sort_by(f64::total_cmp);
        let percent = |count: usize| 100.0 * count as f64 / ensemble.runs.len() as f64;
        let steps = times
            .iter()
            .enumerate()
            .flat_map(|(count, &time)| [(time, percent(count)), (time, percent(count + 1))]);
        chart.line(name, steps)
    };
    ensembles.iter().fold(chart, with_steps).to_svg()
}

/// The mean flow against time at each case's exits. An exit has one colour throughout, and all
/// charts have the same axes. The captions tell of the exits that are left out.
pub(super) fn exit_flows(ensembles: &[&Ensemble]) -> Vec<Map> {
    let mut uses = BTreeMap::<String, f64>::new();
    for exit in ensembles.iter().flat_map(|ensemble| ensemble.exits()) {
        let most = uses.entry(exit.name).or_default();
        *most = most.max(exit.people);
    }
    let mut shown = Vec::from_iter(uses.keys());
    shown.sort_by(|one, other| uses[*other].total_cmp(&uses[*one]));
    shown.truncate(MOST_EXITS);
    shown.sort_by(|one, other| natural_order(one, other));

    let longest = ensembles.iter().copied().map(duration).fold(0.0, f64::max);
    let window = (longest / 10.0).clamp(2.0, 60.0).round();
    let curve = |ensemble: &Ensemble, name: &str| {
        let flow = |time: f64| {
            let times = ensemble
                .runs
                .iter()
                .filter_map(|run| run.times_by_exit.get(name));
            let flows = times.map(|times| smoothed_flow(times, time, window / 2.0));
            (time, flows.sum::<f64>() / ensemble.runs.len() as f64)
        };
        Vec::from_iter(moments(ensemble).map(flow))
    };
    let curves = Vec::from_iter(ensembles.iter().map(|ensemble| {
        let own = shown
            .iter()
            .enumerate()
            .filter(|(_, name)| ensemble.runs[0].exits.contains_key(**name));
        Vec::from_iter(
            own.map(|(index, name)| (*name, Colour::series(index), curve(ensemble, name))),
        )
    }));
    let points = curves.iter().flatten().flat_map(|(.., points)| points);
    let top = 1.03 * points.map(|(_, flow)| *flow).fold(0.0, f64::max);
    let figure = |(curves, ensemble): (Vec<_>, &&Ensemble)| {
        let (drawn, all) = (curves.len(), ensemble.runs[0].exits.len());
        let caption = match drawn < all {
            true => format!(
                "The chart shows {drawn} of the {all} exits, and leaves out the less used. The table has them all."
            ),
            false => String::new(),
        };
        let title = format!("Flow at each exit, smoothed over {window} s");
        let chart = chart(&title, "time (s)", "people per second")
            .x_range(0.0..longest)
            .y_range(0.0..top);
        let with_curve =
            |chart: Chart, (name, colour, points)| chart.colour(name, colour).line(name, points);
        Map {
            svg: curves.into_iter().fold(chart, with_curve).to_svg(),
            caption,
        }
    };
    curves.into_iter().zip(ensembles).map(figure).collect()
}

/// When the last run ended, in s.
pub(super) fn duration(ensemble: &Ensemble) -> f64 {
    ensemble
        .runs
        .iter()
        .map(|run| run.simulated_time)
        .fold(0.0, f64::max)
}

fn chart(title: &str, x_label: &str, y_label: &str) -> Chart {
    Chart::new(title, x_label, y_label)
        .size(SIZE.0, SIZE.1)
        .y_range(0.0..f64::INFINITY)
}

fn moments(ensemble: &Ensemble) -> impl Iterator<Item = f64> {
    let end = duration(ensemble);
    (0..=POINTS).map(move |point| end * (f64::from(point) / f64::from(POINTS)))
}

/// Each passing within `reach` s counts, the less the further off it is.
fn smoothed_flow(times: &[f64], time: f64, reach: f64) -> f64 {
    let near = &times[passed(times, time - reach) as usize..passed(times, time + reach) as usize];
    near.iter()
        .map(|passing| 1.0 - (passing - time).abs() / reach)
        .sum::<f64>()
        / reach
}

fn passed(times: &[f64], until: f64) -> f64 {
    times.partition_point(|&time| time <= until) as f64
}
