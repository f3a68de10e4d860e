//! One self-contained HTML page on the evacuation of one or several scenarios.
//!
//! ```
//! use evac_scenario::{Override, Scenario};
//! use evac_study::report::{self, Case};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("office.toml", r#"
//! #     floor.wkt = "POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))"
//! #     exits = [{ name = "exit-1", area = "POLYGON ((0 0, 1 0, 1 4, 0 4, 0 0))" },
//! #              { name = "exit-3", area = "POLYGON ((9 0, 10 0, 10 4, 9 4, 9 0))" }]
//! #     groups = [{ count = 10 }]"#)?;
//! let open = Scenario::load("office.toml", &[])?;
//! let closed = open.with_overrides(&[Override::new("exits.exit-3.closed", true)])?;
//! let cases = [Case::simulate(&open, 50)?, Case::simulate(&closed, 50)?];
//! std::fs::write("office.html", report::html(&cases)?)?;
//!
//! let delay = cases[1].ensemble().delay_against(cases[0].ensemble());
//! assert!(delay.is_some_and(|delay| delay.mean > 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod charts;
mod figures;
mod floors;
mod heat;
mod inputs;
mod maps;
mod page;
mod player;
mod queues;
mod recorder;
mod replay;
mod scenery;
mod validation;

use std::path::PathBuf;

pub use page::{MAX_CASES, html};
pub use recorder::{Case, Recorder};

/// Why a report could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are too few or too many scenarios.
    #[error("a report shows 1 to {MAX_CASES} scenarios, and there are {0}")]
    Cases(usize),
    /// A scenario was never run.
    #[error("there is no run of `{0}` to report")]
    NoRuns(String),
    /// An input could not be read for enclosing it.
    #[error("cannot enclose {} in the report: {cause}", path.display())]
    Input {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The page could not be put together.
    #[error("cannot write the report: {0}")]
    Write(#[from] std::io::Error),
}
