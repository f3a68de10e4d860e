//! What a draft must satisfy: its ranges, its words, and monotony.
//!
//! The slope of the centroid along an input is the covariance, under the rules' shares, of their
//! conclusions and the slopes of their log-memberships. If an input's sets are equally wide, and
//! their centres and the conclusions both follow the order of the rules, that covariance has one
//! sign everywhere, whatever the other inputs are.

use super::data::{Data, Scale};
use super::draft::{Draft, Term};
use super::{Fit, Monotone};
use crate::words::{NO_YES, Vocabulary};
use crate::{Column, Schema};

/// An input's built-in words span at most this many standard deviations on each side, so that a
/// long tail does not make every ordinary value "low".
const ORDINARY: f64 = 2.5;
/// The share of the way from a word's border to its meaning that its set keeps clear of.
const CLEARANCE: f64 = 0.05;
/// A flag's two values are this many widths apart, so that its conditions are all or nothing.
const FLAG_WIDTHS: f64 = 5.0;
/// No set with a word is wider than this many standard deviations.
const WIDEST: f64 = 4.0;
/// This keeps exponents well within single precision.
const SHARPEST: f64 = 100.0;

/// What the terms of one variable must satisfy.
pub(super) struct Limits {
    pub(super) bounds: [f64; 2],
    pub(super) vocabulary: Vocabulary,
    /// A flag's sharpness. Its terms lie on its two values.
    pub(super) crisp: Option<f64>,
    /// Set when the terms must follow the order of the rules.
    pub(super) chain: Option<Monotone>,
}

pub(super) struct Problem<'a> {
    pub(super) fit: &'a Fit,
    pub(super) data: &'a Data,
    pub(super) limits: Vec<Limits>,
    /// Whether each rule concludes one class, which tuning leaves alone.
    pub(super) classes: bool,
    /// The fit's factor on the gradient steps, or less once it has been told to stop.
    pub(super) effort: f64,
    /// The weight of untruth in the objective, which rises from stage to stage.
    pub(super) strictness: f64,
}

impl<'a> Problem<'a> {
    pub(super) fn new(fit: &'a Fit, schema: &Schema, data: &'a Data, classes: bool) -> Self {
        let limits =
            schema
                .columns()
                .zip(&data.scales)
                .enumerate()
                .map(|(variable, (column, scale))| {
                    if variable < data.inputs {
                        input_limits(
                            column,
                            scale,
                            fit.readability.input_sets,
                            fit.monotone.get(&variable).copied(),
                        )
                    } else {
                        let warp = |value| scale.standardise(value).asinh();
                        let [low, high] = scale.range.map(warp);
                        Limits {
                            bounds: [low, high],
                            vocabulary: column.vocabulary(
                                fit.readability.output_sets,
                                [low, 0.0, high],
                                warp,
                            ),
                            crisp: None,
                            chain: (!fit.monotone.is_empty()).then_some(Monotone::Rising),
                        }
                    }
                });
        Self {
            fit,
            data,
            limits: limits.collect(),
            classes,
            effort: fit.effort,
            strictness: 0.0,
        }
    }

    pub(super) fn is_chained(&self, term: &Term) -> bool {
        self.limits[term.variable].chain.is_some()
    }

    /// The centres that `word` can have on `variable`.
    pub(super) fn domain(&self, variable: usize, word: usize) -> [f64; 2] {
        let Limits {
            bounds: [low, high],
            vocabulary,
            crisp,
            ..
        } = &self.limits[variable];
        let (domain, meaning) = (vocabulary.domain(word), vocabulary.meanings[word]);
        let clearance = if crisp.is_some() { 1.0 } else { CLEARANCE };
        [domain.start, domain.end].map(|border| {
            (border * (1.0 - clearance) + meaning * clearance)
                .max(*low)
                .min(*high)
        })
    }

    /// The lowest and highest centre of `term`, and the same of its sharpness.
    pub(super) fn bounds(&self, term: &Term) -> [[f64; 2]; 2] {
        let limits = &self.limits[term.variable];
        if term.variable >= self.data.inputs && self.classes {
            return [[term.centre; 2], [0.0; 2]];
        }
        let centres = term
            .word
            .map_or(limits.bounds, |word| self.domain(term.variable, word));
        let sharpness = match (term.word, limits.crisp) {
            (Some(_), Some(crisp)) => [crisp; 2],
            (None, _) if limits.chain.is_none() => [0.0, SHARPEST],
            _ => [1.0 / WIDEST, SHARPEST],
        };
        [centres, sharpness]
    }

    /// `term`, moved within its [`bounds`](Self::bounds).
    pub(super) fn bounded(&self, term: Term) -> Term {
        let [[low, high], [least, most]] = self.bounds(&term);
        Term {
            centre: term.centre.max(low).min(high),
            sharpness: term.sharpness.max(least).min(most),
            ..term
        }
    }

    /// For each chained variable, its terms in the order in which their centres must rise.
    pub(super) fn chains(&self, draft: &Draft) -> Vec<Vec<usize>> {
        let chain = |(variable, limits): (usize, &Limits)| {
            let direction = limits.chain?;
            let mut terms: Vec<usize> = draft
                .rules
                .iter()
                .filter_map(|rule| draft.term_of(rule, variable))
                .collect();
            terms.dedup();
            if direction == Monotone::Falling {
                terms.reverse();
            }
            Some(terms)
        };
        self.limits.iter().enumerate().filter_map(chain).collect()
    }

    /// Whether `rule` can go without leaving no rule, or a class without one.
    pub(super) fn is_spare(&self, draft: &Draft, rule: usize) -> bool {
        let centres = |k: usize| {
            draft.rules[k]
                .conclusions
                .iter()
                .map(|&term| draft.terms[term].centre)
        };
        (0..draft.rules.len()).any(|k| k != rule && (!self.classes || centres(k).eq(centres(rule))))
    }
}

/// Gives the terms of `chain` rising centres and one sharpness.
pub(super) fn straighten(terms: &mut [Term], chain: &[usize]) {
    let mut centres: Vec<f64> = chain.iter().map(|&term| terms[term].centre).collect();
    centres.sort_by(f64::total_cmp);
    let sharpness =
        chain.iter().map(|&term| terms[term].sharpness).sum::<f64>() / chain.len() as f64;
    for (&term, centre) in chain.iter().zip(centres) {
        terms[term] = Term {
            centre,
            sharpness,
            ..terms[term]
        };
    }
}

fn input_limits(column: &Column, scale: &Scale, words: usize, chain: Option<Monotone>) -> Limits {
    let warp = |value| scale.standardise(value);
    let [low, high] = scale.range.map(warp);
    let vocabulary = if scale.is_flag {
        let usual = if scale.range == [0.0, 1.0] {
            NO_YES
        } else {
            ["low", "high"]
        };
        let words = match &column.words[..] {
            [first, .., last] => [first.clone(), last.clone()],
            _ => usual.map(String::from),
        };
        Vocabulary {
            words: words.into(),
            meanings: vec![low, high],
        }
    } else if column.words.is_empty() {
        Vocabulary::standard(words, [low.max(-ORDINARY), 0.0, high.min(ORDINARY)])
    } else {
        column.vocabulary(words, [low, 0.0, high], warp)
    };
    let crisp = scale.is_flag.then(|| FLAG_WIDTHS / (high - low));
    Limits {
        bounds: [low, high],
        vocabulary,
        crisp,
        chain,
    }
}
