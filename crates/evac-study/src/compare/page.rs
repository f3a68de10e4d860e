//! The comparison as one HTML page that needs no other file.

use askama::Template;
use evac::{Layout, Part};
use evac_draw::Chart;
use sfm_core::PairLaw;

use super::{Comparison, ModelResults};

const AXES: [&str; 2] = ["x", "y"];
/// The observations drawn in a regression plot.
const DOTS: usize = 700;

#[derive(Template)]
#[template(path = "comparison.html")]
struct Page<'a> {
    scenario: &'a str,
    verdict: String,
    style: &'static str,
    version: &'static str,
    warnings: Vec<String>,
    rows: Vec<Vec<String>>,
    caption: String,
    rules: Vec<(&'a str, String)>,
    sections: [Section; 5],
}

struct Section {
    title: &'static str,
    text: &'static str,
    charts: Vec<Chart>,
}

fn chart(
    title: impl Into<String>,
    x_label: impl Into<String>,
    y_label: impl Into<String>,
) -> Chart {
    Chart::new(title, x_label, y_label).size(560, 380)
}

fn section(
    title: &'static str,
    text: &'static str,
    charts: impl IntoIterator<Item = Chart>,
) -> Section {
    Section {
        title,
        text,
        charts: charts.into_iter().collect(),
    }
}

impl Comparison {
    /// A self-contained report. `scenario` names the scenario in its heading.
    pub fn to_html(&self, scenario: &str) -> String {
        let sections = [
            section(
                "Exit times",
                "Each law evacuates the same starting crowds. The error is that of the time until 90% are out, and is positive for a model that is slower than the equations.",
                [self.exit_curves(), self.exit_times()],
            ),
            section(
                "Size against accuracy",
                "Size is the count of learned numbers: words, conclusions and weights.",
                self.size_against_accuracy(),
            ),
            section(
                "The parts of the law",
                "What each pairwise model learned, beside the equations.",
                self.curves(),
            ),
            section(
                "Mean force",
                "Every law is shown the same people in the same places, from a run of the equations that no model was trained on.",
                [0, 1].map(|axis| self.mean_force(axis)),
            ),
            section(
                "Force, person by person",
                "The same observations. In a pressed crowd the net force is the small difference of large pushes, so R² is a harder test than the exit time.",
                self.models
                    .iter()
                    .flat_map(|model| [0, 1].map(|axis| self.regression(model, axis))),
            ),
        ];
        let page = Page {
            scenario,
            verdict: self.verdict(),
            style: include_str!("../report/assets/report.css"),
            version: env!("CARGO_PKG_VERSION"),
            warnings: self.warnings(),
            rows: self.rows(),
            caption: self.caption(),
            rules: self.models.iter().filter_map(rules).collect(),
            sections,
        };
        page.to_string()
    }

    /// Adds a line for each model, and the equations' on top. Each law has one colour in all charts.
    fn lines(
        &self,
        chart: Chart,
        equations: Vec<(f64, f64)>,
        of: impl Fn(&ModelResults) -> Vec<(f64, f64)>,
    ) -> Chart {
        let start = chart.dashed_line(&self.equations.name, []);
        let chart = self.models.iter().fold(start, |chart, model| {
            chart.line(&model.evacuations.name, of(model))
        });
        chart.dashed_line(&self.equations.name, equations)
    }

    fn exit_curves(&self) -> Chart {
        self.lines(
            chart("People out", "time (s)", "people"),
            self.equations.curve.clone(),
            |model| model.evacuations.curve.clone(),
        )
    }

    fn exit_times(&self) -> Chart {
        let empty = chart("Time until 90% are out", "row of the table", "time (s)")
            .x_range(0.0..self.models.len() as f64 + 2.0)
            .y_range(0.0..f64::INFINITY);
        self.all().zip(1..).fold(empty, |chart, (law, place)| {
            chart.error_bars(
                &law.name,
                law.time_90
                    .map(|time| (f64::from(place), time.mean, time.margin.unwrap_or(0.0))),
            )
        })
    }

