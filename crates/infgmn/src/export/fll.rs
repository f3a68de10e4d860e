//! The fuzzylite language.

use std::fmt::{Formatter, Result};

use super::portable::{EDITABLE_STEPS, Named, Portable, term};
use super::text::shown;

const GUIDE: &str = "\
# A term reads `Gaussian CENTRE WIDTH`, `Triangle LEFT PEAK RIGHT`, `Trapezoid LEFT FROM TO RIGHT`
# or `Ramp FOOT FULL`. To change a conclusion, change its centre.
# Keep the widths of an output's terms equal: a wider one counts for more.";
const WEIGHTS_GUIDE: &str = "\
# Only the ratios of a block's weights (`with`) matter. They are large because fuzzylite ignores
# weak firings, so give a new rule a weight like those around it.";

pub(super) fn write(f: &mut Formatter, engine: &Portable) -> Result {
    writeln!(f, "Engine: {}\n{GUIDE}", engine.name)?;
    let mut rules = engine.blocks.iter().flat_map(|block| &block.rules);
    if rules.any(|&(_, weight)| weight != 1.0) {
        writeln!(f, "{WEIGHTS_GUIDE}")?;
    }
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
        for (index, &(rule, weight)) in block.rules.iter().enumerate() {
            if let Some(evidence) = block.original.evidence.get(index) {
                let shown = shown(evidence, &block.original.outputs);
                writeln!(f, "  # {}", shown.replace(char::is_control, " "))?;
            }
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
    let mut sets = variable.sets.iter();
    sets.try_for_each(|set| writeln!(f, "  term: {} {}", set.word, term(set)))
}
