//! Trajectories as JuPedSim SQLite, Jülich text and CSV.

mod columns;
mod header;
mod mending;
mod options;
mod plausibility;
#[cfg(feature = "sqlite")]
mod read_sqlite;
mod read_text;
mod read_timed;
mod reader;
mod stretches;

mod tracks;
#[cfg(feature = "sqlite")]
mod write_sqlite;
mod write_text;
mod writer;

pub use columns::Columns;
pub use options::ReadOptions;
pub use read_text::from_text;
pub use reader::{read, read_floor};
pub use tracks::{Label, Sample, Track, TrackPoint, Trajectories};
pub use writer::Writer;
