//! Predicts the last column of a table from the others, in 5-fold cross-validation.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use evac_examples::Outcome;
use learn_core::table::{Dataset, TableReader, Target, fill_missing};
use learn_core::{Regressor, Samples, Split, argmax_rows, metrics};
use ndarray::{Array2, Axis, aview1};
use serde_json::{Value, json};

const FOLDS: usize = 5;

/// Predicts the last column of a table from the others, with a learner's default settings, and
/// scores it in 5-fold cross-validation: by RMSE for numbers, by accuracy for text.
#[derive(Parser)]
#[command(after_help = "Example: fit_csv concrete.csv --learner mlp --json")]
struct Options {
    /// A CSV file, with or without a header.
    file: PathBuf,
    /// What to train.
    #[arg(long, value_enum, ignore_case = true, default_value = "infgmn")]
    learner: Learner,
    /// The most rules that infgmn may use.
    #[arg(long, value_name = "N", default_value_t = 16)]
    max_rules: usize,
    /// Whether the first row holds names [default: worked out].
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
    /// Reads a column (name, or number from 1) as text, such as numbered classes. Repeatable.
    #[arg(long, value_name = "COLUMN")]
    text: Vec<String>,
    /// Decides the folds and the learner's random choices.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Prints the result as JSON.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Learner {
    Infgmn,
    Mlp,
    Rbf,
}

fn main() -> ExitCode {
    let options = Options::parse();
    evac_examples::run(|out| report(out, &options))
}

fn report(out: &mut dyn Write, options: &Options) -> Outcome {
    let scored = read(options).and_then(|data| cross_validate(&data, options));
    let result = scored.map_err(|error| format!("{}: {error}", options.file.display()))?;
    if options.json {
        return Ok(writeln!(out, "{result}")?);
    }
    for name in [
        "target",
        "rows",
        "inputs",
        "classes",
        "rmse",
        "r_squared",
        "accuracy",
        "rules",
    ] {
        match &result[name] {
            Value::Null => {}
            Value::String(column) => writeln!(out, "{name:<10}column {column:?}")?,
            value => writeln!(
                out,
                "{name:<10}{}",
                rounded(value.as_f64().unwrap_or_default())?
            )?,
        }
    }
    Ok(())
}

/// To seven digits, which leaves the counts whole.
fn rounded(value: f64) -> Outcome<f64> {
    Ok(format!("{value:.6e}").parse()?)
}

fn read(options: &Options) -> Outcome<Dataset> {
    let mut reader = options
        .text
        .iter()
        .fold(TableReader::default(), TableReader::text_column);
    if let Some(present) = options.header {
        reader = reader.header(present);
    }
    let data = reader.read(&options.file)?.dataset()?;
    let missing = data.inputs.iter().filter(|value| value.is_nan()).count();
    if missing > 0 {
        eprintln!("note: missing numbers take their column's mean: {missing}");
    }
    if data.skipped_rows > 0 {
        eprintln!(
            "note: rows left out for an empty last column: {}",
            data.skipped_rows
        );
    }
    for name in &data.skipped_columns {
        eprintln!("note: column {name:?} only identifies the rows, and is left out");
    }
    Ok(data)
}

fn cross_validate(data: &Dataset, options: &Options) -> Outcome<Value> {
    let targets = match &data.target {
        Target::Numbers(numbers) => aview1(numbers).insert_axis(Axis(1)).to_owned(),
        Target::Classes(labels) => labels.one_hot()?,
    };
    let (mut predicted, mut most_rules) = (Array2::zeros(targets.dim()), None);
    for Split { train, validation } in Split::k_fold(targets.nrows(), FOLDS, options.seed)? {
        let seen = data.inputs.select(Axis(0), &train);
        let unseen = fill_missing(data.inputs.select(Axis(0), &validation).view(), seen.view())?;
        let (inputs, targets) = (
            fill_missing(seen.view(), seen.view())?,
            targets.select(Axis(0), &train),
        );
        let (model, rules) = fit(
            &Samples::new(inputs.view(), targets.view())?,
            &data.target,
            options,
        )?;
        most_rules = most_rules.max(rules);
        for (&row, outputs) in validation.iter().zip(model.predict(unseen.view())?.rows()) {
            predicted.row_mut(row).assign(&outputs);
        }
    }

    let mut result = json!({ "target": data.target_name, "rows": targets.nrows(), "inputs": data.inputs.ncols(), "rules": most_rules });
    if let Target::Classes(labels) = &data.target {
        result["classes"] = json!(labels.names().len());
        result["accuracy"] = json!(metrics::accuracy(
            labels.classes(),
            &argmax_rows(predicted.view())
        )?);
    } else {
        result["rmse"] = json!(metrics::rmse(targets.view(), predicted.view())?);
        result["r_squared"] = json!(metrics::r_squared(targets.view(), predicted.view())?);
    }
    Ok(result)
}

/// A trained model, and its number of rules if it has any.
fn fit(
    samples: &Samples,
    target: &Target,
    options: &Options,
) -> Outcome<(Box<dyn Regressor>, Option<usize>)> {
    Ok(match options.learner {
        Learner::Infgmn => {
            let fit = infgmn::Fit::at_most(options.max_rules).seed(options.seed);
            let rules = match target {
                Target::Numbers(_) => fit.regression(samples.inputs(), samples.targets())?,
                Target::Classes(labels) => {
                    let classes = argmax_rows(samples.targets());
                    fit.classification(samples.inputs(), &classes, labels.names())?
                        .rule_base()
                        .clone()
                }
            };
            let count = rules.rules().len();
            (Box::new(rules), Some(count))
        }
        Learner::Mlp => {
            let task = match target {
                Target::Numbers(_) => mlp::Task::Regression,
                Target::Classes(_) => mlp::Task::Classification,
            };
            (
                Box::new(
                    mlp::Trainer::default()
                        .task(task)
                        .seed(options.seed)
                        .fit(samples)?,
                ),
                None,
            )
        }
        Learner::Rbf => (
            Box::new(rbf::Trainer::default().seed(options.seed).fit(samples)?),
            None,
        ),
    })
}

#[test]
fn every_learner_predicts_numbers_and_classes() -> Outcome {
    let table = |target: fn(f64) -> String| -> Outcome<Dataset> {
        let rows = (0..80)
            .map(|row| f64::from(row) / 80.0)
            .map(|x| format!("{x},{}\n", target(x)));
        Ok(TableReader::default()
            .parse(&rows.collect::<String>())?
            .dataset()?)
    };
    let (numbers, classes) = (
        table(|x| (x * x).to_string())?,
        table(|x| (x > 0.5).to_string())?,
    );
    for learner in ["infgmn", "mlp", "rbf"] {
        let options = Options::parse_from(["fit_csv", "unused.csv", "--learner", learner]);
        let rmse = cross_validate(&numbers, &options)?["rmse"].as_f64();
        let accuracy = cross_validate(&classes, &options)?["accuracy"].as_f64();
        assert!(rmse.is_some_and(|rmse| rmse < 0.05), "{learner}: {rmse:?}");
        assert!(accuracy > Some(0.9), "{learner}: {accuracy:?}");
    }
    Ok(())
}
