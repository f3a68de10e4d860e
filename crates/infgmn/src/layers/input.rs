//! Layer 1: the columns, with their names, units and words.

use learn_core::check;
use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::variables::check_words;
use crate::{Error, MAX_VARIABLES, Result, words};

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
    /// A column without a unit, whose sets are called low … high.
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

    /// Words for its sets, from low to high, spread evenly over its range. A [`Fit`](crate::Fit)
    /// makes at most one set per word.
    pub fn words(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            meanings: Vec::new(),
            ..self
        }
    }

    /// Like [`words`](Self::words), each with the value that it roughly means. When there are fewer
    /// sets than words, each set takes the word whose value is nearest.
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

    /// A word for each of the rising `centres`. Nearness is judged after `warp`.
    pub(crate) fn name_sets(
        &self,
        centres: &[f64],
        range: [f64; 2],
        warp: impl Fn(f64) -> f64,
    ) -> Vec<String> {
        let own = self.words.len() >= centres.len();
        let scale = if own {
            self.words.clone()
        } else {
            words::standard(centres.len())
        };
        if scale.len() == centres.len() {
            return scale;
        }
        let anchors = if own && !self.meanings.is_empty() {
            self.meanings.iter().copied().map(&warp).collect()
        } else {
            words::evenly(range.map(&warp), scale.len())
        };
        let centres: Vec<f64> = centres.iter().copied().map(warp).collect();
        words::nearest_in_order(&centres, &anchors)
            .into_iter()
            .map(|i| scale[i].clone())
            .collect()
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

    /// Inputs and targets side by side, as the mixture sees them.
    pub(crate) fn join(
        &self,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
    ) -> Result<Array2<f64>> {
        check::matrix("inputs", inputs, self.inputs.len())?;
        check::matrix("targets", targets, self.outputs.len())?;
        check::length("targets", "rows", targets.nrows(), inputs.nrows())?;
        let mut joined = Array2::zeros((inputs.nrows(), inputs.ncols() + targets.ncols()));
        joined.slice_mut(s![.., ..inputs.ncols()]).assign(&inputs);
        joined.slice_mut(s![.., inputs.ncols()..]).assign(&targets);
        Ok(joined)
    }
}

/// Requires `columns` columns, in which NaN (a missing value) is allowed and infinity is not.
pub(crate) fn check_inputs(inputs: ArrayView2<f64>, columns: usize) -> learn_core::Result<()> {
    check::length("inputs", "columns", inputs.ncols(), columns)?;
    if inputs.fold(false, |found, x| found | x.is_infinite()) {
        check::finite(
            "inputs",
            inputs.mapv(|x| if x.is_nan() { 0.0 } else { x }).view(),
        )?;
    }
    Ok(())
}
