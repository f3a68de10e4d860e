//! Accuracy against the number of rules, by cross-validation.

use std::fmt;

use learn_core::{Split, check, metrics};
use ndarray::{ArrayView2, Axis};

use super::Fit;
use crate::number::rounded;
use crate::{Result, RuleBase};

const FOLDS: usize = 5;

/// What each rule budget achieves in 5-fold cross-validation. `Display` prints it as a table.
#[derive(Debug, Clone, PartialEq)]
pub struct SizeReport {
    /// What the scores are: "RMSE" or "accuracy".
    pub measure: &'static str,
    /// One entry per budget.
    pub scores: Vec<SizeScore>,
}

/// What one rule budget achieves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SizeScore {
    /// The rules allowed.
    pub budget: usize,
    /// The most rules used in any fold.
    pub rules: usize,
    /// The mean number of conditions in a rule.
    pub conditions: f64,
    /// The mean over the folds of the score on the held-out rows.
    pub score: f64,
}

impl Fit {
    /// The RMSE of this fit with each of `budgets` in place of its own.
    ///
    /// # Errors
    /// As [`regression`](Self::regression), or with fewer than five rows.
    pub fn regression_report(
        &self,
        inputs: ArrayView2<f64>,
        targets: ArrayView2<f64>,
        budgets: &[usize],
    ) -> Result<SizeReport> {
        check::length("targets", "rows", targets.nrows(), inputs.nrows())?;
        self.report(
            "RMSE",
            inputs.nrows(),
            budgets,
            |fit, Split { train, validation }| {
                let rules = fit.regression(
                    inputs.select(Axis(0), train).view(),
                    targets.select(Axis(0), train).view(),
                )?;
                let predicted = rules.recall(inputs.select(Axis(0), validation).view())?;
                Ok((
                    metrics::rmse(targets.select(Axis(0), validation).view(), predicted.view())?,
                    rules,
                ))
            },
        )
    }

    /// The accuracy of this fit with each of `budgets` in place of its own.
    ///
    /// # Errors
    /// As [`classification`](Self::classification), or with fewer than five rows.
    pub fn classification_report(
        &self,
        inputs: ArrayView2<f64>,
        classes: &[usize],
        names: &[impl AsRef<str>],
        budgets: &[usize],
    ) -> Result<SizeReport> {
        check::length("classes", "rows", classes.len(), inputs.nrows())?;
        let classes_of = |rows: &[usize]| rows.iter().map(|&row| classes[row]).collect::<Vec<_>>();
        self.report(
            "accuracy",
            inputs.nrows(),
            budgets,
            |fit, Split { train, validation }| {
                let classifier = fit.classification(
                    inputs.select(Axis(0), train).view(),
                    &classes_of(train),
                    names,
                )?;
                let predicted = classifier.classify(inputs.select(Axis(0), validation).view())?;
                Ok((
                    metrics::accuracy(&classes_of(validation), &predicted)?,
                    classifier.rule_base().clone(),
                ))
            },
        )
    }

    fn report(
        &self,
        measure: &'static str,
        rows: usize,
        budgets: &[usize],
        trial: impl Fn(&Self, &Split) -> Result<(f64, RuleBase)>,
    ) -> Result<SizeReport> {
        let folds = Split::k_fold(rows, FOLDS, self.seed)?;
        let mut scores = Vec::new();
        for &budget in budgets {
            let fit = Self {
                max_rules: budget,
                ..self.clone()
            };
            let mut entry = SizeScore {
                budget,
                rules: 0,
                conditions: 0.0,
                score: 0.0,
            };
            for fold in &folds {
                let (score, base) = trial(&fit, fold)?;
                let conditions = base.rules().iter().flat_map(|rule| rule.tests()).count();
                entry.rules = entry.rules.max(base.rules().len());
                entry.conditions += conditions as f64 / (base.rules().len() * FOLDS) as f64;
                entry.score += score / FOLDS as f64;
            }
            scores.push(entry);
        }
        Ok(SizeReport { measure, scores })
    }
}

impl fmt::Display for SizeReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "budget  rules  conditions per rule  {:>8}", self.measure)?;
        for SizeScore {
            budget,
            rules,
            conditions,
            score,
        } in &self.scores
        {
            writeln!(
                f,
                "{budget:6}  {rules:5}  {conditions:19.1}  {:>8}",
                rounded(*score)
            )?;
        }
        Ok(())
    }
}
