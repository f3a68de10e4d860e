//! Floor plans and pedestrian trajectories: reading, writing and measuring.
//!
//! Geometry is [`geo`] types in metres, in the plan's own coordinates. The features `dxf` and
//! `sqlite`, both off by default, add those formats.
//!
//! Read a floor, record three people who walk through it, and measure the recording:
//!
//! ```
//! use evac_files::output::Output;
//! use evac_files::plan::{self, PlanOptions};
//! use evac_files::trajectory::{self, ReadOptions, Sample, Writer};
//! use evac_files::{measure, wkt};
//!
//! let corridor = "POLYGON ((0 0, 12 0, 12 3, 0 3, 0 0))";
//! let mut floor = plan::from_wkt(corridor, &PlanOptions::default())?;
//! floor.add_obstacles(wkt::parse_shapes("POLYGON ((5 2, 6 2, 6 3, 5 3, 5 2))")?)?;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("walk.txt");
//! let mut writer = Writer::create(Output::create(&path, &[])?, &floor.walkable, 10.0)?;
//! for frame in 0..80 {
//!     // They are 1 m apart and walk at 1 m/s.
//!     let people = [1, 2, 3].map(|id| Sample {
//!         id,
//!         position: [f64::from(id) + frame as f64 / 10.0, 1.0],
//!         velocity: [1.0, 0.0],
//!         pressure: 0.0,
//!     });
//!     writer.write_frame(frame, &people)?;
//! }
//! writer.finish()?;
//!
//! let recording = trajectory::read(&path, &ReadOptions::default())?;
//! let door = measure::line(&recording, &wkt::parse_line("LINESTRING (5.5 0, 5.5 2)")?);
//! assert_eq!((door.count, door.flow), (3, Some(1.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod geometry;
pub mod limits;
pub mod measure;
pub mod output;
pub mod people;
pub mod plan;
mod table;
pub mod text_file;
pub mod trajectory;
mod unit;
pub mod wkt;

pub use error::{Error, Result};
pub use geo;
pub use unit::Unit;

/// Orders names as people do, with `exit 2` before `exit 10`.
pub fn natural_order(one: &str, other: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(one, other)
}
