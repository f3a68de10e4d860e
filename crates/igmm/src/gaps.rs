//! Rows in which NaN marks missing values.

use std::collections::BTreeMap;

use learn_core::{Result, SeededRng, check};
use ndarray::{Array2, ArrayView2};

use crate::condition::Conditional;
use crate::{Igmm, Prediction};

/// The columns that some rows have, and those that they lack.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern {
    pub(crate) known: Vec<usize>,
    gaps: Vec<usize>,
}

/// The numbers of the rows that have gaps, grouped by where.
pub(crate) fn rows_by_gaps(values: &[f64], columns: usize) -> BTreeMap<Pattern, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (row, values) in values.chunks_exact(columns).enumerate() {
        if has_gaps(values) {
            let (gaps, known) = (0..columns).partition(|&column| values[column].is_nan());
            groups.entry(Pattern { known, gaps }).or_default().push(row);
        }
    }
    groups
}

#[inline(always)]
pub(crate) fn has_gaps(values: &[f64]) -> bool {
    values
        .iter()
        .fold(false, |found, value| found | value.is_nan())
}

impl Igmm {
    /// Fills in each NaN from the rest of its row. Other values are kept, with a variance of 0.
    ///
    /// # Errors
    /// If the model is untrained, the number of columns is wrong, or a value is infinite.
    pub fn impute(&self, data: ArrayView2<f64>) -> Result<Prediction> {
        self.check_trained()?;
        check::matrix_with_gaps("rows", data, self.columns())?;
        let mut filled = Prediction {
            mean: data.to_owned(),
            variance: Array2::zeros(data.dim()),
        };
        let values: Vec<f64> = data.iter().copied().collect();
        self.for_each_gappy_row(&values, |row, gaps, conditional| {
            for (index, &gap) in gaps.iter().enumerate() {
                (filled.mean[[row, gap]], filled.variance[[row, gap]]) = conditional.moments(index);
            }
        });
        Ok(filled)
    }

    /// `values` with each gap drawn from the mixture, given the rest of its row. Unlike the expected
    /// value, a draw leaves variances and correlations unbiased.
    pub(crate) fn completed(&self, values: &[f64], rng: &mut SeededRng) -> Vec<f64> {
        let mut completed = values.to_vec();
        if self.components().is_empty() {
            let middles = self.extents().iter().map(|[low, high]| low.midpoint(*high));
            for (value, middle) in completed
                .iter_mut()
                .zip(middles.cycle())
                .filter(|(x, _)| x.is_nan())
            {
                *value = middle;
            }
            return completed;
        }
        self.for_each_gappy_row(values, |row, gaps, conditional| {
            for (gap, value) in gaps.iter().zip(conditional.draw(rng)) {
                // A poorly fitted mixture must not invent values beyond all that were seen.
                let [low, high] = self.extents()[*gap];
                completed[row * self.columns() + gap] = if low <= high {
                    value.max(low).min(high)
                } else {
                    0.0
                };
            }
        });
        completed
    }

    fn for_each_gappy_row(
        &self,
        values: &[f64],
        mut visit: impl FnMut(usize, &[usize], &Conditional),
    ) {
        for (Pattern { known, gaps }, rows) in rows_by_gaps(values, self.columns()) {
            let mut conditional = Conditional::new(self, &known, &gaps);
            for row in rows {
                conditional.observe(
                    known
                        .iter()
                        .map(|column| &values[row * self.columns() + column]),
                );
                visit(row, &gaps, &conditional);
            }
        }
    }
}
