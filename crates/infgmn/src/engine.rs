//! Several rule bases as one fuzzy system, which is what files hold.

use std::collections::HashSet;

use learn_core::check;
use ndarray::{Array2, ArrayView2, s};

use crate::names::{find, unused};
use crate::{
    Error, Evidence, MAX_RULES, MAX_VARIABLES, Result, Rule, RuleBase, Set, Shape, Variable,
};

/// Independent rule bases over one list of inputs: the unit of export and import.
/// `Display` prints the rules and a table of their words.
///
/// ```
/// use infgmn::{Engine, Format, Rule, RuleBase, Set, Variable};
///
/// let variable = |name| Variable::new(name, [0.0, 1.0], [Set::new("low", 0.0, 0.4), Set::new("high", 1.0, 0.4)]);
/// let rules = vec![Rule::new([Some(0)], [0]), Rule::new([Some(1)], [1])];
/// let law = |input, output| RuleBase::new(vec![variable(input)], vec![variable(output)], rules.clone());
/// let engine = Engine::new("forces", [law("overlap", "push")?, law("deficit", "drive")?])?;
///
/// let edited = engine.export(Format::Fll).replace("then drive is high", "then drive is low");
/// let drive = Engine::from_fll(&edited)?.rule_base("drive", &["deficit"])?;
/// assert_eq!(drive.recall_row(&[1.0])?, [0.0]);
/// # Ok::<(), infgmn::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Engine {
    pub(crate) name: String,
    pub(crate) inputs: Vec<Variable>,
    pub(crate) blocks: Vec<Block>,
}

/// The outputs that one list of rules decides. Its conditions index the engine's inputs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Block {
    pub(crate) outputs: Vec<Variable>,
    pub(crate) rules: Vec<Rule>,
    /// For each rule, or for none.
    pub(crate) evidence: Vec<Evidence>,
}

impl From<RuleBase> for Engine {
    fn from(base: RuleBase) -> Self {
        let block = Block {
            outputs: base.output_variables().to_vec(),
            rules: base.rules().to_vec(),
            evidence: base.evidence().to_vec(),
        };
        Self {
            name: "rules".into(),
            inputs: base.input_variables().to_vec(),
            blocks: vec![block],
        }
    }
}

impl Engine {
    /// Joins rule bases. Inputs of the same name become one, with the sets of all and the range
    /// that all were trained on.
    ///
    /// # Errors
    /// Without a rule base, past the limits, or if inputs of one name differ in unit.
    pub fn new(name: impl Into<String>, bases: impl IntoIterator<Item = RuleBase>) -> Result<Self> {
        let mut engine = Self {
            name: name.into(),
            inputs: Vec::new(),
            blocks: Vec::new(),
        };
        for base in bases {
            engine.add(&base)?;
            check::at_most(
                "variables",
                engine.inputs.len() + engine.output_variables().count(),
                MAX_VARIABLES,
            )?;
            check::at_most("rules", engine.rule_count(), MAX_RULES)?;
        }
        check::at_least("rule bases", engine.blocks.len(), 1)?;
        for rule in engine.blocks.iter_mut().flat_map(|block| &mut block.rules) {
            rule.conditions.resize(engine.inputs.len(), None);
        }
        Ok(engine)
    }

    fn add(&mut self, base: &RuleBase) -> Result<()> {
        let (mut places, mut sets) = (Vec::new(), Vec::new());
        for input in base.input_variables() {
            let twin = (0..self.inputs.len())
                .find(|i| self.inputs[*i].name == input.name && !places.contains(i));
            places.push(twin.unwrap_or(self.inputs.len()));
            sets.push(match twin {
                Some(twin) => absorb(&mut self.inputs[twin], input)?,
                None => {
                    self.inputs.push(input.clone());
                    (0..input.sets.len()).collect()
                }
            });
        }
        let rules = base.rules().iter().map(|rule| {
            let mut conditions = vec![None; self.inputs.len()];
            rule.tests()
                .for_each(|(input, set)| conditions[places[input]] = Some(sets[input][set]));
            Rule {
                conditions,
                ..rule.clone()
            }
        });
        self.blocks.push(Block {
            outputs: base.output_variables().to_vec(),
            rules: rules.collect(),
            evidence: base.evidence().to_vec(),
        });
        Ok(())
    }

    /// The engine's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The inputs, in order of first appearance.
    pub fn input_variables(&self) -> &[Variable] {
        &self.inputs
    }

    /// The outputs, rule base after rule base.
    pub fn output_variables(&self) -> impl Iterator<Item = &Variable> {
        self.blocks.iter().flat_map(|block| &block.outputs)
    }

