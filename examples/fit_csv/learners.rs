//! The learners on offer, and their rules as files.

use std::path::Path;

use clap::ValueEnum;
use evac_examples::Outcome;
use infgmn::{Classifier, Engine, Fit, Format, OnePass, RuleBase, Schema};
use learn_core::table::{Dataset, Target};
use learn_core::{Estimator, Regressor, Samples, argmax_rows};

use crate::{Options, targets};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Learner {
    /// Tuned rules.
    Infgmn,
    /// The published INFGMN.
    OnePass,
    /// A Gaussian mixture, conditioned on the inputs.
    Igmm,
    /// A multilayer perceptron.
    Mlp,
    /// A radial basis function network.
    Rbf,
}

pub enum Model {
    Rules(RuleBase),
    Other(Box<dyn Regressor>),
}

pub fn fit(samples: &Samples, data: &Dataset, options: &Options) -> Outcome<Model> {
    let (outputs, task) = match &data.target {
        Target::Numbers(_) => (
            std::slice::from_ref(&data.target_name),
            mlp::Task::Regression,
        ),
        Target::Classes(labels) => (labels.names(), mlp::Task::Classification),
    };
    let (schema, seed, cap) = (
        Schema::named(&data.input_names, outputs),
        options.seed,
        options.max_rules,
    );
    Ok(match options.learner {
        Learner::Infgmn => {
            let fit = cap
                .map_or_else(Fit::default, Fit::at_most)
                .schema(schema)
                .seed(seed);
            Model::Rules(match data.target {
                Target::Numbers(_) => fit.fit(samples)?,
                Target::Classes(_) => {
                    let classes = argmax_rows(samples.targets());
                    fit.classification(samples.inputs(), &classes, outputs)?
                        .rule_base()
                        .clone()
                }
            })
        }
        Learner::OnePass => {
            let settings = cap
                .into_iter()
                .fold(OnePass::default(), OnePass::max_components);
            Model::Rules(settings.schema(schema).fit(samples)?.rule_base()?)
        }
        Learner::Igmm => {
            let params = cap
                .into_iter()
                .fold(igmm::Params::default(), igmm::Params::max_components);
            Model::Other(Box::new(params.fit(samples)?))
        }
        Learner::Mlp => Model::Other(Box::new(
            mlp::Trainer::default().task(task).seed(seed).fit(samples)?,
        )),
        Learner::Rbf => Model::Other(Box::new(rbf::Trainer::default().seed(seed).fit(samples)?)),
    })
}

const NO_RULES: &str = "only the learners infgmn and one-pass have rules to write";

pub fn format_of(path: &Path, options: &Options) -> Outcome<Format> {
    if !matches!(options.learner, Learner::Infgmn | Learner::OnePass) {
        return Err(NO_RULES.into());
    }
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let format = if extension == "txt" {
        Ok(Format::Text)
    } else {
        extension.parse()
    };
    Ok(format.map_err(|_| {
        format!(
            "{}: rules are written as .fll, .fis, .fcl, .svg or .txt",
            path.display()
        )
    })?)
}

/// The rules fitted to the whole table.
pub fn export(data: &Dataset, format: Format, options: &Options) -> Outcome<String> {
    let targets = targets(data)?;
    let Model::Rules(rules) = fit(
        &Samples::with_gaps(data.inputs.view(), targets.view())?,
        data,
        options,
    )?
    else {
        return Err(NO_RULES.into());
    };
    Ok(match (&data.target, format) {
        (Target::Classes(_), Format::Text) => Classifier::from(rules).to_string(),
        _ => Engine::from(rules).export(format),
    })
}
