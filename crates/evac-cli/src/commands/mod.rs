//! One module for each command: its arguments, and a few lines over a library call.

pub mod calibrate;
pub mod check;
pub mod compare;
pub mod completions;
pub mod demo;
pub mod init;
pub mod measure;
pub mod merge;
pub mod phenomena;
pub mod rules;
pub mod run;
pub mod sweep;
pub mod train;
pub mod validate;
pub mod verify;

/// How a command ended, if its input was good.
pub enum Outcome {
    Done,
    /// People were still inside, or a verification failed.
    FellShort,
    /// Stopped by a signal, with what was finished kept.
    Interrupted,
}

impl Outcome {
    pub fn done_if(succeeded: bool) -> Self {
        if succeeded {
            Self::Done
        } else {
            Self::FellShort
        }
    }
}
