//! From a grid to rules.

use super::grid::{Grid, Table, stride};
use learn_core::{Samples, check};
use ndarray::{Array2, aview1};

use crate::{Column, Evidence, Result, Rule, RuleBase, Schema, Set, Variable};

/// The built-in words of a variable.
const WORDS: usize = 9;

/// The conditions of one rule, and the nodes that it stands for.
#[derive(Clone)]
pub(super) struct Cell {
    conditions: Vec<Option<usize>>,
    nodes: Vec<usize>,
}

impl RuleBase {
    /// Rules that run in straight lines between given values, as those of an
    /// [`Interpolation`](crate::Interpolation) do. `knots` holds each input's rising knots, and `values`
    /// the output at each combination of them, with the last input changing fastest.
    ///
    /// ```
    /// use infgmn::{RuleBase, Schema};
    ///
    /// let schema = Schema::named(&["gap"], &["push"]);
    /// let rules = RuleBase::interpolating(&schema, &[vec![0.0, 0.4]], &[100.0, 0.0])?;
    /// assert!((rules.recall_row(&[0.1])?[0] - 75.0).abs() < 1e-9);
    /// # Ok::<(), infgmn::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the schema or the number of values does not match the knots, or these do not rise.
    pub fn interpolating(schema: &Schema, knots: &[Vec<f64>], values: &[f64]) -> Result<Self> {
        let nodes = knots.iter().map(Vec::len).fold(1, usize::saturating_mul);
        check::length("the grid", "values", values.len(), nodes)?;
        if !knots.iter().all(|knots| knots.is_sorted_by(|a, b| a < b)) {
            return Err(crate::Error::variable("knots", "must rise".to_owned()));
        }
        let inputs = Array2::from_shape_fn((nodes, knots.len()), |(node, input)| {
            knots[input][node / stride(knots, input) % knots[input].len()]
        });
        let samples = Samples::new(inputs.view(), aview1(values).insert_axis(ndarray::Axis(1)))?;
        let grid = Grid {
            knots: knots.to_vec(),
            values: values.to_vec(),
            shown: values.to_vec(),
            shares: vec![0.0; nodes],
            errors: Vec::new(),
        };
        let schema = Schema::for_samples(Some(schema), &samples)?;
        grid.rule_base(&schema, &Table::new(&samples)?)?
            .with_evidence(Vec::new())
    }
}

impl Grid {
    /// The fewest rules found by dividing the grid input by input, from the first or from the last.
    /// Where the remaining inputs change nothing, one rule ignores them; since their sets sum to 1,
    /// it computes the same.
    pub(super) fn rules(&self) -> Vec<Cell> {
        let used = (0..self.knots.len()).filter(|&input| self.knots[input].len() > 1);
        let whole = Cell {
            conditions: vec![None; self.knots.len()],
            nodes: (0..self.values.len()).collect(),
        };
        let forward = self.divided(whole.clone(), &Vec::from_iter(used.clone()));
        let backward = self.divided(whole, &Vec::from_iter(used.rev()));
        if backward.len() < forward.len() {
            backward
        } else {
            forward
        }
    }

    fn divided(&self, cell: Cell, inputs: &[usize]) -> Vec<Cell> {
        let is_level = cell
            .nodes
            .iter()
            .all(|&node| self.values[node] == self.values[cell.nodes[0]]);
        let Some((&input, rest)) = inputs.split_first().filter(|_| !is_level) else {
            return vec![cell];
        };
        let (count, stride) = (self.knots[input].len(), stride(&self.knots, input));
        let part = |knot: usize| {
            let mut part = cell.clone();
            part.conditions[input] = Some(knot);
            part.nodes.retain(|node| node / stride % count == knot);
            self.divided(part, rest)
        };
        (0..count).flat_map(part).collect()
    }

    pub(super) fn rule_base(&self, schema: &Schema, table: &Table) -> Result<RuleBase> {
        let mut levels = self.values.clone();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let (mut rules, mut evidence) = (Vec::new(), Vec::new());
        for Cell { conditions, nodes } in self.rules() {
            let conclusion = levels.partition_point(|&level| level < self.values[nodes[0]]);
            rules.push(Rule::new(conditions, [conclusion]));
            let sum = |values: &[f64]| nodes.iter().map(|&node| values[node]).sum::<f64>();
            let (shown, share) = (
                sum(&self.shown) / nodes.len() as f64,
                sum(&self.shares).min(1.0),
            );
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
