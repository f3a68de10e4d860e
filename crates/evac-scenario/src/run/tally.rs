//! Who crossed which line and left by which exit, and when.

use std::collections::HashSet;

use evac_files::measure::crossing;
use sfm_core::{DVec2, MAX_SPEED, PersonState};

use crate::geometry::rings;
use crate::setup::Layout;

/// One person's leaving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    /// The person's id.
    pub id: u32,
    /// The index of their group in the layout.
    pub group: usize,
    /// The index of the exit in the layout.
    pub exit: usize,
    /// When their centre entered it, in s.
    pub time: f64,
}

#[derive(Debug)]
pub(super) struct Tally {
    pub departures: Vec<Departure>,
    /// By line.
    pub crossings: Vec<Vec<f64>>,
    counted: HashSet<(u32, u32), rustc_hash::FxBuildHasher>,
}

impl Tally {
    pub fn new(layout: &Layout) -> Self {
        Self {
            departures: Vec::new(),
            crossings: vec![Vec::new(); layout.lines.len()],
            counted: HashSet::default(),
        }
    }

    /// Looks at the step of `dt` s that ended at `time`. Returns whether the person left in it.
    #[inline]
    pub fn observe(
        &mut self,
        layout: &Layout,
        person: &PersonState,
        group: usize,
        time: f64,
        dt: f64,
    ) -> bool {
        let (from, to): (DVec2, DVec2) = (person.position - person.velocity * dt, person.position);
        let reach = (person.velocity.abs().max_element().min(MAX_SPEED) + 1e-6) * dt;
        let time_at = |fraction: f64| time - (1.0 - fraction) * dt;
        for (index, line) in layout
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| line.bounds.distance(to) <= reach)
        {
            // The single-precision offset can leave a hairline between two steps; overlap them.
            let earlier = from - person.velocity * 1e-5;
            if let Some(fraction) = crossing(earlier.into(), to.into(), &line.line)
                && self.counted.insert((person.id, index as u32))
            {
                self.crossings[index].push(time_at(fraction));
            }
        }
        let near =
            layout.exits.iter().enumerate().filter(|(_, exit)| {
                exit.bounds.distance(to) <= reach && time - dt < exit.closes_at
            });
        let entries = near.filter_map(|(index, exit)| {
            let entry = rings(&exit.area)
                .filter_map(|ring| crossing(from.into(), to.into(), ring))
                .reduce(f64::min);
            Some((
                index,
                entry.or_else(|| exit.bounds.holds(&exit.area, to).then_some(0.0))?,
            ))
        });
        let left = entries.min_by(|a, b| a.1.total_cmp(&b.1));
        self.departures
            .extend(left.map(|(exit, fraction)| Departure {
                id: person.id,
                group,
                exit,
                time: time_at(fraction),
            }));
        left.is_some()
    }
}
