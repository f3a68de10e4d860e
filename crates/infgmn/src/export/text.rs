//! Rules as sentences, followed by a table of what their words mean.

use std::fmt::{Display, Formatter, Result};

use crate::explain::{premise, sentence};
use crate::layers::rules::{are_weighted, relative_log_weights};
use crate::number::rounded;
use crate::{Classifier, Engine, Evidence, Rule, RuleBase, Variable};

impl Display for RuleBase {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Engine::from(self.clone()).fmt(f)
    }
}

impl Display for Engine {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut before = 0;
        for block in &self.blocks {
            let sentence = |rule: &Rule| sentence(&self.inputs, &block.outputs, rule);
            let notes = block
                .evidence
                .iter()
                .map(|evidence| shown(evidence, &block.outputs));
            rules(f, &block.rules, before, sentence, notes)?;
            before += block.rules.len();
        }
        glossary(f, &self.inputs, self.output_variables())
    }
}

impl Display for Classifier {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let base = self.rule_base();
        let sentence = |rule: &Rule| {
            let scores = base
                .output_variables()
                .iter()
                .zip(&rule.conclusions)
                .map(|(class, &set)| (&class.name, class.sets[set].centroid()));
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
        };
        let notes = base.evidence().iter().map(|Evidence { share, means, .. }| {
            let purity = means.iter().copied().fold(0.0, f64::max);
            format!(
                "{} of rows, {:.0}% of them that class",
                percent(*share),
                100.0 * purity
            )
        });
        rules(f, base.rules(), 0, sentence, notes)?;
        glossary(f, base.input_variables(), [].iter())
    }
}

fn percent(share: f64) -> String {
    format!("{:.1$}%", 100.0 * share, usize::from(share < 0.095))
}

/// A rule's share of the rows, and what they showed.
pub(super) fn shown(evidence: &Evidence, outputs: &[Variable]) -> String {
    let means = outputs
        .iter()
        .zip(&evidence.means)
        .map(|(output, &mean)| output.quantity(mean));
    let (share, means) = (
        percent(evidence.share),
        means.collect::<Vec<_>>().join(" and "),
    );
    if evidence.at_words {
        format!("{share} of rows; {means} at these words")
    } else {
        format!("{share} of rows, which average {means}")
    }
}

fn rules(
    f: &mut Formatter,
    rules: &[Rule],
    before: usize,
    sentence: impl Fn(&Rule) -> String,
    mut notes: impl Iterator<Item = String>,
) -> Result {
    let weighted = are_weighted(rules);
    for (index, (rule, log_weight)) in rules.iter().zip(relative_log_weights(rules)).enumerate() {
        write!(f, "{:2}. {}", before + index + 1, sentence(rule))?;
        let weight = weighted.then(|| format!("weight {}", rounded(log_weight.exp())));
        for note in weight.into_iter().chain(notes.next()) {
            write!(f, "  [{note}]")?;
        }
        writeln!(f)?;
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
        let interval = |[low, high]: [f64; 2]| match [low.is_finite(), high.is_finite()] {
            [false, _] => format!("up to {}", variable.quantity(high)),
            [_, false] => format!("from {}", variable.quantity(low)),
            _ => format!("{} to {}", rounded(low), variable.quantity(high)),
        };
        let first = rows.len();
        for set in &variable.sets {
            let half_true = if is_input {
                interval(set.half_true())
            } else {
                String::new()
            };
            rows.push([
                String::new(),
                set.word.clone(),
                variable.quantity(if is_input { set.centre } else { set.centroid() }),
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
