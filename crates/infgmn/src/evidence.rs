//! What the rows show of each rule, and so whether it is true.

use learn_core::{Samples, Scaler};
use ndarray::Axis;
use serde::{Deserialize, Serialize};

use crate::{Result, RuleBase};

/// A true rule is the strongest in at least this share of the rows,
pub(crate) const LEAST_SHARE: f64 = 0.01;
/// and concludes within this many standard deviations of their mean.
pub(crate) const LEEWAY: f64 = 0.5;

/// What a table shows of one rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The share of the rows in which the rule is the strongest, from 0 to 1.
    pub share: f64,
    /// Each output's mean over those rows, or over all rows if there are none.
    pub means: Vec<f64>,
    /// Whether `means` are instead what the rows show at the rule's own words, which is what
    /// [`Interpolation`](crate::Interpolation) concludes.
    pub at_words: bool,
}

impl RuleBase {
    /// What `samples` show of each rule. Rows count alike, unless their weight is 0.
    ///
    /// # Errors
    /// If the columns are not those of the rules.
    pub fn evidence_in(&self, samples: &Samples) -> Result<Vec<Evidence>> {
        samples.check_shape(self)?;
        let rows = samples.counted_rows();
        let targets = samples.targets().select(Axis(0), &rows);
        let overall = Scaler::fit(targets.view())?;
        let unseen = Evidence {
            share: 0.0,
            means: overall.offsets().to_vec(),
            at_words: false,
        };
        let (mut evidence, mut counts) = (
            vec![unseen; self.rules().len()],
            vec![0.0; self.rules().len()],
        );
        for (&row, targets) in rows.iter().zip(targets.rows()) {
            let firings = self.fire(&self.fuzzify(&samples.inputs().row(row).to_vec())?)?;
            let stronger = |best: usize, rule: usize| {
                if firings[rule] > firings[best] {
                    rule
                } else {
                    best
                }
            };
            let rule = (1..firings.len()).fold(0, stronger);
            counts[rule] += 1.0;
            evidence[rule].share = counts[rule] / rows.len() as f64;
            for (mean, target) in evidence[rule].means.iter_mut().zip(targets) {
                *mean += (target - *mean) / counts[rule];
            }
        }
        Ok(evidence)
    }

    /// Whether each rule is true of `samples`: it is the strongest in at least 1% of the rows, and
    /// its conclusions lie within half a standard deviation of the targets' means in those rows.
    ///
    /// # Errors
    /// As [`evidence_in`](Self::evidence_in).
    pub fn true_of(&self, samples: &Samples) -> Result<Vec<bool>> {
        let evidence = self.evidence_in(samples)?;
        let targets = samples.targets().select(Axis(0), &samples.counted_rows());
        let spread = Scaler::fit(targets.view())?;
        let verdicts =
            self.rules()
                .iter()
                .zip(evidence)
                .map(|(rule, Evidence { share, means, .. })| {
                    let holds = |output: usize| {
                        let set = &self.output_variables()[output].sets[rule.conclusions[output]];
                        (set.centroid() - means[output]).abs() <= LEEWAY * spread.scales()[output]
                    };
                    share >= LEAST_SHARE && (0..means.len()).all(holds)
                });
        Ok(verdicts.collect())
    }
}
