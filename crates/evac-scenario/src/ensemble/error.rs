use std::path::PathBuf;

/// Why results could not be planned, read or merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum EnsembleError {
    /// Another error, with the file that it concerns.
    #[error("{}: {error}", path.display())]
    InFile {
        path: PathBuf,
        error: Box<EnsembleError>,
    },
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file could not be read.
    #[error(transparent)]
    File(#[from] evac_files::Error),
    /// The text is cut short, or is something else.
    #[error("not a whole result of one scenario from `evac run`: {0}")]
    Malformed(#[from] serde_json::Error),
    /// The file is of another format version.
    #[error(
        "the result has format {found}, and this program reads {known}; use the version of evac that wrote it"
    )]
    Version { found: u64, known: u64 },
    /// A run contradicts itself or the other runs.
    #[error("the run with seed {seed} is damaged: {cause}")]
    Damaged { seed: u64, cause: &'static str },
    /// Two results are not of the same simulation.
    #[error(
        "{one} and {other} come from different inputs: the scenario, plan, --set, model or version of evac differs"
    )]
    DifferentInputs { one: String, other: String },
    /// A seed was run twice.
    #[error("seed {seed} is in both {one} and {other}; give each shard once")]
    DoubledSeed {
        seed: u64,
        one: String,
        other: String,
    },
    /// Not every seed was run.
    #[error("seeds are missing: {0}; give every shard, and finish any that was interrupted")]
    MissingSeeds(String),
    /// There is nothing to merge.
    #[error("there are no results to merge")]
    Empty,
    /// A shard's numbers are wrong.
    #[error("expected I/N with I from 1 to N, such as 2/8")]
    BadShard,
    /// A precision is wrong.
    #[error("expected seconds above 0, such as 1.5, or a share of the mean, such as 2%")]
    BadPrecision,
}
