//! Layer 4: the rules, and the validated rule base that holds them.

use learn_core::{FormatVersion, check};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::{Error, Evidence, MAX_RULES, Memberships, Result, Variable};

/// The most inputs and outputs of a rule base together.
pub const MAX_VARIABLES: usize = 2048;

/// IF every condition holds THEN each output is its conclusion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// For each input, the index of its set, or `None` if the input does not matter.
    pub conditions: Vec<Option<usize>>,
    /// For each output, the index of its set.
    pub conclusions: Vec<usize>,
    /// The natural logarithm of the rule's weight. Only differences between rules matter.
    pub log_weight: f64,
}

impl Rule {
    /// A rule of weight 1. It is checked when it joins a [`RuleBase`].
    pub fn new(
        conditions: impl Into<Vec<Option<usize>>>,
        conclusions: impl Into<Vec<usize>>,
    ) -> Self {
        Self {
            conditions: conditions.into(),
            conclusions: conclusions.into(),
            log_weight: 0.0,
        }
    }

    /// The input and the set of each condition that matters.
    pub fn tests(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.conditions
            .iter()
            .enumerate()
            .filter_map(|(input, set)| Some((input, (*set)?)))
    }

    fn fault(&self, inputs: &[Variable], outputs: &[Variable]) -> Option<&'static str> {
        if self.conditions.len() != inputs.len() || self.conclusions.len() != outputs.len() {
            Some("it needs one condition per input and one conclusion per output")
        } else if self
            .tests()
            .any(|(input, set)| set >= inputs[input].sets.len())
        {
            Some("a condition names a set that its input lacks")
        } else if self
            .conclusions
            .iter()
            .zip(outputs)
            .any(|(&set, output)| set >= output.sets.len())
        {
            Some("a conclusion names a set that its output lacks")
        } else if !(-1e100..=1e100).contains(&self.log_weight) {
            Some("its weight must be finite and above 0")
        } else {
            None
        }
    }
}

/// A Mamdani-Larsen fuzzy system: everything that a prediction depends on. `Display` prints it.
///
/// ```
/// use infgmn::{Rule, RuleBase, Set, Variable};
///
/// let gap = Variable::new("gap", [0.0, 1.0], [Set::new("close", 0.0, 0.3), Set::new("far", 1.0, 0.3)]);
/// let push = Variable::new("push", [0.0, 90.0], [Set::new("none", 0.0, 9.0), Set::new("firm", 90.0, 9.0)]);
/// let rules = vec![Rule::new([Some(0)], [1]), Rule::new([Some(1)], [0])];
/// let law = RuleBase::new(vec![gap], vec![push.unit("N")], rules)?;
/// assert_eq!(law.recall_row(&[0.5])?, [45.0]);
///
/// let softer = law.edited(|_inputs, outputs, _rules| outputs[0].sets[1].centre = 50.0)?;
/// assert_eq!(softer.recall_row(&[0.5])?, [25.0]);
/// # Ok::<(), infgmn::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct RuleBase {
    version: FormatVersion<2>,
    inputs: Vec<Variable>,
    outputs: Vec<Variable>,
    rules: Vec<Rule>,
    evidence: Vec<Evidence>,
    #[serde(skip)]
    pub(super) plan: Plan,
}

#[derive(Deserialize)]
struct Unchecked {
    #[serde(rename = "version")]
    _version: FormatVersion<2>,
    inputs: Vec<Variable>,
    outputs: Vec<Variable>,
    rules: Vec<Rule>,
    /// Since version 2.
    #[serde(default)]
    evidence: Vec<Evidence>,
}

impl TryFrom<Unchecked> for RuleBase {
    type Error = Error;

    fn try_from(parts: Unchecked) -> Result<Self> {
        Self::new(parts.inputs, parts.outputs, parts.rules)?.with_evidence(parts.evidence)
    }
}

