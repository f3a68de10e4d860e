//! The rule viewer: a row per rule, a column per variable, and the centroid underneath.

use crate::engine::Block;
use crate::{Engine, Result, Set, Shape, Variable};

const CELL: [f64; 2] = [150.0, 40.0];
const PITCH: [f64; 2] = [164.0, 50.0];
const LEFT: f64 = 70.0;
const HEADING: f64 = 52.0;
const CURVE_POINTS: u32 = 100;
const STYLE: &str = "text{font:12px sans-serif;fill:#222b35}.name{font-weight:bold}.word{font-size:11px}\
    .faint{font-size:10px;fill:#6b7480}.cell{fill:#f7f8fa;stroke:#d5d9df}.set{fill:none;stroke:#6b7480}\
    .input{fill:#e69f00;fill-opacity:.55}.output{fill:#0072b2;fill-opacity:.55}.mark{stroke:#c2255c;stroke-width:1.5}";

impl Engine {
    /// The rule viewer for one row of inputs, as SVG. Each condition is filled up to its membership
    /// and each conclusion by its share. Lines mark the inputs and the centroids.
    ///
    /// # Errors
    /// As [`RuleBase::recall`](crate::RuleBase::recall).
    pub fn viewer(&self, row: &[f64]) -> Result<String> {
        let mut page = Page::default();
        for block in &self.blocks {
            let base = self.whole(block)?;
            let outputs = base.recall_row(row)?;
            page.block(
                &self.inputs,
                block,
                row,
                &base.fire(&base.fuzzify(row)?)?,
                &outputs,
            );
        }
        let Page {
            body, width, top, ..
        } = page;
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{top}\" viewBox=\"0 0 {width} {top}\">\n\
             <title>{}</title>\n<style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n",
            escaped(&self.name)
        ))
    }
}

#[derive(Default)]
struct Page {
    body: String,
    width: f64,
    /// Where the next block begins.
    top: f64,
    rules_drawn: usize,
}

/// One variable's place on the page.
struct Strip<'a> {
    variable: &'a Variable,
    left: f64,
    span: [f64; 2],
}

impl<'a> Strip<'a> {
    fn new(variable: &'a Variable, column: usize, margin: f64) -> Self {
        let [low, high] = variable.extent();
        Self {
            variable,
            left: LEFT + column as f64 * PITCH[0],
            span: [low - margin * (high - low), high + margin * (high - low)],
        }
    }

    fn x(&self, value: f64) -> f64 {
        self.left
            + CELL[0] * ((value - self.span[0]) / (self.span[1] - self.span[0])).clamp(0.0, 1.0)
    }

    /// `set`, widened if need be so that the curve's points resolve it.
    fn visible(&self, set: &Set) -> Set {
        let least = (self.span[1] - self.span[0]) / f64::from(CURVE_POINTS);
        match set.shape {
            Shape::Gaussian => Set::new("", set.centre, set.width.max(least)),
            _ => set.clone(),
        }
    }
}

impl Page {
    fn block(
        &mut self,
        inputs: &[Variable],
        block: &Block,
        row: &[f64],
        shares: &[f64],
        outputs: &[f64],
    ) {
        let tested = block.tested_inputs();
        for (column, &input) in tested.iter().enumerate() {
            let sets = block.rules.iter().map(|rule| rule.conditions[input]);
            self.input(&Strip::new(&inputs[input], column, 0.0), sets, row[input]);
        }
        for (o, (output, &value)) in block.outputs.iter().zip(outputs).enumerate() {
            let sets: Vec<&Set> = block
                .rules
                .iter()
                .map(|rule| &output.sets[rule.conclusions[o]])
                .collect();
            self.output(
                &Strip::new(output, tested.len() + o, 0.2),
                &sets,
                shares,
                value,
            );
        }
        for (k, share) in shares.iter().enumerate() {
            self.rules_drawn += 1;
            self.text(
                "name",
                "start",
                [10.0, self.row_top(k) + 17.0],
                &format!("rule {}", self.rules_drawn),
            );
            self.text(
                "faint",
                "start",
                [10.0, self.row_top(k) + 32.0],
                &format!("{:.1}%", 100.0 * share),
            );
        }
        self.text(
            "name",
            "start",
            [10.0, self.row_top(shares.len()) + 24.0],
            "result",
        );
        self.width = self
            .width
            .max(LEFT + (tested.len() + outputs.len()) as f64 * PITCH[0]);
        self.top = self.row_top(shares.len() + 1) + 14.0;
    }

