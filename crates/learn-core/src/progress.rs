use std::ops::ControlFlow;

/// How far a fit has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    /// The steps finished, from 1. A step is an epoch, unless the learner says otherwise.
    pub step: usize,
    /// The most steps that the fit will take.
    pub steps: usize,
    /// The loss on the training rows, in the learner's scaled units.
    pub loss: f64,
    /// The same loss on the held-out rows, if there are any.
    pub validation_loss: Option<f64>,
}

/// Called after each step of a fit. `ControlFlow::Break` ends the fit with the best model so far.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The callback that ignores progress: pass `&mut silent`.
pub fn silent(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
