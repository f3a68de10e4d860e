use std::path::PathBuf;

use crate::Part;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A fault in a file.
    #[error("{}: {fault}", path.display())]
    File { path: PathBuf, fault: Box<Error> },
    /// A file cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A file is past the limit.
    #[error("a model file may hold at most {limit} bytes")]
    TooLarge { limit: usize },
    /// A file is of a kind that is only written.
    #[error("a model is read from .json or .fll, not from .{0}")]
    Extension(String),
    /// A JSON file is truncated, newer or not a model.
    #[error("not a usable model: {0}")]
    Json(serde_json::Error),
    /// A line of an `.fll` file does not describe a force law.
    #[error("line {line}: {fault}")]
    Line { line: usize, fault: String },
    /// The law is incomplete.
    #[error("the law has no `{0}`, which it needs")]
    MissingPart(Part),
    /// A part does not fit its role.
    #[error("`{part}` {fault}")]
    Part { part: Part, fault: String },
    /// Rules were asked of a network.
    #[error("this model is a network ({0}) and has no rules: train with the learner infgmn")]
    NoRules(crate::Learner),
    /// A name is not one of those known.
    #[error("there is no {kind} `{name}`; there is: {known}")]
    Unknown {
        kind: &'static str,
        name: String,
        known: String,
    },
    /// The rule budget is too small or too large for the law.
    #[error(
        "the limit on rules is {asked}, but must be {least} to {most} for a law of {parts} parts"
    )]
    Budget {
        asked: usize,
        least: usize,
        most: usize,
        parts: usize,
    },
    /// A setting for rules was given for a network.
    #[error("{setting} is for the learner infgmn, not {learner}")]
    NotForNetworks {
        setting: &'static str,
        learner: crate::Learner,
    },
    /// A network was asked of a build without it.
    #[error("the learner {0} needs the feature `{0}` of the crate evac")]
    MissingFeature(crate::Learner),
    /// The runs gave nothing to learn from.
    #[error("nobody took a step in the scenario, so there is nothing to learn from")]
    NothingSeen,
    /// A learner failed on one part.
    #[error("cannot learn `{part}`: {fault}")]
    Fit { part: Part, fault: Box<Error> },
    /// A rule base is unusable.
    #[error(transparent)]
    Rules(#[from] infgmn::Error),
    /// A learner refused its input.
    #[error(transparent)]
    Learner(#[from] learn_core::Error),
    /// The simulator refused the law.
    #[error(transparent)]
    Law(#[from] sfm_core::Error),
}
