use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::options::ReadOptions;
use super::read_text::from_text;
use super::tracks::Trajectories;
use crate::{Result, limits, text_file};

const SQLITE_SIGNATURE: &[u8] = b"SQLite format 3\0";

/// Reads Jülich text, CSV or, with the `sqlite` feature, JuPedSim SQLite of versions 1 to 3.
///
/// The contents tell the format, whatever the file's name.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Trajectories> {
    read_any(path, options).map_err(|error| error.in_file(path))
}

fn read_any(path: &Path, options: &ReadOptions) -> Result<Trajectories> {
    let mut start = Vec::new();
    // Peeking into a pipe would use up its first bytes.
    if path.is_file() {
        File::open(path)?
            .take(SQLITE_SIGNATURE.len() as u64)
            .read_to_end(&mut start)?;
    }
    if start == SQLITE_SIGNATURE {
        #[cfg(feature = "sqlite")]
        return super::read_sqlite::read(path, options);
        #[cfg(not(feature = "sqlite"))]
        return Err(crate::Error::FeatureOff("sqlite"));
    }
    let bytes = text_file::read_bytes(path, limits::TRAJECTORY_BYTES)?;
    from_text(&text_file::decode(&bytes), options)
}
