//! Layer 1: the columns, with their names, units and words.

use learn_core::{Samples, check};
use serde::{Deserialize, Serialize};

use super::variables::check_words;
use crate::words::Vocabulary;
use crate::{Error, MAX_VARIABLES, Result, RuleBase, Variable};

/// What the rules call one column of the data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Column {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) words: Vec<String>,
    meanings: Vec<f64>,
}

impl Column {
    /// A column without a unit, whose sets are called low … high by their values, with medium at
    /// its mean. If it holds only 0 and 1 they are no and yes, and a name such as `door=open` then
    /// reads "door is open" or "door is not open".
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            unit: String::new(),
            words: Vec::new(),
            meanings: Vec::new(),
        }
    }

    /// The unit that is printed after its values.
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self {
            unit: unit.into(),
            ..self
        }
    }

    /// Words for its sets, from low to high, each for an equal part of its range. A [`Fit`](crate::Fit)
    /// makes at most one set per word.
    pub fn words(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            meanings: Vec::new(),
            ..self
        }
    }

    /// Like [`words`](Self::words), each with the value that it roughly means. Each set takes the
    /// word whose value is nearest to its centre.
    pub fn words_near(self, words: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let (words, meanings) = words
            .into_iter()
            .map(|(word, value)| (word.into(), value))
            .unzip();
        Self {
            words,
            meanings,
            ..self
        }
    }

    /// Its own words, or else `count` built-in ones with "medium" at the middle of `span`.
    /// `warp` takes values to the scale that `span` is on.
    pub(crate) fn vocabulary(
        &self,
        count: usize,
        span: [f64; 3],
        warp: impl Fn(f64) -> f64,
    ) -> Vocabulary {
        let (words, [low, _, high]) = (self.words.clone(), span);
        if words.is_empty() {
            Vocabulary::standard(count, span)
        } else if self.meanings.is_empty() {
            let margin = (high - low) / (2 * words.len()) as f64;
            Vocabulary::spread(words, [low + margin, low.midpoint(high), high - margin])
        } else {
            Vocabulary {
                words,
                meanings: self.meanings.iter().copied().map(warp).collect(),
            }
        }
    }

    fn check(&self) -> Result<()> {
        check_words(&self.name, self.words.iter())?;
        let rising = self.meanings.iter().all(|m| m.is_finite()) && self.meanings.is_sorted();
        if self.meanings.is_empty() || rising && self.meanings.len() == self.words.len() {
            return Ok(());
        }
        Err(Error::variable(
            &self.name,
            "the values of its words must be finite and rise",
        ))
    }
}

/// The input and output columns of a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub(crate) inputs: Vec<Column>,
    pub(crate) outputs: Vec<Column>,
}

impl Schema {
    /// A schema of the given columns.
    pub fn new(
        inputs: impl IntoIterator<Item = Column>,
        outputs: impl IntoIterator<Item = Column>,
    ) -> Self {
        Self {
            inputs: inputs.into_iter().collect(),
            outputs: outputs.into_iter().collect(),
        }
    }

    /// A schema from names alone.
    pub fn named(inputs: &[impl AsRef<str>], outputs: &[impl AsRef<str>]) -> Self {
        Self::new(
            inputs.iter().map(|name| Column::new(name.as_ref())),
            outputs.iter().map(|name| Column::new(name.as_ref())),
        )
    }

    /// Inputs x1, x2, … and outputs y1, y2, ….
    pub fn numbered(inputs: usize, outputs: usize) -> Self {
        let columns =
            |letter: char, count| (1..=count).map(move |i| Column::new(format!("{letter}{i}")));
        Self::new(columns('x', inputs), columns('y', outputs))
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = &Column> {
        self.inputs.iter().chain(&self.outputs)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::at_least("inputs", self.inputs.len(), 1)?;
        check::at_least("outputs", self.outputs.len(), 1)?;
        check::at_most("variables", self.columns().count(), MAX_VARIABLES)?;
        self.columns().try_for_each(Column::check)
    }

    /// The names and units of the variables of `rules`.
    pub(crate) fn of(rules: &RuleBase) -> Self {
        let column = |variable: &Variable| Column::new(&variable.name).unit(&variable.unit);
        Self::new(
            rules.input_variables().iter().map(column),
            rules.output_variables().iter().map(column),
        )
    }

    /// `given`, or else numbered columns, if that suits `samples`.
    pub(crate) fn for_samples(given: Option<&Self>, samples: &Samples) -> Result<Self> {
        let (inputs, outputs) = (samples.inputs().ncols(), samples.targets().ncols());
        let schema = given
            .cloned()
            .unwrap_or_else(|| Self::numbered(inputs, outputs));
        schema.check()?;
        check::length("inputs", "columns", inputs, schema.inputs.len())?;
        check::length("targets", "columns", outputs, schema.outputs.len())?;
        Ok(schema)
    }
}
