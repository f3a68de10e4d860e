//! An engine restated so that a numerical Mamdani engine computes the same function.
//!
//! Such engines use output sets of peak 1 and sample the centroid on a grid. Making all sets of an
//! output Gaussians of one width makes peak and area equivalent, and lets a coarse grid resolve every set.

use std::f64::consts::LN_10;

use super::identifier::{Identifiers, identifier};
use crate::engine::Block;
use crate::layers::rules::{are_weighted, relative_log_weights};
use crate::{Engine, Rule, Set, Shape, Variable};

/// Output sets are this many times narrower than their variable's span. With the tails, a grid of
/// 100 steps then has a step under 0.6 widths, which sums a Gaussian to rounding.
const WIDTHS_PER_SPAN: f64 = 40.0;
const TAIL_WIDTHS: f64 = 8.0;
/// How many spans an edited conclusion can move beyond the others before it leaves the range.
const ROOM_TO_EDIT: f64 = 4.0;
/// The centroid's steps over the range with room to edit, for a step under 0.8 widths.
pub(super) const EDITABLE_STEPS: usize = 500;
/// fuzzylite ignores a rule whose weighted firing is below this.
const IGNORED_FIRING: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) enum Weights {
    AtMostOne,
    /// Scaled so that fuzzylite ignores no rule that matters, anywhere in the trained range. Rules
    /// without weights get one only if they need it.
    Raised,
    RaisedIfNeeded,
}

pub(super) struct Portable<'a> {
    pub(super) name: String,
    pub(super) inputs: Vec<Named<'a>>,
    pub(super) outputs: Vec<Named<'a>>,
    pub(super) blocks: Vec<PortableBlock<'a>>,
}

/// A variable with identifiers for its name and words.
pub(super) struct Named<'a> {
    pub(super) original: &'a Variable,
    pub(super) name: String,
    pub(super) range: [f64; 2],
    pub(super) sets: Vec<Set>,
}

pub(super) struct PortableBlock<'a> {
    pub(super) name: String,
    pub(super) first_output: usize,
    pub(super) original: &'a Block,
    /// Each rule with its weight.
    pub(super) rules: Vec<(&'a Rule, f64)>,
}

impl<'a> Named<'a> {
    fn input(original: &'a Variable, names: &mut Identifiers) -> Self {
        let mut words = Identifiers::default();
        let sets = original
            .sets
            .iter()
            .map(|set| Set {
                word: words.claim(&set.word),
                ..*set
            })
            .collect();
        Self {
            original,
            name: names.claim(&original.name),
            range: original.range,
            sets,
        }
    }

    fn output(original: &'a Variable, names: &mut Identifiers) -> Self {
        let mut named = Self::input(original, names);
        let [low, high] = original.extent();
        let width = (high - low) / WIDTHS_PER_SPAN;
        let width = format!("{width:.1e}").parse().unwrap_or(width);
        for set in &mut named.sets {
            *set = Set::new(&set.word, set.centroid(), width);
        }
        named.range = [low - TAIL_WIDTHS * width, high + TAIL_WIDTHS * width];
        named
    }
}

impl<'a> Portable<'a> {
    pub(super) fn new(engine: &'a Engine, weights: Weights) -> Self {
        let mut names = Identifiers::default();
        let inputs = engine
            .inputs
            .iter()
            .map(|input| Named::input(input, &mut names))
            .collect();
        let outputs: Vec<Named> = engine
            .output_variables()
            .map(|output| Named::output(output, &mut names))
            .collect();
        let mut first_output = 0;
        let blocks = engine.blocks.iter().map(|block| {
            let raised = match weights {
                Weights::AtMostOne => false,
                Weights::Raised if are_weighted(&block.rules) => true,
                _ => !unit_weights_suffice(&engine.inputs, block),
            };
            let decades = if raised {
                decades_to_raise(&engine.inputs, block)
            } else {
                0.0
            };
            // Parsing gives the exact power of ten, so that the heaviest rule's weight reads 1e12.
            let scale: f64 = format!("1e{decades}").parse().unwrap_or(1.0);
            let weight = |log: f64| {
                if log > -700.0 {
                    log.exp() * scale
                } else {
                    (log + decades * LN_10).exp()
                }
            };
            let rules = block
                .rules
                .iter()
                .zip(relative_log_weights(&block.rules).map(weight))
                .collect();
            let portable = PortableBlock {
                name: format!("{}_rules", outputs[first_output].name),
                first_output,
                original: block,
                rules,
            };
            first_output += block.outputs.len();
            portable
        });
        Self {
            name: identifier(&engine.name),
            blocks: blocks.collect(),
            inputs,
            outputs,
        }
    }

