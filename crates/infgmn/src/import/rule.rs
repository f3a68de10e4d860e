//! Reading one rule: `if A is X and B is Y then C is Z with W`.

use super::sections::Entry;
use super::variable::Declared;
use super::{fault, number};
use crate::Result;
use crate::names::find;

const UNSUPPORTED: [&str; 6] = ["or", "not", "very", "extremely", "seldom", "somewhat"];

/// A rule as written, whose clauses are pairs of a variable and one of its terms.
pub(super) struct Written {
    pub(super) tests: Vec<(usize, usize)>,
    pub(super) conclusions: Vec<(usize, usize)>,
    pub(super) weight: f64,
}

fn is(keyword: &str) -> impl Fn(&&str) -> bool {
    move |word| word.eq_ignore_ascii_case(keyword)
}

pub(super) fn read(
    Entry { line, value, .. }: Entry,
    inputs: &[Declared],
    outputs: &[Declared],
) -> Result<Written> {
    let words: Vec<&str> = value.split_whitespace().collect();
    if let Some(word) = UNSUPPORTED
        .into_iter()
        .find(|keyword| words.iter().any(is(keyword)))
    {
        let advice = if word == "or" {
            "write two rules"
        } else {
            "define a term for it"
        };
        return Err(fault(
            line,
            format!("the operator `{word}` is not supported; {advice}"),
        ));
    }
    if value.contains(['(', ')']) {
        return Err(fault(
            line,
            "parentheses are not supported; join the conditions with `and` alone",
        ));
    }
    let (words, weight) = match &words[..] {
        [words @ .., with, weight] if is("with")(with) => (words, number(line, weight)?),
        words => (words, 1.0),
    };
    if weight < 0.0 {
        return Err(fault(line, "a rule's weight cannot be negative"));
    }
    let Some(then) = words
        .iter()
        .position(is("then"))
        .filter(|_| is("if")(&words[0]))
    else {
        return Err(fault(
            line,
            "expected `rule: if INPUT is TERM then OUTPUT is TERM`",
        ));
    };
    let tests = clauses(line, &words[1..then], "input", inputs)?;
    let conclusions = clauses(line, &words[then + 1..], "output", outputs)?;
    Ok(Written {
        tests,
        conclusions,
        weight,
    })
}

fn clauses(
    line: usize,
    words: &[&str],
    kind: &'static str,
    variables: &[Declared],
) -> Result<Vec<(usize, usize)>> {
    let mut clauses: Vec<(usize, usize)> = Vec::new();
    for clause in words.split(is("and")) {
        let (name, term) = match clause {
            [name, verb, term] if is("is")(verb) => (name, term),
            _ => {
                return Err(fault(
                    line,
                    format!(
                        "expected `{} is TERM`, found `{}`",
                        kind.to_uppercase(),
                        clause.join(" ")
                    ),
                ));
            }
        };
        let variable = find(kind, name, variables.iter().map(|v| v.identifier))
            .map_err(|error| fault(line, error))?;
        if clauses.iter().any(|&(earlier, _)| earlier == variable) {
            return Err(fault(line, format!("the rule names `{name}` twice")));
        }
        if !(kind == "input" && is("any")(term)) {
            clauses.push((variable, variables[variable].term(line, term)?));
        }
    }
    Ok(clauses)
}