    fn input(
        &mut self,
        strip: &Strip,
        sets: impl ExactSizeIterator<Item = Option<usize>>,
        value: f64,
    ) {
        let rows = sets.len();
        for (k, set) in sets.enumerate() {
            let Some(set) = set.map(|set| &strip.variable.sets[set]) else {
                self.text(
                    "faint",
                    "middle",
                    [strip.left + CELL[0] / 2.0, self.row_top(k) + 24.0],
                    "any",
                );
                continue;
            };
            let (truth, shape) = (
                if value.is_nan() {
                    0.0
                } else {
                    set.membership(value)
                },
                strip.visible(set),
            );
            self.cell(strip, k, set, "input", |x| shape.membership(x).min(truth));
        }
        self.annotate(strip, rows, value);
    }

    fn output(&mut self, strip: &Strip, sets: &[&Set], shares: &[f64], value: f64) {
        let shapes: Vec<Set> = sets.iter().map(|set| strip.visible(set)).collect();
        for (k, set) in sets.iter().enumerate() {
            self.cell(strip, k, set, "output", |x| {
                shares[k] * shapes[k].membership(x)
            });
        }
        let sum = |x: f64| {
            shapes
                .iter()
                .zip(shares)
                .map(|(set, share)| share * set.membership(x) / set.area())
                .sum::<f64>()
        };
        let peak = shapes.iter().map(|set| sum(set.centre)).fold(0.0, f64::max);
        self.frame(strip, sets.len());
        self.curve(strip, sets.len(), "output", |x| (sum(x) / peak).min(1.0));
        self.annotate(strip, sets.len() + 1, value);
    }

    fn cell(
        &mut self,
        strip: &Strip,
        row: usize,
        set: &Set,
        class: &str,
        fill: impl Fn(f64) -> f64,
    ) {
        self.frame(strip, row);
        self.curve(strip, row, class, fill);
        let shape = strip.visible(set);
        self.curve(strip, row, "set", |x| shape.membership(x));
        let peak_is_left = strip.x(set.centre) < strip.left + CELL[0] / 2.0;
        let (anchor, x) = if peak_is_left {
            ("end", strip.left + CELL[0] - 4.0)
        } else {
            ("start", strip.left + 4.0)
        };
        self.text("word", anchor, [x, self.row_top(row) + 12.0], &set.word);
    }

    /// The heading, the line at `value` and the ends of the axis, for a strip of `rows` rows.
    fn annotate(&mut self, strip: &Strip, rows: usize, value: f64) {
        let (middle, bottom) = (
            strip.left + CELL[0] / 2.0,
            self.row_top(rows) - PITCH[1] + CELL[1],
        );
        self.text(
            "name",
            "middle",
            [middle, self.top + 24.0],
            &strip.variable.name,
        );
        let shown = if value.is_nan() {
            "missing".into()
        } else {
            strip.variable.quantity(value)
        };
        self.text("word", "middle", [middle, self.top + 41.0], &shown);
        if !value.is_nan() {
            self.body += &format!(
                "<path class=\"mark\" d=\"M{:.1} {}V{bottom}\"/>\n",
                strip.x(value),
                self.row_top(0) - 4.0
            );
        }
        for (anchor, end) in ["start", "end"].into_iter().zip(strip.variable.extent()) {
            self.text(
                "faint",
                anchor,
                [strip.x(end), bottom + 12.0],
                &crate::number::rounded(end),
            );
        }
    }

    fn row_top(&self, row: usize) -> f64 {
        self.top + HEADING + row as f64 * PITCH[1]
    }

    fn frame(&mut self, strip: &Strip, row: usize) {
        let ([width, height], x, y) = (CELL, strip.left, self.row_top(row));
        self.body += &format!(
            "<rect class=\"cell\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/>\n"
        );
    }

    /// The area under `height`, which runs from 0 to 1.
    fn curve(&mut self, strip: &Strip, row: usize, class: &str, height: impl Fn(f64) -> f64) {
        let bottom = self.row_top(row) + CELL[1];
        self.body += &format!("<path class=\"{class}\" d=\"M{} {bottom}", strip.left);
        for point in 0..=CURVE_POINTS {
            let value = strip.span[0]
                + (strip.span[1] - strip.span[0]) * f64::from(point) / f64::from(CURVE_POINTS);
            self.body += &format!(
                " {:.1} {:.1}",
                strip.x(value),
                bottom - (CELL[1] - 3.0) * height(value)
            );
        }
        self.body += &format!("V{bottom}\"/>\n");
    }

    fn text(&mut self, class: &str, anchor: &str, [x, y]: [f64; 2], text: &str) {
        const LONGEST: usize = 22;
        let short: String = if text.chars().count() > LONGEST {
            text.chars().take(LONGEST - 1).chain(['…']).collect()
        } else {
            text.into()
        };
        self.body += &format!(
            "<text class=\"{class}\" text-anchor=\"{anchor}\" x=\"{x:.1}\" y=\"{y}\">{}</text>\n",
            escaped(&short)
        );
    }
}

fn escaped(text: &str) -> String {
    text.replace(char::is_control, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
