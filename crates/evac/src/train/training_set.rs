use crate::Part;
use infgmn::Monotone;
use ndarray::{Array1, Array2};

/// The samples from which one part of a law is learned.
#[derive(Clone, Debug)]
pub struct TrainingSet {
    /// The part, which names the columns.
    pub part: Part,
    /// One row per sample.
    pub inputs: Array2<f64>,
    /// The teacher's output for each row.
    pub targets: Array1<f64>,
    /// What each row's error is relative to, in the output's unit.
    pub scales: Array1<f64>,
    /// Errors are absolute below this output and relative above it, if the output spans decades.
    pub log_above: Option<f64>,
    /// The direction that the teacher keeps in its first input, which rules then keep too.
    pub(super) trend: Option<Monotone>,
}