    pub(super) fn with_room_to_edit(mut self) -> Self {
        for output in &mut self.outputs {
            let [low, high] = output.original.extent();
            output.range = [
                low - ROOM_TO_EDIT * (high - low),
                high + ROOM_TO_EDIT * (high - low),
            ];
        }
        self
    }

    /// A rule as .fll and .fcl spell it.
    pub(super) fn sentence(&self, block: &PortableBlock, rule: &Rule, weight: f64) -> String {
        let clause = |variable: &Named, set: usize| {
            format!("{} is {}", variable.name, variable.sets[set].word)
        };
        let mut tests: Vec<String> = rule
            .tests()
            .map(|(input, set)| clause(&self.inputs[input], set))
            .collect();
        if tests.is_empty() {
            tests.push(format!("{} is any", self.inputs[0].name));
        }
        let outputs = self.outputs[block.first_output..]
            .iter()
            .zip(&rule.conclusions);
        let conclusions: Vec<String> = outputs.map(|(output, &set)| clause(output, set)).collect();
        let weight = match weight {
            1.0 => String::new(),
            1.0.. => format!(" with {weight:e}"),
            _ => format!(" with {weight:?}"),
        };
        format!(
            "if {} then {}{weight}",
            tests.join(" and "),
            conclusions.join(" and ")
        )
    }
}

/// A set's corners, without the last digits that keeping them as lengths has changed.
pub(super) fn corners(set: &Set) -> Option<[f64; 4]> {
    let digits = (11.0 - set.area().log10()).clamp(0.0, 300.0) as usize;
    let tidy = |corner: f64| format!("{corner:.digits$}").parse().unwrap_or(corner) + 0.0;
    set.corners().map(|corners| corners.map(tidy))
}

/// A set's shape and numbers as fuzzylite spells them.
pub(super) fn term(set: &Set) -> String {
    match (set.shape, corners(set)) {
        (_, None) => format!("Gaussian {:?} {:?}", set.centre, set.width),
        (Shape::Triangle { .. }, Some([a, b, _, d])) => format!("Triangle {a:?} {b:?} {d:?}"),
        (Shape::RampUp, Some([foot, full, ..])) | (Shape::RampDown, Some([.., full, foot])) => {
            format!("Ramp {foot:?} {full:?}")
        }
        (_, Some([a, b, c, d])) => format!("Trapezoid {a:?} {b:?} {c:?} {d:?}"),
    }
}

/// The powers of ten after which some rule fires a billion times above the ignored level at every
/// point of the trained range.
fn decades_to_raise(inputs: &[Variable], block: &Block) -> f64 {
    let least_firing = |(rule, log_weight): (&Rule, f64)| {
        let least = |(input, set): (usize, usize)| {
            let [low, high] = inputs[input]
                .range
                .map(|x| inputs[input].sets[set].log_membership(x));
            low.min(high)
        };
        log_weight + rule.tests().map(least).sum::<f64>()
    };
    let assured = block
        .rules
        .iter()
        .zip(relative_log_weights(&block.rules))
        .map(least_firing)
        .fold(f64::MIN, f64::max);
    (3.0 - assured / LN_10).ceil().clamp(0.0, 280.0)
}

/// Whether the ignored rules stay a negligible share of the firing at weights of at most 1, judged
/// on evenly scattered points of the trained range, a third of whose coordinates lie on its ends.
fn unit_weights_suffice(inputs: &[Variable], block: &Block) -> bool {
    const POINTS: u32 = 4000;
    const NEGLIGIBLE: f64 = 2e-5;
    let log_weights: Vec<f64> = relative_log_weights(&block.rules).collect();
    (0..POINTS).all(|point| {
        let value = |input: usize| {
            let share =
                (f64::from(point) * (input as f64 + 2.0).powf(1.0 / std::f64::consts::PI)).fract();
            let [low, high] = inputs[input].range;
            low + (high - low) * (1.5 * share - 0.25).clamp(0.0, 1.0)
        };
        let row: Vec<f64> = (0..inputs.len()).map(value).collect();
        let (mut ignored, mut total) = (0.0, 0.0);
        for (rule, log_weight) in block.rules.iter().zip(&log_weights) {
            let memberships = rule
                .tests()
                .map(|(input, set)| inputs[input].sets[set].log_membership(row[input]));
            let firing = (log_weight + memberships.sum::<f64>()).exp();
            total += firing;
            ignored += if firing < IGNORED_FIRING { firing } else { 0.0 };
        }
        // Where straight-sided sets leave no rule firing, no weight helps.
        ignored < NEGLIGIBLE * total || total == 0.0 && block.is_straight_sided(inputs)
    })
}
