//! Predicts the last column of a table from the others, in 5-fold cross-validation.

mod learners;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use evac_examples::{Outcome, write_file};
use learn_core::table::{Dataset, TableReader, Target};
use learn_core::{Regressor, Samples, Split, argmax_rows, fill_missing, metrics};
use ndarray::{Array2, Axis, aview1};
use serde_json::{Value, json};

use learners::{Learner, Model, export, fit, format_of};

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
    /// The most rules, or components of igmm [default: 16 for infgmn, 64 for one-pass, 32 for igmm].
    #[arg(long, value_name = "N")]
    max_rules: Option<usize>,
    /// Also writes the rules fitted to the whole table: .fll, .fis, .fcl, .svg or .txt.
    #[arg(short, long, value_name = "RULES.fll")]
    output: Option<PathBuf>,
    /// Also writes each row's fold and held-out prediction as CSV.
    #[arg(long, value_name = "OUT.csv")]
    predictions: Option<PathBuf>,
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

fn main() -> ExitCode {
    let options = Options::parse();
    evac_examples::run(|out| report(out, &options))
}

fn report(out: &mut dyn Write, options: &Options) -> Outcome {
    let format = options
        .output
        .as_deref()
        .map(|path| format_of(path, options))
        .transpose()?;
    let in_file = |error| format!("{}: {error}", options.file.display());
    let data = read(options).map_err(in_file)?;
    let (result, predictions) = cross_validate(&data, options).map_err(in_file)?;
    if let Some(path) = &options.predictions {
        write_file(path, &predictions)?;
    }
    if let Some((path, format)) = options.output.as_ref().zip(format) {
        write_file(path, &export(&data, format, options).map_err(in_file)?)?;
    }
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
        "conditions",
    ] {
        match &result[name] {
            Value::Null => {}
            Value::String(column) => writeln!(out, "{name:<11}column {column:?}")?,
            value => writeln!(
                out,
                "{name:<11}{}",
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
        eprintln!("note: missing numbers: {missing}");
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
    let outliers = Samples::with_gaps(data.inputs.view(), targets(&data)?.view())?.outliers();
    if let Some(first) = outliers.first() {
        let (count, first) = (outliers.len(), first + 1);
        eprintln!(
            "note: rows with a wild value are scored but not learned: {count}, first row {first}"
        );
    }
    Ok(data)
}

fn targets(data: &Dataset) -> Outcome<Array2<f64>> {
    Ok(match &data.target {
        Target::Numbers(numbers) => aview1(numbers).insert_axis(Axis(1)).to_owned(),
        Target::Classes(labels) => labels.one_hot()?,
    })
}

/// The scores, and the held-out predictions as CSV.
fn cross_validate(data: &Dataset, options: &Options) -> Outcome<(Value, String)> {
    let targets = targets(data)?;
    let (mut predicted, mut folds) = (Array2::zeros(targets.dim()), vec![0; targets.nrows()]);
    let mut sizes = Vec::new();
    for (
        Split {
            mut train,
            validation,
        },
        fold,
    ) in Split::k_fold(targets.nrows(), FOLDS, options.seed)?
        .into_iter()
        .zip(1..)
    {
        let is_network = matches!(options.learner, Learner::Mlp | Learner::Rbf);
        if !is_network {
            train.sort_unstable();
        }
        let (mut seen, mut unseen) = (
            data.inputs.select(Axis(0), &train),
            data.inputs.select(Axis(0), &validation),
        );
        if is_network {
            unseen = fill_missing(unseen.view(), seen.view())?;
            seen = fill_missing(seen.view(), seen.view())?;
        }
        let known = targets.select(Axis(0), &train);
        let model: Box<dyn Regressor> = match fit(
            &Samples::with_gaps(seen.view(), known.view())?,
            data,
            options,
        )? {
            Model::Other(model) => model,
            Model::Rules(base) => {
                let conditions = base.rules().iter().flat_map(|rule| rule.tests()).count();
                sizes.push((base.rules().len(), conditions));
                Box::new(base)
            }
        };
        for (&row, outputs) in validation.iter().zip(model.predict(unseen.view())?.rows()) {
            predicted.row_mut(row).assign(&outputs);
            folds[row] = fold;
        }
    }

    let (rules, conditions): (Vec<usize>, Vec<usize>) = sizes.into_iter().unzip();
    let most_rules = rules.iter().max();
    let conditions = most_rules
        .map(|_| conditions.iter().sum::<usize>() as f64 / rules.iter().sum::<usize>() as f64);
    let mut result = json!({ "target": data.target_name, "rows": targets.nrows(), "inputs": data.inputs.ncols() });
    (result["rules"], result["conditions"]) = (json!(most_rules), json!(conditions));
    let cells: Vec<String> = if let Target::Classes(labels) = &data.target {
        let classes = argmax_rows(predicted.view());
        result["classes"] = json!(labels.names().len());
        result["accuracy"] = json!(metrics::accuracy(labels.classes(), &classes)?);
        classes
            .iter()
            .map(|&class| format!("\"{}\"", labels.names()[class].replace('"', "\"\"")))
            .collect()
    } else {
        result["rmse"] = json!(metrics::rmse(targets.view(), predicted.view())?);
        result["r_squared"] = json!(metrics::r_squared(targets.view(), predicted.view())?);
        predicted.iter().map(f64::to_string).collect()
    };
    let lines = folds
        .iter()
        .zip(cells)
        .map(|(fold, cell)| format!("{fold},{cell}\n"));
    Ok((
        result,
        format!("fold,predicted\n{}", lines.collect::<String>()),
    ))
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
    for learner in ["infgmn", "one-pass", "igmm", "mlp", "rbf"] {
        let options = Options::parse_from(["fit_csv", "unused.csv", "--learner", learner]);
        let rmse = cross_validate(&numbers, &options)?.0["rmse"].as_f64();
        let accuracy = cross_validate(&classes, &options)?.0["accuracy"].as_f64();
        assert!(rmse.is_some_and(|rmse| rmse < 0.05), "{learner}: {rmse:?}");
        assert!(accuracy > Some(0.9), "{learner}: {accuracy:?}");
        let written = format_of("rules.fll".as_ref(), &options)
            .and_then(|format| export(&numbers, format, &options));
        let readable = written.is_ok_and(|fll| infgmn::Engine::from_fll(&fll).is_ok());
        assert_eq!(readable, matches!(learner, "infgmn" | "one-pass"));
    }
    Ok(())
}
