//! The trained law that is saved, printed and run.

mod choices;
mod file;
mod people;
mod predictor;
mod rules;

use std::collections::BTreeMap;
use std::sync::Arc;

use learn_core::FormatVersion;
use serde::{Deserialize, Serialize};
use sfm_core::{ForceModel, Tabulated};

pub use choices::{Layout, Learner};
pub use people::People;
pub use predictor::{Network, Predictor};
pub use rules::Consequent;

use crate::{Error, Fitted, PairwiseLaw, Part, PerAxisLaw, Result};

/// A complete force law of rule bases or networks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct LearnedModel {
    format_version: FormatVersion<1>,
    teacher: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    people: Option<People>,
    parts: BTreeMap<Part, Predictor>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    #[serde(rename = "format_version")]
    _version: FormatVersion<1>,
    teacher: String,
    people: Option<People>,
    parts: BTreeMap<Part, Predictor>,
}

impl TryFrom<Unchecked> for LearnedModel {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self> {
        Ok(Self::new(saved.teacher, saved.parts)?.with_people(saved.people))
    }
}

impl LearnedModel {
    /// A law from its parts. `teacher` names what it was learned from.
    ///
    /// # Errors
    /// If a needed part is missing, layouts are mixed, or a predictor does not fit its part.
    pub fn new(
        teacher: impl Into<String>,
        parts: impl IntoIterator<Item = (Part, Predictor)>,
    ) -> Result<Self> {
        let model = Self {
            format_version: FormatVersion,
            teacher: teacher.into(),
            people: None,
            parts: parts.into_iter().collect(),
        };
        match model.layout() {
            Layout::Pairwise => model.pair_law().map(drop),
            Layout::PerAxis => model.per_axis_law().map(drop),
        }?;
        model.check_variable_names()?;
        Ok(model)
    }

    /// The name of the law that it was learned from.
    pub fn teacher(&self) -> &str {
        &self.teacher
    }

    /// The people with whom it was fitted to recordings, if it was. It holds for them.
    pub fn people(&self) -> Option<People> {
        self.people
    }

    /// The same law, for these people.
    #[must_use]
    pub fn with_people(self, people: Option<People>) -> Self {
        Self { people, ..self }
    }

    /// Its parts, in order.
    pub fn parts(&self) -> impl Iterator<Item = (Part, &Predictor)> {
        self.parts
            .iter()
            .map(|(&part, predictor)| (part, predictor))
    }

    /// How the force is divided into parts.
    pub fn layout(&self) -> Layout {
        self.parts
            .keys()
            .next()
            .map_or(Layout::Pairwise, |part| part.layout())
    }

    /// The kind of its first part, which in a trained law is that of all.
    pub fn learner(&self) -> Learner {
        self.parts
            .values()
            .next()
            .map_or(Learner::Infgmn, Predictor::learner)
    }

    /// The rules in all, or `None` for networks.
    pub fn rule_count(&self) -> Option<usize> {
        self.parts
            .values()
            .map(|predictor| Some(predictor.rules()?.rules().len()))
            .sum()
    }

    /// The numbers that were learned, in all.
    pub fn parameter_count(&self) -> usize {
        self.parts.values().map(Predictor::parameter_count).sum()
    }

    /// The law as the simulator runs it. A pairwise law is tabulated, so its size costs no time.
    ///
    /// # Errors
    /// If it reaches farther than the simulator allows, or gives a value that is not finite.
    pub fn force_model(&self) -> Result<Arc<dyn ForceModel>> {
        Ok(match self.layout() {
            Layout::Pairwise => Arc::new(Tabulated::new(&self.pair_law()?)?),
            Layout::PerAxis => Arc::new(self.per_axis_law()?),
        })
    }

    /// The law as scalar functions.
    ///
    /// # Errors
    /// If the layout is per-axis.
    pub fn pair_law(&self) -> Result<PairwiseLaw> {
        PairwiseLaw::new(
            self.parts()
                .map(|(part, predictor)| (part, predictor.fitted())),
        )
    }

    fn per_axis_law(&self) -> Result<PerAxisLaw> {
        let axis = |part| -> Result<Fitted> {
            Ok(self
                .parts
                .get(&part)
                .ok_or(Error::MissingPart(part))?
                .fitted())
        };
        PerAxisLaw::new(axis(Part::ForceX)?, axis(Part::ForceY)?)
    }
}