impl RuleBase {
    /// A rule base from its parts.
    ///
    /// # Errors
    /// Without an input, an output or a rule; past [`MAX_RULES`] or [`MAX_VARIABLES`]; if a number
    /// is not finite or a width not positive; or if a rule names a set that does not exist.
    pub fn new(inputs: Vec<Variable>, outputs: Vec<Variable>, rules: Vec<Rule>) -> Result<Self> {
        check::at_least("inputs", inputs.len(), 1)?;
        check::at_least("outputs", outputs.len(), 1)?;
        check::at_most("variables", inputs.len() + outputs.len(), MAX_VARIABLES)?;
        check::count("rules", rules.len(), 1..=MAX_RULES)?;
        inputs
            .iter()
            .chain(&outputs)
            .try_for_each(Variable::check)?;
        for (index, rule) in rules.iter().enumerate() {
            if let Some(fault) = rule.fault(&inputs, &outputs) {
                return Err(Error::Rule {
                    number: index + 1,
                    fault,
                });
            }
        }
        Ok(Self {
            version: FormatVersion,
            plan: Plan::new(&inputs, &outputs, &rules),
            inputs,
            outputs,
            rules,
            evidence: Vec::new(),
        })
    }

    pub(crate) fn with_evidence(self, evidence: Vec<Evidence>) -> Result<Self> {
        for Evidence { share, means, .. } in &evidence {
            check::length("the evidence", "rules", evidence.len(), self.rules.len())?;
            check::in_range("a rule's share of the rows", *share, 0.0..=1.0)?;
            check::row("a rule's evidence", means, self.outputs.len())?;
        }
        Ok(Self { evidence, ..self })
    }

    /// What the training rows showed of each rule. Empty unless the rules are as they were fitted.
    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }

    /// Layer 3: the memberships of `row`, in which NaN marks a missing input.
    ///
    /// # Errors
    /// As [`recall`](Self::recall).
    pub fn fuzzify(&self, row: &[f64]) -> Result<Memberships> {
        check::row_with_gaps("inputs", row, self.plan.inputs.len())?;
        let mut logs = vec![0.0; self.plan.terms.len()];
        self.plan.fuzzify(row, &mut logs);
        let logs = self
            .plan
            .inputs
            .iter()
            .map(|input| logs[input.terms.clone()].to_vec());
        Ok(Memberships {
            logs: logs.collect(),
        })
    }

    /// Layer 4: each rule's share of the total firing, which is its weight times its memberships.
    ///
    /// # Errors
    /// If the memberships are those of other variables.
    pub fn fire(&self, memberships: &Memberships) -> Result<Vec<f64>> {
        let logs = memberships.logs.concat();
        check::length("memberships", "sets", logs.len(), self.plan.terms.len())?;
        let mut firings = vec![0.0; self.plan.padded_rules()];
        self.plan.fire(&logs, &mut firings);
        firings.truncate(self.rules.len());
        let total: f64 = firings.iter().sum();
        Ok(firings.iter().map(|firing| firing / total).collect())
    }

    /// A copy whose inputs, outputs and rules `edit` has changed, such as by an optimiser.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn edited(
        &self,
        edit: impl FnOnce(&mut [Variable], &mut [Variable], &mut Vec<Rule>),
    ) -> Result<Self> {
        let Self {
            mut inputs,
            mut outputs,
            mut rules,
            ..
        } = self.clone();
        edit(&mut inputs, &mut outputs, &mut rules);
        Self::new(inputs, outputs, rules)
    }

    /// The input variables.
    pub fn input_variables(&self) -> &[Variable] {
        &self.inputs
    }

    /// The output variables.
    pub fn output_variables(&self) -> &[Variable] {
        &self.outputs
    }

    /// The rules.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Whether every value of `row` lies within its input's trained range.
    pub fn covers(&self, row: &[f64]) -> bool {
        row.len() == self.inputs.len()
            && self
                .inputs
                .iter()
                .zip(row)
                .all(|(input, &x)| input.covers(x))
    }

    /// Each rule's weight as a share of the largest.
    pub fn weights(&self) -> Vec<f64> {
        relative_log_weights(&self.rules).map(f64::exp).collect()
    }
}

/// Whether some rules count for more than others.
pub(crate) fn are_weighted(rules: &[Rule]) -> bool {
    relative_log_weights(rules).any(|log_weight| log_weight != 0.0)
}

/// Each rule's log-weight less the largest.
pub(crate) fn relative_log_weights(rules: &[Rule]) -> impl Iterator<Item = f64> {
    let largest = rules
        .iter()
        .map(|rule| rule.log_weight)
        .fold(f64::MIN, f64::max);
    rules.iter().map(move |rule| rule.log_weight - largest)
}
