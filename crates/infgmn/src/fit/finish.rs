//! From a draft to a rule base in the data's own units and words.

use super::draft::{Draft, Problem};
use crate::{Column, Result, Rule, RuleBase, Schema, Set, Variable};

/// An output set's width as a share of the distance to its nearest neighbour. It affects no result.
const OUTPUT_WIDTH: f64 = 0.35;

impl Problem<'_> {
    pub(super) fn finish(&self, schema: &Schema, draft: &Draft) -> Result<RuleBase> {
        let count = self.data.inputs;
        let inputs = schema
            .inputs
            .iter()
            .enumerate()
            .map(|(i, column)| self.input(draft, i, column));
        let outputs = schema
            .outputs
            .iter()
            .enumerate()
            .map(|(o, column)| self.output(draft, count + o, column));
        let conclusion = |k: usize, variable: usize| match draft.set_of(k, variable) {
            Some(set) if self.classes => usize::from(set.centre > 0.5),
            _ => draft.rules[k].sets[variable].unwrap_or_default(),
        };
        let rule = |k: usize| Rule {
            conditions: draft.rules[k].sets[..count].to_vec(),
            conclusions: (count..draft.sets.len())
                .map(|variable| conclusion(k, variable))
                .collect(),
            log_weight: draft.rules[k].log_weight,
        };
        let mut rules: Vec<Rule> = (0..draft.rules.len()).map(rule).collect();
        rules.sort_by(|a, b| (&b.conclusions, &a.conditions).cmp(&(&a.conclusions, &b.conditions)));
        RuleBase::new(inputs.collect(), outputs.collect(), rules)
    }

    fn input(&self, draft: &Draft, input: usize, column: &Column) -> Variable {
        let (scale, sets) = (&self.data.scales[input], &draft.sets[input]);
        let centres: Vec<f64> = sets
            .iter()
            .map(|set| {
                scale
                    .restore(set.centre)
                    .clamp(scale.range[0], scale.range[1])
            })
            .collect();
        // A few outliers should not make every ordinary value "low".
        let ordinary = [
            scale.range[0].max(scale.restore(-3.0)),
            scale.range[1].min(scale.restore(3.0)),
        ];
        let words = column.name_sets(&centres, ordinary, |x| x);
        let sets = words
            .into_iter()
            .zip(centres)
            .zip(sets)
            .map(|((word, centre), set)| Set::new(word, centre, scale.deviation / set.sharpness));
        Variable {
            assumed: Some(scale.mean),
            ..Variable::new(&column.name, scale.range, sets).unit(&column.unit)
        }
    }

    fn output(&self, draft: &Draft, variable: usize, column: &Column) -> Variable {
        let scale = &self.data.scales[variable];
        let [low, high] = scale.range;
        // Rounding must not carry a conclusion at zero to a sign that no target has.
        let signed = |y: f64| {
            if low >= 0.0 && y < 0.0 || high <= 0.0 && y > 0.0 {
                0.0
            } else {
                y
            }
        };
        let tuned = draft.sets[variable]
            .iter()
            .map(|set| signed(scale.restore(set.centre.sinh())));
        let centres: Vec<f64> = if self.classes {
            vec![0.0, 1.0]
        } else {
            tuned.collect()
        };
        let words = column.name_sets(&centres, scale.range, |y| scale.standardise(y).asinh());
        let width = |centre: f64| {
            let distances = centres
                .iter()
                .map(|other| (other - centre).abs())
                .filter(|&distance| distance > 0.0);
            let widest = ((high - low) / 4.0).max(scale.deviation / 2.0);
            OUTPUT_WIDTH * distances.fold(widest, f64::min)
        };
        let sets = words
            .into_iter()
            .zip(&centres)
            .map(|(word, &centre)| Set::new(word, centre, width(centre)));
        Variable::new(&column.name, scale.range, sets).unit(&column.unit)
    }
}
