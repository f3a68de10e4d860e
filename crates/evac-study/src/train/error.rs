use evac::{Learner, Part};

/// Why a law could not be learned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum TrainError {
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
        learner: Learner,
    },
    /// The runs gave nothing to learn from.
    #[error("nobody took a step in the scenario, so there is nothing to learn from")]
    NothingSeen,
    /// A learner failed on one part.
    #[error("cannot learn `{part}`: {fault}")]
    Fit { part: Part, fault: evac::Error },
    /// The teacher is not a usable law.
    #[error(transparent)]
    Teacher(#[from] sfm_core::Error),
    /// A run failed.
    #[error(transparent)]
    Run(#[from] evac_scenario::Error),
    /// The parts do not make a law.
    #[error(transparent)]
    Model(#[from] evac::Error),
}
