//! Rules as sentences, and which of them decided a prediction.

use std::fmt;

use crate::words::NO_YES;
use crate::{Result, Rule, RuleBase, Variable};

/// Rules with less of the firing than this are left out of a printed explanation.
const WORTH_PRINTING: f64 = 0.005;

/// Why a rule base gave its answer. `Display` prints it.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// The outputs, as [`RuleBase::recall`] gives them.
    pub outputs: Vec<f64>,
    /// Every rule, strongest first.
    pub firings: Vec<Firing>,
    /// The names of the inputs that lie outside their trained range.
    pub out_of_range: Vec<String>,
    answer: String,
}

/// One rule's part in a prediction.
#[derive(Debug, Clone, PartialEq)]
pub struct Firing {
    /// The rule's index in [`RuleBase::rules`].
    pub rule: usize,
    /// Its share of the answer. The shares sum to 1.
    pub share: f64,
    /// How true its conditions are, from 0 to 1: the product of the memberships of known inputs.
    pub truth: f64,
    /// The rule in words.
    pub sentence: String,
}

impl RuleBase {
    /// Which rules fire for `row`, and how strongly.
    ///
    /// # Errors
    /// As [`recall`](Self::recall).
    pub fn explain(&self, row: &[f64]) -> Result<Explanation> {
        let outputs = self.recall_row(row)?;
        let inputs = self.input_variables();
        let firing = |(index, (rule, share)): (usize, (&Rule, f64))| {
            let known = rule.tests().filter(|&(input, _)| !row[input].is_nan());
            let truth = known
                .map(|(input, set)| inputs[input].sets[set].membership(row[input]))
                .product();
            Firing {
                rule: index,
                share,
                truth,
                sentence: sentence(self.input_variables(), self.output_variables(), rule),
            }
        };
        let mut firings: Vec<Firing> = self
            .rules()
            .iter()
            .zip(self.fire(&self.fuzzify(row)?)?)
            .enumerate()
            .map(firing)
            .collect();
        firings.sort_by(|a, b| b.share.total_cmp(&a.share));
        let outside = inputs
            .iter()
            .zip(row)
            .filter(|&(input, &x)| !x.is_nan() && !input.covers(x));
        let answers = self.output_variables().iter().zip(&outputs);
        let answers: Vec<String> = answers
            .map(|(output, &y)| format!("{} = {}", output.name, output.quantity(y)))
            .collect();
        Ok(Explanation {
            outputs,
            firings,
            out_of_range: outside.map(|(input, _)| input.name.clone()).collect(),
            answer: answers.join(", "),
        })
    }

    /// Each rule in words, such as "IF gap is touching THEN push is strong (about 2,000 N)".
    pub fn sentences(&self) -> Vec<String> {
        self.rules()
            .iter()
            .map(|rule| sentence(self.input_variables(), self.output_variables(), rule))
            .collect()
    }
}

pub(crate) fn sentence(inputs: &[Variable], outputs: &[Variable], rule: &Rule) -> String {
    let conclusions = outputs.iter().zip(&rule.conclusions).map(|(output, &set)| {
        let set = &output.sets[set];
        format!(
            "{} is {} (about {})",
            output.name,
            set.word,
            output.quantity(set.centroid())
        )
    });
    format!(
        "{} {}",
        premise(inputs, rule),
        conclusions.collect::<Vec<_>>().join(" AND ")
    )
}

/// A rule up to its conclusions.
pub(crate) fn premise(inputs: &[Variable], rule: &Rule) -> String {
    let tests = rule
        .tests()
        .map(|(input, set)| condition(inputs, input, set));
    let tests: Vec<String> = tests.collect();
    if tests.is_empty() {
        "IN ANY CASE".into()
    } else {
        format!("IF {} THEN", tests.join(" AND "))
    }
}

/// An input called `column=text` holds one text of a column, and reads as that.
fn condition(inputs: &[Variable], input: usize, set: usize) -> String {
    let Variable { name, sets, .. } = &inputs[input];
    let word = sets[set].word.as_str();
    let Some((column, text)) = name.split_once('=').filter(|_| NO_YES.contains(&word)) else {
        return format!("{name} is {word}");
    };
    let texts = inputs
        .iter()
        .filter_map(|input| input.name.strip_prefix(column)?.strip_prefix('='));
    let others: Vec<&str> = texts.filter(|other| *other != text).collect();
    match (word == NO_YES[1], &others[..]) {
        (true, _) => format!("{column} is {text}"),
        (false, [other]) => format!("{column} is {other}"),
        (false, _) => format!("{column} is not {text}"),
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.answer)?;
        for firing in self
            .firings
            .iter()
            .filter(|firing| firing.share >= WORTH_PRINTING)
        {
            writeln!(
                f,
                "{:5.1}%  rule {}: {}",
                100.0 * firing.share,
                firing.rule + 1,
                firing.sentence
            )?;
        }
        if !self.out_of_range.is_empty() {
            writeln!(
                f,
                "outside the trained range: {}",
                self.out_of_range.join(", ")
            )?;
        }
        Ok(())
    }
}
