use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use super::read_text::from_text;
use super::{Trajectories, checked_fps};
use crate::{Error, Result, Unit, limits, text_file};

const SQLITE_SIGNATURE: &[u8] = b"SQLite format 3\0";
/// Frame rates that differ by less than this share are the same one, rounded.
pub(super) const FPS_TOLERANCE: f64 = 0.005;

/// What a trajectory file may leave unsaid. An option that contradicts the file is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The unit of the coordinates. Messages call it `--units`.
    pub units: Option<Unit>,
    /// Frames a second. Messages call it `--fps`.
    pub fps: Option<f64>,
}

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
        return Err(Error::FeatureOff("sqlite"));
    }
    let bytes = text_file::read_bytes(path, limits::TRAJECTORY_BYTES)?;
    from_text(&text_file::decode(&bytes), options)
}

impl ReadOptions {
    /// The unit, from the file or else from the options.
    pub(super) fn agreed_unit(&self, stated: Option<Unit>) -> Result<Option<Unit>> {
        match (self.units, stated) {
            (Some(given), Some(stated)) if given != stated => {
                Err(contradiction("--units", given, stated))
            }
            _ => Ok(stated.or(self.units)),
        }
    }

    /// The frame rate, from the file or else from the options.
    pub(super) fn agreed_fps(&self, stated: Option<f64>) -> Result<Option<f64>> {
        match (self.fps.map(checked_fps).transpose()?, stated) {
            (Some(given), Some(stated)) if (stated / given - 1.0).abs() > FPS_TOLERANCE => {
                Err(contradiction("--fps", given, stated))
            }
            _ => Ok(stated.or(self.fps)),
        }
    }
}

fn contradiction<T: ToString>(option: &'static str, given: T, stated: T) -> Error {
    Error::Contradiction {
        option,
        given: given.to_string(),
        stated: stated.to_string(),
    }
}

pub(super) const NO_FPS: Error = Error::NotStated {
    what: "frame rate",
    options: "`--fps` (frames a second)",
};
