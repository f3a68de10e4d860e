//! Rules as sentences, followed by a table of what their words mean.

use std::fmt::{Display, Formatter, Result};

use crate::explain::{premise, sentence};
use crate::layers::rules::relative_log_weights;
use crate::number::rounded;
use crate::{Classifier, Engine, Rule, RuleBase, Variable};

/// A membership is one half this many widths from the centre: √(2 ln 2).
const HALF_WAY: f64 = 1.177_410_022_515_474_6;

impl Display for RuleBase {
    fn fmt(&self, f: &mut Formatter) -> Result {
        rules(f, self.rules(), 0, |rule| {
            sentence(self.input_variables(), self.output_variables(), rule)
        })?;
        glossary(f, self.input_variables(), self.output_variables().iter())
    }
}

impl Display for Engine {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut before = 0;
        for block in &self.blocks {
            rules(f, &block.rules, before, |rule| {
                sentence(&self.inputs, &block.outputs, rule)
            })?;
            before += block.rules.len();
        }
        glossary(f, &self.inputs, self.output_variables())
    }
}

impl Display for Classifier {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let base = self.rule_base();
        rules(f, base.rules(), 0, |rule| {
            let scores = base
                .output_variables()
                .iter()
                .zip(&rule.conclusions)
                .map(|(class, &set)| (&class.name, class.sets[set].centre));
            let classes = scores
                .filter(|(_, score)| score.abs() >= 0.005)
                .map(|(name, score)| match (score - 1.0).abs() < 0.005 {
                    true => name.clone(),
                    false => format!("{name} ({:.0}%)", 100.0 * score),
                });
            format!(
                "{} class is {}",
                premise(base.input_variables(), rule),
                classes.collect::<Vec<_>>().join(" or ")
            )
        })?;
        glossary(f, base.input_variables(), [].iter())
    }
}

fn rules(
    f: &mut Formatter,
    rules: &[Rule],
    before: usize,
    sentence: impl Fn(&Rule) -> String,
) -> Result {
    for (index, (rule, log_weight)) in rules.iter().zip(relative_log_weights(rules)).enumerate() {
        writeln!(
            f,
            "{:2}. {}  [weight {}]",
            before + index + 1,
            sentence(rule),
            rounded(log_weight.exp())
        )?;
    }
    writeln!(f)
}

fn glossary<'a>(
    f: &mut Formatter,
    inputs: &[Variable],
    outputs: impl Iterator<Item = &'a Variable>,
) -> Result {
    let mut rows = vec![
        [
            "variable",
            "word",
            "means about",
            "at least half true",
            "trained on",
        ]
        .map(String::from),
    ];
    for (variable, is_input) in inputs
        .iter()
        .map(|input| (input, true))
        .chain(outputs.map(|output| (output, false)))
    {
        let interval =
            |[low, high]: [f64; 2]| format!("{} to {}", rounded(low), variable.quantity(high));
        let first = rows.len();
        for set in &variable.sets {
            let half_true = if is_input {
                interval([-HALF_WAY, HALF_WAY].map(|widths| set.centre + widths * set.width))
            } else {
                String::new()
            };
            rows.push([
                String::new(),
                set.word.clone(),
                variable.quantity(set.centre),
                half_true,
                String::new(),
            ]);
        }
        if variable.sets.is_empty() {
            rows.push(["", "(not used)", "", "", ""].map(String::from));
        }
        rows[first][0].clone_from(&variable.name);
        if is_input {
            rows[first][4] = interval(variable.range);
        }
    }
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
            .min(200)
    };
    let widths = [0, 1, 2, 3, 4].map(width);
    for row in &rows {
        let cells: Vec<String> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        writeln!(f, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
