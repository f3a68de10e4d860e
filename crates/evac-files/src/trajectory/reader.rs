use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::options::ReadOptions;
use super::read_text::floor_from_text;
use super::tracks::Trajectories;
use crate::{Error, Result, limits, text_file};

const SQLITE_SIGNATURE: &[u8] = b"SQLite format 3\0";

/// How files that hold trajectories in other forms begin.
const OTHER_FORMATS: [(&str, &str); 9] = [
    ("<", "XML"),
    ("{", "JSON"),
    ("[{", "JSON"),
    ("\u{fffd}HDF", "HDF5"),
    ("PK\u{3}\u{4}", "a workbook or a ZIP archive"),
    ("\u{1f}\u{fffd}", "compressed with gzip"),
    ("PAR1", "Parquet"),
    ("MATLAB ", "a MATLAB file"),
    ("\u{fffd}NUMPY", "a NumPy array"),
];

/// Reads Jülich text, CSV, the output of Pathfinder or Vadere or, with the `sqlite` feature, JuPedSim SQLite of versions 1 to 3.
///
/// The contents tell the format, whatever the file's name.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Trajectories> {
    read_any(path, options, None).map_err(|error| error.in_file(path))
}

/// As [`read`], of those rows of a CSV file whose column `floor` has this name.
pub fn read_floor(path: &Path, options: &ReadOptions, floor: &str) -> Result<Trajectories> {
    read_any(path, options, Some(floor)).map_err(|error| error.in_file(path))
}

fn read_any(path: &Path, options: &ReadOptions, floor: Option<&str>) -> Result<Trajectories> {
    let mut start = Vec::new();
    // Peeking into a pipe would use up its first bytes.
    if path.is_file() {
        File::open(path)?
            .take(SQLITE_SIGNATURE.len() as u64)
            .read_to_end(&mut start)?;
    }
    if start == SQLITE_SIGNATURE && floor.is_none() {
        #[cfg(feature = "sqlite")]
        return super::read_sqlite::read(path, options);
        #[cfg(not(feature = "sqlite"))]
        return Err(Error::FeatureOff("sqlite"));
    }
    let bytes = text_file::read_bytes(path, limits::TRAJECTORY_BYTES)?;
    let text = text_file::decode(&bytes);
    let start = String::from_iter(text.trim_start().chars().take(1000));
    let other = OTHER_FORMATS
        .iter()
        .find(|(sign, _)| start.starts_with(sign));
    let other = other
        .map(|(_, name)| *name)
        .or(start.contains('\0').then_some("a binary file"));
    // A title may begin with any sign, so the text has its chance first.
    floor_from_text(&text, options, floor).map_err(|error| other.map_or(error, Error::OtherFormat))
}
