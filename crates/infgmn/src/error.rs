//! What can go wrong.

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why data, a setting, a rule base or a file was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data or a setting is unusable.
    #[error(transparent)]
    Data(#[from] learn_core::Error),
    /// A variable's range, sets or words are unusable.
    #[error("variable `{name}`: {fault}")]
    Variable {
        /// The variable's name.
        name: String,
        /// What is wrong with it.
        fault: String,
    },
    /// A rule does not fit its variables.
    #[error("rule {number}: {fault}")]
    Rule {
        /// The rule's number, from 1.
        number: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A line of an `.fll` file cannot be used.
    #[error("line {line}: {fault}")]
    Fll {
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// A name is not one of those known.
    #[error("there is no {kind} `{name}`; there is: {}", known.join(", "))]
    Unknown {
        /// What was looked for, such as "output".
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },
}

impl Error {
    pub(crate) fn variable(name: &str, fault: impl Into<String>) -> Self {
        Self::Variable {
            name: name.into(),
            fault: fault.into(),
        }
    }
}
