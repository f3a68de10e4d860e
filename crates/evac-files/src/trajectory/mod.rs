//! Trajectories as JuPedSim SQLite, Jülich text and CSV.

mod header;
#[cfg(feature = "sqlite")]
mod read_sqlite;
mod read_text;
mod reader;
mod tracks;
#[cfg(feature = "sqlite")]
mod write_sqlite;
mod write_text;
mod writer;

pub use reader::{ReadOptions, from_text, read};
pub use tracks::{Track, TrackPoint, Trajectories};
pub use writer::Writer;

use crate::{Error, Result};

/// One person in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// The same for this person in every frame.
    pub id: u32,
    /// The body's centre, in metres.
    pub position: [f64; 2],
    /// In m/s.
    pub velocity: [f64; 2],
    /// Contact force per length of the body's outline, in N/m.
    pub pressure: f32,
}

fn checked_fps(fps: f64) -> Result<f64> {
    if (1e-6..=1e6).contains(&fps) {
        Ok(fps)
    } else {
        Err(Error::bad_value(
            "the frame rate",
            fps,
            "between 0.000001 and 1000000 frames a second",
        ))
    }
}
