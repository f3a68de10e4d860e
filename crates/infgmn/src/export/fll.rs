//! The fuzzylite language.

use std::fmt::{Formatter, Result};

use super::portable::{EDITABLE_STEPS, Named, Portable};

const GUIDE: &str = "\
# A term reads `Gaussian CENTRE WIDTH`. To change a conclusion, change its centre.
# Keep the widths of an output's terms equal: a wider one counts for more.
# Only the ratios of a block's weights (`with`) matter. They are large because fuzzylite ignores
# weak firings, so give a new rule a weight like those around it.";

pub(super) fn write(f: &mut Formatter, engine: &Portable) -> Result {
    writeln!(f, "Engine: {}\n{GUIDE}", engine.name)?;
    for input in &engine.inputs {
        variable(f, "InputVariable", input)?;
        terms(f, input)?;
    }
    for output in &engine.outputs {
        variable(f, "OutputVariable", output)?;
        writeln!(
            f,
            "  aggregation: UnboundedSum\n  defuzzifier: Centroid {EDITABLE_STEPS}"
        )?;
        writeln!(f, "  default: nan\n  lock-previous: false")?;
        terms(f, output)?;
    }
    for block in &engine.blocks {
        writeln!(f, "RuleBlock: {}\n  enabled: true", block.name)?;
        writeln!(f, "  conjunction: AlgebraicProduct\n  disjunction: none")?;
        writeln!(f, "  implication: AlgebraicProduct\n  activation: General")?;
        for &(rule, weight) in &block.rules {
            writeln!(f, "  rule: {}", engine.sentence(block, rule, weight))?;
        }
    }
    Ok(())
}

fn variable(f: &mut Formatter, kind: &str, variable: &Named) -> Result {
    let plain = |text: &str, banned: &str| {
        text.replace(|c: char| c.is_control() || banned.contains(c), " ")
    };
    let (name, unit) = (
        plain(&variable.original.name, "#"),
        plain(&variable.original.unit, "#[]"),
    );
    let [low, high] = variable.range;
    writeln!(
        f,
        "{kind}: {}\n  description: {name} [{unit}]",
        variable.name
    )?;
    writeln!(
        f,
        "  enabled: true\n  range: {low:?} {high:?}\n  lock-range: false"
    )
}

fn terms(f: &mut Formatter, variable: &Named) -> Result {
    variable.sets.iter().try_for_each(|set| {
        writeln!(
            f,
            "  term: {} Gaussian {:?} {:?}",
            set.word, set.centre, set.width
        )
    })
}
