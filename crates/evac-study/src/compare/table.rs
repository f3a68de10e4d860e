use super::{Comparison, Estimate, Evacuations, ModelResults};

const HEADER: [&str; 8] = [
    "law",
    "size",
    "90% out (s)",
    "error (%)",
    "all out (s)",
    "R² x",
    "R² y",
    "out of range",
];
const NONE: &str = "–";

fn with_margin(estimate: Option<Estimate>, all_runs: u64, factor: f64, signed: bool) -> String {
    let Some(Estimate { mean, margin, runs }) = estimate else {
        return NONE.into();
    };
    let sign = if signed && mean >= 0.0 { "+" } else { "" };
    let margin = margin.map(|margin| {
        if signed || margin <= mean {
            format!(" ± {:.1}", factor * margin)
        } else {
            format!(" (0 to {:.1})", factor * (mean + margin))
        }
    });
    let fewer = (runs < all_runs).then(|| format!(" (in {runs})"));
    format!(
        "{sign}{:.1}{}{}",
        factor * mean,
        margin.unwrap_or_default(),
        fewer.unwrap_or_default()
    )
}

fn row(law: &Evacuations, model: Option<&ModelResults>, runs: u64) -> [String; 8] {
    let size = |model: &ModelResults| match model.rules {
        Some(rules) => format!("{rules} rules"),
        None => format!("{} weights", model.parameters),
    };
    let r_squared = |axis: usize| {
        model
            .and_then(|model| model.r_squared)
            .map_or(NONE.into(), |both| format!("{:.3}", both[axis]))
    };
    [
        law.name.clone(),
        model.map_or("equations".into(), size),
        with_margin(law.time_90, runs, 1.0, false),
        with_margin(model.and_then(|model| model.error), runs, 100.0, true),
        with_margin(law.evacuation_time, runs, 1.0, false),
        r_squared(0),
        r_squared(1),
        model.map_or(NONE.into(), |_| format!("{:.2}%", 100.0 * law.out_of_range)),
    ]
}

impl Comparison {
    /// The header, and a row for each law.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let models = self
            .models
            .iter()
            .map(|model| row(&model.evacuations, Some(model), self.runs));
        [
            HEADER.map(String::from),
            row(&self.equations, None, self.runs),
        ]
        .into_iter()
        .chain(models)
        .map(Vec::from)
        .collect()
    }

    /// What the figures are means of.
    pub fn caption(&self) -> String {
        match self.runs {
            1 => format!(
                "One run of {} people, with seed {}.",
                self.people, self.seed
            ),
            runs => format!(
                "Means of {runs} runs of {} people from seed {}, with 95% confidence intervals.",
                self.people, self.seed
            ),
        }
    }
}
