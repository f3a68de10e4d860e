use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::{Result, check};

/// The most classes that [`one_hot`] encodes.
const MAX_CLASSES: usize = 10_000;

/// A column of text labels as class numbers. Classes are numbered in the order of their names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    names: Vec<String>,
    classes: Vec<usize>,
}

impl Labels {
    /// Numbers the distinct labels.
    pub fn new(labels: &[impl AsRef<str>]) -> Self {
        let distinct: BTreeSet<&str> = labels.iter().map(AsRef::as_ref).collect();
        let names: Vec<String> = distinct.into_iter().map(String::from).collect();
        let class = |label: &str| names.partition_point(|name| name.as_str() < label);
        let classes = labels.iter().map(|label| class(label.as_ref())).collect();
        Self { names, classes }
    }

    /// The name of each class.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The class of each row.
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The rows' classes as [`one_hot`] targets.
    pub fn one_hot(&self) -> Result<Array2<f64>> {
        one_hot(&self.classes, self.names.len())
    }
}

/// A row of `count` columns for each of `classes`: 1 in that class's column and 0 elsewhere.
///
/// # Errors
/// If a class is not below `count`, or `count` is above 10,000.
pub fn one_hot(classes: &[usize], count: usize) -> Result<Array2<f64>> {
    check::at_most("classes", count, MAX_CLASSES)?;
    let mut encoded = Array2::zeros((classes.len(), count));
    for (row, &class) in classes.iter().enumerate() {
        check::index("a class number", class, count)?;
        encoded[[row, class]] = 1.0;
    }
    Ok(encoded)
}

/// The column of each row's largest score, which is its predicted class. The first wins a tie.
pub fn argmax_rows(scores: ArrayView2<f64>) -> Vec<usize> {
    let argmax = |row: ArrayView1<f64>| {
        (1..row.len()).fold(0, |best, column| {
            if row[column] > row[best] {
                column
            } else {
                best
            }
        })
    };
    scores.rows().into_iter().map(argmax).collect()
}
