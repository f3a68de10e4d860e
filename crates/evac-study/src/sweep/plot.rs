//! A sweep as a chart.

use evac_draw::Chart;

use super::results::number;
use super::{Figure, Results, settings};

impl Results {
    /// The first figure against the first numeric key, with 95% confidence intervals, and one curve
    /// for each combination of the other keys. Without a numeric key the points stand side by side.
    /// A point that has no mean is drawn as its median, apart from the curve.
    pub fn chart(&self) -> Chart {
        let is_numeric = |&key: &usize| {
            self.points
                .iter()
                .all(|point| number(&point.values[key]).is_some())
        };
        let across = (0..self.keys.len()).find(is_numeric);
        let mut curves: Vec<(String, Vec<_>)> = Vec::new();
        let (mut left_out, mut medians) = (0, Vec::new());
        for (row, point) in self.points.iter().enumerate() {
            let others = self.keys.iter().zip(&point.values).enumerate();
            let name = settings(
                others
                    .filter(|&(key, _)| Some(key) != across)
                    .map(|(_, pair)| pair),
            );
            let x = across
                .and_then(|key| number(&point.values[key]))
                .unwrap_or(row as f64 + 1.0);
            let Some(summary) = point.figures.first() else {
                continue;
            };
            let statistics = summary.statistics;
            match (statistics, summary.median) {
                (Some(_), _) => {}
                (None, Some(median)) => medians.push((x, median)),
                (None, None) => left_out += 1,
            }
            let value = statistics.map_or((x, f64::NAN, 0.0), |statistics| {
                (x, statistics.mean, statistics.margin().unwrap_or(0.0))
            });
            match curves.iter_mut().find(|(known, _)| *known == name) {
                Some((_, values)) => values.push(value),
                None => curves.push((name, vec![value])),
            }
        }

        let mut x_label = across
            .map_or("row of the table", |key| &self.keys[key])
            .to_owned();
        if left_out > 0 {
            x_label += &format!(
                " ({left_out} of {} points missing: not reached in some runs)",
                self.points.len()
            );
        }
        let title = format!(
            "{}, {}: mean of {} runs",
            self.scenario,
            self.law(),
            self.runs
        );
        let y_label = self.figures.first().map(Figure::label).unwrap_or_default();
        let chart = Chart::new(title, x_label, y_label).y_range(0.0..f64::INFINITY);
        let chart = curves.into_iter().fold(chart, |chart, (name, mut values)| {
            values.sort_by(|a, b| a.0.total_cmp(&b.0));
            chart
                .line(&name, values.iter().map(|&(x, y, _)| (x, y)))
                .error_bars(name, values)
        });
        if medians.is_empty() {
            chart
        } else {
            chart.points("median, as some runs never got there", medians)
        }
    }
}
