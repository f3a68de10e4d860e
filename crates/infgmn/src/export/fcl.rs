//! The Fuzzy Control Language of IEC 61131-7, in fuzzylite's dialect.

use std::fmt::{Formatter, Result};

use super::portable::{Named, Portable};

pub(super) fn write(f: &mut Formatter, engine: &Portable) -> Result {
    writeln!(f, "FUNCTION_BLOCK {}", engine.name)?;
    for (heading, variables) in [
        ("VAR_INPUT", &engine.inputs),
        ("VAR_OUTPUT", &engine.outputs),
    ] {
        writeln!(f, "\n{heading}")?;
        variables
            .iter()
            .try_for_each(|variable| writeln!(f, "  {}: REAL;", variable.name))?;
        writeln!(f, "END_VAR")?;
    }
    for input in &engine.inputs {
        variable(f, "FUZZIFY", input)?;
        writeln!(f, "END_FUZZIFY")?;
    }
    for output in &engine.outputs {
        variable(f, "DEFUZZIFY", output)?;
        writeln!(
            f,
            "  METHOD : COG;\n  ACCU : UnboundedSum;\n  DEFAULT := nan;\nEND_DEFUZZIFY"
        )?;
    }
    for block in &engine.blocks {
        writeln!(
            f,
            "\nRULEBLOCK {}\n  AND : PROD;\n  ACT : PROD;",
            block.name
        )?;
        for (index, &(rule, weight)) in block.rules.iter().enumerate() {
            writeln!(
                f,
                "  RULE {} : {};",
                index + 1,
                engine.sentence(block, rule, weight)
            )?;
        }
        writeln!(f, "END_RULEBLOCK")?;
    }
    writeln!(f, "\nEND_FUNCTION_BLOCK")
}

fn variable(f: &mut Formatter, heading: &str, variable: &Named) -> Result {
    let [low, high] = variable.range;
    writeln!(
        f,
        "\n{heading} {}\n  RANGE := ({low:?} .. {high:?});",
        variable.name
    )?;
    variable.sets.iter().try_for_each(|set| {
        writeln!(
            f,
            "  TERM {} := Gaussian {:?} {:?};",
            set.word, set.centre, set.width
        )
    })
}
