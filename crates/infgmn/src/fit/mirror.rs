//! Rules for an output that changes sign with one input. Mirrored rows have a mean of zero on that
//! input and the output, so mirroring in standardised units is negation too.

use learn_core::check;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

use super::data::Data;
use super::draft::{Draft, DraftRule, DraftSet, Problem};
use crate::{Result, Schema};

impl Data {
    /// Every row as it is, and again with the input `odd` and the target negated.
    pub(super) fn mirrored(
        schema: &Schema,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
        weights: Option<ArrayView1<f64>>,
        odd: usize,
        seed: u64,
    ) -> Result<Self> {
        check::length("targets", "rows", targets.nrows(), inputs.nrows())?;
        let doubled = |values: ArrayView2<f64>, negated: usize| {
            Array2::from_shape_fn((2 * values.nrows(), values.ncols()), |(row, column)| {
                let value = values[[row / 2, column]];
                if row % 2 == 1 && column == negated {
                    -value
                } else {
                    value
                }
            })
        };
        let weights =
            weights.map(|weights| doubled(weights.insert_axis(Axis(1)), 1).remove_axis(Axis(1)));
        Self::new(
            schema,
            doubled(inputs, odd).view(),
            doubled(targets, 0).view(),
            weights.as_ref().map(|weights| weights.view()),
            false,
            seed,
        )
    }
}

impl Problem<'_> {
    /// The strongest rules on the odd input's positive side, their mirror images, and between them
    /// the weakest other rule. `None` if the fit is not odd or the draft has no rule on that side.
    pub(super) fn mirror(&self, draft: &Draft) -> Option<Draft> {
        let (odd, output) = (self.fit.odd?, self.data.inputs);
        let place = |k: usize| draft.set_of(k, odd).map_or(0.0, |set| set.centre);
        let strength = |k: usize| draft.set_of(k, output).map_or(0.0, |set| set.centre.abs());
        let mut ranking: Vec<usize> = (0..draft.rules.len()).collect();
        ranking.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
        let middle = if self.fit.max_rules > 2 && ranking.len() > 2 {
            ranking.pop()
        } else {
            None
        };
        ranking.retain(|&k| place(k) > 0.0);
        ranking.truncate((self.fit.max_rules - usize::from(middle.is_some())) / 2);
        ranking.first()?;

        let mut mirrored = Draft {
            sets: draft.sets.clone(),
            rules: Vec::new(),
            mirrored: true,
        };
        let images = ranking
            .iter()
            .map(|&k| (k, -1.0))
            .chain(middle.map(|k| (k, 0.0)));
        for (k, sign) in images.chain(ranking.iter().rev().map(|&k| (k, 1.0))) {
            let mut rule: DraftRule = draft.rules[k].clone();
            for variable in [odd, output] {
                rule.sets[variable] = draft.set_of(k, variable).map(|set| {
                    let (image, sets) = (
                        DraftSet {
                            centre: sign * set.centre,
                            ..set
                        },
                        &mut mirrored.sets[variable],
                    );
                    sets.iter()
                        .position(|known| *known == image)
                        .unwrap_or_else(|| {
                            sets.push(image);
                            sets.len() - 1
                        })
                });
            }
            mirrored.rules.push(rule);
        }
        mirrored.tidy();
        Some(mirrored)
    }

    /// Gives each set and weight of a mirrored draft the mean of itself and its image.
    pub(super) fn keep_mirrored(&self, draft: &mut Draft) {
        let Some(odd) = self.fit.odd.filter(|_| draft.mirrored) else {
            return;
        };
        for variable in [odd, self.data.inputs] {
            let sets = &mut draft.sets[variable];
            for (low, high) in pairs(sets.len()) {
                let centre = (sets[high].centre - sets[low].centre) / 2.0;
                let sharpness = sets[high].sharpness.midpoint(sets[low].sharpness);
                sets[low] = DraftSet {
                    centre: -centre,
                    sharpness,
                };
                sets[high] = DraftSet { centre, sharpness };
            }
        }
        for (low, high) in pairs(draft.rules.len()) {
            let log_weight = draft.rules[low]
                .log_weight
                .midpoint(draft.rules[high].log_weight);
            (draft.rules[low].log_weight, draft.rules[high].log_weight) = (log_weight, log_weight);
        }
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count.div_ceil(2)).map(move |low| (low, count - 1 - low))
}
