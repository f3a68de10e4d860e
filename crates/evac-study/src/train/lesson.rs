use std::io::{self, Write};

use evac::Part;
use evac::infgmn::Monotone;
use ndarray::{Array1, Array2};

/// The samples from which one part of a law is learned.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The part, which names the columns.
    pub part: Part,
    /// One row per sample.
    pub inputs: Array2<f64>,
    /// The teacher's output for each row.
    pub targets: Array1<f64>,
    /// What each row's error is relative to, in the output's unit.
    pub scales: Array1<f64>,
    /// Errors are absolute below this output and relative above it, if the output spans decades.
    pub(super) log_above: Option<f64>,
    /// The direction that the teacher keeps in its first input, which rules then keep too.
    pub(super) trend: Option<Monotone>,
}

/// Writes the lessons as one CSV table: the part, every input, the output and its scale.
/// An input that a row's part does not take is blank.
pub fn write_samples(lessons: &[Lesson], out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let inputs = lessons
        .iter()
        .flat_map(|lesson| lesson.part.inputs())
        .map(|input| input.name);
    let header: Vec<&str> = ["part"]
        .into_iter()
        .chain(inputs)
        .chain(["output", "scale"])
        .collect();
    table.write_record(&header)?;
    let mut first = 1;
    for lesson in lessons {
        let mut record = vec![String::new(); header.len()];
        record[0] = lesson.part.to_string();
        for (row, inputs) in lesson.inputs.outer_iter().enumerate() {
            for (cell, value) in record[first..].iter_mut().zip(inputs) {
                *cell = value.to_string();
            }
            record[header.len() - 2] = lesson.targets[row].to_string();
            record[header.len() - 1] = lesson.scales[row].to_string();
            table.write_record(&record)?;
        }
        first += lesson.inputs.ncols();
    }
    table.flush()
}
