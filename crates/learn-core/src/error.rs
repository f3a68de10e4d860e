/// A result whose error is a learner's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why data, a setting or a fit was refused. Rows and columns count from 0, as in `ndarray`.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// An array has the wrong length along one axis.
    #[error("{what}: expected {expected} {axis}, found {found}")]
    Shape {
        what: &'static str,
        axis: &'static str,
        expected: usize,
        found: usize,
    },
    /// There is too little of something.
    #[error("too few {what}: at least {needed} needed, found {found}")]
    TooFew {
        what: &'static str,
        needed: usize,
        found: usize,
    },
    /// A stated limit is exceeded.
    #[error("too many {what}: at most {limit} allowed, found {found}")]
    TooMany {
        what: &'static str,
        limit: usize,
        found: usize,
    },
    /// An array holds NaN or an infinity.
    #[error("{what}[{row}, {column}] is {value}, but must be a finite number")]
    NotFinite {
        what: &'static str,
        row: usize,
        column: usize,
        value: f64,
    },
    /// A setting is outside its range.
    #[error("{name} is {value:?}, but must be {allowed}")]
    Parameter {
        name: &'static str,
        value: f64,
        allowed: String,
    },
    /// Training ran away.
    #[error("training diverged in epoch {epoch}: lower the learning rate")]
    Diverged { epoch: usize },
    /// A linear system could not be solved.
    #[error("the linear system has no finite solution: {reason}")]
    Unsolvable { reason: &'static str },
    /// A model's parts contradict each other, or it cannot do what was asked of it.
    #[error("invalid model: {reason}")]
    InvalidModel { reason: &'static str },
}
