//! The Fuzzy Control Language of IEC 61131-7. The standard knows only straight-sided sets, so
//! Gaussians are written in fuzzylite's dialect.

use std::fmt::{Formatter, Result};

use super::portable::{Named, Portable, Weights, corners, term};
use crate::{Engine, Set};

/// The standard wants `ACCU` in the rule block, where fuzzylite refuses it. But fuzzylite takes the
/// block's first line for its name, and skips `//` where the standard skips `(* *)`.
const STANDARD_OPERATORS: &str = " AND : PROD; ACT : PROD; ACCU : NSUM; (* again for fuzzylite:
  AND : PROD;
  ACT : PROD;
  // *)";
const DIALECT_OPERATORS: &str = "\n  AND : PROD;\n  ACT : PROD;";

pub(super) fn write(f: &mut Formatter, engine: &Engine) -> Result {
    let standard = engine.blocks.iter().all(|block| {
        let conditional = block.rules.iter().all(|rule| rule.tests().next().is_some());
        conditional && block.outputs.len() == 1 && block.is_straight_sided(&engine.inputs)
    });
    let (weights, operators) = match standard {
        true => (Weights::AtMostOne, STANDARD_OPERATORS),
        false => (Weights::RaisedIfNeeded, DIALECT_OPERATORS),
    };
    let engine = Portable::new(engine, weights);
    writeln!(f, "FUNCTION_BLOCK {}", engine.name)?;
    for (heading, variables) in [
        ("VAR_INPUT", &engine.inputs),
        ("VAR_OUTPUT", &engine.outputs),
    ] {
        writeln!(f, "\n{heading}")?;
        for variable in variables {
            writeln!(f, "  {}: REAL;", variable.name)?;
        }
        writeln!(f, "END_VAR")?;
    }
    for input in &engine.inputs {
        writeln!(f, "\nFUZZIFY {}", input.name)?;
        if standard {
            terms(f, input, points)?;
        } else {
            range(f, input)?;
            terms(f, input, term)?;
        }
        writeln!(f, "END_FUZZIFY")?;
    }
    for output in &engine.outputs {
        writeln!(f, "\nDEFUZZIFY {}", output.name)?;
        if standard {
            terms(f, output, |set| real(set.centre))?;
            writeln!(f, "  METHOD : COGS;\n  DEFAULT := 0.0;")?;
        } else {
            range(f, output)?;
            terms(f, output, term)?;
            writeln!(
                f,
                "  METHOD : COG;\n  ACCU : UnboundedSum;\n  DEFAULT := nan;"
            )?;
        }
        writeln!(f, "END_DEFUZZIFY")?;
    }
    for block in &engine.blocks {
        writeln!(f, "\nRULEBLOCK {}{operators}", block.name)?;
        for (index, &(rule, weight)) in block.rules.iter().enumerate() {
            let sentence = engine.sentence(block, rule, weight);
            writeln!(f, "  RULE {} : {sentence};", index + 1)?;
        }
        writeln!(f, "END_RULEBLOCK")?;
    }
    writeln!(f, "\nEND_FUNCTION_BLOCK")
}

fn range(f: &mut Formatter, variable: &Named) -> Result {
    let [low, high] = variable.range;
    writeln!(f, "  RANGE := ({low:?} .. {high:?});")
}

fn terms(f: &mut Formatter, variable: &Named, spell: impl Fn(&Set) -> String) -> Result {
    let mut sets = variable.sets.iter();
    sets.try_for_each(|set| writeln!(f, "  TERM {} := {};", set.word, spell(set)))
}

/// A set as points in rising order. Beyond the outermost, the membership stays as it is there.
fn points(set: &Set) -> String {
    let [a, b, c, d] = corners(set).unwrap_or([set.centre; 4]);
    // An upright side must lean, by more than the 1e-6 within which fuzzylite sees no difference.
    let hair = (1e-3 * set.area()).min(1e-5);
    let mut points = vec![(a.min(b - hair), 0), (b, 1), (c, 1), (d.max(c + hair), 0)];
    points.retain(|(value, _)| value.is_finite());
    points.dedup();
    let points = points
        .iter()
        .map(|&(value, degree)| format!("({}, {degree})", real(value)));
    points.collect::<Vec<_>>().join(" ")
}

/// The standard's real numbers have a point, also before an exponent.
fn real(value: f64) -> String {
    let text = format!("{value:?}");
    if text.contains('.') {
        text
    } else {
        text.replace('e', ".0e")
    }
}