    fn size_against_accuracy(&self) -> [Chart; 2] {
        let largest = self
            .models
            .iter()
            .map(|model| model.parameters)
            .max()
            .unwrap_or(1) as f64;
        let empty =
            |title, label| chart(title, "learned numbers", label).x_range(0.0..1.2 * largest);
        let mut errors = empty("Error in the exit time", "error (%)")
            .dashed_line(&self.equations.name, [(0.0, 0.0), (1.2 * largest, 0.0)]);
        let mut fits = empty("Fit of the force", "R², mean of both axes")
            .dashed_line(&self.equations.name, [(0.0, 1.0), (1.2 * largest, 1.0)]);
        for model in &self.models {
            let (name, size) = (&model.evacuations.name, model.parameters as f64);
            errors = errors.error_bars(
                name,
                model.error.map(|error| {
                    (
                        size,
                        100.0 * error.mean,
                        100.0 * error.margin.unwrap_or(0.0),
                    )
                }),
            );
            fits = fits.points(name, model.r_squared.map(|[x, y]| (size, x.midpoint(y))));
        }
        [errors, fits]
    }

    fn curves(&self) -> Vec<Chart> {
        let pairwise = || {
            self.models
                .iter()
                .filter(|model| model.layout == Layout::Pairwise)
        };
        let learned =
            |part: &Part| pairwise().any(|model| model.model.parts().any(|(own, _)| own == *part));
        let draw = |part: Part| {
            let (range, fixed, title) = match part {
                Part::Friction => (
                    [0.0, 2.0],
                    Some([0.03, 0.0]),
                    "friction at an overlap of 0.03 m".into(),
                ),
                Part::Notice => (
                    [0.0, 2.0],
                    Some([0.0, 1.0]),
                    "notice, straight ahead".into(),
                ),
                Part::Push | Part::WallPush => ([-0.05, 0.4], None, part.to_string()),
                _ => ([0.0, 3.0], None, part.to_string()),
            };
            let varied = usize::from(part == Part::Friction);
            let curve = |law: &dyn PairLaw| -> Vec<(f64, f64)> {
                let inputs = (0..=120)
                    .map(|step| range[0] + (range[1] - range[0]) * f64::from(step) / 120.0);
                let point = |input| {
                    let mut row = fixed.map_or(vec![0.0], Vec::from);
                    row[varied] = input;
                    Some((input, part.of(law, &row)?))
                };
                inputs.filter_map(point).collect()
            };
            let empty = chart(
                title,
                part.inputs()[varied].to_string(),
                part.output().to_string(),
            );
            self.lines(
                empty,
                self.probe.law.pairs().map_or(Vec::new(), curve),
                |model| model.model.pair_law().map_or(Vec::new(), |law| curve(&law)),
            )
        };
        Part::ALL.into_iter().filter(learned).map(draw).collect()
    }

    fn mean_force(&self, axis: usize) -> Chart {
        let mean = |forces: &[[f64; 2]]| self.probe.mean_over_time(forces, axis);
        let empty = chart(
            format!("Mean force along {}", AXES[axis]),
            "time (s)",
            "force (N)",
        );
        self.lines(empty, mean(&self.probe.truth), |model| mean(&model.forces))
    }

    fn regression(&self, model: &ModelResults, axis: usize) -> Chart {
        let pairs = self.probe.truth.iter().zip(&model.forces).take(DOTS);
        let dots: Vec<(f64, f64)> = pairs
            .map(|(truth, learned)| (truth[axis], learned[axis]))
            .collect();
        let (low, high) = dots.iter().fold((0.0, 0.0), |(low, high), dot| {
            (dot.0.min(low), dot.0.max(high))
        });
        let fit = model
            .r_squared
            .map(|both| format!(": R² {:.3}", both[axis]));
        chart(
            format!("Force along {}{}", AXES[axis], fit.unwrap_or_default()),
            "equations (N)",
            "learned (N)",
        )
        .dashed_line("equal", [(low, low), (high, high)])
        .points(&model.evacuations.name, dots)
    }
}

fn rules(model: &ModelResults) -> Option<(&str, String)> {
    Some((&model.evacuations.name, model.model.describe().ok()?))
}
