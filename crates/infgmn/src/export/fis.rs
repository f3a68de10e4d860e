//! The .fis format of MATLAB and Octave.

use std::fmt::{Formatter, Result};

use super::portable::{Named, Portable, corners};
use crate::Set;
use crate::names::unused;

pub(super) fn write(f: &mut Formatter, engine: &Portable) -> Result {
    let rules = || {
        engine.blocks.iter().flat_map(|block| {
            block
                .rules
                .iter()
                .map(move |&(rule, weight)| (block, rule, weight))
        })
    };
    writeln!(
        f,
        "[System]\nName='{}'\nType='mamdani'\nVersion=2.0",
        engine.name
    )?;
    writeln!(
        f,
        "NumInputs={}\nNumOutputs={}",
        engine.inputs.len(),
        engine.outputs.len()
    )?;
    writeln!(
        f,
        "NumRules={}\nAndMethod='prod'\nOrMethod='max'",
        rules().count()
    )?;
    writeln!(
        f,
        "ImpMethod='prod'\nAggMethod='sum'\nDefuzzMethod='centroid'"
    )?;

    // The format allows no rule without a condition, and Octave no variable without a set.
    let unconditional = rules().any(|(_, rule, _)| rule.tests().next().is_none());
    for (index, input) in engine.inputs.iter().enumerate() {
        let extra = (input.sets.is_empty() || unconditional && index == 0).then(|| anything(input));
        variable(f, &format!("Input{}", index + 1), input, extra)?;
    }
    for (index, output) in engine.outputs.iter().enumerate() {
        variable(f, &format!("Output{}", index + 1), output, None)?;
    }

    writeln!(f, "\n[Rules]")?;
    for (block, rule, weight) in rules() {
        let mut conditions: Vec<usize> = rule
            .conditions
            .iter()
            .map(|set| set.map_or(0, |set| set + 1))
            .collect();
        if rule.tests().next().is_none() {
            conditions[0] = engine.inputs[0].sets.len() + 1;
        }
        let mut conclusions = vec![0; engine.outputs.len()];
        conclusions[block.first_output..]
            .iter_mut()
            .zip(&rule.conclusions)
            .for_each(|(slot, set)| *slot = set + 1);
        let list = |indices: &[usize]| {
            indices
                .iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        writeln!(
            f,
            "{}, {} ({weight:?}) : 1",
            list(&conditions),
            list(&conclusions)
        )?;
    }
    Ok(())
}

/// A set so wide that its membership is 1, to rounding, far beyond the range.
fn anything(input: &Named) -> Set {
    let [low, high] = input.original.extent();
    let word = unused("anything", "_", |word| {
        input.sets.iter().any(|set| set.word == word)
    });
    Set::new(word, low, 1e12 * (high - low))
}

fn variable(f: &mut Formatter, heading: &str, variable: &Named, extra: Option<Set>) -> Result {
    let [low, high] = if variable.range[0] < variable.range[1] {
        variable.range
    } else {
        variable.original.extent()
    };
    writeln!(
        f,
        "\n[{heading}]\nName='{}'\nRange=[{low:?} {high:?}]",
        variable.name
    )?;
    writeln!(f, "NumMFs={}", variable.sets.len() + extra.iter().len())?;
    for (index, set) in variable.sets.iter().chain(&extra).enumerate() {
        writeln!(
            f,
            "MF{}='{}':{}",
            index + 1,
            set.word,
            function(set, variable)
        )?;
    }
    Ok(())
}

/// The format has no ramp, and Octave no upright side, so those become trapezoids that differ
/// only far beyond the range, or within a hair of the corner.
fn function(set: &Set, variable: &Named) -> String {
    let Some([a, b, c, d]) = corners(set) else {
        return format!("'gaussmf',[{:?} {:?}]", set.width, set.centre);
    };
    let [low, high] = variable.original.extent();
    let (far, hair) = (1e6 * (high - low), 1e-9 * (high - low));
    let (b, c) = (b.max(low - far), c.min(high + far));
    let (a, d) = (
        a.max(low - 2.0 * far).min(b - hair),
        d.min(high + 2.0 * far).max(c + hair),
    );
    if b == c {
        format!("'trimf',[{a:?} {b:?} {d:?}]")
    } else {
        format!("'trapmf',[{a:?} {b:?} {c:?} {d:?}]")
    }
}
