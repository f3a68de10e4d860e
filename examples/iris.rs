//! The published iris experiment: one pass over 120 flowers gives about three rules.
//!
//! The data is R. A. Fisher's (1936), as scikit-learn distributes it.

use std::io::Write;
use std::process::ExitCode;

use evac_examples::{Outcome, run, save_svg};
use infgmn::{Classifier, Column, Engine, Infgmn, Schema};
use learn_core::table::{TableReader, Target};
use learn_core::{Labels, Split, metrics};
use ndarray::{Array2, Axis};

const SPLITS: u64 = 200;

struct Iris {
    schema: Schema,
    sizes: Array2<f64>,
    species: Labels,
}

struct Trial {
    classifier: Classifier,
    rules: usize,
    accuracy: f64,
}

impl Iris {
    fn load() -> Outcome<Self> {
        let data = TableReader::default()
            .parse(include_str!("data/iris.csv"))?
            .dataset()?;
        let Target::Classes(species) = data.target else {
            return Err("the last column must name the species".into());
        };
        let inputs = data
            .input_names
            .iter()
            .map(|name| Column::new(name).unit("cm"));
        let schema = Schema::new(inputs, species.names().iter().map(Column::new));
        Ok(Self {
            schema,
            sizes: data.inputs,
            species,
        })
    }

    /// Learns from a random 80% of the flowers and classifies the rest.
    fn trial(&self, seed: u64) -> Outcome<Trial> {
        let Split { train, validation } = Split::holdout(self.sizes.nrows(), 0.2, seed)?;
        let (inputs, targets) = (
            self.sizes.select(Axis(0), &train),
            self.species.one_hot()?.select(Axis(0), &train),
        );
        let settings = Infgmn::published().pruning(1000, 800.0);
        let base = Infgmn::fit(self.schema.clone(), settings, inputs.view(), targets.view())?
            .rule_base()?;
        let (rules, classifier) = (base.rules().len(), Classifier::from(base));
        let predicted = classifier.classify(self.sizes.select(Axis(0), &validation).view())?;
        let truth: Vec<usize> = validation
            .iter()
            .map(|&row| self.species.classes()[row])
            .collect();
        Ok(Trial {
            classifier,
            rules,
            accuracy: metrics::accuracy(&truth, &predicted)?,
        })
    }

    fn trials(&self) -> Outcome<Vec<Trial>> {
        (0..SPLITS).map(|seed| self.trial(seed)).collect()
    }
}

fn mean(trials: &[Trial], of: impl Fn(&Trial) -> f64) -> f64 {
    trials.iter().map(of).sum::<f64>() / trials.len() as f64
}

fn demonstrate(out: &mut dyn Write) -> Outcome {
    let trials = Iris::load()?.trials()?;
    let three_rules: Vec<&Trial> = trials.iter().filter(|trial| trial.rules == 3).collect();
    writeln!(
        out,
        "Fisher's iris data (from scikit-learn), {SPLITS} random 80/20 splits, one pass each"
    )?;
    writeln!(
        out,
        "mean accuracy: {:.1}%",
        100.0 * mean(&trials, |trial| trial.accuracy)
    )?;
    writeln!(
        out,
        "mean rules: {:.2} (exactly 3 in {} splits)\n",
        mean(&trials, |trial| trial.rules as f64),
        three_rules.len()
    )?;

    let classifier = &three_rules
        .first()
        .ok_or("no split gave three rules")?
        .classifier;
    writeln!(out, "{classifier}")?;
    let viewer = Engine::from(classifier.rule_base().clone()).viewer(&[6.2, 2.8, 4.8, 1.6])?;
    save_svg(out, "iris-rules", &viewer)
}

fn main() -> ExitCode {
    run(demonstrate)
}

#[test]
fn the_published_result_is_reproduced() -> Outcome {
    let trials = Iris::load()?.trials()?;
    assert!(mean(&trials, |trial| trial.accuracy) >= 0.94);
    assert!(mean(&trials, |trial| trial.rules as f64) < 4.0);
    Ok(())
}