    /// The number of rules in all.
    pub fn rule_count(&self) -> usize {
        self.blocks.iter().map(|block| block.rules.len()).sum()
    }

    /// Every output for each row of `inputs`.
    ///
    /// # Errors
    /// As [`RuleBase::recall`].
    pub fn recall(&self, inputs: ArrayView2<f64>) -> Result<Array2<f64>> {
        let mut outputs = Array2::zeros((inputs.nrows(), self.output_variables().count()));
        let mut first = 0;
        for block in &self.blocks {
            let columns = s![.., first..first + block.outputs.len()];
            outputs
                .slice_mut(columns)
                .assign(&self.whole(block)?.recall(inputs)?);
            first += block.outputs.len();
        }
        Ok(outputs)
    }

    /// The rules for one output, as a rule base whose inputs are `inputs`, in that order.
    /// Letter case does not matter.
    ///
    /// # Errors
    /// If a name is unknown, or a rule for `output` tests an input that is not listed.
    pub fn rule_base(&self, output: &str, inputs: &[&str]) -> Result<RuleBase> {
        let outputs = self
            .blocks
            .iter()
            .flat_map(|block| (0..block.outputs.len()).map(move |o| (block, o)));
        let outputs: Vec<(&Block, usize)> = outputs.collect();
        let (block, o) = outputs[find(
            "output",
            output,
            self.output_variables().map(|v| v.name.as_str()),
        )?];
        let place = |name: &&str| find("input", name, self.inputs.iter().map(|v| v.name.as_str()));
        let places: Vec<usize> = inputs.iter().map(place).collect::<Result<_>>()?;
        if places.iter().collect::<HashSet<_>>().len() < places.len() {
            return Err(Error::variable(output, "an input is listed twice"));
        }
        if let Some(stray) = block
            .tested_inputs()
            .into_iter()
            .find(|input| !places.contains(input))
        {
            let fault = format!(
                "its rules test `{}`, but may test only {}",
                self.inputs[stray].name,
                inputs.join(", ")
            );
            return Err(Error::variable(output, fault));
        }
        let rules = block.rules.iter().map(|rule| Rule {
            conditions: places.iter().map(|&input| rule.conditions[input]).collect(),
            conclusions: vec![rule.conclusions[o]],
            log_weight: rule.log_weight,
        });
        RuleBase::new(
            places
                .iter()
                .map(|&input| self.inputs[input].clone())
                .collect(),
            vec![block.outputs[o].clone()],
            rules.collect(),
        )
    }

    /// A block as a rule base over all the engine's inputs.
    pub(crate) fn whole(&self, block: &Block) -> Result<RuleBase> {
        RuleBase::new(
            self.inputs.clone(),
            block.outputs.clone(),
            block.rules.clone(),
        )
    }
}

impl Block {
    /// Whether no rule tests a Gaussian.
    pub(crate) fn is_straight_sided(&self, inputs: &[Variable]) -> bool {
        let mut tests = self.rules.iter().flat_map(Rule::tests);
        tests.all(|(input, set)| inputs[input].sets[set].shape != Shape::Gaussian)
    }

    pub(crate) fn tested_inputs(&self) -> Vec<usize> {
        let inputs = self.rules.first().map_or(0, |rule| rule.conditions.len());
        (0..inputs)
            .filter(|&input| {
                self.rules
                    .iter()
                    .any(|rule| rule.conditions[input].is_some())
            })
            .collect()
    }
}

/// Adds `other`'s sets to `shared`, and returns where each now is.
fn absorb(shared: &mut Variable, other: &Variable) -> Result<Vec<usize>> {
    if shared.unit != other.unit {
        return Err(Error::variable(
            &other.name,
            format!("it is in `{}` and in `{}`", shared.unit, other.unit),
        ));
    }
    let [low, high] = [
        shared.range[0].max(other.range[0]),
        shared.range[1].min(other.range[1]),
    ];
    if low > high {
        return Err(Error::variable(
            &other.name,
            "its trained ranges do not overlap",
        ));
    }
    shared.range = [low, high];
    shared.plausible = None;
    let place = |set: &Set| {
        shared
            .sets
            .iter()
            .position(|known| known == set)
            .unwrap_or_else(|| {
                let word = unused(&set.word, " ", |word| {
                    shared.sets.iter().any(|known| known.word == word)
                });
                shared.sets.push(Set { word, ..*set });
                shared.sets.len() - 1
            })
    };
    Ok(other.sets.iter().map(place).collect())
}
