//! What both sides of the learners' comparisons share.

use std::error::Error;

use cpu_time::ProcessTime;
use ndarray::Array2;

/// The columns of the compared mixtures.
pub const COLUMNS: usize = 8;
/// Their components.
pub const COMPONENTS: usize = 16;

/// Reads little-endian doubles, row after row, as NumPy's `tofile` writes them.
pub fn read_rows(path: &str, columns: usize) -> Result<Array2<f64>, Box<dyn Error>> {
    let values: Vec<f64> = std::fs::read(path)?
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f64::from_le_bytes(bytes))
        .collect();
    Ok(Array2::from_shape_vec(
        (values.len() / columns, columns),
        values,
    )?)
}

/// The shortest of five runs of `work` in seconds of CPU time, and its result.
pub fn best_seconds<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<(f64, T), E> {
    let mut timed = || {
        let start = ProcessTime::now();
        work().map(|result| (start.elapsed().as_secs_f64(), result))
    };
    let (mut best, result) = timed()?;
    for _ in 1..5 {
        best = best.min(timed()?.0);
    }
    Ok((best, result))
}
