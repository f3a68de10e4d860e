//! From sections to an engine, in which outputs decided by the same rules form a block.

use learn_core::{check, extent};

use super::fault;
use super::rule::{self, Written};
use super::sections::{Kind, Section};
use super::variable::Declared;
use crate::engine::Block;
use crate::{Engine, MAX_RULES, MAX_VARIABLES, Result, Rule, Set, Variable};

/// The most rules times inputs, which bounds the memory that a short file can claim.
const MAX_CONDITIONS: usize = 10_000_000;

pub(super) fn engine(sections: &[Section]) -> Result<Engine> {
    let of = |kind| sections.iter().filter(move |section| section.kind == kind);
    if let Some(second) = of(Kind::Engine).nth(1) {
        return Err(fault(second.line, "a file holds one engine"));
    }
    let inputs: Vec<Declared> = of(Kind::Input).map(Declared::read).collect::<Result<_>>()?;
    let outputs: Vec<Declared> = of(Kind::Output)
        .map(Declared::read)
        .collect::<Result<_>>()?;
    if inputs.is_empty() || outputs.is_empty() {
        return Err(fault(
            sections.last().map_or(1, |section| section.line),
            "the file needs an InputVariable and an OutputVariable",
        ));
    }
    check::at_most("variables", inputs.len() + outputs.len(), MAX_VARIABLES)?;
    let variables = || inputs.iter().chain(&outputs);
    for (index, variable) in variables().enumerate() {
        if let Some(first) = variables()
            .take(index)
            .find(|first| first.identifier == variable.identifier)
        {
            return Err(fault(
                variable.line,
                format!(
                    "`{}` is already declared on line {}",
                    first.identifier, first.line
                ),
            ));
        }
    }

    let mut rules = Vec::new();
    for section in of(Kind::Rules) {
        rules.extend(active_rules(section, &inputs, &outputs)?);
        check::at_most("rules", rules.len(), MAX_RULES)?;
    }
    Ok(Engine {
        name: of(Kind::Engine)
            .next()
            .map_or("rules", |section| section.name)
            .into(),
        blocks: blocks(&rules, &inputs, &outputs)?,
        inputs: inputs.into_iter().map(|input| input.variable).collect(),
    })
}

fn active_rules(
    section: &Section,
    inputs: &[Declared],
    outputs: &[Declared],
) -> Result<Vec<Written>> {
    if section.choice("enabled", &["true", "false"])? == Some(1) {
        return Ok(Vec::new());
    }
    section.require("implication", "AlgebraicProduct")?;
    section.choice("activation", &["General", "none"])?;
    section.choice("conjunction", &["AlgebraicProduct", "none"])?;
    let mut rules: Vec<Written> = section
        .all("rule")
        .map(|entry| rule::read(entry, inputs, outputs))
        .collect::<Result<_>>()?;
    if rules.iter().any(|rule| rule.tests.len() > 1) {
        section.require("conjunction", "AlgebraicProduct")?;
    }
    rules.retain(|rule| rule.weight > 0.0);
    Ok(rules)
}

/// The rules that conclude one output: each one's index, and its term's log-area less the first's.
type Signature = Vec<(usize, f64)>;

fn blocks(rules: &[Written], inputs: &[Declared], outputs: &[Declared]) -> Result<Vec<Block>> {
    let mut conclusions = vec![Vec::new(); outputs.len()];
    for (index, rule) in rules.iter().enumerate() {
        rule.conclusions
            .iter()
            .for_each(|&(output, term)| conclusions[output].push((index, term)));
    }
    let (mut blocks, mut previous, mut total) = (Vec::<Block>::new(), Signature::new(), 0);
    for (output, conclusions) in outputs.iter().zip(conclusions) {
        let Some(&(_, first)) = conclusions.first() else {
            return Err(fault(
                output.line,
                format!("no rule concludes `{}`", output.identifier),
            ));
        };
        let sign = |&(index, term): &(usize, usize)| {
            Ok((index, output.log_area(term)? - output.log_area(first)?))
        };
        let signature: Signature = conclusions.iter().map(sign).collect::<Result<_>>()?;
        if signature != previous {
            total += signature.len();
            check::at_most("rules", total, MAX_RULES)?;
            check::at_most("rules times inputs", total * inputs.len(), MAX_CONDITIONS)?;
            let rules = signature
                .iter()
                .map(|&(index, log_area)| premise(&rules[index], inputs, log_area));
            blocks.push(Block {
                outputs: Vec::new(),
                rules: rules.collect(),
                evidence: Vec::new(),
            });
            previous = signature;
        }
        if let Some(block) = blocks.last_mut() {
            block
                .rules
                .iter_mut()
                .zip(conclusions)
                .for_each(|(rule, (_, term))| rule.conclusions.push(term));
            block.outputs.push(spanning_its_centres(&output.variable));
        }
    }
    Ok(blocks)
}

/// A rule without conclusions. Our sets have peak 1 on inputs and area 1 on outputs, so any other
/// height or area goes into the weight.
fn premise(written: &Written, inputs: &[Declared], log_area: f64) -> Rule {
    let mut rule = Rule {
        conditions: vec![None; inputs.len()],
        conclusions: Vec::new(),
        log_weight: written.weight.ln() + log_area,
    };
    for &(input, term) in &written.tests {
        rule.conditions[input] = Some(term);
        rule.log_weight += inputs[input].terms[term].height.ln();
    }
    rule
}

/// An output's range in the file is the centroid's grid. The values that it can take are fewer.
fn spanning_its_centres(output: &Variable) -> Variable {
    let range = extent(output.sets.iter().map(Set::centroid));
    Variable {
        range,
        ..output.clone()
    }
}
