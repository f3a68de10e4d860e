//! What a sweep found, as a table, CSV and JSON.

use std::io;

use evac_files::output::csv_text;
use evac_scenario::Statistics;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::Figure;

/// The version of the JSON that [`Results`] are written as.
const FORMAT_VERSION: u32 = 1;

/// The figures at every combination of values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// The scenario's name.
    pub scenario: String,
    /// Its preset, before any key is varied.
    pub preset: String,
    /// How its law departs from the preset, if it does.
    pub model: Option<String>,
    /// The keys varied.
    pub keys: Vec<String>,
    /// What was read from each run.
    pub figures: Vec<Figure>,
    /// The runs at each point.
    pub runs: u64,
    /// The last key changes fastest.
    pub points: Vec<Point>,
}

/// The ensemble at one combination of values.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// In the order of [`Results::keys`], as typed.
    pub values: Vec<String>,
    /// The runs at whose end somebody was not out.
    pub unfinished: usize,
    /// In the order of [`Results::figures`].
    pub figures: Vec<Summary>,
}

/// One figure over the runs of a point.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// In the order of the seeds; none for a run that did not reach the figure.
    pub by_run: Vec<Option<f64>>,
    /// None if any run lacks the figure: leaving out the worst runs would flatter the result.
    pub statistics: Option<Statistics>,
    /// A time that was never reached counts as the longest, so a time has a median as long as most
    /// runs reach it.
    pub median: Option<f64>,
}

impl Summary {
    /// The runs that did not reach the figure.
    pub fn missing(&self) -> usize {
        self.by_run.iter().filter(|value| value.is_none()).count()
    }

    fn cell(&self, decimals: usize) -> String {
        match self.statistics {
            Some(statistics) => format!("{statistics:.decimals$}"),
            None => {
                let median = self.median.map_or(String::new(), |median| {
                    format!("; median {median:.decimals$}")
                });
                format!(
                    "not reached in {} of {}{median}",
                    self.missing(),
                    self.by_run.len()
                )
            }
        }
    }

    /// The mean, the standard deviation and the ends of the confidence interval.
    fn numbers(&self) -> [Option<f64>; 4] {
        self.statistics
            .map_or([None; 4], |Statistics { mean, sd, ci95, .. }| {
                [
                    Some(mean),
                    sd,
                    ci95.map(|ends| ends[0]),
                    ci95.map(|ends| ends[1]),
                ]
            })
    }

    fn json(&self) -> Value {
        let unknown = json!({ "count": self.by_run.len(), "mean": null, "sd": null, "p95": null, "ci95": null });
        let mut json = self
            .statistics
            .map_or(unknown, |statistics| json!(statistics));
        json["median"] = json!(self.median);
        json["by_run"] = json!(self.by_run);
        json
    }
}

impl Results {
    /// Whether every run reached every figure.
    pub fn is_complete(&self) -> bool {
        let mut summaries = self.points.iter().flat_map(|point| &point.figures);
        summaries.all(|summary| summary.statistics.is_some())
    }

    /// The preset, and how the law departs from it.
    pub fn law(&self) -> String {
        let changes = self
            .model
            .as_ref()
            .map_or(String::new(), |model| format!(" with {model}"));
        let varied = self
            .keys
            .iter()
            .any(|key| key.split('.').next() == Some("model"));
        let proviso = if varied { ", except as varied" } else { "" };
        format!("{}{changes}{proviso}", self.preset)
    }

    /// A header and a row for each point, with each mean and its 95% confidence interval.
    pub fn table(&self) -> Vec<Vec<String>> {
        let labels = self.figures.iter().map(Figure::label).collect();
        let header = [
            self.keys.clone(),
            labels,
            vec!["unfinished runs".to_owned()],
        ]
        .concat();
        let row = |point: &Point| {
            let summaries = point.figures.iter().zip(&self.figures);
            let cells = summaries
                .map(|(summary, figure)| summary.cell(figure.decimals()))
                .collect();
            [
                point.values.clone(),
                cells,
                vec![point.unfinished.to_string()],
            ]
            .concat()
        };
        std::iter::once(header)
            .chain(self.points.iter().map(row))
            .collect()
    }

    /// Writes a row for each point. A figure that some run did not reach has empty statistics.
    pub fn write_csv(&self, output: impl io::Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(output);
        let columns = self.figures.iter().flat_map(|figure| {
            ["mean", "sd", "ci95_low", "ci95_high", "missing", "median"]
                .map(|column| format!("{figure}_{column}"))
        });
        let header = self.keys.iter().map(|key| csv_text(key).into_owned());
        csv.write_record(
            header
                .chain(["runs", "unfinished"].map(String::from))
                .chain(columns),
        )?;
        for point in &self.points {
            let cell = |value: &String| {
                number(value).map_or_else(|| csv_text(value).into_owned(), |_| value.clone())
            };
            let mut row: Vec<String> = point.values.iter().map(cell).collect();
            row.extend([self.runs.to_string(), point.unfinished.to_string()]);
            for summary in &point.figures {
                row.extend(summary.numbers().map(decimal));
                row.extend([summary.missing().to_string(), decimal(summary.median)]);
            }
            csv.write_record(row)?;
        }
        csv.flush()
    }
}

/// The median, with what is missing counted as larger than any number; none if that decides it.
pub(crate) fn median(values: &[Option<f64>]) -> Option<f64> {
    let mut known: Vec<f64> = values.iter().flatten().copied().collect();
    known.sort_by(f64::total_cmp);
    let above = known.get(values.len() / 2)?;
    Some(known[(values.len() - 1) / 2].midpoint(*above))
}

fn decimal(number: Option<f64>) -> String {
    number.map_or(String::new(), |number| format!("{number:.4}"))
}

pub(super) fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let typed = |text: &String| {
            text.parse::<toml::Value>()
                .map_or_else(|_| json!(text), |value| json!(value))
        };
        let point = |point: &Point| {
            let values: Map<_, _> = self
                .keys
                .iter()
                .cloned()
                .zip(point.values.iter().map(typed))
                .collect();
            let mut json = json!({ "values": values, "unfinished": point.unfinished });
            for (figure, summary) in self.figures.iter().zip(&point.figures) {
                json[figure.to_string()] = summary.json();
            }
            json
        };
        let json = json!({
            "format_version": FORMAT_VERSION,
            "scenario": self.scenario,
            "preset": self.preset,
            "model": self.model,
            "keys": self.keys,
            "runs": self.runs,
            "points": self.points.iter().map(point).collect::<Vec<_>>(),
        });
        json.serialize(serializer)
    }
}
