//! A law of rules as one fuzzy engine, and its conclusions as numbers to adjust.

use infgmn::{Engine, RuleBase};
use learn_core::check;

use crate::{Error, LearnedModel, Part, Predictor, Result};

const BLENDING: &str = "
A word is fully true at the value that it means, and less so away from it. A rule is as true as
the product of its words, times any weight. Each output is the mean of its rules' conclusions,
each counted by that truth. A rule's rows are the training samples in which it is the truest.
";
const INTERPOLATING: &str = "\
Here each word fades to nothing at its neighbours. So a rule alone decides at its own words, and
halfway between two words the output is halfway between their conclusions.
";

/// One value that rules conclude, such as "push is strong": 2,000 N.
#[derive(Clone, Debug, PartialEq)]
pub struct Consequent {
    /// The output.
    pub part: Part,
    /// The word.
    pub word: String,
    /// What the word means, in the output's unit.
    pub value: f64,
}

impl LearnedModel {
    fn rule_bases(&self) -> Result<Vec<(Part, &RuleBase)>> {
        let bases = self.parts().map(|(part, predictor)| {
            predictor
                .rules()
                .map(|base| (part, base))
                .ok_or(Error::NoRules(predictor.learner()))
        });
        bases.collect()
    }

    /// The simulator passes inputs by place, so rules under other names would mislead their reader.
    pub(super) fn check_variable_names(&self) -> Result<()> {
        for (part, base) in self
            .parts()
            .filter_map(|(part, predictor)| Some((part, predictor.rules()?)))
        {
            let variables = base.input_variables().iter().chain(base.output_variables());
            let wanted = part.inputs().iter().copied().chain([part.output()]);
            if let Some((found, wanted)) = variables
                .zip(wanted)
                .find(|(found, wanted)| !found.name.eq_ignore_ascii_case(wanted.name))
            {
                let fault = format!(
                    "has the variable {:?} in place of `{}`",
                    found.name, wanted.name
                );
                return Err(Error::Part { part, fault });
            }
        }
        Ok(())
    }

    /// All its rules as one engine, which prints and exports them.
    ///
    /// # Errors
    /// If the model is a network.
    pub fn engine(&self) -> Result<Engine> {
        Ok(Engine::new(
            self.teacher(),
            self.rule_bases()?.into_iter().map(|(_, base)| base.clone()),
        )?)
    }

    /// Its rules and their words as text, with what each variable means and how the rules blend.
    ///
    /// # Errors
    /// If the model is a network.
    pub fn describe(&self) -> Result<String> {
        let (engine, bases) = (self.engine()?, self.rule_bases()?);
        let mut text = format!("{engine}\n");
        let quantities = bases
            .iter()
            .flat_map(|(part, _)| part.inputs().iter().copied().chain([part.output()]));
        let width = quantities
            .clone()
            .map(|quantity| quantity.name.len())
            .max()
            .unwrap_or(0);
        for quantity in quantities {
            text += &format!("{:width$}  {}\n", quantity.name, quantity.meaning);
        }
        text.extend(self.people().map(|people| format!("\nIts {people}.\n")));
        text += BLENDING;
        let inputs = bases.iter().flat_map(|(_, base)| base.input_variables());
        if inputs
            .flat_map(|input| &input.sets)
            .all(|set| set.corners().is_some())
        {
            text += INTERPOLATING;
        }
        Ok(text)
    }

    /// What its rules conclude, part after part. Within a trained part the values rise.
    ///
    /// # Errors
    /// If the model is a network.
    pub fn consequents(&self) -> Result<Vec<Consequent>> {
        let of_part = |(part, base): (Part, &RuleBase)| -> Vec<Consequent> {
            let sets = base.output_variables()[0].sets.iter();
            sets.map(|set| Consequent {
                part,
                word: set.word.clone(),
                value: set.centre,
            })
            .collect()
        };
        Ok(self.rule_bases()?.into_iter().flat_map(of_part).collect())
    }

    /// A copy with new `values` for the [`consequents`](Self::consequents), in their order. A
    /// monotone part stays so as long as its values keep their order.
    ///
    /// # Errors
    /// If the model is a network, or the values are too few, too many or not finite.
    pub fn with_consequents(&self, values: &[f64]) -> Result<Self> {
        check::length(
            "consequents",
            "values",
            values.len(),
            self.consequents()?.len(),
        )?;
        let mut values = values.iter();
        let mut parts = Vec::new();
        for (part, base) in self.rule_bases()? {
            let edited = base.edited(|_, outputs, _| {
                outputs[0]
                    .sets
                    .iter_mut()
                    .zip(&mut values)
                    .for_each(|(set, &value)| set.centre = value);
            })?;
            parts.push((part, Predictor::Rules(edited)));
        }
        Ok(Self::new(self.teacher(), parts)?.with_people(self.people()))
    }
}
