//! Layers 3 and 4 in learning: per component, a set on each variable and a rule.

use igmm::Igmm;
use learn_core::check;

use crate::words::{NO_YES, Vocabulary};
use crate::{Result, Rule, RuleBase, Schema, Set, Variable};

/// The built-in words of a variable.
const WORDS: usize = 7;
/// A column from 0 to 1 whose sets all lie this near an end says no or yes.
const FLAG_SLACK: f64 = 1e-3;
/// Conclusions that differ by less than this share of their range are equal.
const ROUNDING: f64 = 1e-13;

pub(super) fn rule_base(schema: &Schema, mixture: &Igmm) -> Result<RuleBase> {
    let components = mixture.components();
    check::at_least("samples learned", components.len(), 1)?;
    let widths: Vec<_> = components
        .iter()
        .map(|c| c.variances().mapv(f64::sqrt))
        .collect();
    let priors = mixture.priors();
    let mut ranks = vec![Vec::new(); components.len()];
    let (mut inputs, count) = (Vec::new(), schema.inputs.len());
    for (i, (column, &range)) in schema.columns().zip(mixture.extents()).enumerate() {
        let shapes: Vec<[f64; 2]> = components
            .iter()
            .zip(&widths)
            .map(|(c, widths)| [c.mean()[i], widths[i]])
            .collect();
        // Only an output set's centre matters, so equal conclusions can share one set and word.
        let tolerance = if i < count {
            -1.0
        } else {
            ROUNDING * (range[1] - range[0])
        };
        let (shapes, places) = in_order(&shapes, tolerance);
        ranks
            .iter_mut()
            .zip(places)
            .for_each(|(ranks, place)| ranks.push(place));
        // A column that has had only gaps counts as 0.
        let range = if range[0] <= range[1] {
            range
        } else {
            [0.0; 2]
        };
        let means = components.iter().map(|component| component.mean()[i]);
        let mean = means.zip(&priors).map(|(mean, prior)| mean * prior).sum();
        let centres = || shapes.iter().map(|&[centre, _]| centre);
        let span = [range[0], mean, range[1]];
        let is_flag = range == [0.0, 1.0] && centres().all(|c| (c - c.round()).abs() < FLAG_SLACK);
        let vocabulary = if is_flag && column.words.is_empty() {
            Vocabulary::spread(NO_YES.map(String::from).into(), span)
        } else {
            column.vocabulary(WORDS, span, |value| value)
        };
        let words = vocabulary.name(centres()).into_iter();
        let sets = words
            .zip(shapes)
            .map(|(word, [centre, width])| Set::new(word, centre, width));
        inputs.push(Variable::new(&column.name, range, sets).unit(&column.unit));
    }
    let outputs = inputs.split_off(count);
    let rules = ranks
        .iter()
        .zip(priors)
        .zip(&widths)
        .map(|((ranks, prior), widths)| Rule {
            conditions: ranks[..count].iter().copied().map(Some).collect(),
            conclusions: ranks[count..].to_vec(),
            // The published sets are densities and ours peak at 1, so the weight takes the difference.
            log_weight: prior.ln()
                - widths
                    .iter()
                    .take(count)
                    .map(|width| width.ln())
                    .sum::<f64>(),
        });
    RuleBase::new(inputs, outputs, rules.collect())
}

/// Sorts pairs of centre and width, leaving out those within `tolerance` of the one before.
/// Also returns each pair's place in the result.
fn in_order(shapes: &[[f64; 2]], tolerance: f64) -> (Vec<[f64; 2]>, Vec<usize>) {
    let mut order: Vec<usize> = (0..shapes.len()).collect();
    order.sort_by(|&a, &b| shapes[a][0].total_cmp(&shapes[b][0]));
    let (mut sorted, mut places) = (Vec::<[f64; 2]>::new(), vec![0; shapes.len()]);
    for k in order {
        if sorted
            .last()
            .is_none_or(|last| shapes[k][0] - last[0] > tolerance)
        {
            sorted.push(shapes[k]);
        }
        places[k] = sorted.len() - 1;
    }
    (sorted, places)
}
