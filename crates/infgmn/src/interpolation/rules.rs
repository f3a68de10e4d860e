//! From a grid to rules.

use std::ops::Range;

use super::grid::{Grid, Table};
use crate::{Column, Evidence, Result, Rule, RuleBase, Schema, Set, Variable};

/// The built-in words of a variable.
const WORDS: usize = 9;

impl Grid {
    /// The nodes of each rule. Where the last inputs change nothing, one rule ignores them; since
    /// their sets sum to 1, it computes the same.
    pub(super) fn rules(&self) -> Vec<Range<usize>> {
        let mut rules = Vec::new();
        self.divide(0..self.values.len(), 0, &mut rules);
        rules
    }

    fn divide(&self, nodes: Range<usize>, input: usize, rules: &mut Vec<Range<usize>>) {
        if self.values[nodes.clone()]
            .iter()
            .all(|&value| value == self.values[nodes.start])
            || nodes.len() == 1
        {
            return rules.push(nodes);
        }
        let stride = nodes.len() / self.knots[input].len();
        nodes
            .step_by(stride)
            .for_each(|first| self.divide(first..first + stride, input + 1, rules));
    }

    pub(super) fn rule_base(&self, schema: &Schema, table: &Table) -> Result<RuleBase> {
        let mut levels = self.values.clone();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let (mut rules, mut evidence) = (Vec::new(), Vec::new());
        for nodes in self.rules() {
            let mut stride = self.values.len();
            let conditions = self.knots.iter().map(|knots| {
                stride /= knots.len();
                (knots.len() > 1 && stride >= nodes.len())
                    .then_some(nodes.start / stride % knots.len())
            });
            let conclusion = levels.partition_point(|&level| level < self.values[nodes.start]);
            rules.push(Rule::new(Vec::from_iter(conditions), [conclusion]));
            let shown = self.shown[nodes.clone()].iter().sum::<f64>() / nodes.len() as f64;
            let share = self.shares[nodes].iter().sum::<f64>().min(1.0);
            evidence.push(Evidence {
                share,
                means: vec![shown],
                at_words: true,
            });
        }
        let column = &schema.outputs[0];
        let warp = |value: f64| ((value - table.mean) / table.spread).asinh();
        let vocabulary = column.vocabulary(
            WORDS,
            [warp(table.bounds[0]), 0.0, warp(table.bounds[1])],
            warp,
        );
        let words = vocabulary.name(levels.iter().copied().map(warp));
        let output = Variable::new(&column.name, table.bounds, []).unit(&column.unit);
        let inputs = schema
            .inputs
            .iter()
            .enumerate()
            .map(|(input, column)| self.input(input, column, table));
        RuleBase::new(
            inputs.collect(),
            vec![output.concluding(words.into_iter().zip(levels))],
            rules,
        )?
        .with_evidence(evidence)
    }

    fn input(&self, input: usize, column: &Column, table: &Table) -> Variable {
        let (knots, [low, high]) = (&self.knots[input], table.ranges[input]);
        let mean = table.inputs.column(input).mean().unwrap_or(low);
        let words = column
            .vocabulary(WORDS, [low, mean, high], |value| value)
            .name(knots.iter().copied());
        let sets = words.into_iter().enumerate().filter_map(|(index, word)| {
            Some(
                match (knots[..index].last(), knots[index], knots.get(index + 1)) {
                    (Some(&left), peak, Some(&right)) => Set::triangle(word, [left, peak, right]),
                    (Some(&foot), full, None) | (None, full, Some(&foot)) => {
                        Set::ramp(word, foot, full)
                    }
                    (None, _, None) => return None,
                },
            )
        });
        Variable {
            assumed: Some(mean),
            ..Variable::new(&column.name, [low, high], sets).unit(&column.unit)
        }
    }
}
