//! Density, congestion and pressure by place, over any number of runs.
//!
//! ```
//! use evac_scenario::{Scenario, maps::CrowdMaps};
//!
//! let room = "floor.funnel_room = { size = [8, 8], door_width = 1 }
//!             groups = [{ count = 80, area = 'POLYGON ((0 0, 8 0, 8 8, 0 8, 0 0))' }]";
//! let room = Scenario::from_toml(room, &[])?;
//! let maps = CrowdMaps::new(room.layout());
//! room.each_run(1..=3, |run| run.watch(&mut [&mut maps.observer()]))?;
//!
//! let (grid, totals) = maps.into_parts();
//! let [door, corner] = [[7.5, 4.0], [0.5, 0.5]].map(|point| grid.index(point.into()));
//! assert!(totals.density(door) > 3.0 && totals.congestion(door) == 1.0);
//! assert_eq!(totals.congestion(corner), 0.0);
//! # Ok::<(), evac_scenario::Error>(())
//! ```

mod grid;
mod survey;

use std::sync::{Mutex, PoisonError};

pub use grid::{FINEST_CELL, Grid};
use survey::Survey;
pub use survey::{CONGESTED_DENSITY, CONGESTED_SHARE, INTERVAL, QUEUE_SPEED, QUEUE_TIME, Totals};

use crate::{Layout, Observer, Run};

/// Collects the maps of a scenario's runs, from any number of threads.
pub struct CrowdMaps {
    grid: Grid,
    totals: Mutex<Totals>,
}

impl CrowdMaps {
    /// Of no run yet.
    pub fn new(layout: &Layout) -> Self {
        let grid = Grid::new(&layout.floor.walkable);
        Self {
            totals: Mutex::new(Totals::new(&grid)),
            grid,
        }
    }

    /// Watches one run, and adds it when it ends.
    pub fn observer(&self) -> impl Observer {
        let mut survey = Survey::new(&self.grid);
        move |run: &Run| {
            survey.watch(&self.grid, run);
            if run.has_ended() {
                self.totals
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .add(&survey);
            }
        }
    }

    /// The cells, and what was seen in each.
    pub fn into_parts(self) -> (Grid, Totals) {
        (
            self.grid,
            self.totals
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
        )
    }
}
