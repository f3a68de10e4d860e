//! The first draft: a rule for each leaf of a regression tree, or for each rule of a rule base.

use learn_core::shuffled;

use super::draft::{Draft, DraftRule};
use super::problem::{Problem, straighten};
use crate::{Error, Result, RuleBase, Shape};

/// A tree sees at most this many rows, and of a larger table only this share, so that attempts differ.
const MAX_ROWS: usize = 1500;
const SEEN_SHARE: f64 = 0.6;
const SMALL_TABLE: usize = 100;
/// The most inputs that a rule starts with beside those on its path.
const MAX_SPARE_INPUTS: usize = 16;
/// The first sharpness on such an input, and on one that a resumed rule had no condition on.
const SPARE_SHARPNESS: f64 = 0.6;
const DORMANT_SHARPNESS: f64 = 0.1;
/// More rules than one for this many rows only learn them by heart, unless the rules are few.
const ROWS_PER_RULE: usize = 25;
const FEW_RULES: usize = 8;

struct Leaf {
    rows: Vec<usize>,
    /// The inputs that were split on to get here.
    path: Vec<usize>,
    /// The gain, the input and the threshold of its best split.
    split: Option<(f64, usize, f64)>,
}

impl Problem<'_> {
    /// A draft in which each rule has terms of its own. Tuning too many rules and removing the
    /// weakest ends better than starting with the budget.
    pub(super) fn start(&self, attempt: usize) -> Draft {
        let data = self.data;
        let count = self.fit.max_rules + (self.fit.max_rules / 2).clamp(4, 32);
        let count = count.min((data.rows / ROWS_PER_RULE).max(FEW_RULES));
        let mut rows = shuffled(data.rows, self.fit.seed.wrapping_add(attempt as u64));
        rows.truncate(((data.rows as f64 * SEEN_SHARE) as usize).clamp(SMALL_TABLE, MAX_ROWS));
        let (usable, least) = (self.usable_inputs(), (rows.len() / (4 * count)).max(1));
        let levels = self.levels(&rows);
        let mut relevance = vec![0.0; data.inputs];
        let mut leaf = |rows: Vec<usize>, path| {
            let splits = usable
                .iter()
                .filter_map(|&input| self.best_split(&levels, &rows, input, least));
            let splits = splits.inspect(|&(gain, input, _)| relevance[input] += gain);
            Leaf {
                split: splits.max_by(|a, b| a.0.total_cmp(&b.0)),
                rows,
                path,
            }
        };
        let mut leaves = vec![leaf(rows, Vec::new())];
        while leaves.len() < count {
            let splits = leaves
                .iter()
                .enumerate()
                .filter_map(|(index, leaf)| Some((index, leaf.split?)));
            let Some((index, (_, input, threshold))) =
                splits.max_by(|a, b| a.1.0.total_cmp(&b.1.0))
            else {
                break;
            };
            let Leaf { rows, mut path, .. } = leaves.swap_remove(index);
            let (left, right) = rows
                .iter()
                .partition(|&&row| data.value(row, input) <= threshold);
            path.push(input);
            leaves.extend([leaf(left, path.clone()), leaf(right, path)]);
        }
        let mut spare = usable.clone();
        spare.sort_by(|&a, &b| relevance[b].total_cmp(&relevance[a]));
        spare.truncate(MAX_SPARE_INPUTS);
        for class in (0..data.outputs).filter(|_| self.classes) {
            let rows: Vec<usize> = (0..data.rows)
                .filter(|&row| data.value(row, data.inputs + class) > 0.5)
                .collect();
            if !rows.is_empty()
                && leaves
                    .iter()
                    .all(|leaf| self.conclusions(&leaf.rows)[class] == 0.0)
            {
                leaves.push(Leaf {
                    rows,
                    path: spare.clone(),
                    split: None,
                });
            }
        }

        // Few inputs need narrower sets to tell many rules apart.
        let crowding =
            ((leaves.len() as f64).powf(1.0 / usable.len().max(1) as f64) / 2.0).max(1.0);
        let mut draft = Draft::default();
        for Leaf { rows, path, .. } in &leaves {
            let mut rule = DraftRule::default();
            for &input in &usable {
                let sharpness = match path.contains(&input) || self.limits[input].chain.is_some() {
                    true => crowding,
                    false if spare.contains(&input) => SPARE_SHARPNESS,
                    false => continue,
                };
                rule.conditions
                    .push(draft.add(input, self.mean(rows, input), sharpness));
            }
            for (variable, conclusion) in (data.inputs..).zip(self.conclusions(rows)) {
                rule.conclusions
                    .push(draft.add(variable, conclusion.asinh(), 0.0));
            }
            draft.rules.push(rule);
        }
        self.ordered(draft)
    }

    /// `base` as a draft in which each rule has terms of its own.
    pub(super) fn resume(&self, base: &RuleBase) -> Result<Draft> {
        let (mut draft, scales) = (Draft::default(), &self.data.scales);
        for rule in base.rules() {
            let mut own = DraftRule::default();
            for input in self.usable_inputs() {
                let (variable, scale) = (&base.input_variables()[input], &scales[input]);
                let (centre, sharpness) = match (
                    rule.conditions[input].map(|set| &variable.sets[set]),
                    self.limits[input].crisp,
                ) {
                    (Some(set), Some(crisp)) => (scale.standardise(set.centre), crisp),
                    (Some(set), _) if set.shape == Shape::Gaussian => {
                        (scale.standardise(set.centre), scale.deviation / set.width)
                    }
                    (Some(_), _) => {
                        return Err(Error::variable(
                            &variable.name,
                            "only Gaussian sets can be tuned further",
                        ));
                    }
                    (None, _) => (0.0, DORMANT_SHARPNESS),
                };
                own.conditions.push(draft.add(input, centre, sharpness));
            }
            for ((variable, output), &set) in (self.data.inputs..)
                .zip(base.output_variables())
                .zip(&rule.conclusions)
            {
                let conclusion = scales[variable].standardise(output.sets[set].centroid());
                own.conclusions
                    .push(draft.add(variable, conclusion.asinh(), 0.0));
            }
            draft.rules.push(own);
        }
        for term in &mut draft.terms {
            *term = self.bounded(*term);
        }
        Ok(self.ordered(draft))
    }

    /// With its rules in the order of their conclusions, which monotone inputs follow from here on.
    fn ordered(&self, mut draft: Draft) -> Draft {
        let level = |rule: &DraftRule| draft.terms[rule.conclusions[0]].centre;
        draft.rules.sort_by(|a, b| level(a).total_cmp(&level(b)));
        self.chains(&draft)
            .iter()
            .for_each(|chain| straighten(&mut draft.terms, chain));
        draft
    }

    /// The inputs that vary, less each flag that only negates the flag before it.
    fn usable_inputs(&self) -> Vec<usize> {
        let (data, limits) = (self.data, &self.limits);
        let negates = |input: usize| {
            (input - 1..=input)
                .all(|flag| limits[flag].crisp.is_some() && limits[flag].chain.is_none())
                && (0..data.rows)
                    .all(|row| data.value(row, input) * data.value(row, input - 1) <= 0.0)
        };
        let varies = |input: usize| limits[input].bounds[1] - limits[input].bounds[0] > 1e-3;
        (0..data.inputs)
            .filter(|&input| varies(input) && !(input > 0 && negates(input)))
            .collect()
    }

    fn mean(&self, rows: &[usize], column: usize) -> f64 {
        rows.iter()
            .map(|&row| self.data.value(row, column))
            .sum::<f64>()
            / rows.len() as f64
    }

    /// The targets' means, or 1 for the commonest class and 0 for the others.
    fn conclusions(&self, rows: &[usize]) -> Vec<f64> {
        let means: Vec<f64> = (self.data.inputs..self.limits.len())
            .map(|column| self.mean(rows, column))
            .collect();
        let commonest = (0..means.len()).max_by(|&a, &b| means[a].total_cmp(&means[b]));
        match self.classes {
            true => (0..means.len())
                .map(|class| f64::from(Some(class) == commonest))
                .collect(),
            false => means,
        }
    }

    /// Each target on the scale of the conclusions, by row. Only `rows` are filled in.
    fn levels(&self, rows: &[usize]) -> Vec<Vec<f64>> {
        let column = |column| {
            let mut levels = vec![0.0; self.data.rows];
            for &row in rows {
                let value = self.data.value(row, column);
                levels[row] = if self.classes { value } else { value.asinh() };
            }
            levels
        };
        (self.data.inputs..self.limits.len()).map(column).collect()
    }

    /// The cut along `input` that lowers the squared error most and leaves `least` rows on each side.
    fn best_split(
        &self,
        levels: &[Vec<f64>],
        rows: &[usize],
        input: usize,
        least: usize,
    ) -> Option<(f64, usize, f64)> {
        let data = self.data;
        let mut sorted: Vec<(f64, usize)> = rows
            .iter()
            .map(|&row| (data.value(row, input), row))
            .collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut gains = vec![0.0; rows.len()];
        let mut is_mixed = false;
        for by_row in levels {
            let levels: Vec<f64> = sorted.iter().map(|&(_, row)| by_row[row]).collect();
            is_mixed |= levels.iter().any(|&level| level != levels[0]);
            let (mean, mut excess) = (levels.iter().sum::<f64>() / rows.len() as f64, 0.0);
            for (left, (gain, level)) in (1..rows.len()).zip(gains.iter_mut().zip(&levels)) {
                excess += level - mean;
                *gain += excess * excess * rows.len() as f64 / (left * (rows.len() - left)) as f64;
            }
        }
        let cuts = (least..=rows.len().checked_sub(least)?)
            .filter(|&left| is_mixed && sorted[left - 1].0 < sorted[left].0);
        cuts.map(|left| (gains[left - 1], input, sorted[left - 1].0))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    }
}
