//! Classification: an output per class, of which the largest wins.

use learn_core::argmax_rows;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::{Result, RuleBase};

/// A rule base with one output per class, named after it. `Display` prints its rules.
///
/// [`Fit::classification`](crate::Fit::classification) makes one, as does `From` for any rule base
/// that was trained on one-hot targets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Classifier(RuleBase);

impl From<RuleBase> for Classifier {
    fn from(rule_base: RuleBase) -> Self {
        Self(rule_base)
    }
}

impl Classifier {
    /// The class of each row, as an index into [`classes`](Self::classes). NaN marks a missing input.
    ///
    /// # Errors
    /// As [`RuleBase::recall`].
    pub fn classify(&self, inputs: ArrayView2<f64>) -> Result<Vec<usize>> {
        Ok(argmax_rows(self.0.recall(inputs)?.view()))
    }

    /// The names of the classes.
    pub fn classes(&self) -> Vec<&str> {
        self.0
            .output_variables()
            .iter()
            .map(|output| output.name.as_str())
            .collect()
    }

    /// The rules, whose recall gives each class's score from 0 to 1.
    pub fn rule_base(&self) -> &RuleBase {
        &self.0
    }
}
